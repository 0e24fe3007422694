"""A chunk as a game engine takes it. All in it is about its south-west corner, and the root is moved there."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from bocage.geometry.axes import y_up
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.polygons import pieces_of, triangles_of
from bocage.geometry.polylines import left_of
from bocage.geometry.scene import Copies, Node, Transform
from bocage.geometry.vectors import UP, Floats, unit
from bocage.land.output.model import WATER, water_mesh
from bocage.roads.mesh.houses import building_meshes
from bocage.roads.mesh.textures import paving
from bocage.worlds.chunk import Chunk
from bocage.worlds.covers import GRASS, VARIANTS
from bocage.worlds.output.ground import texture_of
from bocage.worlds.output.masonry import masonry_of
from bocage.worlds.output.species import meshes_of

_SKIRT = 1.5
"""In spacings of the heights."""
_ROAD_LIFT, _METRES_A_TEXTURE = 0.09, 8
_UNDER_THE_BANK = 2.0
"""Water reaches so far under its banks, so that the ground draws its edge."""


def model_of(chunk: Chunk) -> Node:
    limits, (west, south, east, _) = chunk.world.context.limits, chunk.box
    limits.require(
        "max_triangles", int(2 * ((east - west) / chunk.spacing) ** 2), "The number of the ground's triangles"
    )
    houses = (
        building_meshes(some, chunk.surface.at, plain=chunk.detail > 1)
        for _, some in chunk.buildings
        if len(some.table)
    )
    parts = {
        "terrain": [_terrain(chunk)],
        "water": _joined([*_water(chunk)]),
        "roads": _joined([*_roads(chunk)] if chunk.detail == 0 else []),
        "masonry": masonry_of(chunk),
        "buildings": [mesh for meshes in houses for mesh in meshes],
    }
    corner = y_up(np.array([[west, south, 0.0]]))
    nodes = [
        Node(name, [replace(mesh, positions=mesh.positions - corner) for mesh in meshes])
        for name, meshes in parts.items()
        if meshes
    ]
    total = sum(len(mesh.triangles) for meshes in parts.values() for mesh in meshes)
    limits.require("max_triangles", total, "The number of triangles")
    nodes.append(Node("plants", children=[*_plants(chunk, corner)]))
    return Node("chunk", children=nodes, transform=Transform.on_map(west, south))


def _terrain(chunk: Chunk) -> Mesh:
    """As much of the chunk as is on the map. A skirt hangs from its rim, to hide the gap beside a coarser neighbour."""
    ground, (west, south, east, north), step = chunk.ground(border=1), chunk.world.plan.bounds, chunk.spacing
    (x, y), (southward, eastward) = ground.axes, np.asarray(np.gradient(ground.heights, step))
    rows, columns = (
        np.flatnonzero((low - step < at[1:-1]) & (at[1:-1] < high + step)) + 1
        for at, low, high in ((y, south, north), (x, west, east))
    )
    kept = np.ix_(rows, columns)
    points = np.dstack([*np.meshgrid(x[columns], y[rows]), ground.heights[kept]]).reshape(-1, 3)
    normals = np.dstack([-eastward[kept], southward[kept], np.ones((len(rows), len(columns)))]).reshape(-1, 3)
    grid = np.arange(len(points)).reshape(len(rows), len(columns))
    rim = np.concatenate([grid[-1, :-1], grid[:0:-1, -1], grid[0, :0:-1], grid[:, 0]])
    hem = len(points) + np.arange(len(rim))
    quads = [(grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:], grid[:-1, :-1]), (hem[:-1], hem[1:], rim[1:], rim[:-1])]
    corners = np.concatenate([np.stack(quad, axis=-1).reshape(-1, 4) for quad in quads])
    points = np.concatenate([points, points[rim] - (0, 0, _SKIRT * step + 2)])
    uvs = (points[:, :2] - (chunk.box[0], chunk.box[3])) / (chunk.box[2] - chunk.box[0]) * (1, -1)
    material = Material("ground", GRASS.colour, texture_of(chunk), repeats=False, roughness=1)
    normals = y_up(unit(np.concatenate([normals, normals[rim]])))
    return Mesh(y_up(points), corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), material, normals, uvs)


def _water(chunk: Chunk) -> Iterator[Mesh]:
    if not len(chunk.near(chunk.world.plan.land.water)):
        return
    land, box = chunk.world.plan.land, shapely.box(*chunk.box) & shapely.box(*chunk.world.plan.bounds)
    for _, area, level in [("sea", land.sea, 0.0), *land.lakes]:
        if len(near := chunk.near(np.array([area]))):
            reach = _UNDER_THE_BANK * (1 if level else 4)
            yield water_mesh(triangles_of(shapely.union_all(shapely.buffer(near, reach, quad_segs=2)) & box), level)
    for river in land.rivers:
        yield from _strip(river.points, river.widths / 2 + _UNDER_THE_BANK, chunk, WATER)
    if len(given := pieces_of(chunk.clipped(np.array([land.other_water])))[0]):
        across = np.arange(0, chunk.box[2] - chunk.box[0], step := 4 * chunk.spacing)
        x, y = np.meshgrid(chunk.box[0] + across, chunk.box[1] + across)
        corners = triangles_of(
            shapely.intersection(shapely.box(x, y, x + step, y + step).ravel(), shapely.union_all(given))
        )
        yield water_mesh(corners, chunk.surface.at(corners) + 0.15)


def _roads(chunk: Chunk) -> Iterator[Mesh]:
    for way in (way for way in chunk.ways if not way.is_bridge):
        is_paved = chunk.is_paved(way)
        material = paving("street" if is_paved else "road", is_earth=not is_paved)
        for strip in _strip(way.points, np.full(len(way.points), way.width / 2), chunk, material):
            points = np.multiply(strip.positions[:, [0, 2]], (1, -1), dtype=float)
            # Of two that overlap, the wider is on top, so that they do not flicker.
            strip.positions[:, 1] = chunk.surface.at(points) + _ROAD_LIFT + way.width / 400
            yield replace(strip, uvs=points / _METRES_A_TEXTURE)


def _strip(line: Floats, halves: Floats, chunk: Chunk, material: Material) -> Iterator[Mesh]:
    """The stretches whose middles the chunk holds."""
    if len(own := np.flatnonzero(chunk.holds((line[:-1] + line[1:]) / 2))):
        side = np.pad(left_of(line) * halves[:, None], ((0, 0), (0, 1)))
        points = np.stack([line - side, line, line + side], axis=1)[own[0] : own[-1] + 2].reshape(-1, 3)
        triangles = 3 * (own - own[0])[:, None] + [0, 3, 4, 0, 4, 1, 1, 4, 5, 1, 5, 2]
        yield Mesh(y_up(points), triangles.reshape(-1, 3), material, np.tile(UP, (len(points), 1)))


def _joined(meshes: list[Mesh]) -> list[Mesh]:
    """One for each material."""
    joined = []
    for material in dict.fromkeys(mesh.material for mesh in meshes):
        some = [mesh for mesh in meshes if mesh.material == material]
        starts = np.cumsum([0, *(len(mesh.positions) for mesh in some)])
        triangles = np.concatenate([mesh.triangles + start for mesh, start in zip(some, starts, strict=False)])
        uvs = np.concatenate([mesh.uvs for mesh in some if mesh.uvs is not None]) if material.texture else None
        positions = np.concatenate([mesh.positions for mesh in some])
        joined.append(Mesh(positions, triangles, material, np.tile(UP, (len(positions), 1)), uvs))
    return joined


def _plants(chunk: Chunk, corner: Floats) -> Iterator[Node]:
    """A node for each variant, with its copies. A prop's has no mesh."""
    plants, known = chunk.plants, chunk.world.plan.species
    codes = plants.species * VARIANTS + plants.variants
    for code in np.unique(codes).tolist():
        species, number, some = known[code // VARIANTS], code % VARIANTS, plants.take(codes == code)
        meshes = meshes_of(species, number, chunk.detail, chunk.world.context.limits)
        copies = Copies(y_up(some.points) - corner, some.turns, some.scales)
        yield Node(f"{species.name}_{species.first_variant + number}", meshes, copies=copies)
