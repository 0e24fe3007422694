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
    chosen: Numbers
    candidates: Numbers
    odds: NDArray[np.float64]


@kernel
def collapse(wave: Wave, overlaps: Overlaps, scan: Scan, start: Bits, rng: KernelRng, most_steps: int) -> int:
    """Fills `scan.chosen`. `start` is the settled domains. Gives the cell where it gave up, or `NOWHERE`."""
    position = furthest = decided = dead_ends = 0
    while position < len(scan.order):
        cell = scan.order[position]
        if scan.chosen[cell] != NOWHERE:
            position += 1
            continue
        most_steps -= 1
        if most_steps < 0:
            return int(scan.order[furthest])
        if position > furthest:
            furthest, dead_ends = position, 0
        if _decide(wave, overlaps, scan, cell, decided, rng):
            decided += 1
        else:
            dead_ends += 1
            position, undecided = _undecide(wave, scan, start, cell, 1 + dead_ends // 2)
            decided -= undecided
            propagate(wave, overlaps)
    return NOWHERE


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
