"""Chooses a pattern for each cell in turn.

At a dead end, the cells round it are undecided again, ever more of them until the scan gets past. So the time grows in
line with the area, which it does not where a dead end means a fresh start.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import KernelRng, fraction, next_word
from bocage.core.kernels import inlined, kernel
from bocage.levels.learning.wfc.wave import (
    LOGGED,
    NOWHERE,
    Bits,
    Numbers,
    Overlaps,
    Wave,
    begin_step,
    bit,
    enqueue,
    lowest,
    propagate,
    restrict,
    undo_step,
)

_TRIES = 6
"""Patterns that a cell tries before it counts as a dead end."""
_HEAD_START = 200
"""In cells. A scan that falls further behind its budget is given up early."""
_SLACK = 4
"""How far past the undecided cells the domains are restored."""
_PRIOR = 1.0
"""Added to a pattern's due and to its uses, so that the first few uses do not swing its weight."""


class Scan(NamedTuple):
    order: Numbers
    rank: Numbers
    """Each cell's place in `order`."""
    band: Numbers
    """Each cell's row of `weights`."""
    weights: NDArray[np.float64]
    """(bands, patterns)"""
    shares: NDArray[np.float64]
    """The share of all cells that is due to each pattern."""
    uses: Numbers
    background: int
    """A pattern that fills much of the examples, such as open sea; or `NOWHERE`."""
    in_objects: Bits
    """By rank, the cells that may be waiting to finish an object."""
    chosen: Numbers
    candidates: Numbers
    odds: NDArray[np.float64]


@kernel
def collapse(wave: Wave, overlaps: Overlaps, scan: Scan, start: Bits, rng: KernelRng, steps_for_a_cell: int) -> int:
    """Fills `scan.chosen`. `start` is the settled domains. Gives the cell where it gave up, or `NOWHERE`."""
    position = steps = decided = most_decided = dead_ends = 0
    while decided < len(scan.order):
        while scan.chosen[scan.order[position]] != NOWHERE:
            position += 1
        cell = _next_of_an_object(wave, scan)
        cell = scan.order[position] if cell == NOWHERE else cell
        steps += 1
        if steps > steps_for_a_cell * min(most_decided + _HEAD_START, len(scan.order)):
            return int(cell)
        if _decide(wave, overlaps, scan, cell, decided, rng):
            decided += 1
            if decided > most_decided:
                most_decided, dead_ends = decided, 0
        else:
            dead_ends += 1
            first, undecided = _undecide(wave, scan, start, cell, 1 + dead_ends // 2)
            position, decided = min(position, first), decided - undecided
            begin_step(wave)
            propagate(wave, overlaps)
        _note_objects(wave, scan)
    return NOWHERE


@inlined
def _note_objects(wave: Wave, scan: Scan) -> None:
    """A cell that the last step has left no way to be background is part of an object, such as an island."""
    for entry in range(wave.counters[LOGGED] if scan.background != NOWHERE else 0):
        cell = wave.logged[entry]
        if _is_unfinished(wave, scan, cell):
            rank = scan.rank[cell]
            scan.in_objects[rank >> 6] |= bit(rank)


@inlined
def _next_of_an_object(wave: Wave, scan: Scan) -> int:
    """Objects are finished first. If the background were laid round them, only the narrowest would have room."""
    for at in range(len(scan.in_objects)):
        while scan.in_objects[at]:
            cell = scan.order[64 * at + lowest(scan.in_objects[at])]
            if _is_unfinished(wave, scan, cell):
                return int(cell)
            scan.in_objects[at] &= scan.in_objects[at] - np.uint64(1)
    return NOWHERE


@inlined
def _is_unfinished(wave: Wave, scan: Scan, cell: int) -> bool:
    return scan.chosen[cell] == NOWHERE and not wave.domains[cell, scan.background >> 6] & bit(scan.background)


@inlined
def _decide(wave: Wave, overlaps: Overlaps, scan: Scan, cell: int, decided: int, rng: KernelRng) -> bool:
    """A pattern that has had less than its share gains weight. Else the plain ones, which fit anywhere, take over."""
    count = 0
    for at in range(len(wave.allowed)):
        word = wave.domains[cell, at]
        while word:
            pattern = 64 * at + lowest(word)
            word &= word - np.uint64(1)
            shortage = (scan.shares[pattern] * decided + _PRIOR) / (scan.uses[pattern] + _PRIOR)
            scan.candidates[count] = pattern
            scan.odds[count] = scan.weights[scan.band[cell], pattern] * shortage * shortage * shortage * shortage
            count += 1
    for _ in range(min(count, _TRIES)):
        drawn = _draw(scan.odds, count, rng)
        pattern = scan.candidates[drawn]
        for at in range(len(wave.allowed)):
            wave.allowed[at] = bit(pattern) if at == pattern >> 6 else np.uint64(0)
        begin_step(wave)
        restrict(wave, cell)
        if propagate(wave, overlaps) == NOWHERE:
            scan.chosen[cell] = pattern
            scan.uses[pattern] += 1
            return True
        undo_step(wave)
        count -= 1
        scan.candidates[drawn], scan.odds[drawn] = scan.candidates[count], scan.odds[count]
    return False


@inlined
def _draw(odds: NDArray[np.float64], count: int, rng: KernelRng) -> int:
    total = 0.0
    for at in range(count):
        total += odds[at]
    total *= fraction(next_word(rng))
    for at in range(count - 1):
        total -= odds[at]
        if total < 0:
            return at
    return count - 1


@inlined
def _undecide(wave: Wave, scan: Scan, start: Bits, centre: int, radius: int) -> tuple[int, int]:
    """Gives the place in the order to go on from, and how many cells were undecided."""
    row, column = divmod(centre, wave.width)
    position, undecided, reach = scan.rank[centre], 0, radius + _SLACK
    for y in range(max(row - reach, 0), min(row + reach + 1, len(start) // wave.width)):
        for x in range(max(column - reach, 0), min(column + reach + 1, wave.width)):
            cell, distance = y * wave.width + x, max(abs(y - row), abs(x - column))
            if distance <= radius and scan.chosen[cell] != NOWHERE:
                scan.uses[scan.chosen[cell]] -= 1
                scan.chosen[cell] = NOWHERE
                position, undecided = min(position, scan.rank[cell]), undecided + 1
            is_restored = distance < reach and scan.chosen[cell] == NOWHERE
            for at in range(len(wave.allowed)):
                if is_restored:
                    wave.domains[cell, at] = start[cell, at]
                wave.removed[cell, at] = start[cell, at] & ~wave.domains[cell, at]
            if not is_restored:
                enqueue(wave, cell)
    return position, undecided
