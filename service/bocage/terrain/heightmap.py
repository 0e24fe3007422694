"""A grid of heights, placed on the map. Metres, x east, y north, z up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.core.limits import Limits
from bocage.terrain.images import read_brightness

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Heightmap:
    heights: Floats
    """(rows, columns), at least 2 x 2. Row 0 is the northmost, and column 0 the westmost."""
    cell_size: float = 1
    center: tuple[float, float] = (0, 0)
    span: tuple[float, float] = (0, 1)
    """The heights that black and white stand for."""

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north: where the outermost pixels stand."""
        (x, y), (rows, columns) = self.center, self.heights.shape
        across, up = (columns - 1) * self.cell_size / 2, (rows - 1) * self.cell_size / 2
        return x - across, y - up, x + across, y + up

    def positions(self, rows: Indices, columns: Indices) -> Floats:
        """(n, 3): where these pixels stand."""
        west, _, _, north = self.bounds
        x, y = west + columns * float(self.cell_size), north - rows * float(self.cell_size)
        return np.column_stack([x, y, self.heights[rows, columns]])

    def at(self, points: Floats) -> Floats:
        """The bilinear value at each (x, y). Beyond an edge, it is the value at that edge."""
        (west, _, _, north), (rows, columns) = self.bounds, self.heights.shape
        column = np.clip((points[..., 0] - west) / self.cell_size, 0, columns - 1)
        row = np.clip((north - points[..., 1]) / self.cell_size, 0, rows - 1)
        left, top = np.minimum(column.astype(int), columns - 2), np.minimum(row.astype(int), rows - 2)
        upper, lower = (
            self.heights[line, left] * (left + 1 - column) + self.heights[line, left + 1] * (column - left)
            for line in (top, top + 1)
        )
        return np.asarray(upper + (lower - upper) * (row - top))


def read_heightmap(
    png: bytes,
    limits: Limits,
    *,
    field: str = "heightmap",
    min_height: float = 0,
    max_height: float = 1,
    cell_size: float = 1,
    center: Sequence[float] = (0, 0),
) -> Heightmap:
    """With the default heights, it serves as a density map. `field` is the request's field, for an error to name."""
    heights = read_brightness(png, limits, field)
    heights *= max_height - min_height
    heights += min_height
    for axis in (0, 1):
        if heights.shape[axis] == 1:  # A line has no surface, so it becomes a strip one cell wide.
            heights = heights.repeat(2, axis)
    return Heightmap(heights, cell_size, (center[0], center[1]), (min_height, max_height))
