"""A witness search, as in contraction hierarchies: a short look for a way by road that makes a link needless."""

import math

from bocage.core.kernels import helper, inlined
from bocage.geometry.plane import norm
from bocage.growth.tables import NONE, Table, row_type
from bocage.roads.grow.index import column_of, row_of
from bocage.roads.grow.tables import MapArrays

REACHED = row_type(node=int, by_road=float, estimate=float)  # The estimate is endless once the node has been left.
MOST_REACHED = 64


@helper
def has_witness(arrays: MapArrays, source: int, target: int, metres: float, reached: Table) -> bool:
    """A* for a way of at most `metres`. It gives up when `reached` is full, so only a yes is certain."""
    grid, goal = arrays.maps[0].grid, arrays.nodes[target].at
    reached[0].node, reached[0].by_road = source, 0.0
    count, place = 1, 0
    while place != NONE:
        node, so_far, here = reached[place].node, reached[place].by_road, arrays.nodes[reached[place].node].at
        reached[place].estimate = math.inf
        entry = arrays.heads[column_of(grid, here.real) * grid.rows + row_of(grid, here.imag)]
        while entry:
            line, entry = arrays.lines[arrays.entries[entry].line], arrays.entries[entry].next
            if line.kind < 0 or (line.source != node and line.target != node):
                continue
            other, there = (line.target, line.end) if line.source == node else (line.source, line.start)
            by_road = so_far + norm(there - here)
            estimate = by_road + norm(goal - there)
            if estimate <= metres:
                if other == target:
                    return True
                count = _reach(reached, count, other, by_road, estimate)
        place = _most_promising(reached, count)
    return False


@inlined
def _reach(reached: Table, count: int, node: int, by_road: float, estimate: float) -> int:
    """Notes a way to a node, if it is the best so far, and gives the new count."""
    place = 0
    while place < count and reached[place].node != node:
        place += 1
    if place == len(reached) or (place < count and reached[place].by_road <= by_road):
        return count
    reached[place].node, reached[place].by_road, reached[place].estimate = node, by_road, estimate
    return max(count, place + 1)


@inlined
def _most_promising(reached: Table, count: int) -> int:
    best, least = NONE, math.inf
    for place in range(count):
        if reached[place].estimate < least:
            best, least = place, reached[place].estimate
    return best
