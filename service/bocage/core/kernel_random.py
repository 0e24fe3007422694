"""Random numbers for kernels and arrays, which are the same on every machine and in every release.

They are SplitMix64 (Steele, Lea and Flood, 2014), in which word `n` of a stream is a hash of its key and `n`. So any
word can be read without reading another, and a word can be the key of a further stream. The first key comes from
`Randomness.below(2**64, label)`. Stored seeds depend on every operation here.

Code that draws one number after another takes an `ArrayRng`, and gets a `KernelRng` or a `PythonRng` from that.
"""

import math
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from bocage.core.kernels import helper, inlined, kernel

Word: TypeAlias = Any
"""A `uint64`. Keep it apart from other integers, since numba makes their sum signed."""
Size: TypeAlias = int | tuple[int, ...]
PythonRng = Random
"""For loops in plain Python, whose single draws would cost far more from numpy. It is Python's Mersenne Twister."""

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)
_NOISE_PERIOD = 2.0**32


@inlined
def word(key: Word, number: int) -> Word:
    """Word `number` of a stream, counted from 0."""
    mixed = key + np.uint64(number + 1) * _STRIDE
    mixed = (mixed ^ (mixed >> np.uint64(30))) * _FIRST_FACTOR
    mixed = (mixed ^ (mixed >> np.uint64(27))) * _SECOND_FACTOR
    return mixed ^ (mixed >> np.uint64(31))


@inlined
def fraction(bits: Word) -> float:
    """A word as a number from 0 up to 1."""
    return float(bits >> np.uint64(11)) * 2.0**-53


@helper
def normal(first: float, second: float) -> float:
    """Two fractions as a standard normal number, by Box and Muller's method."""
    return math.sqrt(-2.0 * math.log(1.0 - first)) * math.cos(2.0 * math.pi * second)


@helper
def noise(key: Word, x: float, y: float) -> float:
    """Smooth noise from -1 to 1, with a random value at each whole x and y."""
    x, y = x % _NOISE_PERIOD, y % _NOISE_PERIOD
    column, row = int(x), int(y)
    across, up = _eased(x - column), _eased(y - row)
    below = _node(key, column, row) * (1 - across) + _node(key, column + 1, row) * across
    above = _node(key, column, row + 1) * (1 - across) + _node(key, column + 1, row + 1) * across
    return 2 * (below * (1 - up) + above * up) - 1


@inlined
def _node(key: Word, column: int, row: int) -> float:
    return fraction(word(word(key, column & 0xFFFFFFFF), row & 0xFFFFFFFF))


@inlined
def _eased(part: float) -> float:
    return part * part * (3 - 2 * part)


class KernelRng(NamedTuple):
    """A stream that compiled code reads in order."""

    key: Word
    drawn: NDArray[np.int64]
    """Its one element counts the draws."""


@inlined
def next_word(rng: KernelRng) -> Word:
    rng.drawn[0] += 1
    return word(rng.key, rng.drawn[0])


@helper
def below(rng: KernelRng, bound: int) -> int:
    """A whole number from 0 up to a bound of less than 2^31."""
    return int(np.int64(next_word(rng) >> np.uint64(32)) * bound >> 32)


class ArrayRng:
    """Stream `stream` of a 64-bit key. Its methods are named as numpy's are, but numpy may change its streams."""

    def __init__(self, key: int, stream: int = 0) -> None:
        self._key, self._stream, self._drawn = np.uint64(key), stream, 0

    def random(self, size: Size = ()) -> NDArray[np.float64]:
        fractions = np.empty(size)
        _fill(self._key, self._stream, self._drawn, fractions.reshape(-1))
        self._drawn += fractions.size
        return fractions

    def integers(self, low: Any, high: Any = None, size: Size | None = None, dtype: DTypeLike = np.int64) -> Any:
        """From `low` up to `high`, or from 0 up to `low`. Over a range wider than 2^53, the last bits are 0."""
        span = low if high is None else high - low
        offsets = self.random(np.shape(span) if size is None else size)
        offsets *= span * 1.0
        return (offsets.astype(dtype) if high is None else (offsets.astype(np.int64) + low).astype(dtype))[()]

    def uniform(self, low: Any, high: Any, size: Size) -> NDArray[np.float64]:
        return np.asarray(low + self.random(size) * (high - low))

    def normal(self, *, size: Size) -> NDArray[np.float64]:
        """By Box and Muller's method."""
        return np.asarray(np.sqrt(-2 * np.log1p(-self.random(size))) * np.cos(2 * np.pi * self.random(size)))

    def permuted(self, values: ArrayLike, axis: int) -> NDArray[Any]:
        array = np.asarray(values)
        return np.take_along_axis(array, self.random(array.shape).argsort(axis, kind="stable"), axis)

    def for_kernel(self) -> KernelRng:
        return KernelRng(self.integers(2**64, dtype=np.uint64), np.zeros(1, np.int64))

    def for_python(self) -> PythonRng:
        return PythonRng(int(self.integers(2**63)))


@kernel
def _fill(key: Word, stream: int, first: int, fractions: NDArray[np.float64]) -> None:
    stream_key = word(key, stream)
    for at in range(len(fractions)):
        fractions[at] = fraction(word(stream_key, first + at))
