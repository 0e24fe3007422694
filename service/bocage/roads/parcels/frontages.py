"""Lays out a block as a surveyor would: a row of land behind each side that is on a road.

A side on a square chooses first, and then the longest. Two rows that face opposite ways meet back to back, and rows
along a curve meet on the bisector of its bends. What they leave of a small block is laid out in rows too.
"""

from typing import NamedTuple

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries, as_points, rings_of, segments_of, tree_around
from bocage.geometry.vectors import Floats, Whole, as_complex, firsts, ragged_range
from bocage.growth.tables import Table
from bocage.roads.network import RoadNetwork
from bocage.roads.parcels.measuring import find_kerbs, measure_depths
from bocage.roads.parcels.outskirts import Outskirts
from bocage.roads.parcels.squares import Squares
from bocage.roads.parcels.tables import KERB, ROW, SIDE, STRAIGHT

_GENTLE_TURN = np.radians(40)
_OVERRUN = 3 * STRAIGHT
_DEPTHS_BY_OUTSKIRTS = [0, 0.5], [0.8, 1]
_LARGEST_CORE = 50
"""In squares of a row's depth. More land than this, with no road to it, is left open."""


class Grouped(NamedTuple):
    """Block b has the rows of `table` from `first[b]` up to `first[b + 1]`."""

    table: Table
    first: Whole


class Kerbs:
    """What a lot may front: the roads but for their bridges, and the sides of the squares."""

    def __init__(self, network: RoadNetwork, squares: Squares) -> None:
        edges, sides = np.flatnonzero(~network.bridge), segments_of(shapely.boundary(squares.polygons))
        lines, around = network.lines[edges], np.asarray(shapely.linestrings(sides))
        nearest = shapely.STRtree(lines).nearest(shapely.centroid(around)) if len(sides) else np.empty(0, int)
        table = self.table = np.zeros(len(edges) + len(sides), KERB)
        table["start"], table["end"] = as_complex(np.concatenate([network.segments[edges], sides])).T
        table["number"], table["edge"] = np.arange(len(table)), np.concatenate([edges, edges[nearest]])
        table["reach"][: len(edges)] = network.widths[edges] / 2
        self._tree = tree_around(np.concatenate([lines, around]), table["reach"] + _OVERRUN)

    def near(self, blocks: Geometries) -> Grouped:
        block, kerb = self._tree.query(blocks)
        return Grouped(self.table[kerb[np.lexsort((kerb, block))]], firsts(np.bincount(block, minlength=len(blocks))))


def outlines_of(blocks: Geometries) -> Grouped:
    """Their sides, each with its block on its left."""
    points, first, polygon = rings_of(blocks)
    corners, counts = as_complex(points), np.diff(first) - 1
    ring, rank = ragged_range(counts)
    before, start, end, after = (corners[first[ring] + (rank + step) % counts[ring]] for step in (-1, 0, 1, 2))
    sides = np.zeros(len(ring), SIDE)
    sides["start"], sides["end"], sides["block"] = start, end, polygon[ring]
    sides["turns"] = np.angle([(end - start) * (start - before).conj(), (after - end) * (end - start).conj()]).T
    return Grouped(sides, firsts(np.bincount(sides["block"], minlength=len(blocks))))


def lay_out(blocks: Geometries, kerbs: Grouped, depth: float, outskirts: Outskirts | None) -> Table:
    """The rows, about `depth` deep, in the order in which they take their land."""
    sides, first = outlines_of(np.asarray(shapely.simplify(blocks, STRAIGHT)))
    spans, sides["depth"] = sides["end"] - sides["start"], depth
    if outskirts:
        sides["depth"] *= np.interp(outskirts.at(as_points(sides["start"] + spans / 2)), *_DEPTHS_BY_OUTSKIRTS)
    find_kerbs(sides, *kerbs)
    sides["is_front"] &= abs(spans) > depth / 8
    # In whole metres, and then by direction, so that a square block's opposite sides come together.
    sides = sides[
        np.lexsort((abs(spans.imag) > abs(spans.real), -abs(spans).round(), ~sides["is_on_square"], sides["block"]))
    ]
    measure_depths(sides, first)
    fronts = _front_rows(sides[sides["is_front"]])
    rows = np.concatenate([fronts, _core_rows(fronts, Grouped(sides, first), shapely.area(blocks), depth)])
    return rows[np.argsort(rows["block"], kind="stable")]


def _front_rows(fronts: Table) -> Table:
    """A trapezium behind each front, and a little over it. At a street corner it runs on past the other side."""
    spans, turns = fronts["end"] - fronts["start"], fronts["turns"]
    lengths, is_corner = abs(spans), turns > _GENTLE_TURN
    lean = np.where(is_corner, np.minimum(np.tan(np.clip(turns, 1, 2) - np.pi / 2), 0), np.tan(turns / 2)).clip(-1, 1)
    overrun = is_corner * _OVERRUN
    # Where the ends lean together, the row stops short of their meeting.
    far = np.minimum(fronts["reach"], 0.99 * lengths / np.maximum(lean.sum(axis=1), 1e-9))
    near = -np.minimum(_OVERRUN, 0.4 * lengths)
    starts = [(lean[:, 0] + 1j) * level - overrun[:, 0] for level in (far, near)]
    ends = [lengths + (1j - lean[:, 1]) * level + overrun[:, 1] for level in (near, far)]
    rows = np.zeros(len(fronts), ROW)
    rows["origin"], rows["along"], rows["block"] = fronts["start"], spans / lengths, fronts["block"]
    rows["corners"], rows["depth"] = np.column_stack([*starts, *ends]), np.minimum(fronts["depth"], far)
    rows["probe"] = 0.3 * rows["depth"]
    return rows


def _core_rows(fronts: Table, sides: Grouped, areas: Floats, depth: float) -> Table:
    """Bands across the whole block, behind its first row. Only what the other rows have left of them is free."""
    lengths = (fronts["corners"][:, 2] - fronts["corners"][:, 1]).real
    cores = areas - np.bincount(fronts["block"], lengths * fronts["depth"], len(areas)) + 4 * depth**2
    block, longest = np.unique(fronts["block"], return_index=True)
    is_wanted = (cores[block] > depth**2 / 4) & (cores[block] < _LARGEST_CORE * depth**2)
    block, first_rows = block[is_wanted], fronts[longest[is_wanted]]
    counts = np.diff(sides.first)[block]
    owner, rank = ragged_range(counts)
    local = (sides.table["start"][sides.first[block][owner] + rank] - first_rows["origin"][owner]) / first_rows[
        "along"
    ][owner]
    left, right, top = (
        extreme.reduceat(axis, firsts(counts)[:-1])
        for extreme, axis in ((np.minimum, local.real), (np.maximum, local.real), (np.maximum, local.imag))
    )
    room = top - first_rows["depth"] - depth
    bands = np.maximum(room / depth + 0.5, 0).astype(int)
    core, rank = ragged_range(bands)
    rows: Table = first_rows[core]
    step = room[core] / bands[core]
    near = rows["depth"] + step * rank
    rows["corners"] = np.column_stack(
        [x[core] + 1j * y for x, y in ((left, near + step), (left, near), (right, near), (right, near + step))]
    )
    rows["depth"], rows["probe"] = step, near + step / 2
    return rows
