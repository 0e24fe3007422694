"""A town's roads as a game engine takes them: a mesh for each class, lying on the terrain, and the bridges."""

from collections.abc import Iterator

import numpy as np
import shapely

from bocage.geometry.axes import y_up
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.polygons import inset, triangles_of
from bocage.geometry.scene import Node
from bocage.geometry.vectors import Floats, cross
from bocage.roads.inputs.site import TownSite
from bocage.roads.mesh.bridges import bridges_of
from bocage.roads.mesh.surfaces import off_the_roads, surfaces_of
from bocage.roads.mesh.textures import paving
from bocage.roads.network import RoadNetwork
from bocage.roads.parcels.lots import INTERIOR, Subdivision
from bocage.roads.parcels.squares import Squares
from bocage.terrain.mesh.surface import TerrainMesh
from bocage.terrain.output import model as terrain

LIFT = 0.1
"""Metres from the ground up to a road, so that the two do not flicker through each other."""

_METRES_A_TEXTURE = 8
_LIGHT_ASPHALT, _DARK_ASPHALT = (112, 112, 116), (74, 75, 80)
_DECK, _CONCRETE = Material("deck", _DARK_ASPHALT), Material("concrete", (198, 194, 184))
_GRASS, _WATER = Material("ground", (150, 174, 120)), Material("water", (96, 150, 190), roughness=0.3)
_LOT, _YARD = Material("lot", (206, 192, 168)), Material("yard", (176, 192, 144))
_SQUARE, _GREEN = Material("square", (190, 182, 168)), Material("green", (122, 160, 88))
_LOT_GAP = 0.6
_NARROWEST_PAVED = 7


def road_nodes(network: RoadNetwork, squares: Squares, site: TownSite, *, is_rustic: bool) -> Iterator[Node]:
    """`is_rustic` gives earth to the narrow roads and setts to the others, in place of asphalt."""
    ground = site.terrain
    for kind, triangles in surfaces_of(network).items():
        name, width, through = network.classes[kind][:3]
        asphalt = Material(name, _DARK_ASPHALT if through else _LIGHT_ASPHALT)
        material = paving(name, is_earth=width < _NARROWEST_PAVED) if is_rustic else asphalt
        yield Node(name, [_mesh(_draped(triangles, ground, LIFT), material)])
    if network.bridge.any():
        decks, structure = bridges_of(network, site)
        deck = paving("deck") if is_rustic else _DECK
        yield Node("bridges", [_mesh(_draped(decks, ground, 1.5 * LIFT), deck), _mesh(structure, _CONCRETE)])
    if len(squares.polygons):
        areas = off_the_roads(squares.polygons, network)
        kinds = ((squares.is_paved, paving("square") if is_rustic else _SQUARE), (~squares.is_paved, _GREEN))
        yield Node("squares", [_mesh(_draped(triangles_of(areas[some]), ground, LIFT), paint) for some, paint in kinds])


def _draped(triangles: Floats, ground: TerrainMesh | None, lift: float) -> Floats:
    """Corners that have a height already keep it, where it is above the ground."""
    if ground:
        triangles = ground.cut(triangles)
    heights = ground.heights_at(triangles) if ground else np.zeros(triangles.shape[:2])
    if triangles.shape[2] == 3:
        heights = np.maximum(heights, triangles[..., 2])
    return np.dstack([triangles[..., :2], heights + lift])


def lots_node(lots: Subdivision, site: TownSite) -> Node:
    """A gap between neighbours shows each apart, and lets an engine split the mesh into them."""
    polygons, ground = inset(lots.polygons, _LOT_GAP / 2), site.terrain
    kinds = ((lots.edge != INTERIOR, _LOT), (lots.edge == INTERIOR, _YARD))
    return Node("lots", [_mesh(_draped(triangles_of(polygons[some]), ground, LIFT), paint) for some, paint in kinds])


def surroundings(site: TownSite) -> list[Node]:
    water = triangles_of(shapely.intersection(site.water, site.boundary))
    plain = _mesh(_draped(triangles_of(site.boundary), None, 0), _GRASS)
    land = terrain.model_of(site.terrain) if site.terrain else Node("terrain", [plain])
    return [land, Node("water", [_mesh(_draped(water, site.terrain, LIFT / 2), _WATER)])]


def _mesh(corners: Floats, material: Material) -> Mesh:
    """Flat-shaded: corners are shared only where their triangles face the same way."""
    normals = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    sizes = np.linalg.norm(normals, axis=1)
    has_area = sizes > 1e-6
    vertices = np.empty((has_area.sum(), 3, 6), np.float32)
    vertices[..., :3] = y_up(corners[has_area].reshape(-1, 3)).reshape(-1, 3, 3)
    vertices[..., 3:] = y_up((normals[has_area] / sizes[has_area, None]).round(3) + 0.0)[:, None]
    distinct, indices = np.unique(vertices.reshape(-1, 6).view("V24").ravel(), return_inverse=True)
    positions, facing = np.hsplit(distinct.view(np.float32).reshape(-1, 6), 2)
    triangles = indices.reshape(-1, 3)
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    facing = facing / np.linalg.norm(facing, axis=1, keepdims=True)
    return Mesh(positions, triangles, material, facing, positions[:, [0, 2]] / _METRES_A_TEXTURE)
