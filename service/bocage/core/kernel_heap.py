"""A binary heap of whole numbers for kernels. An item stands in it once at most, so it never runs out of room."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import inlined

UNSEEN, POPPED = -1, -2


class Heap(NamedTuple):
    items: NDArray[np.int32]
    keys: NDArray[np.float64]
    places: NDArray[np.int32]
    """By item: where it stands, or `UNSEEN`, or `POPPED`."""


def heap_for(count: int) -> Heap:
    """For the items under `count`. Its user keeps its size, which starts at 0."""
    return Heap(np.empty(count, np.int32), np.empty(count), np.full(count, UNSEEN, np.int32))


@inlined
def push(heap: Heap, size: int, item: int, key: float) -> int:
    """Adds an item, or lowers its key. The new size."""
    place = np.int64(heap.places[item])
    if place < 0:
        place, size = np.int64(size), size + 1
    while place and heap.keys[(place - 1) >> 1] > key:
        parent = (place - 1) >> 1
        _put(heap, place, heap.items[parent], heap.keys[parent])
        place = parent
    _put(heap, place, item, key)
    return size


@inlined
def pop(heap: Heap, size: int) -> int:
    """Takes out the item with the least key. `size` is what the heap has after that."""
    least, item, key = heap.items[0], heap.items[size], heap.keys[size]
    place, child = 0, 1
    while child < size:
        child += heap.keys[child + 1] < heap.keys[child]  # At `size` this is `key`, which ends the loop.
        if heap.keys[child] >= key:
            break
        _put(heap, place, heap.items[child], heap.keys[child])
        place, child = child, 2 * child + 1
    _put(heap, place, item, key)
    heap.places[least] = POPPED
    return int(least)


@inlined
def _put(heap: Heap, place: int | np.int64, item: int, key: float) -> None:
    heap.items[place], heap.keys[place], heap.places[item] = item, key, place
