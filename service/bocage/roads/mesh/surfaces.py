"""The paved area, as triangles. Roads are united before they are triangulated, so a junction has no gap or overlap."""

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries, tiles_of, tree_around, triangles_of, without
from bocage.geometry.vectors import Floats
from bocage.roads.network import RoadNetwork

_EDGES_A_TILE = 60
"""Uniting and triangulating take more than linear time."""
_STEPS_A_QUARTER_TURN = 3
_SEAM = 0.02


def surfaces_of(network: RoadNetwork) -> dict[int, Floats]:
    """By class, (n, 3, 2) anticlockwise corners. The wider class has the junction, and bridges are left out."""
    if not (on_land := ~network.bridge).any():
        return {}
    lines, reach, kinds = network.lines[on_land], network.widths[on_land] / 2, network.road_class[on_land]
    tree = tree_around(lines, reach)
    widest_first = sorted(np.unique(kinds).tolist(), key=lambda kind: -network.classes[kind].width)
    parts: dict[int, list[shapely.Geometry]] = {kind: [] for kind in widest_first}
    for tile in tiles_of(tree, _EDGES_A_TILE):
        near, unpaved = np.sort(tree.query(tile)), tile
        for kind in widest_first:
            if len(edges := near[kinds[near] == kind]):
                merged = shapely.line_merge(shapely.multilinestrings(lines[edges]))
                paved = shapely.buffer(merged, reach[edges[0]], quad_segs=_STEPS_A_QUARTER_TURN)
                parts[kind].append(shapely.intersection(paved, unpaved))
                unpaved = shapely.difference(unpaved, paved)
    return {kind: triangles_of(np.array(areas, object)) for kind, areas in parts.items()}


def off_the_roads(areas: Geometries, network: RoadNetwork) -> Geometries:
    lines, reach = network.lines, network.widths / 2
    area, edge = tree_around(lines, reach).query(areas)
    return without(
        areas, area, np.asarray(shapely.buffer(lines[edge], reach[edge] - _SEAM, quad_segs=_STEPS_A_QUARTER_TURN))
    )
