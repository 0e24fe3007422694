"""Finds a place for one room, beside a neighbour, and digs its corridors to every neighbour that has a place."""

from typing import NamedTuple

from bocage.core.kernel_random import below
from bocage.core.kernels import helper, inlined
from bocage.dungeons.layout import board as b
from bocage.dungeons.layout.board import NOWHERE, Board, Table, put_room, take_room
from bocage.dungeons.layout.corridors import (
    A_BEND,
    A_TILE,
    DISTANCE,
    NEVER,
    ORIGIN,
    QUEUE,
    cell_of,
    dig,
    flood,
)
from bocage.dungeons.layout.crowding import awaiting_rooms, crowding
from bocage.dungeons.layout.extent import Extent, aimed, box_of, extent_of, sprawl

ROOM, ANCHOR, PARTNER, SLACK = range(4)
"""The columns of a turn. `order.Turn` says what they are."""
CANDIDATES = 8
"""One for each side of the anchor, and each way round of the room. The best few overall would be much the same."""

_TRIALS, _MOST_CELLS_TRIED = 3, 120
_PULL, _WHIM = 5, 10
"""The cost of a tile too far from the partner, and the most that chance adds."""
_A_BRANCH = 12
"""A room with more followers than this is on the way on."""


class Scratch(NamedTuple):
    candidates: Table
    """(CANDIDATES, 3): cost, shape and corner."""
    followers: Table
    """For each room, how many wait on its place."""
    awaiting: Table
    """The rooms that `crowding` looks at."""


@helper
def place(board: Board, scratch: Scratch, turn: Table, longest: int) -> bool:
    """No corridor is longer than `longest`. On failure, the board is as it was."""
    room, extent, candidates = turn[ROOM], extent_of(board), scratch.candidates
    used, reach = board.counters[b.CELLS_USED], min(max(5, board.rooms[room, b.GAP] + 1), longest)
    awaiting, aim = scratch.awaiting[: awaiting_rooms(board, scratch.awaiting, room)], extent
    if len(board.rooms) - extent.rooms > 2 * _A_BRANCH:
        aim = aimed(board, extent, turn[ANCHOR], scratch.followers[room] > _A_BRANCH)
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
                cost += crowding(board, awaiting, scratch.followers, extent)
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


@helper
def _propose(board: Board, candidates: Table, turn: Table, extent: Extent, reach: int) -> None:
    """Puts each doorway of the room on each cell that a corridor from the anchor can reach, and keeps the cheapest."""
    room, anchor, doorways = turn[ROOM], turn[ANCHOR], board.doorways
    stamp, count = flood(board, anchor, reach)
    partner_x, partner_y, partner_width, partner_height = box_of(board, turn[PARTNER])
    for at in range(CANDIDATES):
        candidates[at, 0] = NEVER
    for at in range(min(count, _MOST_CELLS_TRIED)):
        cell = board.search[QUEUE, at if count <= _MOST_CELLS_TRIED else below(board.rng, count)]
        length, first = board.search[DISTANCE, cell] - stamp, board.search[ORIGIN, cell]
        out = doorways[first, b.STEP]
        side = 2 * (out > 0) + (abs(out) > 1)
        step = out
        least = doorways[first, b.COST] + A_TILE * abs(length - board.rooms[room, b.GAP]) + below(board.rng, _WHIM)
        if cell != cell_of(board, anchor, first) + out * length:
            step = (-board.width, 1, board.width, -1)[below(board.rng, 4)]
            least += 0 if board.rooms[room, b.WINDING] else A_BEND
        for shape in range(board.rooms[room, b.FIRST_SHAPE], board.rooms[room + 1, b.FIRST_SHAPE]):
            slot = 2 * side + shape % 2
            width, height = board.shapes[shape, b.WIDTH], board.shapes[shape, b.HEIGHT]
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
        door, other = board.links[link, b.DOOR], board.links[link, b.BEYOND]
        if board.rooms[other, b.SHAPE] != NOWHERE and cost < NEVER:
            cost += dig(board, door, room, other, longest)
            cost -= A_TILE * min(board.corridors[door, b.LENGTH], board.rooms[room, b.GAP] + 1)
    return cost
