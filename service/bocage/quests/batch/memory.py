"""The kernel's records, and its look-ups in the tables. Nothing checks an index, so all that grows checks its room."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import helper, inlined
from bocage.quests.batch import layout as at
from bocage.quests.batch.layout import NotForKernel, Unknown

Cells: TypeAlias = NDArray[np.int64]
Bytes: TypeAlias = NDArray[np.uint8]

_FACTOR = 0x2545F4914F6CDD1D
_LONGEST_KEY = 256
"""A longer text is unlikely to come again."""


@inlined
def cells_of(cells: Cells, listed: int, stride: int = 1) -> range:
    """The addresses of a list's items."""
    return range(listed + 1, listed + 1 + cells[listed], stride)


@inlined
def allocate(cells: Cells, size: int) -> int:
    address = int(cells[at.TOP])
    if address + size > len(cells):
        raise NotForKernel
    cells[at.TOP] = address + size
    return address


@inlined
def append(cells: Cells, item: int) -> None:
    cells[allocate(cells, 1)] = item


@inlined
def end_list(cells: Cells, address: int) -> int:
    """For a list whose items have been appended since its length was allocated."""
    cells[address] = cells[at.TOP] - address - 1
    return address


@helper
def link(cells: Cells, first: int, subject: int, detail: int) -> None:
    """Adds to the chain whose first link is in this cell, and whose last is in the next."""
    made = allocate(cells, at.LINK_SIZE)
    cells[made + at.NEXT], cells[made + at.SUBJECT], cells[made + at.DETAIL] = 0, subject, detail
    cells[cells[first + 1] + at.NEXT if cells[first] else first] = made
    cells[first + 1] = made


@inlined
def look_up(cells: Cells, text: Bytes, table: int, registers: int) -> int:
    answer = int(cells[table + at.ONLY_ANSWER])
    return answer if answer else _search(cells, text, table, registers)


@helper
def _search(cells: Cells, text: Bytes, table: int, registers: int) -> int:
    key = allocate(cells, 1)
    append(cells, table)
    for read in cells_of(cells, cells[table + at.READS], 2):
        value = cells[registers + cells[read] if cells[read] >= 0 else -cells[read]]
        if cells[read + 1] == at.ITS_TAGS:
            append(cells, cells[value + at.TAGS])
        elif cells[read + 1] == at.AS_A_NUMBER or value < cells[at.FLOOR]:
            append(cells, value)
        else:
            _spell(cells, text, value)
    end_list(cells, key)
    cells[at.TOP] = key

    digest = 0
    for item in cells_of(cells, key):
        digest = (digest + cells[item]) * _FACTOR
    bucket = cells[at.BUCKETS] + 1 + ((digest >> 40) & (cells[cells[at.BUCKETS]] - 1))
    entry = cells[bucket]
    while entry:
        same = 0
        while same <= cells[key] and cells[entry + at.KEY + same] == cells[key + same]:
            same += 1
        if same > cells[key]:
            return int(cells[entry + at.ANSWER])
        entry = cells[entry + at.NEXT_ENTRY]
    cells[at.ASKED], cells[at.ASKED_REGISTERS], cells[at.ASKED_BUCKET] = table, registers, bucket
    raise Unknown


@helper
def _spell(cells: Cells, text: Bytes, value: int) -> None:
    """A value that the kernel made has another address each time, so its key is its content."""
    if cells[value + at.CHARACTERS] > _LONGEST_KEY:
        raise NotForKernel
    symbols = cells[value + at.SYMBOLS]
    count = cells[symbols] if symbols else 0
    append(cells, -cells[value + at.TAGS])
    append(cells, count)
    for position in range(count + 1):
        piece = cells[symbols + position] if position else value
        append(cells, cells[piece + at.END] - cells[piece + at.START])
        for byte in range(cells[piece + at.START], cells[piece + at.END]):
            append(cells, int(np.int64(text[byte])))
