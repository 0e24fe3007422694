"""Cuts floodplains and river beds into the heights, in place."""

import numpy as np

from bocage.core.kernels import kernel
from bocage.geometry.polylines import pairs_of
from bocage.geometry.sampling import BoundingBox
from bocage.geometry.vectors import Floats
from bocage.terrain.heightmap import Heightmap


def cut_along(ground: Heightmap, lines: list[Floats], kept: float) -> None:
    """A line's points are x, y, the floor's height, its half width, and the width of the slope beside it.

    The floor keeps the share `kept` of the ground's height above it, so that it still drains.
    """
    _cut(ground.heights.copy(), ground.bounds, pairs_of(lines, 5), float(kept), ground.heights)


def make_descend(ground: Heightmap, courses: list[Floats], step: float) -> None:
    """Lowers the ground, by whole steps, under each point that is above an earlier one of its course."""
    west, _, _, north = ground.bounds
    while True:
        rises = [(z := ground.at(course)) - np.minimum.accumulate(z) for course in courses]
        rise, points = np.concatenate([[], *rises]), np.concatenate([np.empty((0, 2)), *(c[:, :2] for c in courses)])
        if not (is_high := rise > step * 1e-6).any():
            return
        last = np.array(ground.heights.shape) - 2
        corner = np.clip((points[is_high, ::-1] - (north, west)) / (-ground.cell[1], ground.cell[0]), 0, last)
        lowered = ground.heights.copy()
        for offset in np.ndindex(2, 2):
            at = tuple((corner.astype(int) + offset).T)
            np.minimum.at(lowered, at, ground.heights[at] - np.ceil(rise[is_high] / step) * step)
        ground.heights[:] = lowered


@kernel
def _cut(before: Floats, bounds: BoundingBox, segments: Floats, kept: float, after: Floats) -> None:
    (west, _, east, north), (rows, columns) = bounds, before.shape
    cell = (east - west) / (columns - 1)
    for number in range(len(segments)):
        a, b = segments[number, 0], segments[number, 1]
        reach = max(a[3] + a[4], b[3] + b[4])
        run_x, run_y = b[0] - a[0], b[1] - a[1]
        left, right = int((min(a[0], b[0]) - reach - west) / cell), int((max(a[0], b[0]) + reach - west) / cell)
        top, bottom = int((north - max(a[1], b[1]) - reach) / cell), int((north - min(a[1], b[1]) + reach) / cell)
        for row in range(max(top, 0), min(bottom + 1, rows)):
            for column in range(max(left, 0), min(right + 1, columns)):
                x, y = west + column * cell - a[0], north - row * cell - a[1]
                part = min(max((x * run_x + y * run_y) / (run_x**2 + run_y**2 + 1e-12), 0.0), 1.0)
                beyond = np.sqrt((x - part * run_x) ** 2 + (y - part * run_y) ** 2) - (a[3] + part * (b[3] - a[3]))
                up = min(max(beyond / (a[4] + part * (b[4] - a[4])), 0.0), 1.0)
                floor, share = a[2] + part * (b[2] - a[2]), kept + (1 - kept) * up * up * (3 - 2 * up)
                after[row, column] = min(after[row, column], floor + (before[row, column] - floor) * share)
