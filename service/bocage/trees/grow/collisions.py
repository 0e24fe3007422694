"""Tests a segment against volumes. A point is a segment of no length. Either may touch a surface."""

import math

from bocage.core.kernels import helper, inlined
from bocage.geometry.space import Vector, blend, dot, load, minus
from bocage.growth.kernels.evaluator import spend
from bocage.growth.tables import Record, Table
from bocage.trees.grow.volumes import Volumes

_TOUCHING = 1e-9
NO_MORE = 0


@helper
def strikes(obstacles: Volumes, start: Vector, end: Vector, radius: float, state: Record) -> bool:
    """Whether a segment enters an obstacle, or brings its bark into one.

    Where it starts nearer than its radius, as a trunk does on the ground, it may go on at that distance.
    """
    node = next_near(obstacles.nodes, NO_MORE, start, end, radius, state)
    while node != NO_MORE:
        shape = obstacles.shapes[obstacles.nodes[node].shape]
        margin = min(radius, max(gap(obstacles.corners, shape, start, state), 0.0)) - _TOUCHING
        first, last = _stretch_within(shape, start, end, margin)
        if first <= last:
            a, b = blend(start, 1 - first, end, first), blend(start, 1 - last, end, last)
            if shape.radius or _strikes_outline(obstacles.corners, shape.outline, a, b, margin, state):
                return True
        node = next_near(obstacles.nodes, node, start, end, radius, state)
    return False


@helper
def stays_within(inside: Volumes, start: Vector, end: Vector, state: Record) -> bool:
    """Whether all of a segment's axis is in the volumes. It may pass from one into another."""
    reached, before = 0.0, -1.0
    while before < reached < 1:
        before = reached
        point = blend(start, 1 - before, end, before)
        node = next_near(inside.nodes, NO_MORE, point, point, 4 * _TOUCHING, state)
        while node != NO_MORE and reached < 1:
            shape = inside.shapes[inside.nodes[node].shape]
            first, last = _stretch_within(shape, start, end, _TOUCHING)
            if first <= before < last:
                if not shape.radius:
                    last = _leaves_at(inside.corners, shape.outline, start, end, before, last, 1.0, state)
                reached = max(reached, last)
            node = next_near(inside.nodes, node, point, point, 4 * _TOUCHING, state)
    return reached >= 1


@helper
def next_near(nodes: Table, after: int, a: Vector, b: Vector, margin: float, state: Record) -> int:
    """The next leaf of the hierarchy whose box is within a margin of a segment's."""
    low = min(a[0], b[0]) - margin, min(a[1], b[1]) - margin, min(a[2], b[2]) - margin
    high = max(a[0], b[0]) + margin, max(a[1], b[1]) + margin, max(a[2], b[2]) + margin
    node, visited = (1 if after == NO_MORE else _past(after)), 0
    while node != NO_MORE:
        visited += 1
        if not (_at_most(load(nodes[node].low), high) & _at_most(low, load(nodes[node].high))):
            node = _past(node)
        elif 2 * node < len(nodes):
            node *= 2
        else:
            break
    spend(state, visited)
    return node


@inlined
def _past(node: int) -> int:
    while node & 1:
        node >>= 1
    return node + 1 if node else NO_MORE


@inlined
def _at_most(a: Vector, b: Vector) -> bool:
    return (a[0] <= b[0]) & (a[1] <= b[1]) & (a[2] <= b[2])


@inlined
def gap(corners: Table, shape: Record, point: Vector, state: Record) -> float:
    if shape.radius:
        offset = minus(point, load(shape.center))
        return float(math.sqrt(dot(offset, offset)) - shape.radius)
    return float(max(shape.bottom - point[1], point[1] - shape.top, outside_by(corners, shape.outline, point, state)))


@helper
def _stretch_within(shape: Record, start: Vector, end: Vector, margin: float) -> tuple[float, float]:
    """The part of a segment, from 0 to 1, that is in a sphere or between a prism's heights, each grown by a margin."""
    way = minus(end, start)
    if shape.radius:
        offset, square = minus(start, load(shape.center)), dot(way, way)
        middle = -dot(offset, way) / square if square else 0.0
        nearest = blend(offset, 1.0, way, middle)
        room = (shape.radius + margin) ** 2 - dot(nearest, nearest)
        if room < 0:
            return 1.0, 0.0
        half = math.sqrt(room / square) if square else 1.0
        return max(middle - half, 0.0), min(middle + half, 1.0)
    below, above = shape.bottom - margin - start[1], shape.top + margin - start[1]
    if way[1] == 0:
        return (0.0, 1.0) if below <= 0 <= above else (1.0, 0.0)
    return max(min(below / way[1], above / way[1]), 0.0), min(max(below / way[1], above / way[1]), 1.0)


@inlined
def _strikes_outline(corners: Table, outline: Record, a: Vector, b: Vector, margin: float, state: Record) -> bool:
    if _leaves_at(corners, outline, a, b, 0.0, 1.0, -1.0, state) < 1:
        return True
    if margin <= 0:
        return False
    # Two lines that do not cross are nearest at an end of one of them.
    for at in range(outline.first, outline.end):
        if _square_distance(on_ground(corners[at]), a, b) < margin * margin:
            return True
    return min(outside_by(corners, outline, a, state), outside_by(corners, outline, b, state)) < margin


@helper
def _leaves_at(
    corners: Table, outline: Record, a: Vector, b: Vector, reached: float, last: float, side: float, state: Record
) -> float:
    """How far a segment goes on, seen from above, inside an outline (`side` 1) or outside it (-1)."""
    way = minus(b, a)
    while reached < last:
        crossing = last
        for at in range(outline.first, outline.end - 1):
            corner, following = minus(on_ground(corners[at]), a), minus(on_ground(corners[at + 1]), a)
            edge = minus(following, corner)
            slant = _turn(way, edge)
            if slant:
                along_edge, along_way = _turn(corner, way) / slant, _turn(corner, edge) / slant
                if -_TOUCHING <= along_edge <= 1 + _TOUCHING and reached < along_way < crossing:
                    crossing = along_way
        if side * outside_by(corners, outline, blend(a, 1.0, way, (reached + crossing) / 2), state) > _TOUCHING:
            break
        reached = crossing
    return reached


@helper
def outside_by(corners: Table, outline: Record, point: Vector, state: Record) -> float:
    """A point's distance from an outline, seen from above. It is negative inside."""
    spend(state, 2 * (outline.end - outline.first))
    nearest, inside = math.inf, False
    for at in range(outline.first, outline.end - 1):
        a, b = on_ground(corners[at]), on_ground(corners[at + 1])
        nearest = min(nearest, _square_distance(point, a, b))
        if (a[2] > point[2]) != (b[2] > point[2]):
            inside ^= point[0] < a[0] + (point[2] - a[2]) / (b[2] - a[2]) * (b[0] - a[0])
    return -math.sqrt(nearest) if inside else math.sqrt(nearest)


@inlined
def _square_distance(point: Vector, a: Vector, b: Vector) -> float:
    way, offset = (b[0] - a[0], 0.0, b[2] - a[2]), (point[0] - a[0], 0.0, point[2] - a[2])
    square = dot(way, way)
    offset = blend(offset, 1.0, way, -min(max(dot(offset, way) / square, 0.0), 1.0) if square else 0.0)
    return dot(offset, offset)


@inlined
def on_ground(corner: Record) -> Vector:
    return corner.x, 0.0, corner.z


@inlined
def _turn(a: Vector, b: Vector) -> float:
    return a[0] * b[2] - a[2] * b[0]
