"""Random numbers for compiled code, which are the same on every machine and in every release.

They are SplitMix64 (Steele, Lea and Flood, 2014), in which word `n` of a stream is a hash of its key and `n`. So any
word can be read without reading another, and a word can be the key of a further stream. The first key comes from
`Randomness.below(2**64, label)`. Stored seeds depend on every operation here.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from bocage.core.kernels import helper, inlined

Word: TypeAlias = Any
"""A `uint64`. Keep it apart from other integers, since numba makes their sum signed."""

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
