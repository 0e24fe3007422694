"""A hash table for kernels. It numbers states as they are met, so that what is known of them can be kept in plain
arrays, and so that the table is also a breadth-first queue.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import word
from bocage.core.kernels import helper, inlined, kernel

Key: TypeAlias = Any
"""A state's words: an array, or a tuple."""

FULL = -1

_MOST_BYTES = 96 << 20
"""What long states may take up. A search that fills it ends as one out of budget does."""
_SIZE, _FORGOTTEN = 0, 1


class HashTable(NamedTuple):
    words: NDArray[Any]
    """(capacity, words in a state)"""
    draft: NDArray[np.int64]
    """The state to look up next."""
    slots: NDArray[Any]
    """They are never cleared: a number counts on from those of earlier searches."""
    tally: NDArray[np.int64]


def hash_table_for(capacity: int, words: int) -> HashTable:
    """Memory that a search does not reach is never touched."""
    if words > 2:
        capacity = min(capacity, _MOST_BYTES // (8 * words))
    slots = np.zeros(1 << (capacity * 3 // 2).bit_length(), np.int64)
    return HashTable(np.empty((capacity, words), np.int64), np.zeros(words, np.int64), slots, np.zeros(2, np.int64))


def pair_table_for(capacity: int, old: HashTable | None = None) -> HashTable:
    """For pairs of `uint64`. It never forgets, so its slots can be small. The pairs of `old` keep their numbers."""
    slots = np.zeros(2 << capacity.bit_length(), np.int32)
    table = HashTable(np.empty((capacity, 2), np.uint64), np.zeros(0, np.int64), slots, np.zeros(2, np.int64))
    _enter_all(table, used_words(old or table))
    return table


def used_words(table: HashTable) -> NDArray[Any]:
    return table.words[: table.tally[_SIZE]]


@inlined
def size_of(table: HashTable) -> int:
    return int(table.tally[_SIZE])


@helper
def forget(table: HashTable) -> None:
    table.tally[_FORGOTTEN] += table.tally[_SIZE]
    table.tally[_SIZE] = 0
    for place in range(len(table.draft)):
        table.draft[place] = 0


@inlined
def recall(table: HashTable, number: int) -> None:
    """Makes a state the draft."""
    for place in range(len(table.draft)):
        table.draft[place] = table.words[number, place]


@inlined
def look_up(table: HashTable, key: Key) -> int:
    """A state's number, which is below 0 if it has none."""
    return int(table.slots[_slot(table, key)] - table.tally[_FORGOTTEN] - 1)


@helper
def number_of(table: HashTable, key: Key) -> int:
    """A state's number, which is the old size if it is new, or `FULL` if there is no room for it."""
    words, _, slots, tally = table
    slot, size = _slot(table, key), tally[_SIZE]
    if slots[slot] <= tally[_FORGOTTEN]:
        if size == len(words):
            return FULL
        for place in range(len(key)):
            words[size, place] = key[place]
        tally[_SIZE], slots[slot] = size + 1, tally[_FORGOTTEN] + size + 1
    return int(slots[slot] - tally[_FORGOTTEN] - 1)


@inlined
def number_of_draft(table: HashTable) -> int:
    return number_of(table, table.draft)


@inlined
def _slot(table: HashTable, key: Key) -> int:
    """The one that has the state, or else the free one where it belongs."""
    words, _, slots, tally = table
    hashed = np.uint64(0)
    for part in key:
        hashed = word(hashed ^ np.uint64(part), 0)
    slot = np.int64(hashed >> np.uint64(1)) & (len(slots) - 1)
    while slots[slot] > tally[_FORGOTTEN]:
        number, differences = slots[slot] - tally[_FORGOTTEN] - 1, 0
        for place in range(len(key)):
            differences |= int(np.int64(words[number, place] ^ key[place]))
        if not differences:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@kernel
def _enter_all(table: HashTable, pairs: NDArray[np.uint64]) -> None:
    for at in range(len(pairs)):
        number_of(table, (pairs[at, 0], pairs[at, 1]))
