"""How much land looks like the Earth's, and how much of it can be built on."""

import numpy as np
import shapely

from bocage.land.drainage import drainage_of, filled, rim_of
from bocage.land.landscape import Landscape
from bocage.land.results import LandMetrics

BUILDABLE_SLOPE = 0.1
_CELLS_A_SIDE = 512
_CHANNEL_CELLS = 50


def measure(land: Landscape) -> LandMetrics:
    stride = max(round(max(land.ground.heights.shape) / _CELLS_A_SIDE), 1)
    heights, (across, down) = np.ascontiguousarray(land.ground.heights[::stride, ::stride]), land.ground.axes
    x, y = np.meshgrid(across[::stride], down[::stride])
    is_land = heights >= 0
    for lake in land.lakes:
        is_land &= ~shapely.intersects_xy(lake.polygon, x, y)
    outlets = rim_of(heights.shape) | ~is_land
    surface = filled(heights, outlets, rise=1e-9)
    receivers, lengths, _, areas = drainage_of(surface, outlets, x, y)
    gradients = (heights.ravel() - heights.ravel()[receivers]) / lengths
    channels = (areas >= _CHANNEL_CELLS) & (gradients > 0)
    log_areas, log_gradients = np.log(areas[channels]), np.log(gradients[channels])
    spread = log_areas - log_areas.sum() / max(len(log_areas), 1)
    slopes = np.hypot(*np.gradient(heights, land.ground.cell[0] * stride))
    count = max(int(is_land.sum()), 1)
    return {
        "land_share": round(float(is_land.mean()), 4),
        "pit_share": round(int((surface - heights > 1e-4).sum()) / count, 4),
        "concavity": round(float(-(spread * log_gradients).sum() / (spread**2).sum()), 3) if spread.any() else None,
        "flat_share": round(int((is_land & (slopes < BUILDABLE_SLOPE)).sum()) / count, 4),
    }
