"""Blocks: the buildable land that roads enclose, and strips beside the other roads, set back to their kerbs."""

from collections.abc import Iterator
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries, frames_of, inset, pieces_of, tiles_of, tree_around, without
from bocage.geometry.vectors import Flags, Floats, Whole
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork
from bocage.roads.parcels.outskirts import COUNTRY, Outskirts
from bocage.roads.parcels.setback import MARGIN, set_back
from bocage.roads.parcels.squares import NO_SQUARES, Squares

_LEAST_AREA = 25
_EDGES_A_TILE = 1500


class Blocks(NamedTuple):
    """Single polygons, which may have holes. Water can part the land between the same roads into several."""

    polygons: Geometries
    is_open: Flags
    """It is a strip beside a road, and roads do not enclose it."""
    face: Whole
    """The one that it is in, unless it is open."""


NO_BLOCKS = Blocks(np.empty(0, object), np.empty(0, bool), np.empty(0, np.intp))


def faces_of(network: RoadNetwork) -> Geometries:
    """What the roads' middle lines enclose."""
    return np.asarray(shapely.get_parts(shapely.polygonize(network.lines)))


def blocks_of(
    faces: Geometries,
    network: RoadNetwork,
    site: TownSite,
    squares: Squares = NO_SQUARES,
    roadside: float = 0,
    outskirts: Outskirts | None = None,
) -> Blocks:
    """`roadside` is the depth of the strips beside the other roads. With `outskirts`, they end where the town does."""
    if not len(network.edges):
        return NO_BLOCKS
    enclosed = set_back(faces, network)
    strips = _strips(faces, network, squares, roadside, outskirts) if roadside else []
    areas = np.concatenate([enclosed, np.array(strips, object)])
    square, area = shapely.STRtree(areas).query(squares.polygons)
    areas = without(areas, area, inset(squares.polygons, -MARGIN)[square])
    polygons, area = pieces_of(_clipped(areas, site.buildable), _LEAST_AREA)
    return Blocks(polygons, area >= len(enclosed), area)


def _strips(
    faces: Geometries,
    network: RoadNetwork,
    squares: Squares,
    depth: float,
    outskirts: Outskirts | None,
) -> list[shapely.Geometry]:
    enclosed, (lengths, frames) = shapely.coverage_union_all(faces), frames_of(network.segments)
    shapely.prepare(enclosed)
    middles = frames[:, 2] + frames[:, 0] * lengths[:, None] / 2
    has_faces = [shapely.contains_xy(enclosed, middles + frames[:, 1] * side) for side in (-MARGIN, MARGIN)]
    is_outer = ~(has_faces[0] & has_faces[1]) & ~network.bridge
    if outskirts:
        is_outer &= outskirts.at(np.concatenate([network.segments, middles[:, None]], axis=1)).min(axis=1) < COUNTRY
    if not is_outer.any():
        return []
    reach, around_squares = network.widths / 2 + MARGIN, inset(squares.polygons, -depth)
    lines = network.lines
    outer, roads = np.flatnonzero(is_outer), shapely.STRtree(lines)
    tree = tree_around(lines[outer], 2 * (reach[outer] + depth))
    strips: list[shapely.Geometry] = []
    for tile in tiles_of(tree, _EDGES_A_TILE):
        near = outer[np.sort(tree.query(tile))]
        land = shapely.union_all(
            [
                *_widened(lines[near], reach[near] + depth, "flat"),
                *around_squares[shapely.intersects(around_squares, tile)],
            ]
        )
        land = shapely.difference(shapely.intersection(land, tile), enclosed)
        near = np.sort(roads.query(land, "dwithin", reach.max()))
        strips.append(reduce(shapely.difference, _widened(lines[near], reach[near], "square"), land))
    return strips


def _widened(lines: Geometries, reach: Floats, ends: Literal["flat", "square"]) -> Iterator[shapely.Geometry]:
    """An area for each different reach."""
    for one in np.unique(reach):
        merged = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines[reach == one])))
        yield shapely.union_all(shapely.buffer(merged, one, cap_style=ends, join_style="mitre", mitre_limit=2))


def _clipped(blocks: Geometries, buildable: shapely.Geometry) -> Geometries:
    shapely.prepare(buildable)
    astride = ~shapely.contains(buildable, blocks)
    blocks[astride] = shapely.intersection(blocks[astride], buildable)
    return blocks
