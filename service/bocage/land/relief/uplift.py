"""Raises land to an outline while rivers cut it, on finer and finer grids (after Cordonnier and others, 2016)."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from bocage.core.kernel_random import ArrayRng
from bocage.core.streams import Randomness
from bocage.geometry.noise import fractal_noise
from bocage.geometry.vectors import Flags, Floats
from bocage.land.drainage import Drainage, filled, rim_of
from bocage.land.relief.erosion import LEAST_DROP, Erosion
from bocage.land.relief.outlines import Plane, Shape

USUAL_SIDE = 6000
_USUAL_CELLS, _MOST_CELLS = 256, 768
"""Along the longer side, on the finest grid of erosion."""
_MARGIN = 0.06
"""More land is eroded than is kept, so that the map's edge is nothing special."""
_STAGES = (
    (8, np.full(36, 5.0), 0.0),
    (4, np.geomspace(4, 0.5, 16), 0.3),
    (2, np.geomspace(3, 0.12, 14), 0.7),
    (1, np.geomspace(0.8, 0.05, 14), 0.75),
)
"""The size of a cell, the time of each step, and the diffusion. Long steps cut through the dams that refining
leaves in the valleys, and short ones let the diffusion round the hills."""
_JITTER, _WARP = 0.42, 0.55
_DROWNED = 0.012
"""The sea rises by this share of the relief, which turns the mouths of valleys into inlets."""
_LOWEST = 0.02
_HYPSOMETRY = 1.12
"""Over 1, it flattens the lowlands, as the silt that the stream-power law leaves out would."""


class Relief(NamedTuple):
    """A grid of square cells, centred on the origin, which reaches past the map."""

    heights: Floats
    """The sea is at 0, and the highest point near 1."""
    cell: float
    x: Floats
    y: Floats
    """Where each cell stands for its water, in metres."""
    drainage: Drainage


def relief_of(shape: Shape, size: tuple[float, float], randomness: Randomness) -> Relief:
    longer = max(size)
    cell = longer / min(_USUAL_CELLS * max(longer / USUAL_SIDE, 1) ** 0.75, _MOST_CELLS)
    coarsest = _STAGES[0][0]
    columns, rows = (coarsest * int(np.ceil((side + 2 * _MARGIN * longer) / cell / coarsest)) + 1 for side in size)
    x, y = np.meshgrid(np.arange(columns) - (columns - 1) / 2, (rows - 1) / 2 - np.arange(rows))
    outline = shape.outline(
        Plane(x * cell * 2 / size[0], y * cell * 2 / size[1], min(size) / USUAL_SIDE, size[0] / size[1], randomness)
    )
    outline /= outline.max()
    # Rough ground to start from, or the first rivers would run straight down the outline.
    rough = fractal_noise(randomness.below(2**64, b"rough"), x, y, 70, 3)
    heights, rate = (outline.clip(0) ** 0.5 * (1 + 0.3 * rough) + 0.1 * rough)[::coarsest, ::coarsest], np.ones((2, 2))
    for stride, times, diffusion in _STAGES:
        stage, form = randomness.child("stage", stride), outline[::stride, ::stride]
        jitter = ArrayRng(stage.below(2**64, b"jitter")).uniform(-_JITTER, _JITTER, (2, *form.shape))
        places = np.stack([x, y])[:, ::stride, ::stride] / stride + jitter
        erosion = Erosion(_outlets(form, shape.outlet_band), places[0], places[1], shape.hillslope / stride**2)
        heights, rate = _refined(heights, form.shape, stage), _refined(rate, form.shape, stage)
        heights, rate = _eroded(erosion, heights, form.clip(0), rate, times, diffusion, shape)
    drainage = erosion.drainage(heights)
    heights = (heights / heights.max()) ** _HYPSOMETRY
    heights = heights - _DROWNED - _sea_depths(outline <= 0) if outline.min() <= 0 else heights + _LOWEST
    return Relief(heights, cell, places[0] * cell, places[1] * cell, drainage)


def _outlets(form: Floats, band: float) -> Flags:
    """The sea, or else the lowest dips of the rim."""
    if form.min() <= 0:
        return form <= 0
    rim, reach = rim_of(form.shape), max(form.shape) // 3
    along = np.where(rim, form, np.inf)
    return np.asarray(rim & (along == ndimage.minimum_filter(along, reach)) & (along <= along.min() + band))


def _refined(grid: Floats, shape: tuple[int, ...], randomness: Randomness) -> Floats:
    """On a finer grid, and warped, so that the straight valleys of the coarser one bend."""
    rows, columns = np.indices(shape, float)
    at = [
        axis + 2 * _WARP * fractal_noise(randomness.below(2**64, b"warp", number), rows, columns, 9, 2)
        for number, axis in enumerate((rows, columns))
    ]
    scales = [(before - 1) / (after - 1) for before, after in zip(grid.shape, shape, strict=True)]
    return np.asarray(ndimage.map_coordinates(grid, [at[0] * scales[0], at[1] * scales[1]], order=1, mode="nearest"))


def _eroded(
    erosion: Erosion, heights: Floats, form: Floats, rate: Floats, times: Floats, diffusion: float, shape: Shape
) -> tuple[Floats, Floats]:
    """The uplift is the form times a rate, which is corrected as it goes, until the land is as high as the form."""
    side = max(form.shape)
    heights = filled(np.where(erosion.outlets, 0, heights.clip(0)), erosion.outlets, LEAST_DROP)
    wanted = ndimage.gaussian_filter(form, side / 24) + 0.03
    for step, time in enumerate(times):
        heights = erosion.step(heights, (form**1.3 + 0.025) * rate * 8 / side**0.8, time, diffusion / shape.ruggedness)
        if step % 4 == 3 and side < 120:
            rate = (rate * wanted / (ndimage.gaussian_filter(heights, side / 24) + 0.03)).clip(
                0.7, shape.most_correction
            )
    return heights, rate


def _sea_depths(is_sea: Flags) -> Floats:
    side = max(is_sea.shape)
    offshore = ndimage.gaussian_filter(ndimage.distance_transform_edt(is_sea), side / 100) / side
    return np.asarray(0.2 * offshore / (offshore + 0.12))
