"""What placement rules read of a place, from grids that cover the world."""

from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from bocage.geometry.polylines import resampled
from bocage.geometry.rasters import covered
from bocage.geometry.sampling import BoundingBox, bilinear
from bocage.geometry.vectors import Flags, Floats
from bocage.placement.candidates import FAR
from bocage.terrain.heightmap import Heightmap

_FINEST, _MOST_CELLS = 12.0, 1024
_HOLLOW, _DAMP_WITHIN = 300, 150
"""Metres over which a hollow is judged, and within which water makes ground damp."""


class Lie:
    """The lie of the land, before anything stands on it."""

    def __init__(self, ground: Heightmap, water: shapely.Geometry, bounds: BoundingBox) -> None:
        west, south, east, north = self.bounds = bounds
        self.cell = max(_FINEST, max(east - west, north - south) / _MOST_CELLS)
        self.x = np.linspace(west, east, max(round((east - west) / self.cell), 2) + 1)
        self.y = np.linspace(north, south, max(round((north - south) / self.cell), 2) + 1)
        self.heights = bilinear(ground.heights, ground.bounds, self.x, self.y[:, None])
        self.to_water = self.distances(water)

    def at(self, grid: Floats, points: Floats) -> Floats:
        return np.asarray(bilinear(grid, self.bounds, points[..., 0], points[..., 1]))

    def distances(self, area: shapely.Geometry) -> Floats:
        return self._from(covered(shapely.buffer(area, self.cell / 2, quad_segs=1), self.x, self.y))

    def mean(self, grid: Floats, across: float) -> Floats:
        return np.asarray(ndimage.uniform_filter(grid, max(round(across / self.cell), 1), mode="nearest"))

    @cached_property
    def slopes(self) -> Floats:
        return self.mean(np.hypot(*np.gradient(self.heights, self.cell)), 3 * _FINEST)

    @cached_property
    def moisture(self) -> Floats:
        """From 0 to 1: the more, the lower in a hollow and the nearer to water."""
        above = self.heights - ndimage.minimum_filter(self.heights, max(round(_HOLLOW / self.cell), 1))
        return np.asarray((np.exp(-above / 12) + np.exp(-self.to_water / _DAMP_WITHIN)) / 2)

    def _from(self, is_there: Flags) -> Floats:
        if not is_there.any():
            return np.full(is_there.shape, FAR)
        return np.asarray(ndimage.distance_transform_edt(~is_there) * self.cell)


class Surroundings:
    def __init__(self, lie: Lie, roads: list[Floats], settlements: Floats) -> None:
        self.lie, self._settlements = lie, KDTree(settlements.reshape(-1, 2))
        self._roads = KDTree(np.concatenate([np.empty((0, 2)), *(resampled(road[:, :2], 4) for road in roads)]))

    def read(self, names: Collection[str], points: Floats) -> dict[str, Floats]:
        """Those of the names that are a place's own."""
        lie = self.lie
        readers: dict[str, Callable[[], Floats]] = {
            "x": lambda: points[:, 0],
            "y": lambda: points[:, 1],
            "height": lambda: lie.at(lie.heights, points),
            "slope": lambda: lie.at(lie.slopes, points),
            "to_water": lambda: lie.at(lie.to_water, points),
            "moisture": lambda: lie.at(lie.moisture, points),
            "to_road": lambda: np.minimum(self._roads.query(points)[0], FAR),
            "to_settlement": lambda: np.minimum(self._settlements.query(points)[0], FAR),
        }
        return {name: readers[name]() for name in names if name in readers}
