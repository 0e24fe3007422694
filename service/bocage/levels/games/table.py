"""A hash table that numbers positions as they are met, so that what is known of them can be kept in plain arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import word
from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.games.game import Position

ABSENT = -1


class Table(NamedTuple):
    positions: NDArray[np.uint64]
    """(capacity, 2), by their numbers."""
    slots: NDArray[np.int32]
    """One more than a position's number, or 0."""
    size: NDArray[np.int64]
    """Its one element counts the positions."""


def new_table(capacity: int, old: Table | None = None) -> Table:
    """The positions of an old table keep their numbers."""
    slots = np.zeros(2 << capacity.bit_length(), np.int32)
    table = Table(np.empty((capacity, 2), np.uint64), slots, np.zeros(1, np.int64))
    _enter_all(table, old.positions[: old.size[0]] if old else table.positions[:0])
    return table


@inlined
def found(table: Table, position: Position) -> int:
    """A position's number, or `ABSENT`."""
    return int(table.slots[_slot(table, position)] - 1)


@helper
def entered(table: Table, position: Position) -> int:
    """A position's number, which it is given if it is new. `ABSENT` if there is no room for it."""
    slot, size = _slot(table, position), table.size[0]
    if not table.slots[slot] and size < len(table.positions):
        table.positions[size, 0], table.positions[size, 1] = position
        table.slots[slot] = table.size[0] = size + 1
    return int(table.slots[slot] - 1)


@helper
def _slot(table: Table, position: Position) -> int:
    mask = len(table.slots) - 1
    slot = np.int64(word(word(position[0], 0) ^ position[1], 0)) & mask
    while table.slots[slot]:
        number = table.slots[slot] - 1
        if table.positions[number, 0] == position[0] and table.positions[number, 1] == position[1]:
            break
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def _enter_all(table: Table, positions: NDArray[np.uint64]) -> None:
    for at in range(len(positions)):
        entered(table, (positions[at, 0], positions[at, 1]))
