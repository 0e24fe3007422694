"""Gives each thing a tile.

A thing stands only where the floor round it is one arc, and never beside another or just inside a door. So whatever
was connected still is, and every thing can be walked up to.
"""

from math import sqrt

import numpy as np

from bocage.core.kernel_random import KernelRng, below
from bocage.core.kernels import helper, kernel
from bocage.dungeons.layout.arranging import FloorPlan
from bocage.dungeons.mission.graph import FOES, Mission, Thing
from bocage.dungeons.rooms.footprint import Integers

_CENTRE, _GUARD, _FAR_WALL, _WALL, _HUDDLED = range(5)
_MANNERS = {"start": _CENTRE, "boss": _CENTRE, "exit": _CENTRE, "key": _CENTRE, "enemy": _GUARD, "treasure": _FAR_WALL}
_PRECEDENCE = {type: rank for rank, type in enumerate(_MANNERS)}
_CLEAR_OF_DOORS, _CLEAR_OF_THE_START = 3, 4
"""For enemies, in steps."""
_FORBIDDEN, _MOST_TRIES = -1e9, 6


def place_things(mission: Mission, plan: FloorPlan, rng: KernelRng) -> tuple[Integers, set[int]]:
    """The place of each of the mission's things, and the rooms in which some found none."""
    things = mission.things
    order = sorted(range(len(things)), key=lambda at: (things[at].room, _PRECEDENCE.get(things[at].type, 9)))
    wishes = [(things[at].room, _manner(things[at], mission), things[at].type in FOES) for at in order]
    spots = [shape.spots for shape in plan.shapes]
    doorways = [
        plan.corridors[door][0 if mission.doors[door].source == number else -1]
        for number, room in enumerate(mission.rooms)
        for door in room.doors
    ]
    rooms = np.zeros((len(spots) + 1, 6), np.int32)
    rooms[1:, 0] = np.cumsum([len(own) for own in spots])
    rooms[1:, 1] = np.cumsum([len(room.doors) for room in mission.rooms])
    rooms[:-1, 2:4], rooms[:-1, 4:] = plan.corners, [(shape.width, shape.height) for shape in plan.shapes]
    found = np.full((len(things), 2), -1, np.int32)
    arrays = (
        np.array(wishes, np.int32),
        rooms,
        np.ascontiguousarray(np.concatenate(spots)),
        np.array(doorways, np.int32).reshape(-1, 2),
    )
    _place(*arrays, rng, found)
    places = np.empty_like(found)
    places[order] = found
    return places, {things[at].room for at in np.flatnonzero(places[:, 0] < 0)}


def _manner(thing: Thing, mission: Mission) -> int:
    if thing.type == "exit" and (thing.room == 0 or mission.rooms[thing.room].has("boss")):
        return _FAR_WALL  # The middle is taken.
    return _MANNERS.get(thing.type, _WALL)


@kernel
def _place(
    wishes: Integers, rooms: Integers, spots: Integers, doorways: Integers, rng: KernelRng, found: Integers
) -> None:
    """A room is its first spot, its first doorway, and its box. The first thing is the start.

    Where things do not fit as each would like, they are tried along the walls, which leaves the most space.
    """
    first = at = tries = 0
    while at < len(wishes):
        room, is_foe = wishes[at, 0], wishes[at, 2]
        if wishes[first, 0] != room:
            first, tries = at, 0
        manner = wishes[at, 1] if tries == 0 or (tries == 1 and at == first) else _HUDDLED
        left, top, width, height = rooms[room, 2], rooms[room, 3], rooms[room, 4], rooms[room, 5]
        best, found[at, 0] = _FORBIDDEN, -1
        for spot in range(rooms[room, 0], rooms[room + 1, 0]):
            x, y, walls = left + spots[spot, 0], top + spots[spot, 1], spots[spot, 2]
            from_doors, _ = _nearest(doorways[rooms[room, 1] : rooms[room + 1, 1]], x, y)
            from_things, is_beside_one = _nearest(found[first:at], x, y)
            if is_beside_one or from_doors < (_CLEAR_OF_DOORS if is_foe else 2):
                continue
            if is_foe and _nearest(found[:1], x, y)[0] < _CLEAR_OF_THE_START:
                continue
            across, down = spots[spot, 0] - (width - 1) / 2, spots[spot, 1] - (height - 1) / 2
            off_centre, whim = sqrt(across * across + down * down), below(rng, 1000) / 1000
            if manner == _CENTRE:
                merit = 0.1 * min(from_doors, 9) - off_centre - 0.7 * min(abs(across), abs(down))
            elif manner == _GUARD:
                merit = min(from_doors, 4) + 0.7 * min(from_things, 4) - 0.5 * walls + 2 * whim
            elif manner == _FAR_WALL:
                merit = 2 * (walls > 2) + 0.5 * min(from_doors, 30) - min(abs(across), abs(down)) + whim
            elif manner == _WALL:
                merit = walls + min(from_doors, 3) + 0.5 * min(from_things, 4) + 2 * whim
            else:
                merit = walls - min(from_doors, 3) - min(from_things, 4) + 2 * whim
            if merit > best:
                best, found[at, 0], found[at, 1] = merit, x, y
        at += 1
        if best == _FORBIDDEN and tries < _MOST_TRIES:
            at, tries = first, tries + 1


@helper
def _nearest(places: Integers, x: int, y: int) -> tuple[int, bool]:
    """The steps to the nearest, and whether any is within one tile, diagonals included."""
    steps, is_beside = 1000, False
    for at in range(len(places)):
        across, down = abs(places[at, 0] - x), abs(places[at, 1] - y)
        steps, is_beside = min(steps, across + down), is_beside or max(across, down) <= 1
    return steps, is_beside
