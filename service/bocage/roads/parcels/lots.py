"""Lots: each row of a block is cut at right angles to its street, into oblongs of about the area asked for."""

from typing import NamedTuple

import numpy as np

from bocage.core.context import Context
from bocage.core.limits import Limits
from bocage.geometry.polygons import Geometries, Rings, as_points
from bocage.geometry.vectors import Whole, firsts, ragged_range
from bocage.growth.tables import NONE, Table
from bocage.roads.parcels.cutting import Widths, Workspace, cut_rows
from bocage.roads.parcels.frontages import Kerbs, lay_out, outlines_of
from bocage.roads.parcels.measuring import find_fronts
from bocage.roads.parcels.outskirts import COUNTRY, Outskirts
from bocage.roads.parcels.tables import KERB, LOT, MOST_CORNERS, OBSTACLE

INTERIOR = NONE

_ASPECT = 2
"""A lot's depth over its width."""
_BLOCKS_AT_ONCE = 1000
_EVEN = Widths(np.ones((2, 2)), (0.0, 0.0, 1.0, 1.0), 0.0, np.uint64(0))
_FACTORS_BY_OUTSKIRTS = [0, 0.05, 0.4, 1], [0.48, 0.85, 1.15, 1.7]
_VARIETY = 0.2


class Subdivision(NamedTuple):
    """Convex lots, in the order of their blocks."""

    table: Table
    """Of `LOT`."""
    kerbs: Table

    @property
    def block(self) -> Whole:
        return self.table["block"]

    @property
    def edge(self) -> Whole:
        """The edge that each fronts, or `INTERIOR`. On a square it is the nearest."""
        return np.asarray(np.append(self.kerbs["edge"], INTERIOR)[self.table["kerb"]])

    @property
    def rings(self) -> Rings:
        counts = self.table["count"]
        lot, rank = ragged_range(counts + 1)
        return Rings(
            as_points(self.table["corners"][lot, rank % counts[lot]]), firsts(counts + 1), np.arange(len(counts))
        )

    @property
    def polygons(self) -> Geometries:
        return self.rings.as_polygons()


NO_LOTS = Subdivision(np.empty(0, LOT), np.empty(0, KERB))


def depth_of(area: float) -> float:
    return float(np.sqrt(area * _ASPECT))


def lots_of(
    blocks: Geometries, kerbs: Kerbs, area: float, context: Context, outskirts: Outskirts | None = None
) -> Subdivision:
    """`area` is in square metres. With `outskirts`, lots are narrower in the core and wider toward the edge."""
    batches, room = [NO_LOTS.table], context.limits.max_lots
    for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
        widths = _widths(outskirts, context, start) if outskirts else _EVEN
        lots = _subdivided(blocks[start : start + _BLOCKS_AT_ONCE], kerbs, area, widths, outskirts, room + 1)
        require_room(context.limits.max_lots - room + len(lots), context.limits)
        lots["block"] += start
        room -= len(lots)
        batches.append(lots[outskirts.at(as_points(lots["door"])) < COUNTRY] if outskirts else lots)
    return Subdivision(np.concatenate(batches), kerbs.table)


def require_room(lots: float, limits: Limits) -> None:
    if lots > limits.max_lots:
        raise limits.refusal("max_lots", "The town has too many lots; raise `lots.area`, or turn `lots` off.")


def _widths(outskirts: Outskirts, context: Context, batch: int) -> Widths:
    key = np.uint64(context.randomness.below(2**64, b"lots", batch))
    return Widths(np.interp(outskirts.pixels, *_FACTORS_BY_OUTSKIRTS), outskirts.bounds, _VARIETY, key)


def _subdivided(
    blocks: Geometries, kerbs: Kerbs, area: float, widths: Widths, outskirts: Outskirts | None, most: int
) -> Table:
    near, outlines, depth = kerbs.near(blocks), outlines_of(blocks), depth_of(area)
    rows = lay_out(blocks, near, depth, outskirts)
    # Houses need the same frontage in a shallow row as in a deep one.
    rows["width"] = area / (depth if outskirts else np.maximum(rows["depth"], depth / 3))
    spans = np.ptp(rows["corners"].real, axis=1)
    lots = np.empty(int(min((5 * spans / rows["width"] + 1).sum(), most)), LOT)
    sides = len(outlines.table) + MOST_CORNERS * (2 * len(lots) + 1)
    work = Workspace(
        np.empty(sides, OBSTACLE), np.empty(sides, np.intp), np.empty(sides), np.empty((3, MOST_CORNERS + 2), complex)
    )
    lots = lots[: cut_rows(rows, *outlines, widths, work, lots, area * widths.pixels.min())].copy()
    find_fronts(lots, *near)
    return lots
