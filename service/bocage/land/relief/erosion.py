"""The stream-power law, solved implicitly (Braun and Willett, 2013), with hillslope diffusion.

Lengths are in cells. Heights have no unit: the law is linear in them, so they are scaled at the end.
"""

import numpy as np

from bocage.core.kernels import kernel
from bocage.geometry.vectors import Flags, Floats
from bocage.land.drainage import Drainage, drainage_of

AREA_EXPONENT = 0.52
LEAST_DROP = 1e-6


class Erosion:
    """The cells stand off the lattice, at `x` and `y`, so that valleys favour no direction."""

    def __init__(self, outlets: Flags, x: Floats, y: Floats, hillslope: float = 1) -> None:
        """A cell that drains fewer than `hillslope` cells slides as if it drained so many, which bounds its slope."""
        self.outlets, self.x, self.y = outlets, x, y
        self._powers = np.arange(outlets.size + 1).clip(hillslope) ** AREA_EXPONENT

    def drainage(self, heights: Floats) -> Drainage:
        return drainage_of(heights, self.outlets, self.x, self.y)

    def step(self, heights: Floats, uplift: Floats, time: float, diffusion: float) -> Floats:
        """The heights must have no pit. Each cell stays above its receiver, so the new ones have none either.

        `diffusion` is the share of the way to the mean of its neighbours that a cell moves.
        """
        after = np.empty_like(heights)
        _raise_and_diffuse(heights, uplift, self.outlets, float(time), float(diffusion), after)
        _incise(after.reshape(-1), self.drainage(heights), self._powers, float(time))
        return after


@kernel
def _raise_and_diffuse(
    heights: Floats, uplift: Floats, outlets: Flags, time: float, diffusion: float, after: Floats
) -> None:
    rows, columns = heights.shape
    for row in range(rows):
        north, south = max(row - 1, 0), min(row + 1, rows - 1)
        for column in range(columns):
            west, east, here = max(column - 1, 0), min(column + 1, columns - 1), heights[row, column]
            mean = (heights[north, column] + heights[south, column] + heights[row, west] + heights[row, east]) / 4
            change = time * uplift[row, column] + diffusion * (mean - here)
            after[row, column] = here if outlets[row, column] else here + change


@kernel
def _incise(heights: Floats, drainage: Drainage, powers: Floats, time: float) -> None:
    for place in range(len(heights) - 1, -1, -1):
        cell = drainage.order[place]
        if drainage.receivers[cell] != cell:
            below, power = heights[drainage.receivers[cell]], time * powers[drainage.areas[cell]]
            kept = drainage.lengths[cell] / (drainage.lengths[cell] + power)
            heights[cell] = below + max((heights[cell] - below) * kept, LEAST_DROP)
