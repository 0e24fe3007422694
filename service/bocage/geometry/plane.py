"""Plane geometry for compiled code. A point or a direction is a complex number: x east, and y north."""

import math

from bocage.core.kernels import helper, inlined

_PARALLEL = 1e-9


@inlined
def dot(first: complex, second: complex) -> float:
    return first.real * second.real + first.imag * second.imag


@inlined
def cross(first: complex, second: complex) -> float:
    return first.real * second.imag - first.imag * second.real


@inlined
def norm(vector: complex) -> float:
    return math.sqrt(dot(vector, vector))


@inlined
def times(vector: complex, factor: float) -> complex:
    return complex(vector.real * factor, vector.imag * factor)


@inlined
def unit(vector: complex) -> complex:
    return times(vector, 1 / norm(vector))


@helper
def turned(vector: complex, degrees: float) -> complex:
    return vector * complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


@inlined
def nearest(point: complex, start: complex, end: complex) -> complex:
    """The point of a segment that is nearest to `point`."""
    along = end - start
    return start + times(along, min(max(dot(point - start, along) / dot(along, along), 0.0), 1.0))


@inlined
def distance(point: complex, start: complex, end: complex) -> float:
    return norm(nearest(point, start, end) - point)


@inlined
def crossing(origin: complex, direction: complex, start: complex, end: complex) -> float:
    """How far along a line a segment crosses it, or infinity. Of two segments that meet on the line, one counts."""
    left, right = cross(direction, start - origin), cross(direction, end - origin)
    if (left > 0) == (right > 0) or abs(left - right) < _PARALLEL:
        return math.inf
    return dot(direction, start - origin + times(end - start, left / (left - right)))


@inlined
def bearing(direction: complex) -> float:
    """Degrees anticlockwise from north, from 0 up to 360."""
    return (math.degrees(math.atan2(-direction.real, direction.imag)) + 360.0) % 360.0
