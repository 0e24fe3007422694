"""Finds the way across a side-scrolling level that takes the fewest jumps.

The player is that of the Video Game Level Corpus (Summerville and others, 2016). As it may leave an arc at any point, a
jump is one move to any point of an arc, and a state is only a cell. The search takes all that can be reached on foot,
then all that one more jump reaches, and so on.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.grid.grids import Mask, Numbers
from bocage.levels.problem import Solution

Arc = Sequence[Sequence[int]]
"""Offsets from the take-off, to the right and down."""

FIRST_GROUND = -1
"""In place of a cell to start from."""

_MARGIN = 2
"""Columns that may be a wall at the left, and rows that may be a ceiling."""
_WALKS = ((1, 0), (-1, 0))
_FALLS = ((1, 1), (0, 1), (1, 2), (-1, 1), (-1, 2))
_UNSEEN = _ON_FOOT = -1


class Arcs(NamedTuple):
    """All the points of all the arcs, both ways. Arc `i` has those from `first[i]` up to `first[i + 1]`."""

    across: Numbers
    down: Numbers
    first: Numbers


class PlatformerOutcomes(NamedTuple):
    column: Numbers
    """The farthest that the player comes."""
    jumps: Numbers
    """The fewest that take it there."""
    end: Numbers
    nodes: Numbers


class _JumpSearch(NamedTuple):
    arcs: Arcs
    queue: Numbers
    parents: Numbers
    by_point: Numbers
    """For each cell, the point of an arc by which it was first reached."""


def parabolas(height: int, gap: int) -> list[Arc]:
    """A standing, a short and a running jump. Each rises to the top of a parabola, and falling does the rest."""
    reach = gap + 1 - height
    standing = [*((0, -up) for up in range(1, height + 1)), (1, -height)]
    return [standing, *(_rise(height, run) for run in sorted({(reach + 1) // 2, reach}))]


def _rise(height: int, run: int) -> Arc:
    points, up = [], 0
    for across in range(1, run + 1):
        wanted = max(round(height * (1 - (1 - across / run) ** 2)), 1)
        points += [*((across - 1, -on_the_way) for on_the_way in range(up + 1, wanted)), (across, -wanted)]
        up = wanted
    return points


def both_ways(arcs: Sequence[Arc]) -> Arcs:
    mirrored = [[(way * across, down) for across, down in arc] for way in (1, -1) for arc in arcs]
    across, down = np.array([point for arc in mirrored for point in arc], np.int32).reshape(-1, 2).T
    return Arcs(across.copy(), down.copy(), np.cumsum([0, *map(len, mirrored)], dtype=np.int32))


def play_all(solid: Mask, widths: Numbers, starts: Numbers, arcs: Arcs) -> tuple[PlatformerOutcomes, _JumpSearch]:
    """`solid` is (levels, rows, columns). Each level has its own width, and its start, counted along those rows."""
    search = _JumpSearch(arcs, *np.empty((3, solid.shape[1] * solid.shape[2]), np.int32))
    outcomes = PlatformerOutcomes(*np.zeros((len(PlatformerOutcomes._fields), len(solid)), np.int32))
    _play_all(np.ascontiguousarray(solid), widths, starts, search, outcomes)
    return outcomes, search


def solve(solid: Mask, start: int, arcs: Arcs, max_nodes: int) -> Solution:
    width = solid.shape[1]
    outcomes, search = play_all(solid[None], np.array([width], np.int32), np.array([start], np.int32), arcs)
    nodes = int(outcomes.nodes[0])
    if nodes > max_nodes:
        return Solution("unknown", max_nodes)
    if not nodes or outcomes.column[0] < width - 1:
        return Solution("unsolvable", nodes)
    cell = int(outcomes.end[0])
    trail = [(cell % width, cell // width)]
    while (parent := int(search.parents[cell])) != cell:
        row, column = divmod(parent, width)
        if (point := search.by_point[cell]) != _ON_FOOT:
            passed = range(point - 1, arcs.first[arcs.first <= point][-1] - 1, -1)
            trail += [(column + int(arcs.across[each]), row + int(arcs.down[each])) for each in passed]
        trail.append((column, row))
        cell = parent
    trail.reverse()
    moves = [[x - last_x, y - last_y] for (last_x, last_y), (x, y) in pairwise(trail)]
    return Solution("solved", nodes, moves, tuple(trail))


@kernel
def _play_all(
    levels: Mask, widths: Numbers, starts: Numbers, search: _JumpSearch, outcomes: PlatformerOutcomes
) -> None:
    for level in range(len(levels)):
        solid, width = levels[level], widths[level]
        for cell in range(len(search.parents)):
            search.parents[cell] = _UNSEEN
        start = first_ground(solid, width) if starts[level] == FIRST_GROUND else starts[level]
        row, column = start // solid.shape[1], start % solid.shape[1]
        head = jumped = jumps = 0
        tail = _reach(solid, width, search, 0, column, row, row * width + column, _ON_FOOT)
        outcomes.column[level] = -1
        while head < tail and outcomes.column[level] < width - 1:
            cell = search.queue[head]
            head += 1
            column = cell % width
            if column == width - 1 and not solid[cell // width + 1, column]:
                column -= 1  # The player has not arrived until it has landed.
            if column > outcomes.column[level]:
                outcomes.column[level], outcomes.jumps[level], outcomes.end[level] = column, jumps, cell
            tail = _walk_or_fall(solid, width, search, tail, cell)
            if head == tail:
                # The last take-offs come first, so that the way runs up to an obstacle before it jumps.
                for place in range(head - 1, jumped - 1, -1):
                    tail = _jump(solid, width, search, tail, search.queue[place])
                jumped, jumps = head, jumps + 1
        outcomes.nodes[level] = tail


@kernel
def first_ground(solid: Mask, width: int) -> int:
    """The lowest footing in the first column that has any, unless that is the top of a wall. With none, the sky."""
    column, row = 0, -1
    while row < 0 and column < width:
        row = _lowest_footing(solid, column)
        column += 1
    if row < 0:
        return 0
    first = column - 1
    column = first
    for beside in range(first + 1, min(first + 1 + _MARGIN, width)):
        lower, is_roofed = _lowest_footing(solid, beside), False
        for above in range(lower):
            is_roofed |= solid[above, beside] and above <= row + 1
        if lower > row and (is_roofed or row < _MARGIN):
            column, row = beside, lower
    return int(row * solid.shape[1] + column)


@helper
def _lowest_footing(solid: Mask, column: int) -> int:
    for row in range(len(solid) - 2, -1, -1):
        if solid[row + 1, column] and not solid[row, column]:
            return row
    return -1


@inlined
def is_clear(solid: Mask, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether a step between two free cells goes through no solid one, nor between two that touch at a corner."""
    if abs(to_x - x) <= 1 and abs(to_y - y) <= 1:
        return not (solid[y, to_x] and solid[to_y, x])
    return _is_line_clear(solid, x, y, to_x, to_y, False) or _is_line_clear(solid, x, y, to_x, to_y, True)


@helper
def _is_line_clear(solid: Mask, x: int, y: int, to_x: int, to_y: int, turns_early: bool) -> bool:
    across, down = abs(to_x - x), abs(to_y - y)
    steps, last_x, last_y = max(across, down), x, y
    rounding = steps - 1 if turns_early else 0
    for step in range(1, steps + 1):
        next_x = x + (across * step + rounding) // steps * (1 if to_x > x else -1)
        next_y = y + (down * step + rounding) // steps * (1 if to_y > y else -1)
        if solid[next_y, next_x] or (solid[last_y, next_x] and solid[next_y, last_x]):
            return False
        last_x, last_y = next_x, next_y
    return True


@helper
def _walk_or_fall(solid: Mask, width: int, search: _JumpSearch, tail: int, cell: int) -> int:
    row, column = cell // width, cell % width
    if solid[row + 1, column]:
        for across, down in _WALKS:
            tail = _reach(solid, width, search, tail, column + across, row + down, cell, _ON_FOOT)
    else:
        for across, down in _FALLS:
            x, y = column + across, row + down
            is_new = _is_open(solid, width, x, y) and search.parents[y * width + x] == _UNSEEN
            if is_new and is_clear(solid, column, row, x, y):
                tail = _reach(solid, width, search, tail, x, y, cell, _ON_FOOT)
    return tail


@helper
def _jump(solid: Mask, width: int, search: _JumpSearch, tail: int, cell: int) -> int:
    row, column, arcs = cell // width, cell % width, search.arcs
    for arc in range(len(arcs.first) - 1 if solid[row + 1, column] else 0):
        last_x, last_y = column, row
        for point in range(arcs.first[arc], arcs.first[arc + 1]):
            x, y = column + arcs.across[point], row + arcs.down[point]
            if not (_is_open(solid, width, x, y) and is_clear(solid, last_x, last_y, x, y)):
                break
            last_x, last_y = x, y
            tail = _reach(solid, width, search, tail, x, y, cell, point)
    return tail


@inlined
def _reach(solid: Mask, width: int, search: _JumpSearch, tail: int, x: int, y: int, parent: int, point: int) -> int:
    cell = y * width + x
    if not _is_open(solid, width, x, y) or search.parents[cell] != _UNSEEN:
        return tail
    search.parents[cell], search.by_point[cell], search.queue[tail] = parent, point, cell
    return tail + 1


@inlined
def _is_open(solid: Mask, width: int, x: int, y: int) -> bool:
    """The bottom row is death."""
    return 0 <= x < width and 0 <= y < len(solid) - 1 and not solid[y, x]
