"""What a reader finds in a file."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.formats.degrees import METRES_A_DEGREE
from bocage.geometry.vectors import Floats

SizeCheck = Callable[[int, int], None]

_NO_DATA = -9999
_DEEPEST = -30_000
"""Files that declare no value for a hole use -9,999, -32,768 or the least float."""


class Unreadable(Exception):
    def __init__(self, message: str, field: str | None = None) -> None:
        """`field` is the one at fault, where that is not the file."""
        super().__init__(message)
        self.field = field


class Georeference(NamedTuple):
    cell: tuple[float, float]
    """Metres from a pixel to the next: eastward, and southward."""
    center: tuple[float, float] | None = None
    """In the file's own coordinates."""
    in_degrees: bool = False

    @classmethod
    def of(cls, cell: tuple[float, float], center: tuple[float, float], *, in_degrees: bool) -> "Georeference":
        """From a cell in the file's own coordinates."""
        if in_degrees:
            cell = cell[0] * METRES_A_DEGREE * math.cos(math.radians(center[1])), cell[1] * METRES_A_DEGREE
        return cls(cell, center, in_degrees)


class Samples(NamedTuple):
    values: Floats
    """(rows, columns) from the north-west, with NaN for a hole."""
    step: float
    """The least difference between two values that the file can hold, or 0."""
    in_metres: bool
    """If not, black is 0 and white is 1."""
    georeference: Georeference | None = None
    is_hgt: bool = False


def heights_in(numbers: NDArray[Any], no_data: float | None = None) -> Samples:
    """For a file that holds heights as numbers."""
    is_hole = ~np.isfinite(numbers) | (numbers == _NO_DATA) | (numbers < _DEEPEST)
    if no_data is not None:
        is_hole |= numbers == no_data
    values = numbers.astype(np.float64)
    values[is_hole] = np.nan
    is_whole = numbers.dtype.kind != "f" or bool(((numbers == numbers.round()) | is_hole).all())
    return Samples(values, float(is_whole), in_metres=True)


def floats_in(numbers: NDArray[Any], no_data: float | None = None) -> Samples:
    """For floats that have no place on the Earth. Terrain editors save them from 0 to 1, and other tools in metres."""
    samples = heights_in(numbers, no_data)
    is_brightness = not ((samples.values < -0.01) | (samples.values > 1.01)).any()
    return Samples(samples.values, 0, in_metres=False) if is_brightness else samples
