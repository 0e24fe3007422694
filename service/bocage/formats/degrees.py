"""From a map in metres to longitude and latitude."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_EARTH_RADIUS = 6_371_009
"""The mean radius, on which OSMnx measures too."""
_DECIMALS = 9


def to_degrees(points: NDArray[np.float64], origin: Sequence[float]) -> NDArray[np.float64]:
    """The map is an azimuthal equidistant projection about the origin, so it holds at any latitude."""
    east, north = points[..., 0] / _EARTH_RADIUS, points[..., 1] / _EARTH_RADIUS
    arc, latitude = np.hypot(east, north), np.radians(origin[1])
    east, north, up = east * np.sinc(arc / np.pi), north * np.sinc(arc / np.pi), np.cos(arc)
    outward = up * np.cos(latitude) - north * np.sin(latitude)
    polar = up * np.sin(latitude) + north * np.cos(latitude)
    longitudes = (origin[0] + np.degrees(np.arctan2(east, outward)) + 180) % 360 - 180
    latitudes = np.degrees(np.arctan2(polar, np.hypot(east, outward)))
    return np.asarray(np.stack([longitudes, latitudes], axis=-1).round(_DECIMALS) + 0.0)
