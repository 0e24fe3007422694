"""The states that a player can be in, with all that cannot matter left out.

Rooms that reach one another through unlocked doors are one *zone*. A player who can fetch a key and come back loses
nothing by it, so a state is *settled*: it has every such key already. That leaves only the moves that cannot be
undone, which are to spend a small key, and to take a one-way door with no way back. Sets are bit masks.
"""

from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx

from bocage.core.errors import BocageError, SearchExhausted
from bocage.core.limits import Limits
from bocage.dungeons.mission.graph import SMALL, Mission


class State(NamedTuple):
    zone: int
    keys: int
    """Those that have been picked up, spent or not."""
    opened: int
    """The doors that have taken a small key."""


class Passage(NamedTuple):
    """A door, as seen from one side."""

    beyond: int
    door: int
    keys: int
    """The kept keys that open it, if it needs one."""
    small: int
    """Its own bit, if it takes a small key."""


START = State(0, 0, 0)


def bits_of(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


class StateSpace:
    """`shunned` is always a set of keys that the player walks past."""

    def __init__(self, mission: Mission, limits: Limits, most_nodes: int | None = None) -> None:
        self.mission = mission
        self.zone_of = _zones(mission)
        self.exits = sum({1 << self.zone_of[room] for room in mission.exits})
        self.nodes = 0
        self._limits, self._most_nodes = limits, most_nodes or limits.max_nodes
        count = max(self.zone_of) + 1
        self._keys_in = [0] * count
        self._named: dict[str, int] = {}
        for number, key in enumerate(mission.keys):
            self._keys_in[self.zone_of[key.room]] |= 1 << number
            self._named[key.name] = self._named.get(key.name, 0) | 1 << number
        self._onward: list[list[Passage]] = [[] for _ in range(count)]
        self._backward: list[list[Passage]] = [[] for _ in range(count)]
        self.beyond_one_way: set[int] = set()
        for number, door in enumerate(mission.doors):
            source, target = self.zone_of[door.source], self.zone_of[door.target]
            if source == target and door.lock != SMALL:
                continue
            if door.one_way and source != target:
                self.beyond_one_way.add(target)
            for start, end in [(source, target), (target, source)][: 2 - door.one_way]:
                self._onward[start].append(self.passage(number, end))
                self._backward[end].append(self.passage(number, start))
        self._wins: dict[tuple[State, int, int], bool] = {}

    def allow(self, nodes: int) -> None:
        """So many more, in place of what is left."""
        self._most_nodes = self.nodes + nodes

    def require_room_for_visits(self, shunned: int, since: int) -> None:
        """Refuses now a search of every state, begun when `nodes` was `since`, that would be refused in the end."""
        if since + self.nodes_to_visit(shunned, self._most_nodes - since) > self._most_nodes:
            raise self._exhausted()

    def nodes_to_visit(self, shunned: int, most: int) -> int:
        from bocage.dungeons.proof.counting import count_nodes, zone_graph  # `check` seldom needs to load numba.

        keys = [
            (self.zone_of[key.room], self._named[key.name])
            for number, key in enumerate(self.mission.keys)
            if not shunned >> number & 1
        ]
        graph = zone_graph(self._onward, self._backward, keys, self._named.get(SMALL), bool(self.beyond_one_way))
        return count_nodes(graph, most)

    def passage(self, door: int, beyond: int) -> Passage:
        lock = self.mission.doors[door].lock
        kept = 0 if lock in (None, SMALL) else self._named[lock]
        return Passage(beyond, door, kept, (lock == SMALL) << door)

    def has_a_small_key(self, state: State) -> bool:
        return (state.keys & self._named.get(SMALL, 0)).bit_count() > state.opened.bit_count()

    def useful_from(self, zone: int) -> int:
        """The keys of every lock that lies ahead."""
        useful = 0
        for bit in bits_of(self._reach(zone, -1, -1, self._onward)):
            for passage in self._onward[bit.bit_length() - 1]:
                useful |= self._named[SMALL] if passage.small else passage.keys
        return useful

    def settled(self, state: State, shunned: int = 0) -> tuple[State, int]:
        """With the zones in which the player can come and go. The state's zone is the first of them."""
        zone, keys, opened = state
        while True:
            free = self._reach(zone, keys, opened, self._onward)
            if self.beyond_one_way:
                free &= self._reach(zone, keys, opened, self._backward)
            before = keys
            for bit in bits_of(free):
                keys |= self._keys_in[bit.bit_length() - 1] & ~shunned
            if keys == before:
                return State((free & -free).bit_length() - 1, keys, opened), free

    def moves(self, state: State, free: int) -> Iterator[tuple[int, State]]:
        """From a settled state: each door that cannot be undone, and the state just beyond it."""
        can_spend = self.has_a_small_key(state)
        for bit in bits_of(free):
            for beyond, door, keys, small in self._onward[bit.bit_length() - 1]:
                if small & ~state.opened:
                    if can_spend:
                        yield door, State(beyond, state.keys, state.opened | small)
                elif not free >> beyond & 1 and (not keys or keys & state.keys):
                    yield door, State(beyond, state.keys, state.opened)

    def can_win(self, state: State, shunned: int = 0, avoided: int = 0) -> bool:
        """Whether some play reaches an exit, without opening the `avoided` small locks."""
        unvisited, came_from = [state], {state: state}
        while unvisited:
            known = self._wins.get(((here := unvisited.pop()), shunned, avoided))
            if known is None:
                settled, free = self.settled(here, shunned)
                known = bool(free & self.exits)
                for _, following in () if known else self.moves(settled, free):
                    if following not in came_from and not following.opened & avoided:
                        came_from[following] = here
                        unvisited.append(following)
            while known:
                self._wins[here, shunned, avoided] = True
                if here == state:
                    return True
                here = came_from[here]
        self._wins.update(dict.fromkeys(((lost, shunned, avoided) for lost in came_from), False))
        return False

    def _reach(self, zone: int, held: int, opened: int, passages: list[list[Passage]]) -> int:
        reached, zones = 1 << zone, [zone]
        for zone in zones:
            for beyond, _, keys, small in passages[zone]:
                if not reached >> beyond & 1 and (keys & held if keys else small & opened == small):
                    reached |= 1 << beyond
                    zones.append(beyond)
        self.nodes += len(zones)
        if self.nodes > self._most_nodes:
            raise self._exhausted()
        return reached

    def _exhausted(self) -> BocageError:
        doors = self.mission.doors
        at = next((door.lock_at for door in reversed(doors) if door.lock == SMALL), self.mission.rooms[0].at)
        cause = "There are too many ways to play the mission to prove it. Offer fewer small locks at one time."
        return self._limits.refusal("max_nodes", cause, at, SearchExhausted)


def _zones(mission: Mission) -> list[int]:
    """Numbered in the order of their first rooms, so that the start is in zone 0."""
    graph: nx.DiGraph[int] = nx.empty_graph(len(mission.rooms), nx.DiGraph)
    unlocked = [door for door in mission.doors if door.lock is None]
    graph.add_edges_from(door[:2] for door in unlocked)
    graph.add_edges_from((door.target, door.source) for door in unlocked if not door.one_way)
    zones = sorted(nx.strongly_connected_components(graph), key=min)
    zone_of = {room: number for number, rooms in enumerate(zones) for room in rooms}
    return [zone_of[room] for room in range(len(mission.rooms))]
