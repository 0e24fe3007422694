"""Finds a place for one room, beside a neighbour, and digs its corridors to every neighbour that has a place."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import below
from bocage.core.kernels import helper, inlined
from bocage.dungeons.layout import board as b
from bocage.dungeons.layout.board import NOWHERE, Board, put_room, take_room
from bocage.dungeons.layout.corridors import (
    A_BEND,
    A_TILE,
    DISTANCE,
    NEVER,
    ORIGIN,
    QUEUE,
    cell_of,
    dig,
    doorways_of,
    flood,
)
from bocage.dungeons.rooms.footprint import Integers

ROOM, ANCHOR, PARTNER, SLACK = range(4)
"""The columns of a turn. `order.Turn` says what they are."""
CANDIDATES = 8
"""One for each side of the anchor, and each way round of the room. The best few overall would be much the same."""

_TRIALS = 3
_MOST_CELLS_TRIED = 120
_GRAVITY, _FLATTENING, _SPRAWL, _PULL, _WHIM, _CROWDING = 1.8, 1.25, 1.8, 5, 10, 60
_WALL_OF_A_HUB = 60
_A_BRANCH = 12
"""A room with more followers than this is on the way on."""
_TILES_A_FOLLOWER, _AMPLE_TILES = 70, 4000


class Extent(NamedTuple):
    """Of the rooms that have places: their box, and their centre."""

    left: int
    top: int
    right: int
    bottom: int
    x: float
    y: float
    area: int
    """That they take up, with their walls."""
    rooms: int


class Scratch(NamedTuple):
    candidates: NDArray[np.int64]
    """(CANDIDATES, 3): cost, shape and corner."""
    followers: Integers
    """For each room, how many wait on its place."""


@helper
def extent_of(board: Board) -> Extent:
    left, top, right, bottom, x_sum, y_sum, count, area = board.width, board.height, 0, 0, 0, 0, 0, 0
    for room in range(len(board.rooms) - 1):
        if board.rooms[room, b.SHAPE] != NOWHERE:
            x, y, width, height = box_of(board, room)
            left, top, right, bottom = min(left, x), min(top, y), max(right, x + width), max(bottom, y + height)
            x_sum, y_sum, count = x_sum + 2 * x + width, y_sum + 2 * y + height, count + 2
            area += (width + 2) * (height + 2)
    return Extent(left, top, right, bottom, x_sum / count, y_sum / count, area, count // 2)


@inlined
def _aim(board: Board, extent: Extent, anchor: int, is_onward: bool) -> Extent:
    """Moves the centre that a room is drawn to: forward round the rim for the way on, and back for a side room.

    Side rooms are placed first. If they took the inner side, the way on would run off in a line, and not wind round.
    """
    x, y, width, height = box_of(board, anchor)
    across, down = x + width / 2 - extent.x, y + height / 2 - extent.y
    scale = sqrt(extent.area / (across * across + down * down + 1))
    outward, aside = (0.2 * scale, 0.4 * scale) if is_onward else (0.9, -0.4 * scale)
    aside *= 1 if board.rng.key & np.uint64(1) else -1
    centre = extent.x + outward * across - aside * down, extent.y + outward * down + aside * across
    return Extent(extent.left, extent.top, extent.right, extent.bottom, centre[0], centre[1], extent.area, extent.rooms)


@helper
def sprawl(extent: Extent, x: int, y: int, width: int, height: int) -> int:
    """The cost of a box that is far from the middle, or that makes the map larger."""
    across, down = x + width / 2 - extent.x, (y + height / 2 - extent.y) * _FLATTENING
    wider = max(extent.left - x, 0) + max(x + width - extent.right, 0)
    taller = max(extent.top - y, 0) + max(y + height - extent.bottom, 0)
    return int(_GRAVITY * sqrt(across * across + down * down) + _SPRAWL * (wider + _FLATTENING * taller))


@helper
def place(board: Board, scratch: Scratch, turn: Integers, longest: int) -> bool:
    """No corridor is longer than `longest`. On failure, the board is as it was."""
    room, extent, candidates = np.int64(turn[ROOM]), extent_of(board), scratch.candidates
    used, reach = board.counters[b.CELLS_USED], min(max(5, board.rooms[room, b.GAP] + 1), longest)
    aim = extent
    if len(board.rooms) - extent.rooms > 2 * _A_BRANCH:
        aim = _aim(board, extent, np.int64(turn[ANCHOR]), scratch.followers[room] > _A_BRANCH)
    while True:
        _propose(board, candidates, turn, aim, reach)
        best, best_shape, best_corner, tried = NEVER, 0, 0, 0
        for _ in range(CANDIDATES):
            pick = 0
            for at in range(CANDIDATES):
                pick = at if candidates[at, 0] < candidates[pick, 0] else pick
            cost, shape, corner = candidates[pick, 0], candidates[pick, 1], candidates[pick, 2]
            if cost >= NEVER or tried == _TRIALS:
                break
            candidates[pick, 0] = NEVER
            cost += _build(board, room, shape, corner, longest)
            if cost < NEVER:
                cost += _crowding(board, scratch.followers, extent)
            take_room(board, room)
            board.counters[b.CELLS_USED] = used
            tried += cost < NEVER
            if cost < best:
                best, best_shape, best_corner = cost, shape, corner
        if best < NEVER:
            if _build(board, room, best_shape, best_corner, longest) < NEVER:
                return True
            take_room(board, room)  # A winding corridor took another way this time, and blocked the next.
        if reach == longest:
            return False
        reach = min(3 * reach, longest)


@inlined
def box_of(board: Board, room: int) -> tuple[int, int, int, int]:
    shape, corner = board.rooms[room, b.SHAPE], np.int64(board.rooms[room, b.CORNER])
    width, height = np.int64(board.shapes[shape, b.WIDTH]), np.int64(board.shapes[shape, b.HEIGHT])
    return corner % board.width, corner // board.width, width, height  # type: ignore[return-value]


@helper
def _propose(board: Board, candidates: NDArray[np.int64], turn: Integers, extent: Extent, reach: int) -> None:
    """Puts each doorway of the room on each cell that a corridor from the anchor can reach, and keeps the cheapest."""
    room, anchor, doorways = turn[ROOM], np.int64(turn[ANCHOR]), board.doorways
    stamp, count = flood(board, anchor, reach)
    partner_x, partner_y, partner_width, partner_height = box_of(board, np.int64(turn[PARTNER]))
    for at in range(CANDIDATES):
        candidates[at, 0] = NEVER
    for at in range(min(count, _MOST_CELLS_TRIED)):
        cell = board.search[QUEUE, at if count <= _MOST_CELLS_TRIED else below(board.rng, count)]
        length, first = board.search[DISTANCE, cell] - stamp, board.search[ORIGIN, cell]
        out = doorways[first, b.STEP]
        side = 2 * (out > 0) + (abs(out) > 1)
        step = np.int64(out)
        least = doorways[first, b.COST] + A_TILE * abs(length - board.rooms[room, b.GAP]) + below(board.rng, _WHIM)
        if cell != cell_of(board, anchor, first) + out * length:
            step = (-board.width, 1, board.width, -1)[below(board.rng, 4)]
            least += 0 if board.rooms[room, b.WINDING] else A_BEND
        for shape in range(board.rooms[room, b.FIRST_SHAPE], board.rooms[room + 1, b.FIRST_SHAPE]):
            slot = 2 * side + shape % 2
            width, height = np.int64(board.shapes[shape, b.WIDTH]), np.int64(board.shapes[shape, b.HEIGHT])
            for doorway in range(board.shapes[shape, b.FIRST_DOORWAY], board.shapes[shape + 1, b.FIRST_DOORWAY]):
                if doorways[doorway, b.STEP] != -step:
                    continue
                corner = cell - doorways[doorway, b.OFFSET]
                x, y = corner % board.width, corner // board.width
                if x < 2 or y < 2 or x + width > board.width - 2 or y + height > board.height - 2:
                    continue
                apart = max(x - partner_x - partner_width, partner_x - x - width, 0)
                apart += max(y - partner_y - partner_height, partner_y - y - height, 0)
                cost = least + doorways[doorway, b.COST] + sprawl(extent, x, y, width, height)
                cost += 0 if turn[PARTNER] == anchor else _PULL * max(apart - turn[SLACK], 0)
                if cost < candidates[slot, 0] and _fits(board, shape, corner):
                    candidates[slot, 0], candidates[slot, 1], candidates[slot, 2] = cost, shape, corner
    board.counters[b.WORK] += 20 * min(count, _MOST_CELLS_TRIED)


@inlined
def _fits(board: Board, shape: int, corner: int) -> bool:
    for tile in range(board.shapes[shape, b.FIRST_TILE], board.shapes[shape + 1, b.FIRST_TILE]):
        if board.near[corner + board.tiles[tile]]:
            return False
    return True


@helper
def _build(board: Board, room: int, shape: int, corner: int, longest: int) -> int:
    """Gives the cost of the corridors, less what the room's own wish for a gap accounts for."""
    put_room(board, room, shape, corner)
    cost = 0
    for link in range(board.rooms[room, b.FIRST_LINK], board.rooms[room + 1, b.FIRST_LINK]):
        door, other = np.int64(board.links[link, b.DOOR]), np.int64(board.links[link, b.BEYOND])
        if board.rooms[other, b.SHAPE] != NOWHERE and cost < NEVER:
            cost += dig(board, door, room, other, longest)
            cost -= A_TILE * min(board.corridors[door, b.LENGTH], board.rooms[room, b.GAP] + 1)
    return cost


@helper
def _crowding(board: Board, followers: Integers, extent: Extent) -> int:
    """The cost of hemming in the rooms that still await neighbours. It is `NEVER` if one of them is shut in."""
    cost = 0
    for room in range(len(board.rooms) - 1):
        if board.rooms[room, b.SHAPE] == NOWHERE:
            continue
        doors = waiting = free = roomy = 0
        for link in range(board.rooms[room, b.FIRST_LINK], board.rooms[room + 1, b.FIRST_LINK]):
            if board.rooms[board.links[link, b.BEYOND], b.SHAPE] == NOWHERE:
                doors, waiting = doors + 1, waiting + followers[board.links[link, b.BEYOND]]
        if doors == 0 and room > 0:
            continue
        for doorway in doorways_of(board, room):
            cell, step = cell_of(board, room, doorway), board.doorways[doorway, b.STEP]
            if board.near[cell] == board.doorways[doorway, b.TOUCHES]:
                clear = 0
                while clear < 8 and board.near[cell + step * (clear + 1)] == 0:
                    clear += 1
                free, roomy = free + (clear > 0), roomy + (clear == 8)
        if doors == 0:  # The entrance looks best on the outside.
            cost += _CROWDING // (1 + roomy)
            continue
        if free < doors or not _has_space(board, room, min(_TILES_A_FOLLOWER * waiting, _AMPLE_TILES), extent):
            return NEVER
        all_round = len(doorways_of(board, room))
        cost += _CROWDING * doors * (1 + (waiting > 3)) // (1 + roomy)
        cost += _WALL_OF_A_HUB * max(doors - 2, 0) * (all_round - roomy) // all_round
    return cost


@inlined
def _has_space(board: Board, room: int, wanted: int, extent: Extent) -> bool:
    """Whether a corridor from the room can reach so many tiles, or the outside. Depth first is quicker to get there."""
    stamp, count = flood(board, room, 0)
    seen, stack, found = board.search[DISTANCE], board.search[QUEUE], 0
    while count and found < wanted:
        count -= 1
        cell = stack[count]
        x, y = cell % board.width, cell // board.width
        if min(x, y, board.width - x, board.height - y) > 12 and not (
            extent.left - 12 < x < extent.right + 12 and extent.top - 12 < y < extent.bottom + 12
        ):
            return True
        across, down = (1 if x > extent.x else -1), (board.width if y > extent.y else -board.width)
        for following in (cell - across, cell - down, cell + down, cell + across):
            if board.near[following] == 0 and seen[following] < stamp:
                seen[following], stack[count] = stamp, following
                count, found = count + 1, found + 1
    board.counters[b.WORK] += found
    return found >= wanted
