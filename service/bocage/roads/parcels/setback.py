"""Sets the land that roads enclose back to their kerbs."""

from typing import Any, cast

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries, Rings, as_points, inset, rings_of, without
from bocage.geometry.vectors import Floats, Whole, as_complex, firsts
from bocage.growth.tables import Table
from bocage.roads.network import RoadNetwork
from bocage.roads.parcels.trimming import (
    CORNER,
    COVER,
    MOST_ROADWAYS,
    MOST_STRETCHES,
    ROADWAY,
    STRETCH,
    Workspace,
    trim,
)

MARGIN = 0.01
"""Metres behind the kerb, so that rounding cannot put a block on a road."""

_ROUND_A_ROADWAY = np.exp(1j * np.pi / 4 * np.arange(-1, 7))


def set_back(faces: Geometries, network: RoadNetwork) -> Geometries:
    """By the narrowest road's width all round, which is quick, and then by each road that is still too near."""
    reach = network.widths / 2 + MARGIN
    blocks, roadways = inset(faces, reach.min()), _roadways(network, reach)
    low, high = network.segments.min(axis=1) - reach[:, None], network.segments.max(axis=1) + reach[:, None]
    block, edge = shapely.STRtree(np.asarray(shapely.box(*low.T, *high.T))).query(blocks)
    done, trimmed = _trimmed(blocks, roadways, block, edge)
    is_left = ~np.isin(block, done)
    blocks = _overlaid(blocks, block[is_left], roadways[edge[is_left]])
    blocks[done] = trimmed
    return blocks


def _roadways(network: RoadNetwork, reach: Floats) -> Table:
    """Octagons that hold all that is within reach of each edge."""
    roadways, ends = np.empty(len(reach), ROADWAY), as_complex(network.segments)
    roadways["start"], roadways["end"], roadways["gap"] = *ends.T, reach - MARGIN / 2
    spans = ends[:, 1:] - ends[:, :1]
    roadways["directions"] = directions = spans / abs(spans) * _ROUND_A_ROADWAY
    roadways["corners"] = ends[:, [0, 0, 1, 1, 1, 1, 0, 0]] - directions * reach[:, None] * (np.tan(np.pi / 8) + 1j)
    return roadways


def _trimmed(blocks: Geometries, roadways: Table, block: Whole, edge: Whole) -> tuple[Whole, Geometries]:
    """The blocks that the kernel can trim, and what is left of each."""
    points, first, polygon = rings_of(blocks)
    starts = np.delete(np.arange(len(points)), first[1:] - 1)
    sides = np.empty(len(starts), STRETCH)
    sides["start"], sides["end"] = as_complex(points[starts]), as_complex(points[starts + 1])
    first_side = firsts(np.bincount(np.repeat(polygon, np.diff(first) - 1), minlength=len(blocks)))
    first_edge = firsts(np.bincount(block, minlength=len(blocks)))
    work = Workspace(np.empty(MOST_ROADWAYS, COVER), np.empty(MOST_STRETCHES, STRETCH))
    corners = np.empty(2 * (len(sides) + len(edge) + MOST_STRETCHES), CORNER)
    corners = corners[: trim(sides, first_side, roadways, edge, first_edge, work, corners)]
    last = np.flatnonzero(corners["closes"])
    done, polygon = np.unique(corners["block"][last], return_inverse=True)
    trimmed = Rings(as_points(corners["at"]), np.append(0, last + 1), polygon).as_polygons()
    is_valid = shapely.is_valid(trimmed)
    return done[is_valid], trimmed[is_valid]


def _overlaid(blocks: Geometries, block: Whole, roadways: Table) -> Geometries:
    """By GEOS, with each roadway for its own `block`."""
    lines = np.asarray(shapely.linestrings(as_points(np.column_stack([roadways["start"], roadways["end"]]))))
    shapely.prepare(blocks[block])
    is_near = shapely.dwithin(blocks[block], lines, cast(Any, roadways["gap"]))
    shapely.destroy_prepared(blocks)
    return without(blocks, block[is_near], np.asarray(shapely.polygons(as_points(roadways["corners"][is_near]))))
