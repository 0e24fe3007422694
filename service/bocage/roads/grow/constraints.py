"""The local constraints (Parish and Müller 2001) that every road obeys, whether it is grown or closes a loop."""

import math

from bocage.core.kernels import helper, inlined
from bocage.geometry.plane import crossing, distance, dot, norm, times, unit
from bocage.growth.tables import Record
from bocage.roads.grow.index import search
from bocage.roads.grow.sensors import height_at
from bocage.roads.grow.tables import BORDER, SHORE, MapArrays

SHARPEST = 25.0
"""Degrees between two roads at a junction."""
EPSILON = 1e-3
"""Metres within which two places are one."""

_PARTING = math.sin(math.radians(SHARPEST)) - 1e-9
_SQUARE = math.sin(math.radians(44))
"""A bridge meets a straight bank at this angle or more, which lets a diagonal avenue across."""
_GRADE_RUN = 20.0
_MOST_GRADE_RUNS = 1000.0


@inlined
def search_margin(state: Record) -> float:
    """How far from a road the lines can be that bear on it."""
    return float(max(state.clearance, state.widest))


@helper
def is_allowed(arrays: MapArrays, source: int, target: int, kind: int, cosine: float) -> bool:
    """Whether a road may join two nodes, at no angle whose cosine is over `cosine`. `arrays.near` must be about it."""
    state, rules = arrays.maps[0], arrays.classes[kind]
    start, end = arrays.nodes[source].at, arrays.nodes[target].at
    if norm(end - start) < 2 * EPSILON or not _keeps_clear(arrays, source, target, rules.width, cosine):
        return False
    if state.barriers_near and not _keeps_to_land(arrays, start, end, rules):
        return False
    if state.buckets.columns and not _keeps_grade(arrays, start, end, rules.grade):
        return False
    if state.barriers_near and rules.bridge and not _goes_across(arrays, start, end):
        return False
    return bool(arrays.nodes[source].is_inland) or _is_inland(arrays, start + times(unit(end - start), EPSILON))


@helper
def next_barrier(arrays: MapArrays, kind: int, start: complex, direction: complex, after: float) -> float:
    """How far along a ray it first crosses a border or a shore beyond `after`, of those that are near."""
    first = math.inf
    for place in range(arrays.maps[0].barriers_near):
        line = arrays.lines[arrays.near[place].barrier]
        along = crossing(start, direction, line.start, line.end)
        if line.kind == kind and after < along < first:
            first = along
    arrays.maps[0].work += arrays.maps[0].barriers_near
    return first


@helper
def is_within_grade(arrays: MapArrays, start: complex, end: complex, grade: float) -> bool:
    grid = arrays.maps[0].buckets
    return abs(height_at(arrays.layers, grid, end) - height_at(arrays.layers, grid, start)) <= grade * norm(end - start)


@inlined
def _keeps_clear(arrays: MapArrays, source: int, target: int, width: float, cosine: float) -> bool:
    """Roads keep their distance, but for those that lately parted: they need only be parting at the sharpest angle.

    So no two places may be nearer than the clearance, or than sin 25° of the way between them by road if that is less.
    """
    state, nodes = arrays.maps[0], arrays.nodes
    start, end = nodes[source].at, nodes[target].at
    length, direction, has_routes = norm(end - start), unit(end - start), False
    for place in range(state.roads_near):
        line = arrays.lines[arrays.near[place].road]
        leaves, arrives = _leaving(line, source), _leaving(line, target)
        if leaves != 0 or arrives != 0:
            if max(dot(leaves, direction), -dot(arrives, direction)) > cosine:
                return False
            continue
        if 0 <= crossing(start, direction, line.start, line.end) <= length:
            return False
        gap = max(state.clearance, (width + arrays.classes[line.kind].width) / 2)
        to_source, to_target = distance(line.start, start, end), distance(line.end, start, end)
        from_start = math.inf if nodes[source].degree else distance(start, line.start, line.end)
        from_end = math.inf if nodes[target].degree else distance(end, line.start, line.end)
        if min(to_source, to_target, from_start, from_end) < gap - EPSILON:
            if not has_routes:
                _measure_routes(arrays, source, target)
                has_routes = True
            one, other = nodes[line.source].route, nodes[line.target].route
            if (
                to_source < min(gap - EPSILON, _PARTING * one)
                or to_target < min(gap - EPSILON, _PARTING * other)
                or min(from_start, from_end) < min(gap - EPSILON, _PARTING * (length + min(one, other)))
            ):
                return False
    return True


@inlined
def _leaving(line: Record, node: int) -> complex:
    """The direction in which a road leaves a node, or 0 if it does not end there."""
    if line.source == node:
        return unit(line.end - line.start)
    return unit(line.start - line.end) if line.target == node else 0j


@inlined
def _measure_routes(arrays: MapArrays, source: int, target: int) -> None:
    """Bellman and Ford's method, over the few roads that are near."""
    state, nodes = arrays.maps[0], arrays.nodes
    for place in range(state.roads_near):
        line = arrays.lines[arrays.near[place].road]
        nodes[line.source].route = nodes[line.target].route = math.inf
    nodes[source].route = nodes[target].route = 0.0
    is_settled = False
    while not is_settled:
        is_settled = True
        state.work += state.roads_near
        for place in range(state.roads_near):
            line = arrays.lines[arrays.near[place].road]
            one, other, length = nodes[line.source], nodes[line.target], norm(line.end - line.start)
            if one.route + length < other.route:
                other.route, is_settled = one.route + length, False
            elif other.route + length < one.route:
                one.route, is_settled = other.route + length, False


@inlined
def _keeps_to_land(arrays: MapArrays, start: complex, end: complex, rules: Record) -> bool:
    length, direction = norm(end - start), unit(end - start)
    if next_barrier(arrays, BORDER, start, direction, EPSILON) <= length:
        return False
    bank = next_barrier(arrays, SHORE, start, direction, EPSILON)
    is_bridge = bank <= length
    while bank <= length:
        far_bank = next_barrier(arrays, SHORE, start, direction, bank)
        if far_bank > min(length, bank + rules.bridge):
            return False
        bank = next_barrier(arrays, SHORE, start, direction, far_bank)
    for place in range(arrays.maps[0].barriers_near):
        line = arrays.lines[arrays.near[place].barrier]
        room = distance(end, line.start, line.end)
        if line.kind == BORDER or not is_bridge:
            room = min(room, distance(line.start, start, end), distance(line.end, start, end))
        # A road that starts at the very edge may still lead away from it.
        if room < min(rules.width / 2, distance(start, line.start, line.end)) - EPSILON:
            return False
    return True


@inlined
def _goes_across(arrays: MapArrays, start: complex, end: complex) -> bool:
    """The middle of a span that runs along its water is much nearer to a shore than to its own ends."""
    length, direction = norm(end - start), unit(end - start)
    bank = next_barrier(arrays, SHORE, start, direction, EPSILON)
    if bank <= length:
        search(arrays, start, end, length * _SQUARE / 2)
    while bank <= length:
        far_bank = next_barrier(arrays, SHORE, start, direction, bank)
        middle, room = start + times(direction, (bank + far_bank) / 2), (far_bank - bank) / 2 * _SQUARE
        for place in range(arrays.maps[0].barriers_near):
            line = arrays.lines[arrays.near[place].barrier]
            if line.kind == SHORE and distance(middle, line.start, line.end) < room:
                return False
        bank = next_barrier(arrays, SHORE, start, direction, far_bank)
    return True


@inlined
def _keeps_grade(arrays: MapArrays, start: complex, end: complex, grade: float) -> bool:
    """Stretch by stretch, so that a road cannot pass over a hill. A bridge is judged by its ends."""
    length = norm(end - start)
    is_bridge = next_barrier(arrays, SHORE, start, unit(end - start), EPSILON) <= length
    runs = 1 if is_bridge else int(min(length / _GRADE_RUN + 1, _MOST_GRADE_RUNS))
    arrays.maps[0].work += 20 * runs
    step, run = times(end - start, 1 / runs), 0
    while run < runs and is_within_grade(arrays, start + times(step, run + 0.0), start + times(step, run + 1.0), grade):
        run += 1
    return run == runs


@inlined
def _is_inland(arrays: MapArrays, point: complex) -> bool:
    """Counts the borders and the shores that lie due west."""
    state = arrays.maps[0]
    search(arrays, point, complex(state.grid.west, point.imag), EPSILON)
    borders = shores = 0
    for place in range(state.barriers_near):
        line = arrays.lines[arrays.near[place].barrier]
        if 0 < crossing(point, -1 + 0j, line.start, line.end) < math.inf:
            borders += line.kind == BORDER
            shores += line.kind == SHORE
    return borders % 2 == 1 and shores % 2 == 0
