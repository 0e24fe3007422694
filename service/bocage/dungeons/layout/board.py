"""The tiles that a layout is made on, as flat arrays for kernels.

One number for each tile says all that a layout needs: `near` counts the floor in the three by three round it. New
floor may go only where that is 0, so nothing ever touches by accident, even at a corner. A doorway is free while
its count is just what its own room gives it. Carving adds to the counts, so it is undone by taking away.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import KernelRng
from bocage.core.kernels import helper, inlined, kernel
from bocage.dungeons.rooms.footprint import STEPS, Footprint, Integers

Table = NDArray[np.int64]
"""Small tables are as wide as numba's own integers, so that each helper is compiled only once."""

NOWHERE = -1

# The columns of each table.
SHAPE, CORNER, FIRST_SHAPE, FIRST_LINK, GAP, WINDING = range(6)
FIRST_TILE, FIRST_DOORWAY, WIDTH, HEIGHT = range(4)
OFFSET, STEP, TOUCHES, COST = range(4)
DOOR, BEYOND = range(2)
FIRST_CELL, LENGTH, DUG_FROM = range(3)
# And the counters.
STAMP, CELLS_USED, WORK = range(3)

EDGE = 100
"""The count on the board's two outermost rings, which keeps floor off them."""


class Board(NamedTuple):
    """A cell is `y * width + x`. Where a table has `FIRST_` columns, an extra row ends the last range."""

    width: int
    height: int
    near: NDArray[np.int8]
    rooms: Table
    shapes: Table
    tiles: Integers
    """Each shape's floor, as offsets from its corner."""
    doorways: Table
    links: Table
    """Each room's doors."""
    corridors: Table
    """One for each door. It runs from a doorway to a doorway, and is one cell where two rooms share a wall."""
    cells: Integers
    """Of the corridors."""
    search: Integers
    """(3, cells): the stamp plus the distance, the doorway that it is measured from, and the queue."""
    counters: Table
    rng: KernelRng


def board_for(
    size: tuple[int, int],
    choices: Sequence[Sequence[Footprint]],
    links: Sequence[Sequence[tuple[int, int]]],
    gaps: Sequence[int],
    rng: KernelRng,
) -> Board:
    width, height = size
    near = np.full((height, width), EDGE, np.int8)
    near[2:-2, 2:-2] = 0
    shapes = [shape for own in choices for shape in own]
    rooms = np.full((len(choices) + 1, 6), NOWHERE, np.int64)
    rooms[:, FIRST_SHAPE], rooms[:, FIRST_LINK] = _firsts(map(len, choices)), _firsts(map(len, links))
    rooms[:-1, GAP], rooms[:-1, WINDING] = gaps, [own[0].is_cave for own in choices]
    table = np.zeros((len(shapes) + 1, 4), np.int64)
    table[:, FIRST_TILE] = _firsts(len(shape.tiles) for shape in shapes)
    table[:, FIRST_DOORWAY] = _firsts(len(shape.doorways) for shape in shapes)
    table[:-1, WIDTH:] = [(shape.width, shape.height) for shape in shapes]
    flat = np.array([1, width], np.int32)
    x, y, side, touches, cost = np.concatenate([shape.doorway_array for shape in shapes]).T
    doorways = np.column_stack([y * width + x, (np.array(STEPS, np.int32) @ flat)[side], touches, cost])
    pairs = np.array([link for own in links for link in own], np.int64).reshape(-1, 2)
    return Board(
        *size,
        near.ravel(),
        rooms,
        table,
        np.concatenate([shape.tiles for shape in shapes]) @ flat,
        doorways.astype(np.int64),
        pairs,
        corridors=np.zeros((len(pairs) // 2, 3), np.int64),
        cells=np.empty(2 * near.size, np.int32),
        search=np.zeros((3, near.size), np.int32),
        counters=np.ones(3, np.int64),
        rng=rng,
    )


def _firsts(counts: Iterable[int]) -> list[int]:
    return [0, *accumulate(counts)]


@helper
def _carve(near: NDArray[np.int8], width: int, cells: Integers, offset: int, change: int) -> None:
    for cell in cells:
        for row in (cell + offset - width, cell + offset, cell + offset + width):
            near[row - 1] += change
            near[row] += change
            near[row + 1] += change


@inlined
def carve_room(board: Board, room: int, change: int) -> None:
    shape = board.rooms[room, SHAPE]
    tiles = board.tiles[board.shapes[shape, FIRST_TILE] : board.shapes[shape + 1, FIRST_TILE]]
    _carve(board.near, board.width, tiles, board.rooms[room, CORNER], change)


@inlined
def carve_corridor(board: Board, door: int, change: int) -> None:
    first = board.corridors[door, FIRST_CELL]
    _carve(board.near, board.width, board.cells[first : first + board.corridors[door, LENGTH]], 0, change)


@helper
def put_room(board: Board, room: int, shape: int, corner: int) -> None:
    board.rooms[room, SHAPE], board.rooms[room, CORNER] = shape, corner
    carve_room(board, room, 1)


@helper
def take_room(board: Board, room: int) -> None:
    """With its corridors."""
    for link in range(board.rooms[room, FIRST_LINK], board.rooms[room + 1, FIRST_LINK]):
        carve_corridor(board, board.links[link, DOOR], -1)
        board.corridors[board.links[link, DOOR], LENGTH] = 0
    carve_room(board, room, -1)
    board.rooms[room, SHAPE] = NOWHERE


@kernel
def carve_all(board: Board) -> None:
    """For a layout that was written into the tables from outside."""
    for room in range(len(board.rooms) - 1):
        carve_room(board, room, 1)
    for door in range(len(board.corridors)):
        carve_corridor(board, door, 1)
