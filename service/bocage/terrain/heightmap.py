"""A grid of heights, placed on the map. Metres, x east, y north, z up."""

from dataclasses import dataclass

import numpy as np

from bocage.geometry.sampling import BoundingBox, bilinear
from bocage.geometry.vectors import Floats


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
    def bounds(self) -> BoundingBox:
        (x, y), (rows, columns) = self.center, self.heights.shape
        across, up = (columns - 1) * self.cell[0] / 2, (rows - 1) * self.cell[1] / 2
        return x - across, y - up, x + across, y + up

    @property
    def axes(self) -> tuple[Floats, Floats]:
        """The x of each column, and the y of each row."""
        (west, _, _, north), (rows, columns) = self.bounds, self.heights.shape
        return west + np.arange(columns) * float(self.cell[0]), north - np.arange(rows) * float(self.cell[1])

    def at(self, points: Floats) -> Floats:
        return np.asarray(bilinear(self.heights, self.bounds, points[..., 0], points[..., 1]))
