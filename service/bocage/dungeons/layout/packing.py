"""The two searches over a whole board: one packs rooms in turn, and one draws a loose layout tight."""

from bocage.core.kernel_random import below
from bocage.core.kernels import helper, inlined, kernel
from bocage.dungeons.layout import board as b
from bocage.dungeons.layout.board import Board, Table, carve_corridor, put_room, take_room
from bocage.dungeons.layout.corridors import A_TILE, NEVER, dig
from bocage.dungeons.layout.extent import Extent, box_of, extent_of, sprawl
from bocage.dungeons.layout.placing import ANCHOR, PARTNER, ROOM, Scratch, place

_SHORT, _LONGER_BY, _LONGEST = 6, 2, 70
_MOST_SETBACKS = 60
_INWARD = 2


@kernel
def pack(board: Board, scratch: Scratch, turns: Table, corner: int, most_work: int) -> int:
    """`corner` is the first room's. Gives the furthest turn that was reached: `len(turns)` is success.

    When a room has no place, some of the last are taken up. Each time that this fails to get further, more may be
    taken up, and corridors may be longer.
    """
    put_room(board, 0, 0, corner)
    at, furthest, setbacks = 1, 1, 0
    while at < len(turns) and setbacks < _MOST_SETBACKS and board.counters[b.WORK] < most_work:
        longest = _SHORT + board.rooms[turns[at, ROOM], b.GAP] + _LONGER_BY * setbacks
        if place(board, scratch, turns[at], min(longest, _LONGEST)):
            at += 1
            if at > furthest:
                furthest, setbacks = at, 0
            continue
        setbacks += 1
        for _ in range(min(1 + below(board.rng, 1 + setbacks // 2), at - 1)):
            at -= 1
            take_room(board, turns[at, ROOM])
    return furthest


@kernel
def tighten(board: Board, scratch: Scratch, turns: Table, saved: Table, most_work: int) -> None:
    """Digs each corridor again, and moves each room beside a neighbour where that is cheaper.

    A change that fails is undone, so the layout is sound throughout. `saved` has room for a copy of the corridors.
    """
    for turn in turns:
        room, extent = turn[ROOM], extent_of(board)
        links = board.links[board.rooms[room, b.FIRST_LINK] : board.rooms[room + 1, b.FIRST_LINK]]
        for link in links:
            door, length = link[b.DOOR], board.corridors[link[b.DOOR], b.LENGTH]
            if length > 2 and board.counters[b.WORK] < most_work:
                carve_corridor(board, door, -1)
                if dig(board, door, room, link[b.BEYOND], length) >= NEVER:
                    carve_corridor(board, door, 1)
        for link in links:
            if board.counters[b.WORK] < most_work:
                turn[ANCHOR], turn[PARTNER] = link[b.BEYOND], links[below(board.rng, len(links)), b.BEYOND]
                _try_moving(board, scratch, turn, links, saved, extent)


@inlined
def _try_moving(board: Board, scratch: Scratch, turn: Table, links: Table, saved: Table, extent: Extent) -> None:
    room, used, longest = turn[ROOM], board.counters[b.CELLS_USED], _SHORT
    shape, corner = board.rooms[room, b.SHAPE], board.rooms[room, b.CORNER]
    before = _cost(board, room, links, extent)
    for door in links[:, b.DOOR]:
        longest += board.corridors[door, b.LENGTH]
        for column in range(3):
            saved[door, column] = board.corridors[door, column]
    take_room(board, room)
    if place(board, scratch, turn, longest):
        if _cost(board, room, links, extent) < before:
            return
        take_room(board, room)
    board.counters[b.CELLS_USED] = used
    put_room(board, room, shape, corner)
    for door in links[:, b.DOOR]:
        for column in range(3):
            board.corridors[door, column] = saved[door, column]
        carve_corridor(board, door, 1)


@helper
def _cost(board: Board, room: int, links: Table, extent: Extent) -> int:
    x, y, width, height = box_of(board, room)
    cost = _INWARD * sprawl(extent, x, y, width, height)
    for door in links[:, b.DOOR]:
        cost += A_TILE * board.corridors[door, b.LENGTH]
    return cost
