"""Points that keep apart, each of which depends only on its neighbourhood.

Each cell of a lattice has a point and a rank, by a hash. A point stays unless one of a higher rank is too near it
(Matérn's second process). So any box gives just the points that the whole plane would have there.
"""

import math

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import Word, word
from bocage.core.kernels import kernel
from bocage.geometry.sampling import BoundingBox
from bocage.geometry.vectors import Floats

Hashes = NDArray[np.uint64]

NEAREST = 0.6
"""No two points are nearer than this share of their spacing. There is about one for each spacing squared."""


def scatter(key: int, box: BoundingBox, spacing: float) -> tuple[Floats, Hashes]:
    """The points in a box, without its east and north sides, and a hash for each."""
    cell, (west, south, east, north) = NEAREST * spacing, box
    left, bottom = math.floor(west / cell) - 1, math.floor(south / cell) - 1
    shape = math.floor(north / cell) + 2 - bottom, math.floor(east / cell) + 2 - left
    points, hashes = np.empty((math.prod(shape), 2)), np.empty(math.prod(shape), np.uint64)
    count = _thin(np.uint64(key), left, bottom, np.empty(shape, np.uint64), np.empty(shape, complex), points, hashes)
    points = points[:count] * cell
    is_inside = (points[:, 0] >= west) & (points[:, 0] < east) & (points[:, 1] >= south) & (points[:, 1] < north)
    return points[is_inside], hashes[:count][is_inside]


@kernel
def _thin(key: Word, left: int, bottom: int, ranks: Hashes, places: Floats, points: Floats, hashes: Hashes) -> int:
    rows, columns = ranks.shape
    for row in range(rows):
        line = word(key, (bottom + row) & 0xFFFFFFFF)
        for column in range(columns):
            bits = ranks[row, column] = word(line, (left + column) & 0xFFFFFFFF)
            x, y = float(bits & np.uint64(0xFFFF)), float(bits >> np.uint64(16) & np.uint64(0xFFFF))
            places[row, column] = complex(left + column + x / 65536, bottom + row + y / 65536)
    count = 0
    for row in range(1, rows - 1):
        for column in range(1, columns - 1):
            here, is_beaten = places[row, column], False
            for j in range(row - 1, row + 2):
                for i in range(column - 1, column + 2):
                    apart = places[j, i] - here
                    is_beaten |= (ranks[j, i] > ranks[row, column]) & (apart.real**2 + apart.imag**2 < 1)
            points[count, 0], points[count, 1], hashes[count] = here.real, here.imag, ranks[row, column]
            count += not is_beaten
    return count
