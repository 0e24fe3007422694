"""Arrays of random numbers. The methods are named as numpy's are, but numpy may change its streams, and this cannot."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from bocage.core.kernel_random import Word, fraction, word
from bocage.core.kernels import kernel

Size = int | tuple[int, ...]


class Draws:
    """Stream number `stream` of a 64-bit key."""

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


@kernel
def _fill(key: Word, stream: int, first: int, fractions: NDArray[np.float64]) -> None:
    stream_key = word(key, stream)
    for at in range(len(fractions)):
        fractions[at] = fraction(word(stream_key, first + at))
