"""The one way to read a grid of heights, or of anything else, between its pixels."""

from typing import Any

import numpy as np

from bocage.geometry.vectors import Floats

BoundingBox = tuple[float, float, float, float]
"""West, south, east and north. Those of a grid are where its outermost pixels stand."""


def bilinear(grid: Floats, bounds: BoundingBox, x: Any, y: Any) -> Any:
    """Row 0 is the northmost. Beyond an edge, it is the value at that edge.

    numpy runs it on arrays of x and y, and numba compiles it for one point, so it must keep to what both can do.
    """
    (west, south, east, north), (rows, columns) = bounds, grid.shape
    across = np.fmin(np.fmax((x - west) / (east - west), 0.0), 1.0) * (columns - 1)
    down = np.fmin(np.fmax((north - y) / (north - south), 0.0), 1.0) * (rows - 1)
    column, row = np.minimum(np.int64(across), columns - 2), np.minimum(np.int64(down), rows - 2)
    upper = grid[row, column] + (grid[row, column + 1] - grid[row, column]) * (across - column)
    lower = grid[row + 1, column] + (grid[row + 1, column + 1] - grid[row + 1, column]) * (across - column)
    return upper + (lower - upper) * (down - row)
