"""Digs corridors by breadth-first search, from all the free doorways of a room at once."""

from bocage.core.kernel_random import below
from bocage.core.kernels import helper, inlined
from bocage.dungeons.layout import board as b
from bocage.dungeons.layout.board import Board, carve_corridor

DISTANCE, ORIGIN, QUEUE = range(3)
A_TILE, A_BEND = 3, 8
"""What a corridor costs, in the units of a doorway's `cost`."""
NEVER = 1 << 40


@inlined
def doorways_of(board: Board, room: int) -> range:
    shape = board.rooms[room, b.SHAPE]
    return range(board.shapes[shape, b.FIRST_DOORWAY], board.shapes[shape + 1, b.FIRST_DOORWAY])


@inlined
def cell_of(board: Board, room: int, doorway: int) -> int:
    return int(board.rooms[room, b.CORNER] + board.doorways[doorway, b.OFFSET])


@helper
def flood(board: Board, room: int, reach: int) -> tuple[int, int]:
    """Gives the stamp that distances are counted from, and the number of cells in the queue."""
    near, width = board.near, board.width
    distance, origin, queue = board.search[DISTANCE], board.search[ORIGIN], board.search[QUEUE]
    stamp, count = board.counters[b.STAMP], 0
    for doorway in doorways_of(board, room):
        cell = cell_of(board, room, doorway)
        if near[cell] == board.doorways[doorway, b.TOUCHES]:
            distance[cell], origin[cell], queue[count] = stamp, doorway, cell
            count += 1
    at = 0
    while at < count and distance[queue[at]] < stamp + reach:
        cell = queue[at]
        at += 1
        for following in (cell - width, cell + 1, cell + width, cell - 1):
            if near[following] == 0 and distance[following] < stamp:
                distance[following], origin[following], queue[count] = distance[cell] + 1, origin[cell], following
                count += 1
    board.counters[b.STAMP] += min(reach, count) + 1
    board.counters[b.WORK] += count
    return stamp, count


@helper
def dig(board: Board, door: int, room: int, other: int, longest: int) -> int:
    """Joins two rooms by the cheapest corridor. Gives its cost, or `NEVER`."""
    reach, reached = min(5, longest), -1
    while True:
        stamp, count = flood(board, room, reach)
        cost, doorway, length = _best_end(board, room, other, stamp)
        if cost < NEVER and board.counters[b.CELLS_USED] + length <= len(board.cells):
            _trace(board, door, other, doorway, length)
            return cost
        if reach == longest or count == reached:
            return NEVER
        reach, reached = min(3 * reach, longest), count


@inlined
def _best_end(board: Board, room: int, other: int, stamp: int) -> tuple[int, int, int]:
    doorways, best, best_doorway, best_length = board.doorways, NEVER, 0, 0
    for doorway in doorways_of(board, other):
        cell, step = cell_of(board, other, doorway), doorways[doorway, b.STEP]
        spare, cost, length = board.near[cell] - doorways[doorway, b.TOUCHES], NEVER, 1
        if spare == 0 and board.search[DISTANCE, cell + step] >= stamp:
            first, length = board.search[ORIGIN, cell + step], board.search[DISTANCE, cell + step] - stamp + 2
            is_straight = cell_of(board, room, first) == cell + step * (length - 1)
            cost = doorways[first, b.COST] + (0 if is_straight else A_BEND)
        elif 0 < spare <= 3:  # It may be a wall that they share.
            for first in doorways_of(board, room):
                faces_it = cell_of(board, room, first) == cell and doorways[first, b.STEP] == -step
                if faces_it and doorways[first, b.TOUCHES] == spare:
                    cost = doorways[first, b.COST]
        cost += doorways[doorway, b.COST] + A_TILE * length
        if cost < best:
            best, best_doorway, best_length = cost, doorway, length
    return best, best_doorway, best_length


@inlined
def _trace(board: Board, door: int, other: int, doorway: int, length: int) -> None:
    """Back down the distances: straight on wherever it can, or between caves, at random."""
    distance, first = board.search[DISTANCE], board.counters[b.CELLS_USED]
    cell, step = cell_of(board, other, doorway), board.doorways[doorway, b.STEP]
    steps = (-board.width, 1, board.width, -1)
    for at in range(length):
        board.cells[first + at] = cell
        if 0 < at < length - 1 and (board.rooms[other, b.WINDING] or distance[cell + step] != distance[cell] - 1):
            turn = below(board.rng, 4)
            while distance[cell + steps[turn]] != distance[cell] - 1:
                turn = (turn + 1) % 4
            step = steps[turn]
        cell += step
    board.corridors[door, b.FIRST_CELL], board.corridors[door, b.LENGTH] = first, length
    board.corridors[door, b.DUG_FROM] = other
    board.counters[b.CELLS_USED] += length
    carve_corridor(board, door, 1)
