"""Where water runs on a grid of heights. Cells are numbered row by row, and each has eight neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_heap import UNSEEN, Heap, heap_for, pop, push
from bocage.core.kernels import kernel
from bocage.geometry.vectors import Flags, Floats

Cells = NDArray[np.int32]


class Drainage(NamedTuple):
    receivers: Cells
    """By cell, the neighbour that is most steeply below it. An outlet or a pit is its own."""
    lengths: Floats
    """By cell, how far off that is."""
    order: Cells
    """Every cell before its receiver."""
    areas: Cells
    """By cell, how many drain through it, with itself."""


def filled(heights: Floats, outlets: Flags, rise: float = 0) -> Floats:
    """With each pit raised to where it spills, by Priority-Flood (Barnes, Lehman and Mulla, 2014).

    Each cell is then at least `rise` above one of its neighbours.
    """
    surface = np.array(heights, float, order="C")
    _flood(surface.reshape(-1), heights.shape[1], outlets.ravel(), float(rise), heap_for(heights.size))
    return surface


def drainage_of(heights: Floats, outlets: Flags, x: Floats, y: Floats) -> Drainage:
    """`x` and `y` say where each cell stands, which need not be on a lattice."""
    count = heights.size
    found = Drainage(np.empty(count, np.int32), np.ones(count), np.empty(count, np.int32), np.ones(count, np.int32))
    _descend(heights.ravel(), heights.shape[1], outlets.ravel(), x.ravel(), y.ravel(), found)
    _accumulate(found, np.zeros(count, np.int8))
    return found


def rim_of(shape: tuple[int, ...]) -> Flags:
    rim = np.ones(shape, bool)
    rim[1:-1, 1:-1] = False
    return rim


@kernel
def _flood(surface: Floats, columns: int, outlets: Flags, rise: float, heap: Heap) -> None:
    rows, size = len(surface) // columns, 0
    for cell in range(len(surface)):
        if outlets[cell]:
            size = push(heap, size, cell, surface[cell])
    while size:
        size -= 1
        cell = pop(heap, size)
        row, column = divmod(cell, columns)
        for line in range(max(row - 1, 0), min(row + 2, rows)):
            for other in range(line * columns + max(column - 1, 0), line * columns + min(column + 2, columns)):
                if heap.places[other] == UNSEEN:
                    surface[other] = max(surface[other], surface[cell] + rise)
                    size = push(heap, size, other, surface[other])


@kernel
def _descend(heights: Floats, columns: int, outlets: Flags, x: Floats, y: Floats, found: Drainage) -> None:
    rows = len(heights) // columns
    for row in range(rows):
        for column in range(columns):
            cell = receiver = row * columns + column
            steepest, nearest = 0.0, 1.0
            for line in range(max(row - 1, 0), 0 if outlets[cell] else min(row + 2, rows)):
                for other in range(line * columns + max(column - 1, 0), line * columns + min(column + 2, columns)):
                    drop = max(heights[cell] - heights[other], 0.0)
                    apart = (x[cell] - x[other]) ** 2 + (y[cell] - y[other]) ** 2
                    if drop * drop * nearest > steepest * apart:  # Squared slopes, with no division.
                        receiver, steepest, nearest = other, drop * drop, apart
            found.receivers[cell], found.lengths[cell] = receiver, np.sqrt(nearest)


@kernel
def _accumulate(found: Drainage, donors: NDArray[np.int8]) -> None:
    for cell in range(len(donors)):
        donors[found.receivers[cell]] += found.receivers[cell] != cell
    done = 0
    for start in range(len(donors)):
        cell = start
        while donors[cell] == 0:
            found.order[done], donors[cell], receiver = cell, -1, found.receivers[cell]
            done += 1
            if receiver != cell:
                found.areas[receiver] += found.areas[cell]
                donors[receiver] -= 1
                cell = receiver
