"""The compiled side of closing loops, and of entering what is on the map before growth."""

import math
from typing import NamedTuple

from bocage.core.kernels import inlined, kernel
from bocage.geometry.plane import crossing, nearest, norm, times, unit
from bocage.growth.tables import NONE, Table, row_type
from bocage.roads.grow.constraints import EPSILON, is_allowed, search_margin
from bocage.roads.grow.index import add_road, enter, mark, search, undo
from bocage.roads.grow.placing import node_at
from bocage.roads.grow.tables import MapArrays
from bocage.roads.grow.witness import has_witness
from bocage.roads.network import BY_LOOPS

LINK = row_type(to=complex, length=float, source=int)
SECTORS = 8
"""A node may link to the nearest road in each sector around it. A dead end has one more link: straight on."""

_COSINE = math.cos(math.radians(50))
"""Nobody chose a link's direction, so it must meet the roads more squarely than a grown road need."""


class LinkRules(NamedTuple):
    """A shortcut's way by road is over `detour` times its length, and `saving` metres more."""

    kind: int
    longest: float
    detour: float
    saving: float
    reached: Table
    """Room for the search for a witness."""


@kernel
def enter_lines(arrays: MapArrays) -> None:
    """Puts into the grid the lines that were written straight into the table."""
    for number in range(arrays.maps[0].now.lines):
        enter(arrays, number)
    mark(arrays)


@kernel
def find_links(arrays: MapArrays, links: Table, longest: float) -> None:
    """Fills a row of `links` for each node. Those that it leaves alone must be given as endless."""
    state = arrays.maps[0]
    for node in range(state.now.nodes):
        if state.work > state.most_work:
            return
        here, onward = arrays.nodes[node].at, 0j
        search(arrays, here, here, longest)
        for place in range(state.roads_near):
            line = arrays.lines[arrays.near[place].road]
            if line.source == node:
                onward = line.start - line.end
            elif line.target == node:
                onward = line.end - line.start
            else:
                offset = nearest(here, line.start, line.end) - here
                if norm(offset) > longest:
                    continue
                sector = int(math.atan2(offset.imag, offset.real) / math.tau * SECTORS + SECTORS + 0.5) % SECTORS
                if EPSILON < norm(offset) < links[node, sector].length:
                    links[node, sector].to, links[node, sector].length = here + offset, norm(offset)
        if arrays.nodes[node].degree == 1:
            along = _first_road(arrays, here, unit(onward))
            links[node, SECTORS].to, links[node, SECTORS].length = here + times(unit(onward), along), along


@kernel
def lay_next_link(arrays: MapArrays, links: Table, first: int, rules: LinkRules, keep_last: bool) -> int:
    """Lays the first link from `first` on that is allowed and has no witness, as the last line, and gives its number.

    The link that the last call laid is taken back, unless it is to be kept.
    """
    state = arrays.maps[0]
    if keep_last:
        mark(arrays)
    undo(arrays)
    for number in range(first, len(links)):
        if state.work > state.most_work:
            break
        source = links[number].source
        target = node_at(arrays, links[number].to, EPSILON, max(state.snap, state.clearance))
        if target != NONE and _may_link(arrays, source, target, rules):
            add_road(arrays, source, target, rules.kind, BY_LOOPS, NONE)
            return number
        undo(arrays)
    return len(links)


@inlined
def _may_link(arrays: MapArrays, source: int, target: int, rules: LinkRules) -> bool:
    start, end = arrays.nodes[source].at, arrays.nodes[target].at
    if norm(end - start) > rules.longest:
        return False
    # With half of the saving, so that rounding cannot make this disagree with the full search.
    if has_witness(arrays, source, target, rules.detour * norm(end - start) + rules.saving / 2, rules.reached):
        return False
    search(arrays, start, end, search_margin(arrays.maps[0]))
    return is_allowed(arrays, source, target, rules.kind, _COSINE)


@inlined
def _first_road(arrays: MapArrays, start: complex, direction: complex) -> float:
    first = math.inf
    for place in range(arrays.maps[0].roads_near):
        line = arrays.lines[arrays.near[place].road]
        along = crossing(start, direction, line.start, line.end)
        if EPSILON < along < first:
            first = along
    return first
