"""Trims the roadways off small blocks, many times sooner than GEOS's overlays do.

A roadway is a convex octagon. The outline that is left is made of the stretches of the block's sides and of theirs
that lie in the block and in no roadway. Where those do not join up in just one way, the block is left to GEOS.
"""

import math
from typing import NamedTuple

from bocage.core.kernels import helper, inlined, kernel
from bocage.geometry.plane import cross, crossing, distance, dot, norm, times, unit
from bocage.geometry.vectors import Whole
from bocage.growth.tables import NONE, Record, Table, row_type

ROADWAY = row_type(start=complex, end=complex, gap=float, corners=(complex, 8), directions=(complex, 8))
"""It is trimmed off the blocks that are within `gap` of its middle line. The corners run anticlockwise."""
STRETCH = row_type(start=complex, end=complex, next=int)
COVER = row_type(roadway=int, enters=float, leaves=float)
CORNER = row_type(at=complex, block=int, closes=bool)
MOST_ROADWAYS, MOST_STRETCHES = 64, 512

_COINCIDENT, _SHORTEST, _JOINED = 1e-7, 1e-6, 1e-5


class Workspace(NamedTuple):
    covers: Table
    """The roadways near the block in hand, and how far along the side in hand each covers it."""
    stretches: Table


@kernel
def trim(
    sides: Table, first_side: Whole, roadways: Table, near: Whole, first_near: Whole, work: Workspace, corners: Table
) -> int:
    """Writes the closed rings of each block that it can trim, the outer one first, and counts their corners."""
    written = 0
    for block in range(len(first_side) - 1):
        own, count = sides[first_side[block] : first_side[block + 1]], 0
        if not 0 < len(own) < MOST_STRETCHES // 2:
            continue
        for roadway in near[first_near[block] : first_near[block + 1]]:
            if count < MOST_ROADWAYS and _is_near(own, roadways[roadway]):
                work.covers[count].roadway = roadway
                count += 1
        if count < MOST_ROADWAYS:
            stretches = work.stretches[: _outline(own, roadways, work.covers[:count], work.stretches)]
            if len(stretches) < min(MOST_STRETCHES, (len(corners) - written) // 2) and _join(stretches):
                written += _write_rings(stretches, block, corners[written:])
    return written


@inlined
def _is_near(sides: Table, roadway: Record) -> bool:
    start, end = roadway.start, roadway.end
    length, direction = norm(end - start), unit(end - start)
    for side in sides:
        one, other = cross(direction, side.start - start), cross(direction, side.end - start)
        if min(one, other) > roadway.gap or max(one, other) < -roadway.gap:
            continue
        to_the_ends = min(distance(start, side.start, side.end), distance(end, side.start, side.end))
        if min(to_the_ends, distance(side.start, start, end)) <= roadway.gap:
            return True
        if 0 <= crossing(start, direction, side.start, side.end) <= length:
            return True
    return _is_inside(sides, start)


@inlined
def _outline(sides: Table, roadways: Table, covers: Table, stretches: Table) -> int:
    """Writes the stretches, each with the land on its left, and counts them."""
    count = 0
    for side in sides:
        count = _add_uncovered(side.start, side.end, NONE, sides, roadways, covers, stretches, count)
    for rank in range(len(covers)):
        corners = roadways[covers[rank].roadway].corners
        for at in range(8):
            count = _add_uncovered(corners[(at + 1) % 8], corners[at], rank, sides, roadways, covers, stretches, count)
    return count


@helper
def _add_uncovered(
    start: complex, end: complex, rank: int, sides: Table, roadways: Table, covers: Table, stretches: Table, count: int
) -> int:
    """Of a side of the roadway of this rank, or with `NONE` of the block."""
    length, direction = norm(end - start), unit(end - start)
    if rank != NONE and _next_side(sides, start, direction, -_SHORTEST) > length and not _is_inside(sides, start):
        return count
    for other in range(len(covers)):
        covers[other].enters = covers[other].leaves = math.inf
        if other != rank:
            _cover(covers[other], roadways[covers[other].roadway], start, end, other < rank)
    along = 0.0
    while along < length - _SHORTEST and count < len(stretches):
        resumes, ends = along, length
        for cover in covers:
            if cover.enters * length > along + _SHORTEST:
                ends = min(ends, cover.enters * length)
            else:
                resumes = max(resumes, cover.leaves * length)
        if resumes > along:
            along = resumes
            continue
        if rank != NONE:
            ends = min(ends, _next_side(sides, start, direction, along + _SHORTEST))
        middle, aside = start + times(direction, (along + ends) / 2), times(direction * 1j, _COINCIDENT)
        if rank == NONE or (_is_inside(sides, middle + aside) and _is_inside(sides, middle - aside)):
            stretches[count].start = start + times(direction, along)
            stretches[count].end = start + times(direction, ends)
            count += 1
        along = ends
    return count


@inlined
def _cover(cover: Record, roadway: Record, start: complex, end: complex, is_earlier: bool) -> None:
    """Cyrus and Beck's clipping, in shares of the segment. Of two sides that coincide, the earlier is the outline."""
    enters, leaves = 0.0, 1.0
    for at in range(8):
        corner, direction = roadway.corners[at], roadway.directions[at]
        one, other = cross(direction, start - corner), cross(direction, end - corner)
        if max(abs(one), abs(other)) < _COINCIDENT:
            if not is_earlier and dot(direction, end - start) < 0:
                return
        elif one < 0 and other < 0:
            return
        elif one < 0:
            enters = max(enters, one / (one - other))
        elif other < 0:
            leaves = min(leaves, one / (one - other))
    if enters < leaves:
        cover.enters, cover.leaves = enters, leaves


@inlined
def _next_side(sides: Table, start: complex, direction: complex, after: float) -> float:
    """How far along a line the outline next crosses it, or has a corner on it."""
    first = math.inf
    for side in sides:
        along = crossing(start, direction, side.start, side.end)
        if abs(cross(direction, side.start - start)) < _COINCIDENT:
            along = dot(direction, side.start - start)
        if after < along < first:
            first = along
    return first


@helper
def _is_inside(sides: Table, point: complex) -> bool:
    is_inside = False
    for side in sides:
        start, end = side.start - point, side.end - point
        if (start.imag > 0) != (end.imag > 0):
            is_inside ^= (cross(start, end) > 0) == (end.imag > 0)
    return is_inside


@inlined
def _join(stretches: Table) -> bool:
    """Whether just one starts where each ends."""
    for stretch in stretches:
        found = 0
        for other in range(len(stretches)):
            gap = stretches[other].start - stretch.end
            if dot(gap, gap) < _JOINED**2:
                stretch.next, found = other, found + 1
        if found != 1:
            return False
    return True


@inlined
def _write_rings(stretches: Table, block: int, corners: Table) -> int:
    """Without the corners at which they go straight on. It gives 0 unless they are one outer ring and then holes."""
    count = 0
    for first in range(len(stretches)):
        if stretches[first].next == NONE:
            continue
        place, begun, area, origin = first, count, 0.0, stretches[first].start
        while stretches[place].next != NONE:
            stretch, following = stretches[place], stretches[stretches[place].next]
            one, other = stretch.end - stretch.start, following.end - following.start
            if abs(cross(one, other)) > _SHORTEST * min(norm(one), norm(other)):
                corners[count].at, corners[count].block, corners[count].closes = following.start, block, False
                count += 1
            area += cross(stretch.start - origin, one)
            place, stretch.next = stretch.next, NONE
        if place != first or count < begun + 3 or (area > 0) != (begun == 0):
            return 0
        corners[count].at, corners[count].block, corners[count].closes = corners[begun].at, block, True
        count += 1
    return count
