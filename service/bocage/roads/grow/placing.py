"""The street map as a world for the growth engine: where a road ends, and how it joins the others."""

import math

from bocage.core.kernels import helper, implement, inlined
from bocage.geometry.plane import cross, crossing, distance, dot, nearest, norm, times, turned, unit
from bocage.geometry.space import store
from bocage.growth.kernels import world
from bocage.growth.kernels.evaluator import spend
from bocage.growth.kernels.specialising import compile_drivers
from bocage.growth.kernels.world import Outcome
from bocage.growth.tables import NONE, Record
from bocage.roads.grow.index import add_node, add_road, mark, roll_back, search, undo
from bocage.roads.grow.rules import HAIR, SHARPEST, elbow_room, is_allowed, is_gentle, next_barrier
from bocage.roads.grow.sensing import height_at, sense
from bocage.roads.grow.tables import SHORE, MapArrays, MapCall
from bocage.roads.network import MADE_BY

_GRAMMAR, _REQUEST = MADE_BY.index("grammar"), MADE_BY.index("request")
_COSINE = math.cos(math.radians(SHARPEST)) + 1e-9
_LANDING = 20.0
"""Metres of land that a bridge needs on the far side."""
_TOUCH = 0.05
"""A road that passes as near as this to a node has met it, even with no snapping."""


@inlined
def _perform(town: MapArrays, call: int, first: float, second: float, turtle: Record, state: Record) -> Outcome:
    outcome = _obey(town, call, first, turtle)
    spend(state, town.maps[0].work)
    town.maps[0].work = 0
    return outcome


@helper
def _obey(town: MapArrays, call: int, amount: float, turtle: Record) -> Outcome:
    here, heading = complex(turtle.position.x, turtle.position.y), complex(turtle.heading.x, turtle.heading.y)
    if call == MapCall.FACE:
        heading = turned(1j, amount)
        store(turtle.heading, (heading.real, heading.imag, 0.0))
        store(turtle.left, (-heading.imag, heading.real, 0.0))
        return Outcome.PLACED
    stride = times(heading, amount)
    if norm(stride) < _TOUCH:
        return Outcome.PLACED
    outcome, here = Outcome.PLACED, here + stride
    if call == MapCall.MOVE or turtle.severed:
        turtle.anchor = NONE
    else:
        now = town.maps[0].now
        nodes, lines, entries = now.nodes, now.lines, now.entries
        turtle.anchor = _lay(town, turtle.anchor, here - stride, stride, max(call, MapCall.ROAD.value))
        if turtle.anchor == NONE:
            roll_back(town, nodes, lines, entries)
            return Outcome.BLOCKED
        here = town.nodes[turtle.anchor].at
        if town.nodes[turtle.anchor].degree > 1 and not town.classes[call].through:
            outcome = Outcome.ENDED
    store(turtle.position, (here.real, here.imag, height_at(town.land, town.maps[0].buckets, here)))
    return outcome


@inlined
def _lay(town: MapArrays, source: int, start: complex, stride: complex, kind: int) -> int:
    """The node at which the new road ends, or NONE if it fails."""
    state = town.maps[0]
    if source == NONE:
        source = node_at(town, start, max(state.snap, _TOUCH), max(state.snap, _TOUCH))
        if source == NONE:
            return NONE
    start, direction, length = town.nodes[source].at, unit(stride), norm(stride)
    margin = max(elbow_room(state), state.snap)
    search(town, start, start + stride, margin)
    if state.barriers_near and town.classes[kind].bridge:
        length = _bridged(town, start, direction, length, town.classes[kind].bridge, margin)
    end, meets = _first_meeting(town, source, direction, length)
    if meets and not state.snap:
        return NONE
    target = node_at(town, end, HAIR, state.snap) if meets else add_node(town, end)
    if target == NONE:
        return NONE
    if meets:
        search(town, start, town.nodes[target].at, elbow_room(state))
    if not is_allowed(town, source, target, kind, _COSINE):
        return NONE
    add_road(town, source, target, kind, _GRAMMAR, NONE)
    town.nodes[target].is_inland = True
    return target


@helper
def node_at(town: MapArrays, point: complex, reach: float, snap: float) -> int:
    """A node for a point: on a road if one is within `reach`, and then one that is there already if within `snap`.

    NONE if splitting that road would leave a part of it too steep.
    """
    search(town, point, point, reach + snap + _TOUCH)
    met, foot, taken, best = NONE, point, NONE, math.inf
    for place in range(town.maps[0].roads_near):
        line = town.lines[town.near[place].road]
        if distance(point, line.start, line.end) <= reach:
            met, foot = town.near[place].road, nearest(point, line.start, line.end)
            reach = norm(foot - point)
    if met == NONE:
        return add_node(town, point)
    line = town.lines[met]
    for node in (line.source, line.target):
        away = norm(town.nodes[node].at - foot)
        rank = away + snap * (town.nodes[node].degree == 2)  # A junction is better than a bend.
        if away <= max(snap, _TOUCH) and rank < best:
            taken, best = node, rank
    if taken != NONE:
        return taken
    grade = math.inf if line.made_by == _REQUEST else town.classes[line.kind].grade
    if not (is_gentle(town, line.start, foot, grade) and is_gentle(town, foot, line.end, grade)):
        return NONE
    taken = add_node(town, foot)
    add_road(town, taken, line.target, line.kind, line.made_by, met)
    return taken


@inlined
def _first_meeting(town: MapArrays, source: int, direction: complex, length: float) -> tuple[complex, bool]:
    """Where a road would end, and whether that is on another. One that falls short goes straight on, if it can."""
    state, start = town.maps[0], town.nodes[source].at
    end = foot = start + times(direction, length)
    first, least = math.inf, state.snap
    for place in range(state.roads_near):
        line = town.lines[town.near[place].road]
        if _ends_at(line, source):
            continue
        along = crossing(start, direction, line.start, line.end)
        if HAIR < along < first:
            first = along
        for corner in (line.start - start, line.end - start):
            if abs(cross(direction, corner)) < HAIR / 2 and HAIR < dot(direction, corner) < first:
                first = dot(direction, corner)
        away = distance(end, line.start, line.end)
        # A road that it is leaving behind, such as its own last stretch, is not one to snap to.
        if away <= least and away < distance(start, line.start, line.end) - length / 4:
            least, foot = away, nearest(end, line.start, line.end)
    if first <= length + state.snap + HAIR:
        return start + times(direction, first), True
    return foot, foot != end


@inlined
def _ends_at(line: Record, node: int) -> bool:
    return bool((line.source == node) | (line.target == node))


@inlined
def _bridged(town: MapArrays, start: complex, direction: complex, length: float, span: float, margin: float) -> float:
    """The length of a road that does not stop on water that it may bridge."""
    search(town, start, start + times(direction, length + span + _LANDING), margin)
    wanted, bank = length, next_barrier(town, SHORE, start, direction, HAIR)
    while bank <= wanted:
        far_bank = next_barrier(town, SHORE, start, direction, bank)
        if far_bank > bank + span:
            break
        length, bank = max(length, far_bank + _LANDING), next_barrier(town, SHORE, start, direction, far_bank)
    return length


implement(world.perform, MapArrays, _perform)
implement(world.sense, MapArrays, sense)
implement(world.mark, MapArrays, mark)
implement(world.undo, MapArrays, undo)

DRIVERS = compile_drivers(__name__)
