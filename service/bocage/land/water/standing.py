"""The sea and the lakes."""

from typing import NamedTuple

import contourpy
import numpy as np
import shapely
from scipy import ndimage

from bocage.core.streams import Randomness
from bocage.geometry.noise import fractal_noise
from bocage.geometry.polygons import pieces_of
from bocage.geometry.vectors import Floats
from bocage.land.drainage import filled, rim_of
from bocage.terrain.heightmap import Heightmap

_CELLS_OF_RIVER_A_LAKE = 700
_TRIES_A_LAKE = 12
_EIGHT_WAYS = np.ones((3, 3))


class Lake(NamedTuple):
    id: str
    polygon: shapely.Geometry
    level: float


def scoop_basins(ground: Heightmap, courses: list[Floats], cell: float, randomness: Randomness) -> Floats:
    """Deepens a few gentle stretches of river, as ice would have. Returns the middle of each."""
    points = np.concatenate([np.empty((0, 2)), *(course[1:-1, :2] for course in courses)])
    heights, highest = ground.at(points), ground.heights.max()
    length = sum(shapely.length(shapely.linestrings(course[:, :2])) for course in courses) / cell
    wanted = int(length / _CELLS_OF_RIVER_A_LAKE + randomness.uniform(0, 1, b"count"))
    middles: list[Floats] = []
    x, y = ground.axes
    for number in range(wanted * _TRIES_A_LAKE):
        at, radius = randomness.below(len(points), b"place", number), cell * randomness.uniform(7, 15, b"size", number)
        near = np.hypot(*(points - points[at]).T) < radius
        depth = highest * 0.02 + np.ptp(heights[near])
        is_apart = all(np.hypot(*(points[at] - other)) > 45 * cell for other in middles)
        is_inside = (np.abs(points[at]) < np.array([x[-1], y[0]]) - 2 * radius).all()
        if len(middles) < wanted and is_apart and is_inside and depth < min(heights[near].min(), highest * 0.07):
            rows, columns = np.abs(y - points[at, 1]) < 2 * radius, np.abs(x - points[at, 0]) < 2 * radius
            east, north = np.meshgrid(x[columns], y[rows])
            ragged = fractal_noise(randomness.below(2**64, b"shore"), east, north, 1.5 * radius, 3).clip(-1, 1)
            reach = np.hypot(east - points[at, 0], north - points[at, 1]) / (radius * (1.5 + 0.45 * ragged))
            ground.heights[np.ix_(rows, columns)] -= depth * (1 - reach.clip(0, 1) ** 2) ** 2
            middles.append(points[at])
    return np.reshape(middles, (-1, 2))


def flood(ground: Heightmap, basins: Floats, least_area: float) -> list[Lake]:
    """Each basin holds water up to where it spills. Every other pit is filled with earth."""
    heights, (x, y) = ground.heights, ground.axes
    surface = filled(heights, rim_of(heights.shape) | (heights < 0))
    pits = ndimage.label(surface > heights, _EIGHT_WAYS)[0]
    lakes: list[Lake] = []
    for pit in dict.fromkeys(pits[np.abs(y - north).argmin(), np.abs(x - east).argmin()] for east, north in basins):
        if pit and (is_lake := pits == pit).sum() * ground.cell[0] * ground.cell[1] > least_area:
            level = float(surface[is_lake].min())
            shores = below(ground, np.where(is_lake, heights, np.maximum(heights, level)), level - ground.step / 2)
            polygon = max(pieces_of(shores)[0], key=shapely.area)
            lakes.append(Lake(f"lake/{len(lakes)}", polygon, level))
            rows, columns = np.nonzero(is_lake)
            wet = shapely.intersects_xy(polygon, x[columns], y[rows])
            surface[rows[wet], columns[wet]] = heights[rows[wet], columns[wet]]
    heights[:] = surface
    return lakes


def below(ground: Heightmap, heights: Floats, level: float) -> shapely.Geometry:
    """Where these heights, on the ground's grid, are under a level."""
    is_low = heights < level
    if not is_low.any():
        return shapely.Polygon()
    box = tuple(slice(max(part.start - 1, 0), part.stop + 1) for part in ndimage.find_objects(is_low.view(np.int8))[0])
    x, y = ground.axes
    contours = contourpy.contour_generator(x[box[1]], y[box[0]], heights[box], fill_type="OuterOffset")
    polygons = []
    for points, firsts in zip(*contours.filled(-np.inf, level), strict=True):
        outer, *holes = np.split(np.asarray(points), np.asarray(firsts)[1:-1])
        polygons.append(shapely.Polygon(outer, holes))
    whole = shapely.make_valid(shapely.MultiPolygon(polygons), method="structure", keep_collapsed=False)
    return shapely.set_precision(shapely.simplify(whole, ground.cell[0] / 40), 0.001)
