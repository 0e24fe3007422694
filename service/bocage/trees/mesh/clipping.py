"""Tests whole triangles against volumes, and moves points out of them. A triangle may touch a surface."""

import math

import numpy as np

from bocage.core.kernels import helper, inlined, kernel
from bocage.geometry.space import Vector, blend, cross, dot, load, minus
from bocage.growth.tables import Record, Table
from bocage.trees.grow.collisions import NO_MORE, gap, next_near, on_ground, outside_by, stays_within, strikes
from bocage.trees.grow.volumes import Volumes

_GRAZING = 1e-9


@kernel
def mark_strays(obstacles: Volumes, inside: Volumes, corners: Table, states: Table, strays: Table) -> None:
    """Marks each triangle of `corners` (n, 3, 3) that enters an obstacle, or has an edge that leaves `inside`."""
    state = states[0]
    for at in range(len(corners)):
        a, b, c = _point(corners[at], 0), _point(corners[at], 1), _point(corners[at], 2)
        strays[at] = (len(obstacles.shapes) > 0 and _enters(obstacles, a, b, c, state)) or (
            len(inside.shapes) > 0
            and not (
                stays_within(inside, a, b, state)
                and stays_within(inside, b, c, state)
                and stays_within(inside, c, a, state)
            )
        )


@kernel
def push_out(obstacles: Volumes, points: Table, clearance: float, states: Table) -> None:
    """Moves each point that is in an obstacle to just outside its nearest face."""
    state = states[0]
    for at in range(len(points)):
        given = point = _point(points, at)
        node = next_near(obstacles.nodes, NO_MORE, given, given, 0.0, state)
        while node != NO_MORE:
            shape = obstacles.shapes[obstacles.nodes[node].shape]
            if gap(obstacles.corners, shape, point, state) < -_GRAZING:
                point = _nearest_outside(obstacles.corners, shape, point, clearance, state)
            node = next_near(obstacles.nodes, node, given, given, 0.0, state)
        points[at, 0], points[at, 1], points[at, 2] = point


@inlined
def _point(points: Table, row: int) -> Vector:
    return np.float64(points[row, 0]), np.float64(points[row, 1]), np.float64(points[row, 2])


@helper
def _enters(obstacles: Volumes, a: Vector, b: Vector, c: Vector, state: Record) -> bool:
    """Either an edge of the triangle enters the obstacle, or the obstacle pierces the triangle."""
    low = min(a[0], b[0], c[0]), min(a[1], b[1], c[1]), min(a[2], b[2], c[2])
    high = max(a[0], b[0], c[0]), max(a[1], b[1], c[1]), max(a[2], b[2], c[2])
    node = next_near(obstacles.nodes, NO_MORE, low, high, 0.0, state)
    if node == NO_MORE:
        return False
    if strikes(obstacles, a, b, 0.0, state) or strikes(obstacles, b, c, 0.0, state):
        return True
    while node != NO_MORE:
        if _pierces(obstacles.corners, obstacles.shapes[obstacles.nodes[node].shape], a, b, c):
            return True
        node = next_near(obstacles.nodes, node, low, high, 0.0, state)
    return strikes(obstacles, c, a, 0.0, state)


@helper
def _pierces(corners: Table, shape: Record, a: Vector, b: Vector, c: Vector) -> bool:
    if shape.radius:
        normal, centre = cross(minus(b, a), minus(c, a)), load(shape.center)
        reach = shape.radius / max(math.sqrt(dot(normal, normal)), 1e-300)
        return _crosses(blend(centre, 1.0, normal, -reach), blend(centre, 1.0, normal, reach), a, b, c)
    for at in range(shape.outline.first, shape.outline.end - 1):
        here, there = corners[at], corners[at + 1]
        foot, head = (here.x, shape.bottom, here.z), (here.x, shape.top, here.z)
        if (
            _crosses(foot, head, a, b, c)
            or _crosses(foot, (there.x, shape.bottom, there.z), a, b, c)
            or _crosses(head, (there.x, shape.top, there.z), a, b, c)
        ):
            return True
    return False


@helper
def _crosses(start: Vector, end: Vector, a: Vector, b: Vector, c: Vector) -> bool:
    """Whether a segment passes through a triangle's interior (Möller and Trumbore, 1997)."""
    way, ab, ac, offset = minus(end, start), minus(b, a), minus(c, a), minus(start, a)
    p, q = cross(way, ac), cross(offset, ab)
    determinant = dot(ab, p)
    if determinant == 0:
        return False
    u, v, along = dot(offset, p) / determinant, dot(way, q) / determinant, dot(ac, q) / determinant
    return min(u, v, 1 - u - v, along, 1 - along) > _GRAZING


@helper
def _nearest_outside(corners: Table, shape: Record, point: Vector, clearance: float, state: Record) -> Vector:
    if shape.radius:
        offset = minus(point, load(shape.center))
        return blend(
            load(shape.center), 1.0, offset, (shape.radius + clearance) / max(math.sqrt(dot(offset, offset)), 1e-300)
        )
    depth = -outside_by(corners, shape.outline, point, state)
    if min(shape.top - point[1], point[1] - shape.bottom) <= depth:
        is_high = shape.top - point[1] <= point[1] - shape.bottom
        return point[0], shape.top + clearance if is_high else shape.bottom - clearance, point[2]
    flat, best = (point[0], 0.0, point[2]), (math.inf, 0.0, 0.0)
    for at in range(shape.outline.first, shape.outline.end - 1):
        offset, edge = minus(on_ground(corners[at]), flat), minus(on_ground(corners[at + 1]), on_ground(corners[at]))
        way = blend(offset, 1.0, edge, min(max(-dot(offset, edge) / max(dot(edge, edge), 1e-300), 0.0), 1.0))
        if dot(way, way) < dot(best, best):
            best = way
    return blend(point, 1.0, best, 1 + clearance / depth)
