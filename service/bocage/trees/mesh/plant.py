"""A skeleton made ready for meshing or drawing, and the same with less detail."""

from typing import NamedTuple

import numpy as np

from bocage.core.errors import InvalidField
from bocage.geometry.vectors import Flags, Whole
from bocage.trees.appearance import Appearance
from bocage.trees.mesh.bounds import box_of
from bocage.trees.mesh.cards import Crown, crown_of, triangles_a_leaf
from bocage.trees.mesh.facets import Facets, facets_of
from bocage.trees.mesh.joining import chains_of
from bocage.trees.mesh.limbs import Limbs, cut_at_corners, simplified
from bocage.trees.mesh.tubes import sides_of, triangles_of
from bocage.trees.skeleton import Skeleton

_SMALLEST, _LARGEST = 1e-9, 1e12
_FEWEST_FOR_PEN_WIDTHS = 30
"""So few segments may be meant as a stump or a barrel cactus."""
_TRUNK_FOR_PEN_WIDTHS = 1 / 28
_MOST_FOR_FOLIAGE = 0.7
"""Of a budget, unless the wood needs less than the rest."""


class Plant(NamedTuple):
    limbs: Limbs
    crown: Crown
    facets: Facets
    appearance: Appearance
    size: float
    longest_reach: float


class LevelOfDetail(NamedTuple):
    """A level of detail, whose triangles can be counted before they are made."""

    limbs: Limbs
    sides: Whole
    crown: Crown
    facets: Facets
    wood_triangles: int
    foliage_triangles: int

    @property
    def triangles(self) -> int:
        return self.wood_triangles + self.foliage_triangles


def plant_of(skeleton: Skeleton, appearance: Appearance) -> Plant:
    segments, leaves, polygons = skeleton
    size = _size_of(skeleton)
    chains, reach, limb = chains_of(segments, size, len(appearance.barks))
    foliages = len(appearance.foliages)
    foliage = np.minimum(leaves.colour, foliages - 1, dtype=np.intp)
    columns = leaves.position, leaves.direction, leaves.normal, leaves.size, foliage, reach.take(leaves.segment)
    seen = np.flatnonzero(leaves.size > size * 1e-5)
    # Limb by limb, so that thinning takes leaves evenly from along each one.
    narrow = limb.astype(np.min_scalar_type(-len(limb)))  # numpy sorts 16 bits by radix.
    seen = seen[narrow.take(leaves.segment[seen]).argsort(kind="stable")]
    crown = crown_of(*(column.take(seen, axis=0) for column in columns))  # type: ignore[arg-type]
    facets = facets_of(polygons, foliages, reach[polygons.segment])
    return Plant(Limbs(*chains), crown, facets, appearance, size, max(float(reach.max()), _SMALLEST))


def without_pen_widths(skeleton: Skeleton) -> Skeleton | None:
    """Books give widths in points on the page: `!(10) F(1)`. Taken as metres, they bury the plant in its own trunk."""
    segments = skeleton.segments
    if len(segments.start) < _FEWEST_FOR_PEN_WIDTHS:
        return None
    low, high = box_of(segments.end)
    if not 0 < (high - low).max() < 4 * segments.start_radius.max():
        return None
    factor = _size_of(skeleton) * _TRUNK_FOR_PEN_WIDTHS / (2 * segments.start_radius.max())
    radii = {"start_radius": segments.start_radius * factor, "end_radius": segments.end_radius * factor}
    return skeleton._replace(segments=segments._replace(**radii))


def in_full(plant: Plant) -> LevelOfDetail:
    limbs = cut_at_corners(plant.limbs)
    return _level(plant, limbs, sides_of(limbs, plant.size), plant.crown, plant.facets)


def within_budget(plant: Plant, full: LevelOfDetail, budget: int) -> LevelOfDetail:
    """Foliage is thinned more slowly than wood, since it makes the outline and hides the twigs."""
    if full.triangles <= budget:
        return full
    wanted = full.foliage_triangles * (budget / full.triangles) ** 0.7
    for_wood = max(budget - int(wanted), int(budget * (1 - _MOST_FOR_FOLIAGE)), min(budget, 8))
    limbs, sides = _wood_within(plant, full, for_wood)
    left = min(budget - int(triangles_of(limbs, sides).sum()), full.foliage_triangles)
    facets = plant.facets.thinned(plant.facets.triangle_count * left // max(full.foliage_triangles, 1))
    left -= facets.triangle_count
    count = len(plant.crown.size) * left // max(_leaf_triangles(plant, plant.crown), 1)
    while (excess := _leaf_triangles(plant, crown := plant.crown.thinned(count)) - left) > 0:
        count -= (excess + 3) // 4
    return _level(plant, limbs, sides, crown, facets)


def _wood_within(plant: Plant, full: LevelOfDetail, budget: int) -> tuple[Limbs, Whole]:
    """Coarser tubes, and as many as fit of those that bear the most. So no limb is left without its bearer."""
    if full.wood_triangles <= budget:
        return full.limbs, full.sides
    share = max(budget, 1) / full.wood_triangles
    tolerance, roundness = plant.size * 0.0012 * (1 / share - 1) ** 0.5, share**0.22
    while True:
        limbs = cut_at_corners(simplified(plant.limbs, tolerance))
        sides = sides_of(limbs, plant.size, roundness)
        order = np.argsort(-limbs.borne, kind="stable")
        chosen = np.empty(len(order), bool)
        chosen[order] = np.cumsum(triangles_of(limbs, sides)[order]) <= budget
        if _keeps_its_form(limbs, chosen) or tolerance > 4 * plant.size:
            return limbs.only(chosen), sides[chosen]
        tolerance, roundness = tolerance * 1.6, roundness * 0.85


def _keeps_its_form(limbs: Limbs, chosen: Flags) -> bool:
    """Twigs may go, but no limb that bears a quarter of the wood."""
    return bool(chosen.all() or limbs.borne[~chosen].max() < limbs.borne.max() / 4)


def _level(plant: Plant, limbs: Limbs, sides: Whole, crown: Crown, facets: Facets) -> LevelOfDetail:
    wood = int(triangles_of(limbs, sides).sum())
    return LevelOfDetail(limbs, sides, crown, facets, wood, _leaf_triangles(plant, crown) + facets.triangle_count)


def _leaf_triangles(plant: Plant, crown: Crown) -> int:
    return int(np.array([triangles_a_leaf(foliage) for foliage in plant.appearance.foliages])[crown.foliage].sum())


def _size_of(skeleton: Skeleton) -> float:
    """The longest side of the box round the plant and its root."""
    segments, leaves, polygons = skeleton
    low, high = box_of(np.zeros((1, 3)), segments.start, segments.end, leaves.position, polygons.corners)
    size = float((high - low).max())
    widths = (np.abs(each).max(initial=0) for each in (segments.start_radius, segments.end_radius, leaves.size))
    if not (largest := max(size, *widths)) <= _LARGEST:
        message = f"The plant is {largest:.3g} m across, and a mesh or a picture holds {_LARGEST:.0e} m at most."
        raise InvalidField.named("format", f"{message} Shorten its steps or widths, or ask for `json`.")
    return max(size, _SMALLEST)
