"""The states that a search has seen, numbered in order, so that the table is also its breadth-first queue."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import word
from bocage.core.kernels import helper, inlined

UNSOLVABLE, SOLVED, UNKNOWN = 0, 1, 2
STATUSES: tuple[Literal["unsolvable", "solved", "unknown"], ...] = ("unsolvable", "solved", "unknown")

FULL = -1

_MOST_BYTES = 96 << 20
"""What long states may take up. A search that fills it ends as one out of budget does."""
_SIZE, _FORGOTTEN = 0, 1


class States(NamedTuple):
    words: NDArray[np.int64]
    """(capacity, words in a state)"""
    draft: NDArray[np.int64]
    """The state to look up next."""
    slots: NDArray[np.int64]
    """A hash table. Slots are never cleared: a number counts on from those of earlier searches."""
    tally: NDArray[np.int64]


def states_for(capacity: int, words: int) -> States:
    """Memory that a search does not reach is never touched."""
    if words > 2:
        capacity = min(capacity, _MOST_BYTES // (8 * words))
    slots = np.zeros(1 << (capacity * 3 // 2).bit_length(), np.int64)
    return States(np.empty((capacity, words), np.int64), np.zeros(words, np.int64), slots, np.zeros(2, np.int64))


@inlined
def size_of(states: States) -> int:
    return int(states.tally[_SIZE])


@helper
def forget(states: States) -> None:
    states.tally[_FORGOTTEN] += states.tally[_SIZE]
    states.tally[_SIZE] = 0
    for place in range(len(states.draft)):
        states.draft[place] = 0


@inlined
def recall(states: States, number: int) -> None:
    """Makes a state the draft."""
    for place in range(len(states.draft)):
        states.draft[place] = states.words[number, place]


@helper
def number_of(states: States) -> int:
    """The draft's number, which is the old size if it is new, or `FULL` if there is no room for it."""
    words, draft, slots, tally = states
    hashed = np.uint64(0)
    for part in draft:
        hashed = word(hashed ^ np.uint64(part), 0)
    slot = np.int64(hashed >> np.uint64(1)) & (len(slots) - 1)
    while slots[slot] > tally[_FORGOTTEN]:
        number, differences = slots[slot] - tally[_FORGOTTEN] - 1, 0
        for place in range(len(draft)):
            differences |= words[number, place] ^ draft[place]
        if not differences:
            return int(number)
        slot = (slot + 1) & (len(slots) - 1)
    number = tally[_SIZE]
    if number == len(words):
        return FULL
    for place in range(len(draft)):
        words[number, place] = draft[place]
    tally[_SIZE] += 1
    slots[slot] = tally[_FORGOTTEN] + tally[_SIZE]
    return int(number)


@inlined
def has_bit(bits: NDArray[np.int64], bit: int) -> bool:
    return bool(bits[bit >> 6] >> (bit & 63) & 1)


@inlined
def flip_bit(bits: NDArray[np.int64], bit: int) -> None:
    bits[bit >> 6] ^= 1 << (bit & 63)


def line_to(parents: NDArray[np.int32], last: int) -> list[int]:
    """The states from the first to this one."""
    line = [last]
    while line[-1]:
        line.append(int(parents[line[-1]]))
    return line[::-1]
