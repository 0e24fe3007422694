"""Writes a derived string as text."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import inlined, kernel
from bocage.core.limits import Limits
from bocage.growth.program import Program
from bocage.growth.tables import String, Table

_SPACE, _OPEN, _COMMA, _CLOSE = b" (,)"
_AT_ONCE = 1 << 16
_LONGEST_NUMBER = len("-1.23457e-100,")


class _Words(NamedTuple):
    letters: NDArray[np.uint8]
    starts: NDArray[np.int64]
    """Word i runs up to `starts[i + 1]`."""


def spell(program: Program, string: String, limits: Limits) -> bytes:
    """Symbols have spaces between them only in word notation. Arguments have six significant digits."""
    spaced = program.notation == "words"
    names = _words([symbol.name.encode() for symbol in program.symbols])
    arities = np.ascontiguousarray(program.tables.symbols["arity"])
    pieces, size, number = [], 0, 0
    for first in range(0, len(string.symbols), _AT_ONCE):
        symbols = string.symbols[first : first + _AT_ONCE]
        letters, count = _measure(symbols, names, arities)
        size += letters
        limits.require("max_output_bytes", size, "The answer's size so far")
        # Formatting is slow, and most strings repeat a few numbers. Adding zero turns -0 into 0.
        distinct, which = np.unique(string.numbers[number : number + count] + 0.0, return_inverse=True)
        numerals = _words([b"%.6g" % value for value in distinct.tolist()])
        text = np.empty(letters + 2 * len(symbols) + count * _LONGEST_NUMBER, np.uint8)
        pieces.append(text[: _write(symbols, names, arities, which, numerals, spaced, text)].tobytes())
        size, number = size - letters + len(pieces[-1]), number + count
    return b"".join(pieces).removesuffix(b" ")


def _words(words: list[bytes]) -> _Words:
    return _Words(np.frombuffer(bytearray().join(words), np.uint8), np.cumsum([0, *map(len, words)]))


@kernel
def _measure(symbols: Table, names: _Words, arities: Table) -> tuple[int, int]:
    letters = numbers = 0
    for at in range(len(symbols)):
        letters += names.starts[symbols[at] + 1] - names.starts[symbols[at]]
        numbers += arities[symbols[at]]
    return letters, numbers


@kernel
def _write(
    symbols: Table, names: _Words, arities: Table, which: Table, numerals: _Words, spaced: bool, text: Table
) -> int:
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
    return size


@inlined
def _append(words: _Words, which: int, text: Table, size: int) -> int:
    """No word is empty, and most have one letter."""
    at, end = words.starts[which], words.starts[which + 1]
    while True:
        text[size] = words.letters[at]
        at, size = at + 1, size + 1
        if at >= end:
            return size
