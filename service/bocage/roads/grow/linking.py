"""The compiled side of closing loops, and of entering what a request puts on the map."""

import math

from bocage.core.kernels import inlined, kernel
from bocage.geometry.plane import crossing, nearest, norm, times, unit
from bocage.growth.tables import NONE, Table, row_type
from bocage.roads.grow.index import add_road, enter, mark, search, undo
from bocage.roads.grow.placing import node_at
from bocage.roads.grow.rules import HAIR, elbow_room, is_allowed
from bocage.roads.grow.tables import MapArrays
from bocage.roads.network import MADE_BY

LINK = row_type(to=complex, length=float, source=int)
SECTORS = 8
"""A node may link to the nearest road in each sector around it. A dead end has one more link: straight on."""

_LOOPS = MADE_BY.index("loops")
_COSINE = math.cos(math.radians(50))
"""Nobody chose a link's direction, so it must meet the roads more squarely than a grown road need."""


@kernel
def enter_lines(town: MapArrays) -> None:
    """Puts into the grid the lines that were written straight into the table."""
    for number in range(town.maps[0].now.lines):
        enter(town, number)
    mark(town)


@kernel
def find_links(town: MapArrays, links: Table, longest: float) -> None:
    """Fills a row of `links` for each node. Those that it leaves alone must be given as endless."""
    state = town.maps[0]
    for node in range(state.now.nodes):
        if state.work > state.most_work:
            return
        here, onward = town.nodes[node].at, 0j
        search(town, here, here, longest)
        for place in range(state.roads_near):
            line = town.lines[town.near[place].road]
            if line.source == node:
                onward = line.start - line.end
            elif line.target == node:
                onward = line.end - line.start
            else:
                way = nearest(here, line.start, line.end) - here
                sector = int(math.atan2(way.imag, way.real) / math.tau * SECTORS + SECTORS + 0.5) % SECTORS
                if HAIR < norm(way) < links[node, sector].length:
                    links[node, sector].to, links[node, sector].length = here + way, norm(way)
        if town.nodes[node].degree == 1:
            along = _first_road(town, here, unit(onward))
            links[node, SECTORS].to, links[node, SECTORS].length = here + times(unit(onward), along), along


@kernel
def lay_next_link(town: MapArrays, links: Table, first: int, longest: float, kind: int, keep_last: bool) -> int:
    """Lays the first link from `first` on that the rules allow, as the last line, and gives its number.

    The link that the last call laid is taken back, unless it is to be kept.
    """
    state = town.maps[0]
    if keep_last:
        mark(town)
    undo(town)
    for number in range(first, len(links)):
        if state.work > state.most_work:
            break
        source = links[number].source
        target = node_at(town, links[number].to, HAIR, max(state.snap, state.clearance))
        if target != NONE and norm(town.nodes[target].at - town.nodes[source].at) <= longest:
            search(town, town.nodes[source].at, town.nodes[target].at, elbow_room(state))
            if is_allowed(town, source, target, kind, _COSINE):
                add_road(town, source, target, kind, _LOOPS, NONE)
                return number
        undo(town)
    return len(links)


@inlined
def _first_road(town: MapArrays, start: complex, direction: complex) -> float:
    first = math.inf
    for place in range(town.maps[0].roads_near):
        line = town.lines[town.near[place].road]
        along = crossing(start, direction, line.start, line.end)
        if HAIR < along < first:
            first = along
    return first
