"""Joins a level's regions by short corridors.

Every region grows through the rock at once. Where two meet that are not joined yet, the way back to each is dug, which
is Kruskal's method on their Voronoi diagram.
"""

from typing import NamedTuple

import numpy as np

from bocage.core.kernel_random import ArrayRng, KernelRng, below
from bocage.core.kernels import helper, kernel
from bocage.levels.grid.grids import FLOOR, WALL, Mask, Numbers, Roles, steps_of, walled
from bocage.levels.operators.maze import lattice_lines

_NOBODY = -1


class _Flooding(NamedTuple):
    steps: Numbers
    queue: Numbers
    came_from: Numbers
    leader: Numbers
    """A union-find forest over the cells."""


def join_regions(rng: ArrayRng, levels: Roles, free: Mask) -> None:
    """Corridors keep to the lattice, and leave it only where locked cells give them no other way."""
    _, height, width = levels.shape
    on_lattice = np.zeros_like(free)
    on_lattice[lattice_lines(height)] = on_lattice[:, lattice_lines(width)] = True
    cells = walled(levels)
    growth = _Flooding(steps_of(width), *np.empty((3, cells.shape[1]), np.int32))
    for diggable in [on_lattice] if free.all() else [on_lattice & free, free]:
        _join_all(cells, np.pad(diggable, 1).ravel(), growth, rng.for_kernel())
    levels[:] = cells.reshape(-1, height + 2, width + 2)[:, 1:-1, 1:-1]


@kernel
def _join_all(levels: Roles, diggable: Mask, growth: _Flooding, rng: KernelRng) -> None:
    for level in range(len(levels)):
        cells = levels[level]
        head, tail = 0, _queue_regions(cells, growth, rng)
        while head < tail:
            cell = growth.queue[head]
            head += 1
            for step in growth.steps:
                beside = cell + step
                if growth.leader[beside] != _NOBODY:
                    if _unite(growth.leader, cell, beside):
                        _dig_back(cells, growth.came_from, cell)
                        _dig_back(cells, growth.came_from, beside)
                elif diggable[beside]:
                    growth.leader[beside], growth.came_from[beside], growth.queue[tail] = cell, cell, beside
                    tail += 1


@helper
def _queue_regions(cells: Roles, growth: _Flooding, rng: KernelRng) -> int:
    """Finds the regions, and queues their cells in a random order, which decides among corridors of one length."""
    size = 0
    for cell in range(len(cells)):
        growth.leader[cell] = _NOBODY
        if cells[cell] != WALL:
            growth.leader[cell] = cell
            for step in growth.steps:
                if step < 0 and cells[cell + step] != WALL:
                    _unite(growth.leader, cell, cell + step)
            place = below(rng, size + 1)
            growth.queue[size] = growth.queue[place]
            growth.queue[place] = cell
            size += 1
    return size


@helper
def _unite(leader: Numbers, first: int, second: int) -> bool:
    first, second = _root(leader, first), _root(leader, second)
    leader[max(first, second)] = min(first, second)
    return first != second


@helper
def _root(leader: Numbers, cell: int) -> int:
    while leader[cell] != cell:
        leader[cell] = leader[leader[cell]]
        cell = leader[cell]
    return cell


@helper
def _dig_back(cells: Roles, came_from: Numbers, cell: int) -> None:
    while cells[cell] == WALL:
        cells[cell] = FLOOR
        cell = came_from[cell]
