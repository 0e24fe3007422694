"""Cuts the rows of a block into lots.

A lot starts as a slice of its row. It is then cut back from each side of the block, and of the earlier lots, that
crosses it, by whichever straight line costs it least. So every lot is convex, and no two overlap.
"""

import math
from typing import NamedTuple

from bocage.core.kernel_random import Word, fraction, word
from bocage.core.kernels import helper, inlined, kernel
from bocage.geometry.convex import Corners, area_of, chord, clip, copy_within, covers, part_inside, perimeter_of
from bocage.geometry.plane import cross, crossing, distance, dot, norm, times
from bocage.geometry.sampling import BoundingBox, bilinear
from bocage.geometry.vectors import Floats, Whole
from bocage.growth.tables import NONE, Record, Table
from bocage.roads.parcels.tables import MOST_CORNERS

_SMALLEST = 0.2
"""As a share of a lot. A smaller scrap is left as a verge."""
_LEAST_SPARE = 0.62
"""Of a lot's width, what must be left of a stretch for it to have one more. Over a half, as corners lose some land."""
_WIDE_SHARE = 0.15
_bilinear = inlined(bilinear)


class Widths(NamedTuple):
    """A map of factors on the width of a lot."""

    pixels: Floats
    bounds: BoundingBox
    variety: float
    key: Word


class Workspace(NamedTuple):
    obstacles: Table
    """The sides that are near the row in hand, in its frame."""
    crossing: Whole
    """Those of them that may cross the lot in hand."""
    stops: Floats
    polygons: Corners
    """(3, corners): the lot, a trial cut, and the best cut."""


@kernel
def cut_rows(
    rows: Table, sides: Table, first_side: Whole, widths: Widths, work: Workspace, lots: Table, area: float
) -> int:
    """Fills `lots`, and counts them. It stops when they are full."""
    total = first_lot = 0
    for number in range(len(rows)):
        row = rows[number]
        if number and row.block != rows[number - 1].block:
            first_lot = total
        outline, own = sides[first_side[row.block] : first_side[row.block + 1]], total
        obstacles = _gather(row, outline, lots[first_lot:total], work.obstacles)
        for stop in range(1, _find_stops(row, work.obstacles[:obstacles], work.stops)):
            start, end = work.stops[stop - 1], work.stops[stop]
            middle = row.origin + row.along * complex((start + end) / 2, row.probe)
            if end - start < row.width / 5 or not _is_free(middle, outline, lots[first_lot:own]):
                continue
            count, stretch = _divide(row, start, end, widths, number)
            wished, left = start, start - 0.6 * row.width
            for rank in range(count):
                wished += _width(row, min(wished, end), widths, number, rank)
                right = start + (wished - start) * stretch
                anchor, spare = (
                    complex((max(left, start) + right) / 2, row.probe),
                    0.6 * row.width * (rank == count - 1),
                )
                corners = _cut_back(row, left, right + spare, anchor, obstacles, work)
                left = right
                if _is_sound(work.polygons[0], corners, area):
                    if total == len(lots):
                        return total
                    _store(lots[total], row, work.polygons[0], corners)
                    total += 1
            # The last lot of a stretch runs on, and may reach into the next.
            obstacles += _gather(row, outline[:0], lots[max(total - 1, own) : total], work.obstacles[obstacles:])
    return total


@helper
def _gather(row: Record, outline: Table, lots: Table, obstacles: Table) -> int:
    left, right = min(row.corners[0].real, row.corners[1].real), max(row.corners[2].real, row.corners[3].real)
    low, high, turn, count = row.corners[1].imag, row.corners[0].imag, row.along.conjugate(), 0
    for side in outline:
        start, end = (side.start - row.origin) * turn, (side.end - row.origin) * turn
        is_beside = max(start.real, end.real) < left or min(start.real, end.real) > right
        if not (is_beside or max(start.imag, end.imag) < low or min(start.imag, end.imag) > high):
            obstacles[count].start, obstacles[count].end = start, end
            count += 1
    for lot in lots:
        middle = (lot.middle - row.origin) * turn
        if left - lot.radius < middle.real < right + lot.radius and low - lot.radius < middle.imag < high + lot.radius:
            for at in range(lot.count):
                obstacles[count].start = (lot.corners[at] - row.origin) * turn
                obstacles[count].end = (lot.corners[(at + 1) % lot.count] - row.origin) * turn
                count += 1
    return count


@helper
def _find_stops(row: Record, obstacles: Table, stops: Floats) -> int:
    """The ends of the row's probe, and between them in order where an obstacle crosses it."""
    left, right = chord(row.corners, 4, row.probe)
    stops[0], stops[1], count = left, right, 2
    for obstacle in obstacles:
        x = crossing(complex(0, row.probe), 1 + 0j, obstacle.start, obstacle.end)
        if left < x < right:
            at = count
            while stops[at - 1] > x:
                stops[at] = stops[at - 1]
                at -= 1
            stops[at] = x
            count += 1
    return count


@helper
def _is_free(point: complex, outline: Table, lots: Table) -> bool:
    for lot in lots:
        if dot(lot.middle - point, lot.middle - point) <= lot.radius**2 and covers(lot.corners, lot.count, point):
            return False
    is_inside = False
    for side in outline:
        is_inside ^= 0 < crossing(point, 1 + 0j, side.start, side.end) < math.inf
    return is_inside


@helper
def _divide(row: Record, start: float, end: float, widths: Widths, number: int) -> tuple[int, float]:
    """How many lots a stretch has, and the factor on their widths that makes them fill it."""
    count, wished = 1, start + _width(row, start, widths, number, 0)
    while wished + _width(row, min(wished, end), widths, number, count) * _LEAST_SPARE < end:
        wished += _width(row, wished, widths, number, count)
        count += 1
    return count, (end - start) / (wished - start)


@helper
def _width(row: Record, x: float, widths: Widths, number: int, rank: int) -> float:
    """Among narrow lots a few are double, for the inns and the churches."""
    at, key = row.origin + row.along * x, word(word(widths.key, number), rank)
    factor = float(_bilinear(widths.pixels, widths.bounds, at.real, at.imag))
    if factor < 0.8 and fraction(word(key, 0)) < _WIDE_SHARE:
        factor *= 2
    return float(row.width * factor * (1 + widths.variety * (2 * fraction(key) - 1)))


@helper
def _cut_back(row: Record, left: float, right: float, anchor: complex, obstacles: int, work: Workspace) -> int:
    """Leaves in `work.polygons[0]` a part of the slice with the anchor and no obstacle, and counts its corners."""
    lot, trial, best = work.polygons[0], work.polygons[1], work.polygons[2]
    count = clip(trial, clip(row.corners, 4, complex(left, 0), -1j, trial), complex(right, 0), 1j, lot)
    crossings = 0
    for number in range(obstacles):
        start, end = work.obstacles[number].start, work.obstacles[number].end
        if max(start.real, end.real) > left and min(start.real, end.real) < right:
            work.crossing[crossings] = number
            crossings += 1
    while count > 2:
        crossings, start, end = _take_nearest(work, crossings, count, anchor)
        if start == end:
            return count
        low, high = (
            complex(min(start.real, end.real), min(start.imag, end.imag)),
            complex(max(start.real, end.real), max(start.imag, end.imag)),
        )
        own = end - start if cross(end - start, anchor - start) > 0 else start - end
        kept, most = 0, 0.0
        for origin, direction in ((start, own), (low, 1j), (low, -1 + 0j), (high, -1j), (high, 1 + 0j)):
            if cross(direction, anchor - origin) > 0:
                corners = clip(lot, count, origin, direction, trial)
                if area_of(trial, corners) > most:
                    most, kept = area_of(trial, corners), copy_within(trial, corners, best, MOST_CORNERS)
        count = copy_within(best, kept, lot, MOST_CORNERS)
    return 0


@inlined
def _take_nearest(work: Workspace, crossings: int, count: int, anchor: complex) -> tuple[int, complex, complex]:
    """How many obstacles still cross the lot, and the part of the nearest that is inside it."""
    kept, nearest, least, first, last = 0, NONE, math.inf, 0j, 0j
    for number in work.crossing[:crossings]:
        start, end = work.obstacles[number].start, work.obstacles[number].end
        enters, leaves = part_inside(work.polygons[0], count, start, end)
        one, other = start + times(end - start, enters), start + times(end - start, leaves)
        if enters < leaves and norm(other - one) > 1e-6:
            if distance(anchor, one, other) < least:
                nearest, least, first, last = kept, distance(anchor, one, other), one, other
            work.crossing[kept] = number
            kept += 1
    if nearest != NONE:
        kept -= 1
        work.crossing[nearest] = work.crossing[kept]
    return kept, first, last


@inlined
def _is_sound(corners: Corners, count: int, area: float) -> bool:
    own = area_of(corners, count)
    return own > _SMALLEST * area and own / perimeter_of(corners, count) > math.sqrt(area) / 14


@inlined
def _store(lot: Record, row: Record, corners: Corners, count: int) -> None:
    lot.count, lot.block, lot.area, lot.middle, lot.radius = count, row.block, area_of(corners, count), 0j, 0.0
    for at in range(MOST_CORNERS):
        lot.corners[at] = row.origin + row.along * corners[min(at, count - 1)]
        lot.middle += times(lot.corners[at], (at < count) / count)
    for at in range(count):
        lot.radius = max(lot.radius, norm(lot.corners[at] - lot.middle))
    lot.door = row.origin + times(row.along, dot(lot.middle - row.origin, row.along))
