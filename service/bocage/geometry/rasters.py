"""Polygons on a grid."""

from typing import Any

import numpy as np

from bocage.geometry.polygons import pieces_of, rings_of
from bocage.geometry.vectors import Flags, Floats, ragged_range


def covered(areas: Any, x: Floats, y: Floats) -> Flags:
    """By row and column, whether the point is in any of the areas. `x` rises, and `y` falls.

    It counts, along each row, the outlines that are crossed inward and outward.
    """
    points, first, _ = rings_of(pieces_of(areas)[0])
    is_side = np.ones(len(points), bool)
    is_side[first[1:] - 1] = False
    start, end = points[is_side], points[np.flatnonzero(is_side) + 1]
    top, bottom = (np.searchsorted(-y, -extreme(start[:, 1], end[:, 1])) for extreme in (np.maximum, np.minimum))
    side, rank = ragged_range(bottom - top)
    rows, start, run = top[side] + rank, start[side], (end - start)[side]
    columns = np.searchsorted(x, start[:, 0] + (y[rows] - start[:, 1]) / run[:, 1] * run[:, 0])
    crossings = np.zeros((len(y), len(x) + 1), np.int16)
    np.add.at(crossings, (rows, columns), np.where(run[:, 1] < 0, 1, -1).astype(np.int16))
    return np.asarray(crossings.cumsum(axis=1, dtype=np.int16)[:, :-1] > 0)
