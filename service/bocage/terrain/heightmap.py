"""A grid of heights, placed on the map. Metres, x east, y north, z up."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.geometry.vectors import Floats

Indices = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Heightmap:
    heights: Floats
    """(rows, columns), at least 2 x 2. Row 0 is the northmost, and column 0 the westmost."""
    cell: tuple[float, float] = (1, 1)
    """Metres from a pixel to the next: eastward, and southward. They differ in a survey by degrees."""
    center: tuple[float, float] = (0, 0)
    span: tuple[float, float] | None = None
    """The heights that black and white stand for, unless the file has its own."""
    step: float = 0
    """The least difference in height that the file can hold."""

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north: where the outermost pixels stand."""
        (x, y), (rows, columns) = self.center, self.heights.shape
        across, up = (columns - 1) * self.cell[0] / 2, (rows - 1) * self.cell[1] / 2
        return x - across, y - up, x + across, y + up

    def positions(self, rows: Indices, columns: Indices) -> Floats:
        """(n, 3): where these pixels stand."""
        west, _, _, north = self.bounds
        x, y = west + columns * float(self.cell[0]), north - rows * float(self.cell[1])
        return np.column_stack([x, y, self.heights[rows, columns]])

    def at(self, points: Floats) -> Floats:
        """The bilinear value at each (x, y). Beyond an edge, it is the value at that edge."""
        (west, _, _, north), (rows, columns) = self.bounds, self.heights.shape
        column = np.clip((points[..., 0] - west) / self.cell[0], 0, columns - 1)
        row = np.clip((north - points[..., 1]) / self.cell[1], 0, rows - 1)
        left, top = np.minimum(column.astype(int), columns - 2), np.minimum(row.astype(int), rows - 2)
        upper, lower = (
            self.heights[line, left] * (left + 1 - column) + self.heights[line, left + 1] * (column - left)
            for line in (top, top + 1)
        )
        return np.asarray(upper + (lower - upper) * (row - top))
