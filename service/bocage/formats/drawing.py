"""A flat drawing, which `svg` and `png` both render. Units are pixels, from the top left corner, with y down.

A mark holds many lines or shapes of one style, in flat arrays. Later marks cover earlier ones.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bocage.geometry.colour import WHITE, Colour

Points = NDArray[np.float64]


class Paths(NamedTuple):
    points: Points
    """(total, 2)"""
    first: NDArray[np.intp]
    """(n + 1,): path i has the points from `first[i]` up to `first[i + 1]`."""

    @classmethod
    def of(cls, paths: Iterable[ArrayLike]) -> Self:
        arrays = [np.asarray(path, float).reshape(-1, 2) for path in paths]
        return cls(np.concatenate([np.empty((0, 2)), *arrays]), np.cumsum([0, *map(len, arrays)]))

    @classmethod
    def alike(cls, paths: Points) -> Self:
        """From an array of (paths, points in each, 2)."""
        return cls(paths.reshape(-1, 2), np.arange(len(paths) + 1) * paths.shape[1])


class Lines(NamedTuple):
    """Polylines, with round ends and joints. One of no length is a dot."""

    paths: Paths
    colour: Colour
    width: float = 1


class Shapes(NamedTuple):
    """Filled polygons."""

    paths: Paths
    colour: Colour
    holes: Paths | None = None
    """Each lies inside one of the polygons, and these must not overlap."""


@dataclass(frozen=True, eq=False)
class Glyph:
    """Polygons that are drawn many times over, and written once."""

    paths: Paths


class Stamps(NamedTuple):
    symbol: Glyph
    placings: Points
    """(n, 3, 2): for each copy, what the symbol's x axis, y axis and origin become."""
    colours: NDArray[np.uint8]
    """(n, 3)"""


class Caption(NamedTuple):
    text: str
    at: tuple[float, float]
    """A point on the baseline."""
    colour: Colour
    size: float = 12
    anchor: Literal["start", "middle", "end"] = "start"
    serif: Literal["bold", "italic"] | None = None
    halo: Colour | None = None


class Raster(NamedTuple):
    pixels: NDArray[np.uint8]
    """(rows, columns, 3 or 4), stretched smoothly over the box."""
    box: tuple[float, float, float, float]
    """Left, top, right and bottom."""


Mark = Lines | Shapes | Stamps | Caption | Raster


class Drawing(NamedTuple):
    width: int
    height: int
    marks: Sequence[Mark]
    background: Colour = WHITE
    title: str = ""
