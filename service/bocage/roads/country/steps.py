"""The straight steps that a route may take from a cell of a grid (Galin and others, 2010)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

REACH = 3
"""In cells. It gives 32 directions, so that a road can hold its grade across a steep slope."""
_TURN_COST = 5.0
"""Cells of level road that a right angle is worth."""


class Steps(NamedTuple):
    """By direction, anticlockwise. Cells are numbered row by row, so a step is a number to add."""

    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    offsets: NDArray[np.int64]
    lengths: NDArray[np.float64]
    """In cells."""
    middles: NDArray[np.int64]
    """The cell on one side of its middle. That on the other is as far back from its end."""
    crossed: NDArray[np.int64]
    """(directions, most): every cell that it touches after its first, and then its last again."""
    turns: NDArray[np.float64]
    """(directions + 1, directions): the cost of turning from one to another. The last row is for the start."""


def steps_on(columns: int) -> Steps:
    span = range(-REACH, REACH + 1)
    moves = sorted(((r, c) for r in span for c in span if math.gcd(r, c) == 1), key=lambda move: math.atan2(*move))
    down, across = np.array(moves).T.copy()
    touched = [[row * columns + column for row, column in cells_touched(*move)] for move in moves]
    crossed = np.array([cells + cells[-1:] * (2 * REACH + 2 - len(cells)) for cells in touched])
    angles = np.abs(np.angle((across + 1j * down)[:, None] / (across + 1j * down))) / (math.pi / 2)
    turns = np.vstack([_TURN_COST * (angles**2 + 2 * angles**4), np.zeros(len(moves))])
    middles = down // 2 * columns + across // 2
    return Steps(down, across, down * columns + across, np.hypot(down, across), middles, crossed, turns)


def cells_touched(down: int, across: int) -> list[tuple[int, int]]:
    """By the line from the middle of cell (0, 0) to that of another, even at a corner. The first is left out."""
    rows, columns = (range(min(end, 0), max(end, 0) + 1) for end in (down, across))
    near = [(r, c) for r in rows for c in columns if 2 * abs(r * across - c * down) <= abs(down) + abs(across)]
    return sorted(near, key=lambda cell: cell[0] * down + cell[1] * across)[1:]
