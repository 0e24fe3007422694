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
from bocage.roads.grow.constraints import EPSILON, SHARPEST, is_allowed, is_within_grade, next_barrier, search_margin
from bocage.roads.grow.index import add_node, add_road, add_square, mark, roll_back, search, undo
from bocage.roads.grow.sensors import height_at, sense
from bocage.roads.grow.tables import SHORE, MapArrays, MapCall
from bocage.roads.network import BY_GRAMMAR, BY_REQUEST

_COSINE = math.cos(math.radians(SHARPEST)) + 1e-9
_LANDING = 20.0
"""Metres of land that a bridge needs on the far side."""
_SMALLEST_SQUARE, _LARGEST_SQUARE = 1.0, 1000.0
_TOUCH = 0.05
"""A road that passes as near as this to a node has met it, even with no snapping."""


@inlined
def _perform(arrays: MapArrays, call: int, first: float, second: float, turtle: Record, state: Record) -> Outcome:
    outcome = _execute(arrays, call, first, second, turtle)
    spend(state, arrays.maps[0].work)
    arrays.maps[0].work = 0
    return outcome


@helper
def _execute(arrays: MapArrays, call: int, amount: float, option: float, turtle: Record) -> Outcome:
    here, heading = complex(turtle.position.x, turtle.position.y), complex(turtle.heading.x, turtle.heading.y)
    if call == MapCall.FACE:
        heading = turned(1j, amount)
        store(turtle.heading, (heading.real, heading.imag, 0.0))
        store(turtle.left, (-heading.imag, heading.real, 0.0))
        return Outcome.PLACED
    if call == MapCall.SQUARE:
        if amount >= _SMALLEST_SQUARE and not turtle.severed:
            add_square(arrays, here, heading, min(amount, _LARGEST_SQUARE), option != 0)
        return Outcome.PLACED
    stride = times(heading, amount)
    if norm(stride) < _TOUCH:
        return Outcome.PLACED
    outcome, here = Outcome.PLACED, here + stride
    if call == MapCall.MOVE or turtle.severed:
        turtle.anchor = NONE
    else:
        now = arrays.maps[0].now
        nodes, lines, entries = now.nodes, now.lines, now.entries
        turtle.anchor = _lay(arrays, turtle.anchor, here - stride, stride, max(call, MapCall.ROAD.value))
        if turtle.anchor == NONE:
            roll_back(arrays, nodes, lines, entries)
            return Outcome.BLOCKED
        here = arrays.nodes[turtle.anchor].at
        if arrays.nodes[turtle.anchor].degree > 1 and not arrays.classes[call].through:
            outcome = Outcome.ENDED
    store(turtle.position, (here.real, here.imag, height_at(arrays.layers, arrays.maps[0].buckets, here)))
    return outcome


@inlined
def _lay(arrays: MapArrays, source: int, start: complex, stride: complex, kind: int) -> int:
    """The node at which the new road ends, or NONE if it fails."""
    state = arrays.maps[0]
    if source == NONE:
        source = node_at(arrays, start, max(state.snap, _TOUCH), max(state.snap, _TOUCH))
        if source == NONE:
            return NONE
    start, direction, length = arrays.nodes[source].at, unit(stride), norm(stride)
    margin = max(search_margin(state), state.snap)
    search(arrays, start, start + stride, margin)
    if state.barriers_near and arrays.classes[kind].bridge:
        length = _bridged(arrays, start, direction, length, arrays.classes[kind].bridge, margin)
    end, meets = _first_meeting(arrays, source, direction, length)
    if meets and not state.snap:
        return NONE
    target = node_at(arrays, end, EPSILON, state.snap) if meets else add_node(arrays, end)
    if target == NONE:
        return NONE
    if meets:
        search(arrays, start, arrays.nodes[target].at, search_margin(state))
    if not is_allowed(arrays, source, target, kind, _COSINE):
        return NONE
    add_road(arrays, source, target, kind, BY_GRAMMAR, NONE)
    arrays.nodes[target].is_inland = True
    return target


@helper
def node_at(arrays: MapArrays, point: complex, reach: float, snap: float) -> int:
    """A node for a point: on a road if one is within `reach`, and then one that is there already if within `snap`.

    NONE if splitting that road would leave a part of it too steep.
    """
    search(arrays, point, point, reach + snap + _TOUCH)
    met, foot, taken, best = NONE, point, NONE, math.inf
    for place in range(arrays.maps[0].roads_near):
        line = arrays.lines[arrays.near[place].road]
        if distance(point, line.start, line.end) <= reach:
            met, foot = arrays.near[place].road, nearest(point, line.start, line.end)
            reach = norm(foot - point)
    if met == NONE:
        return add_node(arrays, point)
    line = arrays.lines[met]
    for node in (line.source, line.target):
        away = norm(arrays.nodes[node].at - foot)
        rank = away + snap * (arrays.nodes[node].degree == 2)  # A junction is better than a bend.
        if away <= max(snap, _TOUCH) and rank < best:
            taken, best = node, rank
    if taken != NONE:
        return taken
    grade = math.inf if line.made_by == BY_REQUEST else arrays.classes[line.kind].grade
    if not (is_within_grade(arrays, line.start, foot, grade) and is_within_grade(arrays, foot, line.end, grade)):
        return NONE
    taken = add_node(arrays, foot)
    add_road(arrays, taken, line.target, line.kind, line.made_by, met)
    return taken


@inlined
def _first_meeting(arrays: MapArrays, source: int, direction: complex, length: float) -> tuple[complex, bool]:
    """Where a road would end, and whether that is on another. One that falls short goes straight on, if it can."""
    state, start = arrays.maps[0], arrays.nodes[source].at
    end = foot = start + times(direction, length)
    first, least = math.inf, state.snap
    for place in range(state.roads_near):
        line = arrays.lines[arrays.near[place].road]
        if _ends_at(line, source):
            continue
        along = crossing(start, direction, line.start, line.end)
        if EPSILON < along < first:
            first = along
        for corner in (line.start - start, line.end - start):
            if abs(cross(direction, corner)) < EPSILON / 2 and EPSILON < dot(direction, corner) < first:
                first = dot(direction, corner)
        away = distance(end, line.start, line.end)
        # A road that it is leaving behind, such as its own last stretch, is not one to snap to.
        if away <= least and away < distance(start, line.start, line.end) - length / 4:
            least, foot = away, nearest(end, line.start, line.end)
    if first <= length + state.snap + EPSILON:
        return start + times(direction, first), True
    return foot, foot != end


@inlined
def _ends_at(line: Record, node: int) -> bool:
    return bool((line.source == node) | (line.target == node))


@inlined
def _bridged(arrays: MapArrays, start: complex, direction: complex, length: float, span: float, margin: float) -> float:
    """The length of a road that does not stop on water that it may bridge."""
    search(arrays, start, start + times(direction, length + span + _LANDING), margin)
    wanted, bank = length, next_barrier(arrays, SHORE, start, direction, EPSILON)
    while bank <= wanted:
        far_bank = next_barrier(arrays, SHORE, start, direction, bank)
        if far_bank > bank + span:
            break
        length, bank = max(length, far_bank + _LANDING), next_barrier(arrays, SHORE, start, direction, far_bank)
    return length


implement(world.perform, MapArrays, _perform)
implement(world.sense, MapArrays, sense)
implement(world.mark, MapArrays, mark)
implement(world.undo, MapArrays, undo)

DRIVERS = compile_drivers(__name__)
