"""A plant as an engine takes it: a node for each level of detail, and a collider for the trunk."""

from collections.abc import Iterator
from dataclasses import replace

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.scene import Node, Transform
from bocage.trees.mesh.cards import cards
from bocage.trees.mesh.clearance import Clearance
from bocage.trees.mesh.collider import COLLIDER_TRIANGLES, collider_of
from bocage.trees.mesh.facets import facet_mesh
from bocage.trees.mesh.plant import LevelOfDetail, Plant, in_full, within_budget
from bocage.trees.mesh.textures import bark_texture, leaf_texture
from bocage.trees.mesh.tubes import sweep

SMALLEST_BUDGET = 8
"""One capped tube of three sides."""
_EACH_LEVEL = 0.35
_TRANSLUCENCY = 0.2
"""Engines light the back of a leaf as its shaded side, which is black under one sun. A real leaf lets light through."""
_UNSEEN = 1e-4
"""glTF has no way to hide a node that every viewer knows, so the coarser levels are shrunk into the trunk's foot."""
_FEWEST_BYTES_A_TRIANGLE = 26
_SMALLEST_BUDGET_WITH_COLLIDER = 100


def model_of(
    plant: Plant, limits: Limits, lods: int, max_triangles: int | None, *, textured: bool, clearance: Clearance | None
) -> Node:
    """`max_triangles` is the budget of the finest of the `lods`, or None for none."""
    if max_triangles is not None and max_triangles < SMALLEST_BUDGET:
        raise InvalidField.named("max_triangles", f"The simplest tube takes {SMALLEST_BUDGET} triangles.")
    full = in_full(plant)
    budget = full.triangles + COLLIDER_TRIANGLES if max_triangles is None else max_triangles
    collides = len(plant.limbs.counts) and (max_triangles is None or budget >= _SMALLEST_BUDGET_WITH_COLLIDER)
    levels = [within_budget(plant, full, budget - COLLIDER_TRIANGLES * bool(collides))]
    while len(levels) < lods:
        levels.append(within_budget(plant, full, max(int(levels[-1].triangles * _EACH_LEVEL), SMALLEST_BUDGET)))
    _require_room(sum(level.triangles for level in levels) + COLLIDER_TRIANGLES * bool(collides), limits)

    finest, *coarser = (
        Node(f"tree_LOD{number}", _clear_meshes(plant, level, textured, clearance))
        for number, level in enumerate(levels)
    )
    nodes = (
        [finest, Node("tree_coarser", children=coarser, transform=Transform(scale=_UNSEEN))] if coarser else [finest]
    )
    if collides:
        nodes.append(Node("tree_trunk-convcolonly", [collider_of(plant.limbs)]))
    return Node("tree", children=nodes)


def _require_room(triangles: int, limits: Limits) -> None:
    cause = f"The mesh would have {triangles:,} triangles; give a lower `max_triangles`, or fewer iterations."
    if triangles > limits.max_triangles:
        raise limits.refusal("max_triangles", cause)
    if triangles * _FEWEST_BYTES_A_TRIANGLE > limits.max_output_bytes:
        raise limits.refusal("max_output_bytes", cause)


def _clear_meshes(plant: Plant, level: LevelOfDetail, textured: bool, clearance: Clearance | None) -> list[Mesh]:
    if not clearance:
        return list(_meshes(plant, level, textured))
    crown = level.crown  # Thinning has made its leaves larger.
    fit = clearance.fit(crown.position, crown.direction, crown.normal, crown.size, crown.foliage, plant.appearance)
    level = level._replace(crown=crown._replace(direction=fit.direction, size=fit.size).only(fit.kept))
    return list(map(clearance.mesh, _meshes(plant, level, textured)))


def _meshes(plant: Plant, level: LevelOfDetail, textured: bool) -> Iterator[Mesh]:
    for index, bark in enumerate(plant.appearance.barks):
        if (chosen := level.limbs.bark == index).any():
            material = Material(_numbered("bark", index), bark.colour, bark_texture(bark) if textured else None)
            yield sweep(level.limbs.only(chosen), level.sides[chosen], material, plant.longest_reach)
    for index, foliage in enumerate(plant.appearance.foliages):
        plain = Material(
            _numbered("leaves", index), foliage.colour, double_sided=True, roughness=1, emission=_TRANSLUCENCY
        )
        if (chosen := level.crown.foliage == index).any():
            material = replace(plain, texture=leaf_texture(foliage), repeats=False, cut_out=True) if textured else plain
            yield cards(level.crown.only(chosen), foliage, material, plant.longest_reach)
        if (chosen := level.facets.foliage == index).any():
            material = replace(plain, name=_numbered("polygons", index))
            yield facet_mesh(level.facets.only(chosen), material, plant.longest_reach)


def _numbered(name: str, index: int) -> str:
    return f"{name}_{index}" if index else name
