"""Shaded relief: a tint for the height, lit from the north-west."""

import numpy as np
from numpy.typing import NDArray

from bocage.geometry.vectors import Floats
from bocage.terrain.heightmap import Heightmap

_TINTS = np.array(
    [(122, 160, 112), (166, 188, 128), (218, 210, 156), (196, 164, 124), (176, 156, 142), (244, 242, 238)]
)
_SEA_TINTS = np.array([(24, 56, 118), (56, 104, 160), (112, 160, 200)])
_ON_EARTH = (-4000, -600, 0), (0, 200, 800, 1600, 2600, 4000)
"""Where the tints of the sea and of the land lie, for a file that has its own heights."""
_TOWARD_THE_SUN = (-0.5, 0.5, 0.5**0.5)
_SHADOW = 0.4
"""The brightness of a slope that the sun does not reach."""
_ROWS_AT_ONCE = 256


def relief_of(heightmap: Heightmap) -> NDArray[np.uint8]:
    """(rows, columns, 3): a colour for each pixel."""
    heights = heightmap.heights
    picture = np.empty((*heights.shape, 3), np.uint8)
    for top in range(0, len(heights), _ROWS_AT_ONCE):
        rows, above = slice(top, top + _ROWS_AT_ONCE), min(top, 1)
        light = lighting(heights[top - above : rows.stop + 1], heightmap.cell)[above : above + _ROWS_AT_ONCE]
        picture[rows] = np.minimum(tints(heights[rows], heightmap.span) * light[..., None], 255).round()
    return picture


def tints(heights: Floats, span: tuple[float, float] | None) -> Floats:
    """In sRGB, up to 255, and blue below 0. They go by the span and not by the heights at hand, so that tiles match."""
    sea, land = map(np.array, _ON_EARTH)
    if span:
        low, high = span
        sea = np.linspace(min(low, -1e-6), 0, len(_SEA_TINTS))
        land = np.linspace(max(low, 0), max(high, max(low, 0) + 1e-6), len(_TINTS))
    stops, colours = np.append(sea - 1e-9, land), np.concatenate([_SEA_TINTS, _TINTS])
    return np.stack([np.interp(heights, stops, channel) for channel in colours.T], axis=-1)


def lighting(heights: Floats, cell: tuple[float, float]) -> Floats:
    """The brightness of each point of a grid, which is 1 on level ground."""
    southward, eastward = np.gradient(heights, cell[1], cell[0])
    east, north, up = _TOWARD_THE_SUN
    facing = (up - east * eastward + north * southward) / np.sqrt(1 + eastward**2 + southward**2)
    return np.asarray(_SHADOW + (1 - _SHADOW) * np.maximum(facing, 0) / up)
