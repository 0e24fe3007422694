"""Counts the steps that `traps.visits` would take, in compiled code, so that a hopeless proof is refused at once.

It searches depth first, with one state and a trail to undo, and knows what it has seen by Zobrist hashes. A collision
or a full table can only lower the count, so no mission is refused that could be proved.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import word
from bocage.core.kernels import helper, inlined, kernel

Table = NDArray[np.int64]
Passages = Sequence[Sequence[tuple[int, int, int, int]]]
"""By zone, as `states.Passage` has them."""

NOTHING, SMALL_KEY = 0, 1
"""The first two items. The others are the names of keys, and the small locks, each of which is had once it is open."""
BEYOND, NEEDS, IS_SMALL = range(3)

_MOST_SEEN, _MOST_PENDING = 1 << 22, 1 << 17
_CHANGE, _ARRIVAL, _SETTLED = np.uint64(1), np.uint64(2), np.uint64(3)
_NODES, _CHANGES, _OPENED, _SEEN = range(4)


class ZoneGraph(NamedTuple):
    """Zone z has the rows of each table from `first[z]` up to `first[z + 1]`."""

    onward: Table
    first_onward: Table
    backward: Table
    first_backward: Table
    keys: Table
    """The item that each gives."""
    first_key: Table
    items: int
    has_one_way: bool


class _Search(NamedTuple):
    had: Table
    """How many there are of each item, and then whether each zone's keys are taken."""
    trail: Table
    """The small locks and the zones, as places in `had`, in the order in which they were marked."""
    reached: Table
    """(2, zones): onward and backward, in the order found."""
    stamps: Table
    """(2, zones): the count of nodes when each was last reached so."""
    pending: Table
    """Moves: the zone beyond, the small lock or `NOTHING`, and the length of the trail before."""
    seen: NDArray[np.uint64]
    counters: Table


def zone_graph(
    onward: Passages, backward: Passages, keys: Sequence[tuple[int, int]], small: int | None, has_one_way: bool
) -> ZoneGraph:
    """`keys` gives each one's zone and name. A name, as `small` is, is the mask of all the keys that have it."""
    items: dict[tuple[int | None, int], int] = {(0, 0): NOTHING, (small, 0): SMALL_KEY}

    def item(name: int, lock: int) -> int:
        return items.setdefault((name, lock), len(items))

    tables = []
    for way in (onward, backward):
        rows = [(beyond, item(name, lock), lock > 0) for own in way for beyond, _, name, lock in own]
        tables += [np.array(rows, np.int64).reshape(-1, 3), np.cumsum([0, *map(len, way)])]
    zones, given = np.array(sorted((zone, item(name, 0)) for zone, name in keys), np.int64).reshape(-1, 2).T.copy()
    first_key = np.searchsorted(zones, np.arange(len(onward) + 1))
    return ZoneGraph(tables[0], tables[1], tables[2], tables[3], given, first_key, len(items), has_one_way)


def count_nodes(graph: ZoneGraph, most: int) -> int:
    """It stops once it has passed `most`."""
    zones = len(graph.first_key) - 1
    had, trail = np.zeros((2, graph.items + zones), np.int64)
    had[NOTHING] = 1
    seen = np.zeros(min(4 << most.bit_length(), _MOST_SEEN), np.uint64)
    reached, stamps = np.full((2, 2, zones), -1, np.int64)
    search = _Search(had, trail, reached, stamps, np.zeros((_MOST_PENDING, 3), np.int64), seen, np.zeros(4, np.int64))
    return _count(graph, search, min(most, 2**62))


@kernel
def _count(graph: ZoneGraph, search: _Search, most: int) -> int:
    counters, pending, waiting, state = search.counters, search.pending, 1, np.uint64(0)
    while waiting and counters[_NODES] <= most:
        waiting -= 1
        zone, lock, changes = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2]
        while counters[_CHANGES] > changes:
            state ^= _change(graph, search, search.trail[counters[_CHANGES] - 1], -1)
        if lock != NOTHING:
            state ^= _change(graph, search, lock, 1)
        while True:
            free, before = _free_zones(graph, search, zone), counters[_CHANGES]
            for each in search.reached[0, :free]:
                if graph.first_key[each] < graph.first_key[each + 1] and not search.had[graph.items + each]:
                    state ^= _change(graph, search, graph.items + each, 1)
            if counters[_CHANGES] == before:
                break
        for each in search.reached[0, :free]:
            zone = min(zone, each)
        if _is_new(search, state ^ word(_SETTLED, zone)):
            waiting = _add_moves(graph, search, free, state, waiting)
    return int(counters[_NODES])


@inlined
def _add_moves(graph: ZoneGraph, search: _Search, free: int, state: np.uint64, waiting: int) -> int:
    had, pending, stamp = search.had, search.pending, search.stamps[0, search.reached[0, 0]]
    for zone in search.reached[0, :free]:
        for row in range(graph.first_onward[zone], graph.first_onward[zone + 1]):
            beyond, needs = graph.onward[row, BEYOND], graph.onward[row, NEEDS]
            arrival, lock = state ^ word(_ARRIVAL, beyond), NOTHING
            if graph.onward[row, IS_SMALL] and not had[needs]:
                arrival, lock = arrival ^ word(_CHANGE, needs), needs
                is_a_move = had[SMALL_KEY] > search.counters[_OPENED]
            else:
                is_a_move = had[needs] > 0 and search.stamps[0, beyond] != stamp
            if is_a_move and waiting < len(pending) and _is_new(search, arrival):
                pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = beyond, lock, search.counters[_CHANGES]
                waiting += 1
    return waiting


@helper
def _change(graph: ZoneGraph, search: _Search, place: int, by: int) -> np.uint64:
    """Opens a small lock or takes a zone's keys, or with -1 undoes that. Gives the change in the state's hash."""
    if by > 0:
        search.trail[search.counters[_CHANGES]] = place
    search.counters[_CHANGES] += by
    search.had[place] += by
    if place < graph.items:
        search.counters[_OPENED] += by
    else:
        for row in range(graph.first_key[place - graph.items], graph.first_key[place - graph.items + 1]):
            search.had[graph.keys[row]] += by
    return np.uint64(word(_CHANGE, place))


@inlined
def _free_zones(graph: ZoneGraph, search: _Search, zone: int) -> int:
    """Leaves listed and stamped as reached onward only the zones that there is a way back from, and counts them."""
    count = _reach(search, 0, graph.onward, graph.first_onward, zone)
    if not graph.has_one_way:
        return count
    _reach(search, 1, graph.backward, graph.first_backward, zone)
    free = 0
    for each in search.reached[0, :count]:
        if search.stamps[1, each] == search.stamps[1, zone]:
            search.reached[0, free] = each
            free += 1
        else:
            search.stamps[0, each] = -1
    return free


@helper
def _reach(search: _Search, way: int, passages: Table, first: Table, zone: int) -> int:
    reached, stamps, stamp = search.reached[way], search.stamps[way], search.counters[_NODES]
    reached[0], stamps[zone] = zone, stamp
    at, count = 0, 1
    while at < count:
        for row in range(first[reached[at]], first[reached[at] + 1]):
            beyond = passages[row, BEYOND]
            if stamps[beyond] != stamp and search.had[passages[row, NEEDS]]:
                reached[count], stamps[beyond] = beyond, stamp
                count += 1
        at += 1
    search.counters[_NODES] += count
    return count


@helper
def _is_new(search: _Search, hashed: np.uint64) -> bool:
    seen = search.seen
    slot = np.int64(hashed >> np.uint64(1)) & (len(seen) - 1)
    while seen[slot] and seen[slot] != hashed:
        slot = (slot + 1) & (len(seen) - 1)
    if seen[slot] or 4 * search.counters[_SEEN] > 3 * len(seen):
        return False
    seen[slot] = hashed
    search.counters[_SEEN] += 1
    return True
