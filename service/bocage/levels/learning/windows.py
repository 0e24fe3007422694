"""Compares levels with their examples, window by window."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.levels.files.palette import Tiles

Hashes: TypeAlias = NDArray[np.uint64]
Scrolling = Literal["across", "up"]

_DOWN, _ACROSS = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F
_SMOOTHING = 1e-5
_STRIP = 2.5
"""A level scrolls one way when it is this many times longer than it is broad."""


def hashes(level: Tiles, height: int, width: int) -> Hashes:
    """A polynomial hash of the window at each place. A summed-area table makes it as quick for any size."""
    rows, columns = level.shape
    if height > rows or width > columns:
        return np.zeros((0, 0), np.uint64)
    mixed = (level.astype(np.uint64) + np.uint64(1)) * np.uint64(_DOWN)
    sums = np.zeros((rows + 1, columns + 1), np.uint64)
    sums[1:, 1:] = ((mixed ^ mixed >> np.uint64(29)) * _powers(rows, columns, 1)).cumsum(axis=0).cumsum(axis=1)
    windows = sums[height:, width:] - sums[:-height, width:] - sums[height:, :-width] + sums[:-height, :-width]
    return np.asarray(windows * _powers(rows, columns, -1)[: len(windows), : windows.shape[1]])


@lru_cache(maxsize=16)
def _powers(rows: int, columns: int, sign: int) -> Hashes:
    down, across = (
        np.full(size, pow(base, sign, 2**64), np.uint64) for base, size in ((_DOWN, rows), (_ACROSS, columns))
    )
    return np.outer(down.cumprod(), across.cumprod())


def all_hashes(levels: Sequence[Tiles], height: int, width: int) -> Hashes:
    return np.concatenate([hashes(level, height, width).ravel() for level in levels])


def is_among(windows: Hashes, known: Hashes) -> NDArray[np.bool_]:
    """`known` is sorted, which `np.isin` would do again at each call."""
    return np.searchsorted(known, windows) < np.searchsorted(known, windows, "right")


def scrolling_of(examples: Sequence[Tiles]) -> Scrolling | None:
    shape = float(np.median([example.shape[1] / example.shape[0] for example in examples]))
    return "across" if shape >= _STRIP else "up" if shape <= 1 / _STRIP else None


class WindowCounts:
    """How often each square window stands in the examples."""

    def __init__(self, examples: Sequence[Tiles], size: int = 3) -> None:
        self._size = size
        self._windows, self._counts = np.unique(all_hashes(examples, size, size), return_counts=True)

    def divergence(self, levels: Sequence[Tiles]) -> float:
        """The tile-pattern Kullback-Leibler divergence of Lucas and Volz (2019), as the mean of its two directions."""
        windows, counts = np.unique(all_hashes(levels, self._size, self._size), return_counts=True)
        if not (len(windows) and len(self._windows)):
            return 0
        at = np.searchsorted(self._windows, windows).clip(max=len(self._windows) - 1)
        is_known, ours = self._windows[at] == windows, np.zeros(len(self._windows))
        ours[at[is_known]] = counts[is_known]

        def one_way(own: NDArray[np.int64], other: NDArray[np.floating], other_total: int) -> float:
            p, q = (
                (each + _SMOOTHING) / (total + _SMOOTHING) for each, total in ((own, own.sum()), (other, other_total))
            )
            return float((p * np.log(p / q)).sum() / (1 + _SMOOTHING))

        theirs = np.where(is_known, self._counts[at], 0.0)
        return (one_way(self._counts, ours, counts.sum()) + one_way(counts, theirs, self._counts.sum())) / 2

    def foreign(self, level: Tiles) -> NDArray[np.bool_]:
        """Whether the window at each place stands in no example."""
        return ~is_among(hashes(level, self._size, self._size), self._windows)


def copied(level: Tiles, examples: Sequence[Tiles]) -> int:
    """The longest run of columns (of rows, in a tall level), or else the largest square, that stands in an example."""
    scrolling, (height, width) = scrolling_of(examples), level.shape
    if scrolling == "up":
        return copied(level.T, [example.T for example in examples])
    is_run = scrolling and any(len(example) >= height for example in examples)
    low, high = 0, width if is_run else min(height, width)
    while low < high:
        size = (low + high + 1) // 2
        shape = height if is_run else size, size
        is_found = is_among(all_hashes(examples, *shape), np.sort(hashes(level, *shape), axis=None)).any()
        low, high = (size, high) if is_found else (low, size - 1)
    return low
