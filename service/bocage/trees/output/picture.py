"""Draws a plant, fitted to a square. A flat one is drawn flat; any other is shaded, and painted from back to front."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bocage.formats.drawing import Caption, Drawing, Glyph, Lines, Mark, Paths, Shapes, Stamps
from bocage.geometry.colour import Colour, mixed, shaded
from bocage.geometry.vectors import UP, Floats, Whole, cross, extent, firsts, scattered, unit
from bocage.trees.appearance import Bark, Foliage
from bocage.trees.mesh.cards import Crown, crossed
from bocage.trees.mesh.leaf_shapes import figure_of
from bocage.trees.mesh.limbs import Limbs, simplified
from bocage.trees.mesh.plant import Plant
from bocage.trees.output.viewpoint import LAYERS, MARGIN, SIDE, View, turned_to_show, view_of

_PAPER: Colour = (247, 245, 238)
_GROUND: Colour = (196, 200, 172)
_INK: Colour = (128, 126, 116)
_SUN = np.array([-0.55, 0.7, 0.45])
_TWIG_RADIUS = np.array([0.003, 0])
_FINEST_LINE = 0.8
_FINEST_FLAT_LINE = 1.4
_MOST_SHADED_POINTS = 20_000
_MOST_LEAVES = 30_000
_MOST_BLADES = 150_000
_ROUNDING = ((1.0, 0.0, 0.62), (0.76, 0.17, 0.84), (0.4, 0.38, 1.04))
"""The coats that make a limb look round: each one's width, shift toward the sun and brightness."""


def picture_of(plant: Plant, name: str) -> Drawing:
    if not (len(plant.limbs.counts) or len(plant.crown.size) or len(plant.facets.counts)):
        return Drawing(SIDE, SIDE, [Caption("Nothing grew.", (SIDE / 2, SIDE / 2), _INK, 18, "middle")], _PAPER, name)
    plant = turned_to_show(plant)
    view = view_of(plant)
    layered = [*_wood(plant, view), *_facets(plant, view), *_leaves(plant, view)]
    marks = [mark for _, mark in sorted(layered, key=lambda pair: pair[0])]
    return Drawing(SIDE, SIDE, marks if view.flat else [*_ground(plant, view), *marks, *_scale_bar(view)], _PAPER, name)


def _wood(plant: Plant, view: View) -> Iterator[tuple[int, Mark]]:
    limbs = plant.limbs
    if len(limbs.points) > _MOST_SHADED_POINTS:
        limbs = simplified(limbs, 0.2 / view.scale)
    layers = view.layer(np.bincount(limbs.owner, limbs.points[:, 2], len(limbs.counts)) / limbs.counts)
    thick = limbs.thickest * view.scale > 1.2
    if view.flat:
        thick &= np.minimum.reduceat(limbs.radii, limbs.first[:-1]) < 0.9 * limbs.thickest
    thick &= limbs.counts[thick].sum() <= _MOST_SHADED_POINTS
    barks = plant.appearance.barks
    groups = layers * len(barks) + limbs.bark
    for group in np.unique(groups).tolist():
        layer, index = divmod(group, len(barks))
        bark = barks[index]
        if not view.flat:
            bark = bark._replace(colour=shaded(bark.colour, 0.8 + 0.36 * layer / LAYERS))
        thin_marks = _thin_wood(limbs.only((groups == group) & ~thick), bark, view)
        for mark in (*thin_marks, *_thick_wood(limbs.only((groups == group) & thick), bark, view)):
            yield layer, mark


def _thin_wood(limbs: Limbs, bark: Bark, view: View) -> Iterator[Mark]:
    radii = np.bincount(limbs.owner, limbs.radii, len(limbs.counts)) / limbs.counts
    finest = _FINEST_FLAT_LINE if view.flat and len(limbs.points) < _MOST_SHADED_POINTS else _FINEST_LINE
    grades = np.rint(4 * np.log2(np.maximum(2 * radii * view.scale / finest, 1)))
    for grade in np.unique(grades).tolist():
        some = limbs.only(grades == grade)
        colour = bark.colour if view.flat else shaded(bark.colour, 0.8)
        yield Lines(Paths(view.project(some.points), some.first), colour, finest * 2 ** (grade / 4))


def _thick_wood(limbs: Limbs, bark: Bark, view: View) -> Iterator[Mark]:
    """Each step of a limb is a capsule, which tapers."""
    if not len(limbs.counts):
        return
    points, radii = view.project(limbs.points), np.maximum(limbs.radii * view.scale, _FINEST_LINE / 2)[:, None]
    start = np.delete(np.arange(len(points)), limbs.first[1:] - 1)
    ahead = unit(points[start + 1] - points[start] + 1e-9)
    aside = ahead[:, ::-1] * (1, -1)
    angles = np.linspace(0, np.pi, 7)[:, None, None]
    bulge = (limbs.reach / limbs.radii)[start, None].clip(0.2, 1)  # No round end reaches under the ground.
    front, back = (aside * np.cos(angles) + ahead * np.sin(angles) * depth for depth in (1, bulge))
    for width, shift, brightness in [(1.0, 0.0, 1.0)] if view.flat else _ROUNDING:
        middles = points + radii * shift * np.array([-0.9, -0.4])
        ends = middles[start + 1] + front * radii[start + 1] * width, middles[start] - back * radii[start] * width
        yield Shapes(Paths.alike(np.concatenate(ends).swapaxes(0, 1)), shaded(bark.colour, brightness))
    if not view.flat and bark.style != "smooth":
        yield _bark_marks(points[start], points[start + 1], radii[start], radii[start + 1], bark)


def _bark_marks(start: Floats, end: Floats, start_radius: Floats, end_radius: Floats, bark: Bark) -> Lines:
    """Short strokes on the wood that is wide enough: across it for rings and papery bark, and else along it."""
    crosswise = bark.style in ("papery", "ringed")
    lengths, radii = np.linalg.norm(end - start, axis=1), start_radius[:, 0]
    counts = np.rint(lengths * (0.14 if crosswise else np.minimum(radii, 40) / 45) * (radii > 2)).astype(np.intp)
    step = np.repeat(np.arange(len(counts)), counts)
    along = ((np.arange(len(step)) - firsts(counts)[step] + 0.5) / counts[step])[:, None]
    ahead = unit(end - start)[step]
    aside = ahead[:, ::-1] * (1, -1) * (start_radius[step] * (1 - along) + end_radius[step] * along)
    middles = start[step] + (end - start)[step] * along
    offset, length = 2 * scattered(len(step))[:, None] - 1, scattered(len(step), 0.377)[:, None]
    if bark.style == "ringed":
        strokes = middles - 0.9 * aside, middles + 0.9 * aside
    elif crosswise:
        strokes = middles + 0.8 * aside * np.sign(offset), middles + aside * (0.7 - length) * np.sign(offset)
    else:
        middles += 0.8 * aside * offset
        strokes = middles, middles + ahead * (4 + 9 * length)
    colour = shaded(bark.colour, 0.25 if bark.style == "papery" else 0.56)
    return Lines(Paths.alike(np.stack(strokes, axis=1)), colour, 1.5 if bark.style == "papery" else 0.9)


def _leaves(plant: Plant, view: View) -> Iterator[tuple[int, Mark]]:
    crown = plant.crown.thinned(_MOST_LEAVES)
    for index, foliage in enumerate(plant.appearance.foliages):
        some = crown.only(crown.foliage == index)
        some = crossed(some) if foliage.cards == "crossed" and not view.flat else some
        some = some.only(np.argsort(some.position[:, 2] + some.direction[:, 2] * some.size / 2, kind="stable"))
        figure = figure_of(foliage.shape, foliage.spray if len(some.size) * foliage.spray <= _MOST_BLADES else 1)
        stalks = (np.concatenate([twig - _TWIG_RADIUS, twig[::-1] + _TWIG_RADIUS]) for twig in figure.twigs[:7])
        symbol = Glyph(Paths.of([*(_clockwise(blade.outline) for blade in figure.blades), *map(_clockwise, stalks)]))

        length = some.direction * some.size[:, None]
        # On a flat plant, a leaf that was rolled would be seen edge on.
        width = view.turn(length)[:, ::-1] * (1, -1) if view.flat else view.turn(cross(length, some.normal))
        placings = np.stack([width, view.turn(length), view.project(some.position)], axis=1)
        layers = view.layer(some.position[:, 2] + length[:, 2] / 2)
        colours = _leaf_colours(some, foliage, layers, view)
        for layer in np.unique(layers).tolist():
            yield layer, Stamps(symbol, placings[layers == layer], colours[layers == layer])


def _clockwise(outline: Floats) -> Floats:
    x, y = outline.T
    return outline if (x * np.roll(y, -1) - y * np.roll(x, -1)).sum() < 0 else outline[::-1]


def _leaf_colours(crown: Crown, foliage: Foliage, layers: Whole, view: View) -> NDArray[np.uint8]:
    if view.flat:
        light = 0.88 + 0.24 * scattered(len(layers))
    else:
        facing = np.abs((crown.normal * _SUN).sum(axis=1))
        light = 0.2 + 0.3 * crown.tint[:, 1] + 0.2 * layers / LAYERS + 0.14 * scattered(len(layers))
        light += _sunshine(crown) * (0.26 + 0.26 * facing)
    # Sunlight is warm, and shade is cool.
    colours = np.array(foliage.colour) * np.maximum(light, 0.3)[:, None] ** np.array([1.25, 1.0, 0.75])
    return np.asarray(colours.clip(0, 255), np.uint8)


def _sunshine(crown: Crown) -> Floats:
    """The share of sunlight that reaches each leaf, past those ahead of it in the same shaft of light."""
    if not len(crown.size):
        return crown.size
    middles = crown.position + crown.direction * crown.size[:, None] / 2
    across = np.cross(_SUN, UP)
    shaft = [np.floor((middles * axis).sum(axis=1) / crown.size.mean()) for axis in (across, np.cross(_SUN, across))]
    order = np.lexsort([-(middles * _SUN).sum(axis=1), *shaft])
    rank = np.arange(len(order))
    enters = np.diff(np.array(shaft)[:, order], prepend=np.nan).any(axis=0)
    sunshine = np.empty(len(order))
    sunshine[order] = 0.87 ** (rank - np.maximum.accumulate(rank * enters))
    return sunshine


def _facets(plant: Plant, view: View) -> Iterator[tuple[int, Mark]]:
    facets = plant.facets
    if not len(facets.counts):
        return
    layers = view.layer(np.bincount(facets.owner, facets.corners[:, 2]) / facets.counts)
    shades = np.rint(4 * np.abs((facets.normals() * _SUN).sum(axis=1))).astype(np.intp)
    shape = LAYERS, len(plant.appearance.foliages), 5
    groups = np.ravel_multi_index((layers, facets.foliage, shades), shape)
    for group in np.unique(groups):
        layer, index, shade = map(int, np.unravel_index(group, shape))
        some = facets.only(groups == group)
        brightness = 1 if view.flat else 0.6 + 0.09 * shade + 0.35 * layer / LAYERS
        colour = shaded(plant.appearance.foliages[index].colour, brightness)
        yield layer, Shapes(Paths(view.project(some.corners), firsts(some.counts)), colour)


def _ground(plant: Plant, view: View) -> Iterator[Mark]:
    """A soft shadow round the root, unless the plant reaches well below that."""
    if not len(plant.limbs.points):
        return
    low, high = extent(plant.limbs.points)
    if abs(low[1]) < 0.1 * (high[1] - low[1]):
        angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
        radius = max(0.4 * float((high - low)[0] * view.scale), 30)
        oval = np.column_stack([np.cos(angles) * radius, np.sin(angles) * min(radius * 0.14, MARGIN * 0.6)])
        for share in np.linspace(0.1, 0.8, 8):
            yield Shapes(Paths.of([view.origin + oval * (1.1 - share)]), mixed(_PAPER, _GROUND, share))


def _scale_bar(view: View) -> Iterator[Mark]:
    most = 110 / view.scale
    power = 10 ** np.floor(np.log10(most))
    metres = max(step * power for step in (1, 2, 5) if step == 1 or step * power <= most)
    left, right, y = 20, 20 + metres * view.scale, SIDE - 16
    yield Lines(Paths.of([[(left, y - 4), (left, y), (right, y), (right, y - 4)]]), _INK)
    yield Caption(f"{metres:g} m", (right + 7, y + 1), _INK, 13)
