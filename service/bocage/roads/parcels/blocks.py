"""Blocks: the buildable land that roads enclose, set back to their kerbs."""

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries, frames_of, inset, pieces_of, placed, tree_around, without
from bocage.geometry.vectors import Floats
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork

_MARGIN = 0.01
"""Metres behind the kerb, so that rounding cannot put a block on a road."""
_LEAST_AREA = 25


def blocks_of(network: RoadNetwork, site: TownSite) -> Geometries:
    """Single polygons, which may have holes. Water can part the land between the same roads into several."""
    if not len(network.edges):
        return np.empty(0, object)
    lines = network.lines
    faces = shapely.get_parts(shapely.polygonize(lines))
    return pieces_of(_clipped(_set_back(faces, lines, network), site.buildable), _LEAST_AREA)[0]


def _set_back(faces: Geometries, lines: Geometries, network: RoadNetwork) -> Geometries:
    """By the narrowest road's width all round, which is quick, and then by each road that is still too near."""
    reach = network.widths / 2 + _MARGIN
    blocks = inset(faces, reach.min())
    block, edge = tree_around(lines, reach).query(blocks)
    shapely.prepare(blocks)
    is_near = shapely.dwithin(blocks[block], lines[edge], reach[edge] - _MARGIN / 2)
    shapely.destroy_prepared(blocks)
    edge = edge[is_near]
    return without(blocks, block[is_near], _roadways(network.segments[edge], reach[edge]))


def _roadways(segments: Floats, reach: Floats) -> Geometries:
    """Octagons that hold all that is within reach of each segment."""
    lengths, frames = frames_of(segments)
    short = reach * np.tan(np.pi / 8)
    along = [-reach, -short, lengths + short, lengths + reach]
    left = [-short, -reach, -reach, -short]
    return placed(frames, [*along, *reversed(along)], [*left, *(-each for each in left)])


def _clipped(blocks: Geometries, buildable: shapely.Geometry) -> Geometries:
    shapely.prepare(buildable)
    astride = ~shapely.contains(buildable, blocks)
    blocks[astride] = shapely.intersection(blocks[astride], buildable)
    return blocks
