"""Looks for a state from which the exit cannot be reached, however the player plays."""

from collections.abc import Iterator
from typing import NamedTuple

from bocage.dungeons.proof.states import START, State, StateSpace, bits_of

_WORTH_COUNTING = 100_000
"""Steps, a tenth of a second's worth, after which a search finds out whether it can end within its limit."""


class Visit(NamedTuple):
    state: State
    """Settled."""
    free: int
    door: int | None
    """The move that led here."""
    before: "Visit | None"

    def history(self) -> list["Visit"]:
        visits = [self]
        while before := visits[-1].before:
            visits.append(before)
        return visits[::-1]


class Trap(NamedTuple):
    visit: Visit
    shunned: int


def visits(space: StateSpace, shunned: int = 0) -> Iterator[Visit]:
    """Every state of a player who takes each key but the shunned, the nearest first."""
    since = space.nodes
    found = [Visit(*space.settled(START, shunned), None, None)]
    arrivals, seen = set(), {found[0].state}
    is_counted = False
    for visit in found:
        yield visit
        if not is_counted and space.nodes > since + _WORTH_COUNTING:
            space.require_room_for_visits(shunned, since)
            is_counted = True
        for door, arrival in space.moves(visit.state, visit.free):
            if arrival not in arrivals:
                arrivals.add(arrival)
                state, free = space.settled(arrival, shunned)
                if state not in seen:
                    seen.add(state)
                    found.append(Visit(state, free, door, visit))


def find_trap(space: StateSpace, thorough: list[Visit]) -> Trap | None:
    """`thorough` are the visits of a player who takes every key."""
    if lost := next((visit for visit in thorough if not space.can_win(visit.state)), None):
        return Trap(lost, 0)
    if not space.beyond_one_way:  # Then a key that was walked past can always be fetched.
        return None
    return next(filter(None, map(_Shunning(space, thorough).trap_past, sorted(space.beyond_one_way))), None)


class _Shunning:
    """Looks for keys that a player may walk past, and then miss. Trying every set of keys would take too long.

    A player who is safe beyond a one-way door owes it to a few keys that cannot be fetched from there, so any player
    who is trapped beyond it lacks one of those. Each is shunned in turn. Nearly always the door can then not be reached
    at all, which ends that branch.
    """

    def __init__(self, space: StateSpace, thorough: list[Visit]) -> None:
        self._space = space
        self._visits = {0: thorough}

    def trap_past(self, zone: int) -> Trap | None:
        unvisited, seen = [0], {0}
        while unvisited:
            shunned = unvisited.pop()
            if shunned not in self._visits:
                self._visits[shunned] = list(visits(self._space, shunned))
                for visit in self._visits[shunned]:
                    if not self._space.can_win(visit.state):
                        return Trap(visit, shunned)
            for key in bits_of(self._relied_on(zone, self._visits[shunned])):
                if shunned | key not in seen:
                    seen.add(shunned | key)
                    unvisited.append(shunned | key)
        return None

    def _relied_on(self, zone: int, found: list[Visit]) -> int:
        """The keys that a player in this zone holds, may yet need, and could not go back for."""
        space, relied_on = self._space, 0
        useful = space.useful_from(zone)
        for visit in found:
            if visit.free >> zone & 1:
                held, opened = visit.state.keys & useful, visit.state.opened
                whole = space.settled(State(zone, held, opened))[0].keys & useful
                for key in bits_of(held):
                    if space.settled(State(zone, held & ~key, opened))[0].keys & useful == whole:
                        held &= ~key
                relied_on |= held
        return relied_on
