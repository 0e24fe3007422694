"""Keeps space free beside the rooms whose neighbours have no places yet."""

from bocage.core.kernels import helper, inlined
from bocage.dungeons.layout import board as b
from bocage.dungeons.layout.board import NOWHERE, Board, Table
from bocage.dungeons.layout.corridors import (
    DISTANCE,
    NEVER,
    QUEUE,
    cell_of,
    doorways_of,
    flood,
)
from bocage.dungeons.layout.extent import Extent

_CROWDING, _WALL_OF_A_HUB = 60, 60
_ROOMY = 8
"""Free tiles straight out from a doorway."""
_OUTSIDE = 12
"""How far beyond the other rooms the open rock begins."""
_TILES_A_FOLLOWER, _AMPLE_TILES = 70, 4000


@inlined
def awaiting_rooms(board: Board, found: Table, newcomer: int) -> int:
    """Lists and counts the entrance, the newcomer, and each room that has a place and a neighbour with none."""
    count = 0
    for room in range(len(board.rooms) - 1):
        is_listed = room in (0, newcomer)
        if board.rooms[room, b.SHAPE] != NOWHERE:
            for link in range(board.rooms[room, b.FIRST_LINK], board.rooms[room + 1, b.FIRST_LINK]):
                is_listed |= board.rooms[board.links[link, b.BEYOND], b.SHAPE] == NOWHERE
        found[count] = room
        count += is_listed
    return count


@helper
def crowding(board: Board, awaiting: Table, followers: Table, extent: Extent) -> int:
    """The cost of hemming in the rooms that still await neighbours. It is `NEVER` if one of them is shut in."""
    cost = 0
    for at in range(len(awaiting)):
        room = awaiting[at]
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
                while clear < _ROOMY and board.near[cell + step * (clear + 1)] == 0:
                    clear += 1
                free, roomy = free + (clear > 0), roomy + (clear == _ROOMY)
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
        beyond = max(extent.left - x, x - extent.right, extent.top - y, y - extent.bottom)
        if min(x, y, board.width - x, board.height - y, beyond) > _OUTSIDE:
            return True
        across, down = (1 if x > extent.x else -1), (board.width if y > extent.y else -board.width)
        for following in (cell - across, cell - down, cell + down, cell + across):
            if board.near[following] == 0 and seen[following] < stamp:
                seen[following], stack[count] = stamp, following
                count, found = count + 1, found + 1
    board.counters[b.WORK] += found
    return found >= wanted
