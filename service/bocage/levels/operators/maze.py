"""Operators that dig mazes.

Corridors join the nodes of a lattice, which has a wall between each node and the next. So whatever is dug, filled in or
crossed over, corridors stay one cell wide and walls stay whole.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng, KernelRng, below
from bocage.core.kernels import helper, kernel
from bocage.levels.grid.grids import FLOOR, WALL, Mask, Roles

_ACROSS = (0, 0, -1, 1)
_DOWN = (-1, 1, 0, 0)


class _Lattice(NamedTuple):
    columns: NDArray[np.int64]
    rows: NDArray[np.int64]
    free: Mask
    seen: NDArray[np.int64]
    """For each node, the number of the last dig that came to it."""
    stack: NDArray[np.int64]


def dig_mazes(rng: ArrayRng, levels: Roles, free: Mask, chambers: int) -> None:
    _dig_mazes(levels, _lattice(free), chambers, rng.for_kernel())


def alter_mazes(rng: ArrayRng, levels: Roles, free: Mask, chambers: int) -> None:
    _alter_mazes(levels, _lattice(free), chambers, rng.for_kernel())


def _lattice(free: Mask) -> _Lattice:
    rows, columns = map(lattice_lines, free.shape)
    return _Lattice(columns, rows, free, *np.zeros((2, len(rows) * len(columns)), np.int64))


def lattice_lines(size: int) -> NDArray[np.int64]:
    """Every other cell. An even size has one to spare, which thickens the middle wall."""
    lines = np.arange(0, size, 2, dtype=np.int64)
    if size % 2 == 0 and size > 2:
        lines[(len(lines) + 1) // 2 :] += 1
    return lines


@kernel
def _dig_mazes(levels: Roles, lattice: _Lattice, chambers: int, rng: KernelRng) -> None:
    for number in range(len(levels)):
        _dig(levels[number], lattice, number + 1, rng)
        for _ in range(chambers):
            _open_chamber(levels[number], lattice, rng)


@kernel
def _alter_mazes(levels: Roles, lattice: _Lattice, chambers: int, rng: KernelRng) -> None:
    for number in range(len(levels)):
        level, change = levels[number], below(rng, 20)
        column, row = below(rng, len(lattice.columns)), below(rng, len(lattice.rows))
        if change == 0 and chambers:
            _open_chamber(level, lattice, rng)
        elif change == 1:
            _toggle_beside_lock(level, lattice.free, rng)
        elif change < 16:
            # One way out of a node is shut and another opened, which often leaves the maze in one piece.
            if change > 4:
                _set_passage(level, lattice, column, row, below(rng, 4), WALL)
            _set_passage(level, lattice, column, row, below(rng, 4), FLOOR)
        else:
            kept = below(rng, 5)
            for side in range(4):
                _set_passage(level, lattice, column, row, side, WALL)
            if kept < 4:
                _set_passage(level, lattice, column, row, kept, FLOOR)
            else:
                x, y = lattice.columns[column], lattice.rows[row]
                _fill(level, lattice.free, x, y, x, y, WALL)


@helper
def _dig(level: Roles, lattice: _Lattice, stamp: int, rng: KernelRng) -> None:
    """The growing tree method. How often it goes on from an old node, and so how much it branches, is drawn too."""
    across, stack = len(lattice.columns), lattice.stack
    branching = below(rng, 40)
    first = below(rng, len(stack))
    for offset in range(len(stack)):
        root = (first + offset) % len(stack)
        x, y = lattice.columns[root % across], lattice.rows[root // across]
        if lattice.seen[root] == stamp or not (lattice.free[y, x] or level[y, x] != WALL):
            continue
        _fill(level, lattice.free, x, y, x, y, FLOOR)
        stack[0], lattice.seen[root], size = root, stamp, 1
        while size:
            place = below(rng, size) if below(rng, 100) < branching else size - 1
            node = _dig_onward(level, lattice, stack[place], stamp, rng)
            if node < 0:
                size -= 1
                stack[place] = stack[size]
            else:
                stack[size], lattice.seen[node] = node, stamp
                size += 1


@helper
def _dig_onward(level: Roles, lattice: _Lattice, node: int, stamp: int, rng: KernelRng) -> int:
    """Digs to a neighbour that has not been seen, and gives it, or else -1."""
    across = len(lattice.columns)
    column, row = node % across, node // across
    first, turn = below(rng, 4), 1 + 2 * below(rng, 2)
    for attempt in range(4):
        side = (first + attempt * turn) % 4
        beside = node + _ACROSS[side] + _DOWN[side] * across
        is_new = 0 <= beside < len(lattice.seen) and lattice.seen[beside] != stamp
        if is_new and _set_passage(level, lattice, column, row, side, FLOOR):
            return beside
    return -1


@helper
def _set_passage(level: Roles, lattice: _Lattice, column: int, row: int, side: int, role: int) -> bool:
    """Opens or shuts the way from a node to the next, unless a locked wall is in it."""
    next_column, next_row = column + _ACROSS[side], row + _DOWN[side]
    if not (0 <= next_column < len(lattice.columns) and 0 <= next_row < len(lattice.rows)):
        return False
    left, right = lattice.columns[min(column, next_column)], lattice.columns[max(column, next_column)]
    top, bottom = lattice.rows[min(row, next_row)], lattice.rows[max(row, next_row)]
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            if not lattice.free[y, x] and level[y, x] == WALL:
                return False
    across, down = (abs(_ACROSS[side]), abs(_DOWN[side])) if role == WALL else (0, 0)
    _fill(level, lattice.free, left + across, top + down, right - across, bottom - down, role)
    return True


@helper
def _open_chamber(level: Roles, lattice: _Lattice, rng: KernelRng) -> None:
    columns, rows = lattice.columns, lattice.rows
    across, down = min(1 + below(rng, 3) // 2, len(columns) - 1), min(1 + below(rng, 3) // 2, len(rows) - 1)
    column, row = below(rng, len(columns) - across), below(rng, len(rows) - down)
    _fill(level, lattice.free, columns[column], rows[row], columns[column + across], rows[row + down], FLOOR)


@helper
def _toggle_beside_lock(level: Roles, free: Mask, rng: KernelRng) -> None:
    """A template need not keep to the lattice, so the cells around it are changed one by one."""
    height, width = level.shape
    for _ in range(16):
        x, y, side = below(rng, width), below(rng, height), below(rng, 4)
        beside_x, beside_y = min(max(x + _ACROSS[side], 0), width - 1), min(max(y + _DOWN[side], 0), height - 1)
        if free[y, x] and not free[beside_y, beside_x]:
            level[y, x] = FLOOR - level[y, x]
            return


@helper
def _fill(level: Roles, free: Mask, left: int, top: int, right: int, bottom: int, role: int) -> None:
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            if free[y, x]:
                level[y, x] = role
