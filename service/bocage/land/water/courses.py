"""Where rivers run: down the drainage of the eroded land, winding as they widen."""

import math

import numpy as np

from bocage.core.streams import Randomness
from bocage.geometry.noise import fractal_noise
from bocage.geometry.polylines import distances_along, left_of, resampled, smoothed
from bocage.geometry.vectors import Floats
from bocage.land.relief.uplift import Relief

X, Y, WIDTH = range(3)
"""The columns of a course."""

_CELLS_A_SOURCE = 550
"""The cells of the erosion's grid that must drain to a place, for a river to rise there."""
_LOWERED = 1, 2.5, 6
"""Where no basin is large enough for a river, as on islets, a source needs this many times fewer."""
_FEWEST_CELLS = 12
_WIDTH = 0.0046
"""A river's width, over the square root of the area that it drains (after Leopold and Maddock, 1953)."""
_WIDTHS_A_MEANDER, _CELLS_A_MEANDER = 14, 5


def valley_lines(relief: Relief, abundance: float) -> list[Floats]:
    """From source to mouth, the largest river first. A tributary's last point is on a river before it."""
    return next(filter(None, (_lines(relief, abundance * times) for times in _LOWERED)), [])


def _lines(relief: Relief, abundance: float) -> list[Floats]:
    receivers, _, order, areas = relief.drainage
    is_river = (areas * abundance >= _CELLS_A_SOURCE) & (receivers != np.arange(areas.size))
    main_donor: dict[int, int] = {}
    for cell in order[is_river[order]].tolist():
        if areas[cell] > areas[main_donor.setdefault(receivers[cell], cell)]:
            main_donor[receivers[cell]] = cell
    mouths = [
        cell
        for cell in np.flatnonzero(is_river).tolist()
        if main_donor[receivers[cell]] != cell or not is_river[receivers[cell]]
    ]
    lines = []
    for mouth in sorted(mouths, key=lambda cell: -areas[cell]):
        cells = [mouth]
        while cells[-1] in main_donor:
            cells.append(main_donor[cells[-1]])
        if len(cells) >= _FEWEST_CELLS:
            cells = [*cells[::-1], receivers[mouth]]
            widths = _WIDTH * relief.cell * np.sqrt(areas[[*cells[:-1], mouth]])
            lines.append(smoothed(np.column_stack([relief.x.ravel()[cells], relief.y.ravel()[cells], widths]), 4))
    return lines


def floodplain_reach(widths: Floats) -> Floats:
    """From the middle of a valley's floor to the foot of its side."""
    return 5 * widths


def meandering(line: Floats, grades: Floats, cell: float, randomness: Randomness) -> Floats:
    """It swings within its floodplain, and the less so the steeper it is."""
    line = resampled(np.column_stack([line, grades]), cell / 3)
    along, widths = distances_along(line), line[:, WIDTH]
    pace, swing = (
        fractal_noise(randomness.below(2**64, name), line[:, X], line[:, Y], 14 * cell, 2) for name in (b"p", b"s")
    )
    wavelengths = (_WIDTHS_A_MEANDER * widths + _CELLS_A_MEANDER * cell) * np.exp(0.5 * pace)
    phase = math.tau * np.cumsum(np.gradient(along) / wavelengths)
    amplitude = np.minimum(floodplain_reach(widths), 0.2 * wavelengths) * (0.65 + 0.4 * swing).clip(0.1, 1)
    amplitude *= np.minimum(np.minimum(along, along[-1] - along) / (4 * cell), 1) / (1 + 12 * line[:, -1])
    line[:, :2] += left_of(smoothed(line, 30)) * (amplitude * np.sin(phase))[:, None]
    return line[:, :-1]
