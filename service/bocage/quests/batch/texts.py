"""The kernel's operations on text. All that it knows of Unicode is in the flags that Python gave each value."""

import numpy as np

from bocage.core.kernels import helper, inlined
from bocage.quests.batch import layout as at
from bocage.quests.batch.layout import NotForKernel
from bocage.quests.batch.memory import Bytes, Cells, allocate, append, cells_of, end_list

_OF_THE_START = at.TAKES_A_SPACE | at.UNDECIDED | at.UNKNOWN_START
_A, _Z = b"az"
_LOWER_CASE = ord("a") - ord("A")


@inlined
def copy_text(cells: Cells, text: Bytes, value: int, target: Bytes, top: int) -> int:
    """The new top."""
    start, size = cells[value + at.START], cells[value + at.END] - cells[value + at.START]
    if top + size > len(target):
        raise NotForKernel
    for offset in range(size):
        target[np.uint64(top + offset)] = text[np.uint64(start + offset)]
    return int(top + size)


@helper
def with_tags(cells: Cells, value: int, tags: int) -> int:
    made = allocate(cells, at.VALUE_SIZE)
    for field in range(at.VALUE_SIZE):
        cells[made + field] = cells[value + field]
    cells[made + at.TAGS] = tags
    return made


@helper
def join(cells: Cells, text: Bytes, operation: int, registers: int) -> int:
    separator, is_quoted = cells[operation + at.SECOND], cells[operation + at.THIRD]
    start = top = cells[at.TEXT_TOP]
    characters = flags = 0
    symbols = allocate(cells, 1)
    for part in cells_of(cells, cells[operation + at.FIRST]):
        piece = cells[part] if cells[part] > 0 else cells[registers - cells[part]]
        if not cells[piece + at.CHARACTERS]:
            continue
        own = cells[piece + at.FLAGS]
        if not characters:
            flags = own
        elif flags & at.UNDECIDED:
            flags |= at.UNKNOWN_START
        if characters and not is_quoted:
            gap = separator if separator else _space_between(cells, flags, own)
            top = copy_text(cells, text, gap, text, top)
            characters += cells[gap + at.CHARACTERS]
        top = copy_text(cells, text, piece, text, top)
        characters += cells[piece + at.CHARACTERS]
        flags = flags & _OF_THE_START | own & at.ENDS_IN_SPACE
        if not is_quoted and cells[piece + at.SYMBOLS]:
            for symbol in cells_of(cells, cells[piece + at.SYMBOLS]):
                append(cells, cells[symbol])
        elif not is_quoted:
            append(cells, piece)
    end_list(cells, symbols)
    cells[at.TEXT_TOP] = top
    return _new_text(cells, start, characters, 0 if is_quoted else symbols, flags)


@helper
def capitalized(cells: Cells, text: Bytes, value: int) -> int:
    """None, unless the text starts with an ASCII letter."""
    first = text[cells[value + at.START]] if cells[value + at.CHARACTERS] else 0
    if not _A <= first | _LOWER_CASE <= _Z:
        return 0
    start = cells[at.TEXT_TOP]
    cells[at.TEXT_TOP] = copy_text(cells, text, value, text, start)
    text[start] = first & ~_LOWER_CASE
    return _new_text(cells, start, cells[value + at.CHARACTERS], 0, cells[value + at.FLAGS])


@inlined
def _space_between(cells: Cells, before: int, after: int) -> int:
    if after & at.UNKNOWN_START:
        raise NotForKernel
    return int(cells[at.SPACE if after & at.TAKES_A_SPACE and not before & at.ENDS_IN_SPACE else at.EMPTY])


@inlined
def _new_text(cells: Cells, start: int, characters: int, symbols: int, flags: int) -> int:
    made = allocate(cells, at.VALUE_SIZE)
    cells[made + at.START], cells[made + at.END], cells[made + at.CHARACTERS] = start, cells[at.TEXT_TOP], characters
    cells[made + at.TAGS] = cells[cells[at.EMPTY] + at.TAGS]
    cells[made + at.SYMBOLS], cells[made + at.FLAGS] = symbols, flags
    return made
