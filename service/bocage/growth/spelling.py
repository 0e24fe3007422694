"""Writes a derived string as text."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import word
from bocage.core.kernels import inlined, kernel
from bocage.core.limits import Limits
from bocage.growth.compile.program import GrowthProgram
from bocage.growth.tables import String, Table

_SPACE, _OPEN, _COMMA, _CLOSE = b" (,)"
_REMEMBERED = 1 << 14
_AT_ONCE = 1 << 17


class _Words(NamedTuple):
    letters: NDArray[np.uint8]
    starts: NDArray[np.int64]
    """Word i runs up to `starts[i + 1]`."""


def spell(program: GrowthProgram, string: String, limits: Limits) -> bytes:
    """Symbols have spaces between them only in word notation. Arguments have six significant digits."""
    spaced = program.notation == "words"
    names = [symbol.name.encode() for symbol in program.symbols]
    if not spaced and not len(string.numbers) and max(map(len, names)) == 1:
        letters = np.frombuffer(bytearray().join(name or b" " for name in names), np.uint8)
        return _written(len(string.symbols), partial(_look_up, string.symbols, letters))

    words, arities = _words(names), np.ascontiguousarray(program.tables.symbols["arity"])
    pieces: list[bytes] = []
    size = number = 0
    for first in range(0, len(string.symbols), _AT_ONCE):
        symbols = string.symbols[first : first + _AT_ONCE]
        length, count = _measure(symbols, words, arities)
        limits.require("max_output_bytes", size + length, "The answer's size so far")
        which, numerals = _numerals(string.numbers[number : number + count])
        length += _measure_numerals(which, numerals) + spaced * len(symbols)
        pieces.append(_written(length, partial(_write, symbols, words, arities, which, numerals, spaced)))
        size, number = size + length, number + count
    return b"".join(pieces).removesuffix(b" ")


def _written(length: int, write: Callable[[Table], None]) -> bytes:
    """Written in place, since fresh memory for a copy costs more than the writing does."""
    text = BytesIO(bytes(length))
    write(np.frombuffer(text.getbuffer(), np.uint8))
    return text.getvalue()


@kernel
def _look_up(symbols: Table, letters: Table, text: Table) -> None:
    for at in range(len(symbols)):
        text[at] = letters[symbols[at]]


def _numerals(numbers: Table) -> tuple[Table, _Words]:
    """Which numeral each number has. Formatting is slow, and most strings repeat a few numbers."""
    which, distinct = np.empty(len(numbers), np.uint32), np.empty_like(numbers)
    count = _merge_repeats(numbers.view(np.uint64), np.zeros(_REMEMBERED, np.uint32), which, distinct.view(np.uint64))
    return which, _words([b"%.6g" % (value + 0.0) for value in distinct[:count].tolist()])  # -0 becomes 0.


@kernel
def _merge_repeats(bits: Table, recent: Table, which: Table, distinct: Table) -> int:
    """`recent` has the last number seen with each hash, so a few repeats are missed."""
    count = 0
    for at in range(len(bits)):
        slot = word(bits[at], 0) % np.uint64(_REMEMBERED)
        if count == 0 or distinct[recent[slot]] != bits[at]:
            distinct[count], recent[slot] = bits[at], count
            count += 1
        which[at] = recent[slot]
    return count


def _words(words: list[bytes]) -> _Words:
    return _Words(np.frombuffer(bytearray().join(words), np.uint8), np.cumsum([0, *map(len, words)]))


@kernel
def _measure(symbols: Table, names: _Words, arities: Table) -> tuple[int, int]:
    """The characters of the names, brackets and commas; and how many numbers go between them."""
    letters = numbers = 0
    for at in range(len(symbols)):
        arity = arities[symbols[at]]
        letters += names.starts[symbols[at] + 1] - names.starts[symbols[at]] + arity + (arity > 0)
        numbers += arity
    return letters, numbers


@kernel
def _measure_numerals(which: Table, numerals: _Words) -> int:
    letters = 0
    for at in range(len(which)):
        letters += numerals.starts[which[at] + 1] - numerals.starts[which[at]]
    return letters


@kernel
def _write(
    symbols: Table, names: _Words, arities: Table, which: Table, numerals: _Words, spaced: bool, text: Table
) -> None:
    size = number = 0
    for at in range(len(symbols)):
        size = _append(names, symbols[at], text, size)
        arity = arities[symbols[at]]
        if arity:
            for position in range(arity):
                text[size] = _COMMA if position else _OPEN
                size = _append(numerals, which[number + position], text, size + 1)
            text[size] = _CLOSE
            size, number = size + 1, number + arity
        if spaced:
            text[size] = _SPACE
            size += 1


@inlined
def _append(words: _Words, which: int, text: Table, size: int) -> int:
    """No word is empty, and most have one letter."""
    at, end = words.starts[which], words.starts[which + 1]
    while True:
        text[size] = words.letters[at]
        at, size = at + 1, size + 1
        if at >= end:
            return size
