"""A* over a grid. A step's cost depends on its direction: on the grade along it, and on the turn into it.

A cell keeps only its cheapest arrival, so a turn is judged from that one. Costs are in cells of level road.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_heap import POPPED, Heap, pop, push
from bocage.core.kernels import helper, kernel
from bocage.geometry.vectors import Floats
from bocage.roads.country.steps import Steps

OPEN, NEAR, ROADSIDE, ROAD_END, ROAD, WATER, CLOSED = range(7)
"""What a cell is. The first three are free: `NEAR` is within a step of a later kind. Edges end at a `ROAD_END`."""
NO_GOAL = -1

_ALONG_A_ROAD, _BESIDE_A_ROAD = 0.68, 2.0
"""Factors of the cost, so that routes merge, and do not run side by side."""
_STEEP = 5.0
"""What the steepest grade adds to the cost of level road."""
_HASTE = 2.2
"""What a cell of the way to come is taken to cost. Few routes are cheaper, and those only a little."""
_EARTHWORK = 25.0
_BRIDGE, _ABUTMENTS, _ASKEW = 6.0, 14.0, 260.0


class CostGrid(NamedTuple):
    """By cell. A border as wide as a step is `CLOSED`, so no step leaves the grid."""

    heights: Floats
    """In cells."""
    costs: Floats
    """Of a length of level road there; 1 at least."""
    kinds: NDArray[np.uint8]
    laid: NDArray[np.int64]
    """A bit for each direction in which a road leaves."""
    to_water: NDArray[np.complex128]
    """Near a bank, the way straight into the water, as a column and a row. Its length is 1."""
    columns: int
    grade: float
    longest_bridge: float


class Tree(NamedTuple):
    """By cell, the cheapest way from the start."""

    costs: Floats
    parents: NDArray[np.int32]
    arrivals: NDArray[np.int8]


@kernel
def search(grid: CostGrid, steps: Steps, start: int, goal: int, tree: Tree, heap: Heap) -> None:
    goal_row, goal_column = divmod(goal, grid.columns)
    haste, steep = 0.0 if goal == NO_GOAL else _HASTE, _STEEP / grid.grade**2
    tree.costs[start], tree.arrivals[start] = 0, len(steps.offsets)
    size = push(heap, 0, start, 0.0)
    while size:
        size -= 1
        cell = pop(heap, size)
        if cell == goal:
            return
        is_clear, height, so_far = grid.kinds[cell] == OPEN, grid.heights[cell], tree.costs[cell]
        turns, least = steps.turns[tree.arrivals[cell]], (grid.costs[cell] + 1) / 2
        for way in range(len(steps.offsets)):
            count = 1 if is_clear else _steps_to_land(grid, steps, cell, way)
            end = cell + abs(count) * steps.offsets[way]
            length = abs(count) * steps.lengths[way]
            if tree.costs[end] <= so_far + length * (least if is_clear else _ALONG_A_ROAD):
                continue
            rise = abs(grid.heights[end] - height)
            if rise > grid.grade * length or heap.places[end] == POPPED:
                continue
            cost = length * (grid.costs[cell] + grid.costs[end]) / 2 + steep * rise * rise / length
            if not is_clear and grid.laid[cell] >> way & 1:
                cost *= _ALONG_A_ROAD
            elif count < 0:
                cost += _bridge_cost(grid, steps, cell, end, way, length) + turns[way]
            else:
                middle = grid.heights[cell + steps.middles[way]] + grid.heights[end - steps.middles[way]]
                cost *= _BESIDE_A_ROAD if grid.kinds[end] == ROADSIDE else 1.0
                cost += _EARTHWORK * abs(middle - height - grid.heights[end]) + turns[way]
            cost += so_far
            if cost < tree.costs[end]:
                tree.costs[end], tree.parents[end], tree.arrivals[end] = cost, cell, way
                row, column = divmod(end, grid.columns)
                left = np.sqrt((row - goal_row) ** 2 + (column - goal_column) ** 2)
                size = push(heap, size, end, cost + haste * left)


@helper
def _steps_to_land(grid: CostGrid, steps: Steps, cell: int, way: int) -> int:
    """1 over dry ground; minus the steps of a bridge; or 0 where there is no way. Roads meet only at their ends."""
    is_laid, count, is_wet = grid.laid[cell] >> way & 1, 0, False
    while count == 0 or grid.kinds[cell] == WATER or (is_laid and grid.kinds[cell] != ROAD_END):
        count += 1
        for offset in steps.crossed[way]:
            kind = grid.kinds[cell + offset]
            is_met = kind == ROAD or (kind == ROAD_END and offset != steps.offsets[way])
            if kind == CLOSED or (is_met and not is_laid):
                return 0
            is_wet |= kind == WATER
        if is_wet and count * steps.lengths[way] > grid.longest_bridge:
            return 0
        cell += steps.offsets[way]
    return -count if is_wet else count


@helper
def _bridge_cost(grid: CostGrid, steps: Steps, start: int, end: int, way: int, length: float) -> float:
    heading = complex(steps.columns[way], -steps.rows[way]) / steps.lengths[way]
    square = ((grid.to_water[start] * heading).real - (grid.to_water[end] * heading).real) / 2
    return float(_ABUTMENTS + _BRIDGE * length + _ASKEW * (1 - square))
