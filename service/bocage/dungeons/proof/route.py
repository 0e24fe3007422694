"""Walks through a mission, room by room: the one that wins it, and the one that leads to a trap."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from bocage.core.errors import SearchExhausted
from bocage.dungeons.mission.graph import SMALL
from bocage.dungeons.proof.states import START, StateSpace, bits_of
from bocage.dungeons.proof.traps import Trap

_MOST_NODES = 300_000
"""To spend on finding what a route can do without. It is no limit, since a limit never changes a result."""


class Move(NamedTuple):
    """Through a door into a room, or to a key in it."""

    room: int
    door: int | None = None
    key: int | None = None


def rooms_on(route: list[Move]) -> list[int]:
    return [0, *(move.room for move in route if move.door is not None)]


def winning_route(space: StateSpace) -> list[Move]:
    """It fetches only the keys that it needs, the nearest first. The mission must have been proved."""
    mission = space.mission
    small_locks = sum(1 << number for number, door in enumerate(mission.doors) if door.lock == SMALL)
    shunned = avoided = 0
    space.allow(_MOST_NODES)
    with suppress(SearchExhausted):  # The route is then only longer than it need be.
        for lock in reversed(list(bits_of(small_locks))):
            avoided |= lock * space.can_win(START, 0, avoided | lock)
        for number in sorted(range(len(mission.keys)), key=lambda key: -mission.depths[mission.keys[key].room]):
            shunned |= space.can_win(START, shunned | 1 << number, avoided) << number

    # No state is a trap, so no choice here is wrong, and each brings the end nearer by a key or a lock.
    player = _Player(space)
    while not player.go(lambda move: move.room in mission.exits):
        if not (player.advance(~shunned, small_locks & ~avoided) or player.advance(-1, small_locks)):
            raise AssertionError("A mission that has been proved can be won from every state.")
    return player.route


def route_to(trap: Trap, space: StateSpace) -> list[Move]:
    player = _Player(space)
    for visit in trap.visit.history():
        if visit.door is not None:
            player.go_through(visit.door)
        while player.advance(visit.state.keys, 0, within=visit.free):
            pass
    return player.route


class _Player:
    def __init__(self, space: StateSpace) -> None:
        self.route: list[Move] = []
        self._space, self._mission = space, space.mission
        self._room, self._state = 0, START
        self._keys_in: dict[int, int] = {}
        for number, key in enumerate(space.mission.keys):
            self._keys_in[key.room] = self._keys_in.get(key.room, 0) | 1 << number
        self._passages = [
            [
                space.passage(number, door.beyond(room))
                for number in self._mission.rooms[room].doors
                if not (door := self._mission.doors[number]).one_way or door.source == room
            ]
            for room in range(len(self._mission.rooms))
        ]

    def advance(self, keys: int, small_locks: int, within: int = -1) -> bool:
        """Takes the nearest of these keys, or opens the nearest of these locks, without leaving those zones."""
        keys, small_locks = keys & ~self._state.keys, small_locks & ~self._state.opened
        if not self.go(lambda move: bool(self._keys_in.get(move.room, 0) & keys), small_locks, within):
            return False
        for key in bits_of(self._keys_in.get(self._room, 0) & keys):
            self._state = self._state._replace(keys=self._state.keys | key)
            self.route.append(Move(self._room, key=key.bit_length() - 1))
        return True

    def go_through(self, door: int) -> None:
        self.go(lambda move: move.door == door, 1 << door)

    def go(self, is_goal: Callable[[Move], bool], small_locks: int = 0, within: int = -1) -> bool:
        """Takes the shortest walk to a goal, or through one of the small locks, if there is one."""
        _, held, opened = self._state
        can_open = small_locks * self._space.has_a_small_key(self._state)
        found, seen = [(Move(self._room), 0, 0)], {self._room}
        for at, (move, _, spent) in enumerate(found):
            if spent or is_goal(move):
                self._room, self._state = move.room, self._state._replace(opened=opened | spent)
                walk = []
                while at:
                    walk.append(found[at][0])
                    at = found[at][1]
                self.route += reversed(walk)
                return True
            for beyond, door, keys, small in self._passages[move.room]:
                is_passable = keys & held if keys else not small & ~opened & ~can_open
                if is_passable and within >> self._space.zone_of[beyond] & 1:
                    following = Move(beyond, door)
                    if beyond not in seen or small & ~opened or is_goal(following):
                        seen.add(beyond)
                        found.append((following, at, small & ~opened))
        return False
