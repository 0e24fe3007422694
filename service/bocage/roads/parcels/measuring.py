"""Which sides of a block are on a road, how deep their rows are, and which road each lot fronts."""

import math

from bocage.core.kernels import inlined, kernel
from bocage.geometry.convex import gap_to
from bocage.geometry.plane import cross, crossing, distance, times, unit
from bocage.geometry.vectors import Whole
from bocage.growth.tables import NONE, Table
from bocage.roads.parcels.tables import STRAIGHT

_ONE_ROW, _TWO_ROWS = 1.25, 3.2
"""The deepest blocks, in lot depths, that one row fills, and that two do."""
_ON_THE_KERB = 0.1


@kernel
def find_kerbs(sides: Table, kerbs: Table, first_kerb: Whole) -> None:
    for side in sides:
        middle = times(side.start + side.end, 0.5)
        for kerb in kerbs[first_kerb[side.block] : first_kerb[side.block + 1]]:
            if distance(middle, kerb.start, kerb.end) <= kerb.reach + 3 * STRAIGHT:
                side.is_front = True
                side.is_on_square |= kerb.reach == 0


@kernel
def measure_depths(sides: Table, first_side: Whole) -> None:
    """Changes each front's depth from what is wished to what its block has room for."""
    for block in range(len(first_side) - 1):
        own = sides[first_side[block] : first_side[block + 1]]
        for number in range(len(own)):
            if own[number].is_front:
                _measure(own, number, own[number].depth)


@inlined
def _measure(sides: Table, number: int, depth: float) -> None:
    """Looks across the block from three places on a side."""
    side = sides[number]
    inward, total, least, most, widest, earlier, fronts = (
        unit(side.end - side.start) * 1j,
        0.0,
        math.inf,
        0.0,
        0.0,
        0,
        0,
    )
    for share in (0.2, 0.5, 0.8):
        origin, across, opposite = side.start + times(side.end - side.start, share), _TWO_ROWS * depth, NONE
        for other in range(len(sides)):
            along = crossing(origin, inward, sides[other].start, sides[other].end)
            if other != number and 0 < along < across:
                across, opposite = along, other
        total, least, most = total + across, min(least, across), max(most, across)
        if opposite != NONE:
            widest, is_front = max(widest, across), sides[opposite].is_front
            earlier, fronts = earlier + (is_front and opposite < number), fronts + is_front
    usual = total - least - most
    if usual > 0.999 * _TWO_ROWS * depth:
        side.reach = depth
    elif usual < _ONE_ROW * depth or (not fronts and usual < 2 * depth):
        side.depth, side.reach = usual, min(1.2 * widest, 2.2 * depth)
    else:
        side.depth, side.reach = usual / 2, min(1.2 * widest, 2.2 * depth) if earlier >= 2 else usual / 2


@kernel
def find_fronts(lots: Table, kerbs: Table, first_kerb: Whole) -> None:
    """Of the kerbs that a lot touches, it fronts the one nearest to its door."""
    for lot in lots:
        lot.kerb, lot.is_corner, least, first = NONE, False, math.inf, 0j
        for kerb in kerbs[first_kerb[lot.block] : first_kerb[lot.block + 1]]:
            if distance(lot.middle, kerb.start, kerb.end) > lot.radius + kerb.reach + _ON_THE_KERB:
                continue
            if gap_to(lot.corners, lot.count, kerb.start, kerb.end) <= kerb.reach + _ON_THE_KERB:
                direction = unit(kerb.end - kerb.start)
                first = direction if lot.kerb == NONE else first
                lot.is_corner |= abs(cross(first, direction)) > math.sqrt(0.5)
                if distance(lot.door, kerb.start, kerb.end) - kerb.reach < least:
                    lot.kerb, least = kerb.number, distance(lot.door, kerb.start, kerb.end) - kerb.reach
