"""Lays out a block as a surveyor would: a row of land behind each side that is on a road.

The longest side chooses first. Two rows that face opposite ways meet back to back, and rows along a curve meet on the
bisector of its bends.
"""

from typing import NamedTuple

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries, frames_of, inset, pieces_of, placed, rings_of, tree_around, without
from bocage.geometry.vectors import Floats, Whole, cross_2d, ragged_range
from bocage.roads.network import RoadNetwork

GAP = 0.002
"""Metres left round a row. It removes the hairline spikes that cutting leaves, and makes rounding safe."""

_STRAIGHT = 1.5
"""Metres that a side may stray from the outline."""
_GENTLE_TURN = np.radians(40)
_ONE_ROW, _TWO_ROWS = 1.25, 3.2
"""The deepest blocks, in lot depths, that one row fills, and that two do."""


class KerbIndex:
    """Finds the road that a piece of land is on. Nothing fronts a bridge."""

    def __init__(self, network: RoadNetwork) -> None:
        self._edges = np.flatnonzero(~network.bridge)
        self._lines = network.lines[self._edges]
        self._reach = network.widths[self._edges] / 2
        self._tree = tree_around(self._lines, self._reach + 2 * _STRAIGHT)

    def beside(self, land: Geometries, slack: float, doors: Geometries) -> Whole:
        """Of the edges whose kerb is within `slack` of each piece, the nearest to its door; or -1."""
        piece, line = self._tree.query(land)
        touches = shapely.dwithin(land[piece], self._lines[line], self._reach[line] + slack)
        piece, line = piece[touches], line[touches]
        order = np.lexsort((line, shapely.distance(doors[piece], self._lines[line]) - self._reach[line], piece))
        nearest = order[np.unique(piece[order], return_index=True)[1]]
        edge = np.full(len(land), -1)
        edge[piece[nearest]] = self._edges[line[nearest]]
        return edge


class Parcels(NamedTuple):
    """Land to be cut at right angles to a frame's first axis."""

    polygons: Geometries
    block: Whole
    frames: Floats


class _Sides(NamedTuple):
    """The longest first. The block is to the left of each."""

    segments: Floats
    block: Whole
    turns: Floats
    """(n, 2): at its start and at its end, in radians to the left."""


def lay_out(blocks: Geometries, kerbs: KerbIndex, depth: float) -> tuple[Parcels, Parcels]:
    """The rows, about `depth` deep, and the cores that they leave."""
    sides = _sides(blocks)
    lengths, frames = frames_of(sides.segments)
    middles = np.asarray(shapely.points(sides.segments.mean(axis=1)))
    fronts = np.flatnonzero((kerbs.beside(middles, 2 * _STRAIGHT, middles) >= 0) & (lengths > depth / 8))
    strips = _strips(lengths[fronts], frames[fronts], sides.turns[fronts], _depths(sides, fronts, depth))
    block = sides.block[fronts]

    later, earlier = shapely.STRtree(strips).query(strips)
    overlaps = (earlier < later) & (block[earlier] == block[later])
    trimmed = inset(without(strips, later[overlaps], strips[earlier[overlaps]]), GAP)
    rows, front = pieces_of(shapely.intersection(trimmed, blocks[block]), depth**2 / 16)

    cores, core_block = pieces_of(inset(without(blocks, block, inset(strips, -GAP)), GAP), depth**2 / 16)
    longest = np.unique(sides.block, return_index=True)[1]
    return Parcels(rows, block[front], frames[fronts[front]]), Parcels(cores, core_block, frames[longest[core_block]])


def _sides(blocks: Geometries) -> _Sides:
    points, first, polygon = rings_of(shapely.simplify(blocks, _STRAIGHT))
    counts = np.diff(first) - 1
    ring, rank = ragged_range(counts)
    before, start, end, after = (points[first[ring] + (rank + step) % counts[ring]] for step in (-1, 0, 1, 2))
    bends = (start - before, end - start), (end - start, after - end)
    turns = np.column_stack([np.arctan2(cross_2d(a, b), (a * b).sum(axis=1)) for a, b in bends])
    # In whole metres, and then by direction, so that a square's opposite sides come together.
    east, north = np.abs(end - start).T
    order = np.lexsort((north > east, -np.hypot(east, north).round()))
    return _Sides(np.stack([start, end], axis=1)[order], polygon[ring][order], turns[order])


def _depths(sides: _Sides, fronts: Whole, depth: float) -> Floats:
    """How deep each front's row is, judged by looking across the block from three places on it."""
    lengths, frames = frames_of(sides.segments[fronts])
    origins = (frames[:, None, 2] + frames[:, None, 0] * (lengths[:, None] * (0.2, 0.5, 0.8))[..., None]).reshape(-1, 2)
    normals = frames[:, 1].repeat(3, axis=0)
    rays = shapely.linestrings(np.stack([origins + normals * GAP, origins + normals * depth * _TWO_ROWS], axis=1))
    ray, met = shapely.STRtree(np.asarray(shapely.linestrings(sides.segments))).query(rays, "intersects")
    start, along = sides.segments[met, 0], sides.segments[met, 1] - sides.segments[met, 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        distances = np.nan_to_num(cross_2d(start - origins[ray], along) / cross_2d(normals[ray], along), nan=np.inf)
    across: Floats = np.full(len(origins), np.inf)
    np.minimum.at(across, ray, distances)
    opposite: Whole = np.full(len(origins), len(sides.block))
    opposite[ray[distances == across[ray]]] = met[distances == across[ray]]

    across, opposite = across.reshape(-1, 3), opposite.reshape(-1, 3)
    usual, widest = np.median(across, axis=1), np.where(np.isinf(across), 0, across).max(axis=1)
    is_second = ((opposite < fronts[:, None]) & np.isin(opposite, fronts)).sum(axis=1) >= 2
    is_alone = ~np.isin(opposite, fronts).any(axis=1) & (usual < 2 * depth)
    takes_the_rest = is_second | is_alone | (usual < _ONE_ROW * depth)
    return np.where(np.isinf(usual), depth, np.where(takes_the_rest, np.minimum(widest * 1.2, 2.2 * depth), usual / 2))


def _strips(lengths: Floats, frames: Floats, turns: Floats, depths: Floats) -> Geometries:
    """A trapezium behind each front, and a little over it. At a street corner it runs on past the other side."""
    is_corner = turns > _GENTLE_TURN
    lean = np.where(is_corner, np.minimum(np.tan(np.clip(turns, 1, 2) - np.pi / 2), 0), np.tan(turns / 2))
    lean = np.clip(lean, -1, 1)
    overrun = is_corner * 2 * _STRAIGHT
    # Where the ends lean together, the row stops short of their meeting.
    depths = np.minimum(depths, 0.99 * lengths / np.maximum(lean.sum(axis=1), 1e-9))
    kerb = -np.minimum(2 * _STRAIGHT, 0.4 * lengths)
    starts = [lean[:, 0] * level - overrun[:, 0] for level in (depths, kerb)]
    ends = [lengths - lean[:, 1] * level + overrun[:, 1] for level in (kerb, depths)]
    return placed(frames, [*starts, *ends], [depths, kerb, kerb, depths])
