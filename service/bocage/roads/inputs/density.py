"""Where people live."""

from typing import NamedTuple

import numpy as np

from bocage.geometry.sampling import BoundingBox, bilinear
from bocage.geometry.vectors import Floats

_PIXELS_A_SIDE = 513
LEAST_DENSITY = 0.001
"""A map whose densest place is under this is empty."""
SETTLED = 0.15
"""The share of the greatest density at which a place should have streets."""


class DensityMap(NamedTuple):
    """From 0 to 1."""

    pixels: Floats
    """(rows, columns), from the north-west."""
    bounds: BoundingBox

    def at(self, points: Floats) -> Floats:
        return np.asarray(bilinear(self.pixels, self.bounds, points[..., 0], points[..., 1]))

    def densest(self) -> tuple[float, float]:
        """Of the pixels that tie, the one nearest their middle."""
        (west, south, east, north), (rows, columns) = self.bounds, self.pixels.shape
        tied = np.argwhere(self.pixels == self.pixels.max())
        row, column = tied[np.abs(tied - tied.mean(axis=0)).sum(axis=1).argmin()]
        return west + (east - west) * column / (columns - 1), north - (north - south) * row / (rows - 1)


UNIFORM = DensityMap(np.ones((2, 2)), (0, 0, 1, 1))


def density_around(centres: list[tuple[float, float, float, float]], bounds: BoundingBox) -> DensityMap:
    """Each centre is an x, a y, a radius and a weight. It adds a bell, which is down to 1/e at that radius."""
    west, south, east, north = bounds
    xs, ys = np.linspace(west, east, _PIXELS_A_SIDE), np.linspace(north, south, _PIXELS_A_SIDE)
    pixels = np.zeros((len(ys), len(xs)))
    for x, y, radius, weight in centres:
        pixels += np.outer(weight * np.exp(-(((ys - y) / radius) ** 2)), np.exp(-(((xs - x) / radius) ** 2)))
    return DensityMap(pixels / max(1.0, pixels.max()), bounds)
