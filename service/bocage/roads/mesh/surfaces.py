"""The paved area, as triangles. Roads are united before they are triangulated, so a junction has no gap or overlap."""

from collections.abc import Iterator

import numpy as np
import shapely

from bocage.geometry.polygons import tree_around, triangles_of
from bocage.geometry.vectors import Floats
from bocage.roads.network import RoadNetwork

_EDGES_A_TILE = 60
_SMALLEST_TILE = 100
_STEPS_A_QUARTER_TURN = 3


def surfaces_of(network: RoadNetwork) -> dict[int, Floats]:
    """By class, (n, 3, 2) anticlockwise corners. The wider class has the junction, and bridges are left out."""
    if not (on_land := ~network.bridge).any():
        return {}
    lines, reach, kinds = network.lines[on_land], network.widths[on_land] / 2, network.road_class[on_land]
    tree = tree_around(lines, reach)
    widest_first = sorted(np.unique(kinds).tolist(), key=lambda kind: -network.classes[kind].width)
    parts: dict[int, list[shapely.Geometry]] = {kind: [] for kind in widest_first}
    for tile in _tiles(tree, *shapely.total_bounds(tree.geometries)):
        near, unpaved = np.sort(tree.query(tile)), tile
        for kind in widest_first:
            if len(edges := near[kinds[near] == kind]):
                merged = shapely.line_merge(shapely.multilinestrings(lines[edges]))
                paved = shapely.buffer(merged, reach[edges[0]], quad_segs=_STEPS_A_QUARTER_TURN)
                parts[kind].append(shapely.intersection(paved, unpaved))
                unpaved = shapely.difference(unpaved, paved)
    return {kind: triangles_of(np.array(areas, object)) for kind, areas in parts.items()}


def _tiles(tree: shapely.STRtree, west: float, south: float, east: float, north: float) -> Iterator[shapely.Geometry]:
    """Uniting and triangulating take more than linear time, so the map is halved until each part has few roads."""
    tile = shapely.box(west, south, east, north)
    if len(tree.query(tile)) <= _EDGES_A_TILE or max(east - west, north - south) < _SMALLEST_TILE:
        yield tile
    elif east - west > north - south:
        yield from _tiles(tree, west, south, (west + east) / 2, north)
        yield from _tiles(tree, (west + east) / 2, south, east, north)
    else:
        yield from _tiles(tree, west, south, east, (south + north) / 2)
        yield from _tiles(tree, west, (south + north) / 2, east, north)
