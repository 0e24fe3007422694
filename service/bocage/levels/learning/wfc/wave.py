"""The patterns that each cell may still take, kept arc consistent. A cell's domain is a row of bits."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import Word
from bocage.core.kernels import helper, inlined, kernel

Bits: TypeAlias = NDArray[np.uint64]
Numbers: TypeAlias = NDArray[np.int32]

NOWHERE = -1
_HEAD, _TAIL, LOGGED, _STEP, _VISIT = range(5)
_ONE, _NONE = np.uint64(1), np.uint64(0)


class Overlaps(NamedTuple):
    """By side: left, right, up, down. Two patterns fit where the sides that face each other are of one kind."""

    kind: Numbers
    """(sides, patterns)"""
    first: Numbers
    """(sides, kinds + 1): where each kind starts in `members`."""
    members: Numbers
    """(sides, patterns), sorted by kind."""


class Wave(NamedTuple):
    width: int
    domains: Bits
    """(cells, words)"""
    removed: Bits
    """What each cell has lost since its neighbours were last told."""
    queue: Numbers
    """A ring, whose length is a power of 2."""
    is_queued: NDArray[np.bool_]
    log: Bits
    """The domains as they were before this step, for the cells in `logged`."""
    logged: Numbers
    logged_at: NDArray[np.int64]
    """For each cell, the last step that logged it."""
    visited_at: NDArray[np.int64]
    """For each kind of side."""
    allowed: Bits
    counters: NDArray[np.int64]


def wave_of(domains: Bits, overlaps: Overlaps) -> Wave:
    """`domains` is (rows, columns, words), and is changed in place."""
    flat = domains.reshape(-1, domains.shape[2])
    cells, words = flat.shape
    return Wave(
        width=domains.shape[1],
        domains=flat,
        removed=np.zeros_like(flat),
        queue=np.empty(1 << cells.bit_length(), np.int32),
        is_queued=np.zeros(cells, np.bool_),
        log=np.empty_like(flat),
        logged=np.empty(cells, np.int32),
        logged_at=np.zeros(cells, np.int64),
        visited_at=np.zeros(overlaps.first.shape[1], np.int64),
        allowed=np.empty(words, np.uint64),
        counters=np.zeros(5, np.int64),
    )


@inlined
def _count(word: Word) -> int:
    """LLVM knows this for the processor's own count of bits."""
    word = word - ((word >> _ONE) & np.uint64(0x5555555555555555))
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56)))


@inlined
def lowest(word: Word) -> int:
    return _count(~word & (word - _ONE))


@inlined
def bit(pattern: int) -> Word:
    return _ONE << np.uint64(pattern & 63)


@inlined
def enqueue(wave: Wave, cell: int) -> None:
    if not wave.is_queued[cell]:
        wave.is_queued[cell] = True
        wave.queue[wave.counters[_TAIL]] = cell
        wave.counters[_TAIL] = (wave.counters[_TAIL] + 1) & (len(wave.queue) - 1)


@inlined
def restrict(wave: Wave, cell: int) -> bool:
    """Keeps only what is `allowed`, and says whether anything is left."""
    lost, left = _NONE, _NONE
    for at in range(len(wave.allowed)):
        lost |= wave.domains[cell, at] & ~wave.allowed[at]
        left |= wave.domains[cell, at] & wave.allowed[at]
    if lost and left:
        is_new, entry = wave.logged_at[cell] != wave.counters[_STEP], wave.counters[LOGGED]
        for at in range(len(wave.allowed)):
            if is_new:
                wave.log[entry, at] = wave.domains[cell, at]
            wave.removed[cell, at] |= wave.domains[cell, at] & ~wave.allowed[at]
            wave.domains[cell, at] &= wave.allowed[at]
        if is_new:
            wave.logged[entry], wave.logged_at[cell] = cell, wave.counters[_STEP]
            wave.counters[LOGGED] += 1
        enqueue(wave, cell)
    return bool(left != _NONE)


@inlined
def _allow_beside(wave: Wave, overlaps: Overlaps, cell: int, side: int, from_what_is_left: bool) -> None:
    """Works from the patterns that are left or from those that are lost, whichever are fewer."""
    wave.counters[_VISIT] += 1
    for at in range(len(wave.allowed)):
        wave.allowed[at] = _NONE if from_what_is_left else ~_NONE
    for at in range(len(wave.allowed)):
        word = wave.domains[cell, at] if from_what_is_left else wave.removed[cell, at]
        while word:
            kind = overlaps.kind[side, 64 * at + lowest(word)]
            word &= word - _ONE
            if wave.visited_at[kind] == wave.counters[_VISIT]:
                continue
            wave.visited_at[kind] = wave.counters[_VISIT]
            if from_what_is_left or not _has_kind(wave, overlaps, cell, side, kind):
                for member in range(overlaps.first[side ^ 1, kind], overlaps.first[side ^ 1, kind + 1]):
                    pattern = overlaps.members[side ^ 1, member]
                    wave.allowed[pattern >> 6] ^= bit(pattern)


@inlined
def _has_kind(wave: Wave, overlaps: Overlaps, cell: int, side: int, kind: int) -> bool:
    for member in range(overlaps.first[side, kind], overlaps.first[side, kind + 1]):
        pattern = overlaps.members[side, member]
        if wave.domains[cell, pattern >> 6] & bit(pattern):
            return True
    return False


@helper
def propagate(wave: Wave, overlaps: Overlaps) -> int:
    """Empties the queue. Gives the first cell that was left with no pattern, or `NOWHERE`."""
    width, cells, emptied = wave.width, len(wave.domains), NOWHERE
    while wave.counters[_HEAD] != wave.counters[_TAIL]:
        cell = wave.queue[wave.counters[_HEAD]]
        wave.counters[_HEAD] = (wave.counters[_HEAD] + 1) & (len(wave.queue) - 1)
        surplus, column = 0, cell % width
        for at in range(len(wave.allowed)):
            surplus += _count(wave.domains[cell, at]) - _count(wave.removed[cell, at])
        for side in range(4):
            other = cell + (1 if side < 2 else width) * (1 if side & 1 else -1)
            is_outside = not 0 <= other < cells or (side == 0 and column == 0) or (side == 1 and column == width - 1)
            if emptied == NOWHERE and not is_outside:
                _allow_beside(wave, overlaps, cell, side, surplus <= 0)
                if not restrict(wave, other):
                    emptied = other
        wave.is_queued[cell] = False
        for at in range(len(wave.allowed)):
            wave.removed[cell, at] = _NONE
    return emptied


@inlined
def begin_step(wave: Wave) -> None:
    wave.counters[_STEP] += 1
    wave.counters[LOGGED] = 0


@inlined
def undo_step(wave: Wave) -> None:
    for entry in range(wave.counters[LOGGED]):
        for at in range(len(wave.allowed)):
            wave.domains[wave.logged[entry], at] = wave.log[entry, at]


@kernel
def settle(wave: Wave, overlaps: Overlaps) -> int:
    """Propagates what is marked as `removed` in any cell. Gives a cell that is left with no pattern, or `NOWHERE`."""
    for cell in range(len(wave.domains)):
        for at in range(len(wave.allowed)):
            if wave.removed[cell, at]:
                enqueue(wave, cell)
    return propagate(wave, overlaps)
