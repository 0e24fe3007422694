"""Convex polygons for compiled code: the first `count` of an array of complex corners, anticlockwise."""

import math

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import helper
from bocage.geometry.plane import cross, distance, norm, times, unit

Corners = NDArray[np.complex128]

_TOUCH = 1e-7
_SHORTEST_SIDE = 0.01


@helper
def clip(corners: Corners, count: int, origin: complex, direction: complex, kept: Corners) -> int:
    """Writes what is left of a line into `kept`, and counts its corners (Sutherland and Hodgman 1974)."""
    total = 0
    for at in range(count):
        start, end = corners[at], corners[(at + 1) % count]
        one, other = cross(direction, start - origin), cross(direction, end - origin)
        if one >= 0:
            total = _added(kept, total, start)
        if (one >= 0) != (other >= 0):
            total = _added(kept, total, start + times(end - start, one / (one - other)))
    return total - 1 if total > 1 and norm(kept[total - 1] - kept[0]) < _SHORTEST_SIDE else total


@helper
def _added(corners: Corners, count: int, corner: complex) -> int:
    """A side so short that rounding could turn it over is left out. That only makes the polygon smaller."""
    if count == len(corners) or (count and norm(corner - corners[count - 1]) < _SHORTEST_SIDE):
        return count
    corners[count] = corner
    return count + 1


@helper
def copy_within(corners: Corners, count: int, kept: Corners, most: int) -> int:
    """Copies it, and leaves out the flattest corner if it has more than `most`."""
    flattest, least, total = -1, math.inf, 0
    for at in range(count if count > most else 0):
        size = cross(corners[at] - corners[(at + count - 1) % count], corners[(at + 1) % count] - corners[at])
        if size < least:
            flattest, least = at, size
    for at in range(count):
        if at != flattest and total < most:
            kept[total] = corners[at]
            total += 1
    return total


@helper
def area_of(corners: Corners, count: int) -> float:
    twice = 0.0
    for at in range(2, count):
        twice += cross(corners[at - 1] - corners[0], corners[at] - corners[0])
    return twice / 2


@helper
def perimeter_of(corners: Corners, count: int) -> float:
    length = 0.0
    for at in range(count):
        length += norm(corners[(at + 1) % count] - corners[at])
    return length


@helper
def covers(corners: Corners, count: int, point: complex) -> bool:
    """A point on a side counts."""
    is_covered = True
    for at in range(count):
        is_covered &= cross(unit(corners[(at + 1) % count] - corners[at]), point - corners[at]) > -10 * _TOUCH
    return is_covered


@helper
def part_inside(corners: Corners, count: int, start: complex, end: complex) -> tuple[float, float]:
    """The shares of a segment at which it enters and leaves (Cyrus and Beck 1978). It misses unless they rise."""
    enters, leaves = 0.0, 1.0
    for at in range(count):
        side = corners[(at + 1) % count] - corners[at]
        margin = _TOUCH * (abs(side.real) + abs(side.imag))
        one, other = cross(side, start - corners[at]) - margin, cross(side, end - corners[at]) - margin
        if one <= 0 and other <= 0:
            return 1.0, 0.0
        if one < 0:
            enters = max(enters, one / (one - other))
        elif other < 0:
            leaves = min(leaves, one / (one - other))
    return enters, leaves


@helper
def gap_to(corners: Corners, count: int, start: complex, end: complex) -> float:
    """The distance to a segment that lies outside it."""
    gap = math.inf
    for at in range(count):
        one, other = corners[at], corners[(at + 1) % count]
        gap = min(gap, distance(one, start, end), distance(start, one, other), distance(end, one, other))
    return gap


@helper
def chord(corners: Corners, count: int, y: float) -> tuple[float, float]:
    """The least and the greatest x at this y. It misses unless they rise."""
    low, high = math.inf, -math.inf
    for at in range(count):
        start, end = corners[at], corners[(at + 1) % count]
        if (start.imag > y) != (end.imag > y):
            x = start.real + (end.real - start.real) * (y - start.imag) / (end.imag - start.imag)
            low, high = min(low, x), max(high, x)
    return low, high
