"""Land that rivers have shaped."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.interpolate import RectBivariateSpline

from bocage.core.context import Context
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.streams import Randomness
from bocage.geometry.noise import fractal_noise
from bocage.geometry.polylines import distances_along, resampled, smoothed
from bocage.geometry.vectors import Floats
from bocage.land.landscape import Landscape
from bocage.land.relief.outlines import SHAPES, Shape
from bocage.land.relief.uplift import USUAL_SIDE, Relief, relief_of
from bocage.land.water.beds import cut_along, make_descend
from bocage.land.water.courses import WIDTH, floodplain_reach, meandering, valley_lines
from bocage.land.water.rivers import River, rivers_along
from bocage.land.water.standing import Lake, below, flood, scoop_basins
from bocage.terrain.heightmap import Heightmap

WHITE = 65_535
_USUAL_CELLS, _FEWEST_CELLS = 512, 16
_BED_CELLS = 1.45
"""A bed's least half width. It covers the four heights between which any point of the river lies."""
_DEPTH = 0.3


@dataclass(frozen=True)
class LandSpec:
    size: tuple[float, float] = (USUAL_SIDE, USUAL_SIDE)
    shape: Shape = SHAPES["coast"]
    cell_size: float | None = None
    """It changes how finely the land is sampled, and not its form."""
    relief: float | None = None
    rivers: float = 1
    field: str = ""
    """What stands before these names in a request, for an error to say."""


def generate(spec: LandSpec, context: Context) -> Landscape:
    """The heights are whole steps of a 16-bit picture, so that a file holds them exactly."""
    randomness, ground = context.randomness, _grid(spec, context.limits)
    relief = relief_of(spec.shape, spec.size, randomness.child("relief"))
    highest = spec.relief or round(spec.shape.relief * (math.prod(spec.size) ** 0.5 / USUAL_SIDE) ** 0.65, 1)
    coarse = _sample(relief, highest, ground, randomness)
    valleys = valley_lines(relief, spec.rivers)
    courses = _cut_valleys(ground, coarse, valleys, randomness.child("rivers"))
    basins = scoop_basins(ground, courses, relief.cell, randomness.child("lakes"))
    ground = _in_steps(ground, highest)
    lakes = flood(ground, basins, least_area=25 * relief.cell**2)
    sea = below(ground, ground.heights, 0)
    waters = {"sea": sea} | {lake.id: lake.polygon for lake in lakes}
    spacing = max(relief.cell * 0.75, ground.cell[0] * _BED_CELLS)
    rivers = rivers_along(courses, waters, shapely.box(*ground.bounds), spacing)
    make_descend(ground, [river.points for river in rivers], ground.step)
    return Landscape(ground, sea, lakes, _with_surfaces(rivers, lakes, ground))


def _grid(spec: LandSpec, limits: Limits) -> Heightmap:
    cell = spec.cell_size or max(spec.size) / _USUAL_CELLS
    columns, rows = (math.ceil(side / cell - 1e-6) + 1 for side in spec.size)
    cause = f"{spec.size[0]:g} x {spec.size[1]:g} m in cells of {cell:g} m is {columns:,} x {rows:,} heights"
    if rows * columns > limits.max_pixels:
        raise limits.refusal("max_pixels", f"{cause}. Raise `{spec.field}cell_size`.")
    if min(rows, columns) <= _FEWEST_CELLS:
        raise InvalidField.named(f"{spec.field}cell_size", f"{cause}, and land needs over {_FEWEST_CELLS} a side.")
    return Heightmap(np.empty((rows, columns)), (cell, cell))


def _sample(relief: Relief, highest: float, ground: Heightmap, randomness: Randomness) -> Heightmap:
    """Fills the ground from the eroded grid, roughened where it is steep. Returns that grid, in metres."""
    coarse = Heightmap(relief.heights.copy(), (relief.cell, relief.cell))
    (coarse_x, coarse_y), (x, y) = coarse.axes, ground.axes
    slopes = np.hypot(*np.gradient(coarse.heights))
    ground.heights[:] = fractal_noise(randomness.below(2**64, b"detail"), x, y[:, None], 4 * relief.cell, 3, 0.45)
    ground.heights[:] *= RectBivariateSpline(-coarse_y, coarse_x, 0.07 * slopes, kx=1, ky=1)(-y, x)
    ground.heights[:] += RectBivariateSpline(-coarse_y, coarse_x, coarse.heights)(-y, x)
    scale = highest / ground.heights.max()
    ground.heights[:] *= scale
    coarse.heights[:] *= scale
    return coarse


def _cut_valleys(ground: Heightmap, coarse: Heightmap, valleys: list[Floats], randomness: Randomness) -> list[Floats]:
    """Each valley gets a floor, and the river that winds over it a bed. Returns the rivers' courses."""
    cell, floors, courses = coarse.cell[0], [], []
    for number, valley in enumerate(valleys):
        valley = valley[: np.argmax(np.append(coarse.at(valley), -1) < 0) + 3]  # Just into the sea.
        heights = smoothed(np.minimum.accumulate(coarse.at(valley)), 6)
        grades = -np.gradient(heights) / np.maximum(np.gradient(distances_along(valley)), cell / 10)
        reach = floodplain_reach(valley[:, WIDTH]) / (1 + 12 * grades)
        floors.append(np.column_stack([valley[:, :2], heights, reach, 2 * cell + 1.5 * reach])[heights >= 0])
        courses.append(meandering(valley, grades, cell, randomness.child(number)))
    cut_along(ground, floors, kept=0.15)
    beds = []
    for course in courses:
        course = resampled(course, cell / 2)
        course = course[shapely.intersects_xy(shapely.box(*ground.bounds), course[:, :2])]
        for run in np.split(course, np.flatnonzero(np.diff(distances_along(course)) > cell) + 1):
            heights, half = np.minimum.accumulate(ground.at(run)), run[:, WIDTH] / 2
            halves = np.maximum(half, _BED_CELLS * ground.cell[0])
            beds.append(np.column_stack([run[:, :2], heights, halves, halves + half])[heights >= 0])
    cut_along(ground, beds, kept=0)
    return courses


def _in_steps(ground: Heightmap, highest: float) -> Heightmap:
    heights = ground.heights
    heights *= highest / heights.max()
    # There is room below for a river's bed to be lowered.
    low = math.floor(min(heights.min() - highest / 100, 0) * 100) / 100
    step = (highest - low) / WHITE
    heights[:] = low + ((heights - low) / step).round() * step
    return replace(ground, span=(low, highest), step=step)


def _with_surfaces(rivers: list[River], lakes: list[Lake], ground: Heightmap) -> list[River]:
    """A little above the bed, and never above a lake that it leaves."""
    depth, surfaced = min(_DEPTH, ground.heights.max() / 500), []
    levels = {"sea": 0.0} | {lake.id: lake.level for lake in lakes}
    for river in rivers:
        source = shapely.Point(river.points[0])
        above = [lake.level for lake in lakes if shapely.dwithin(lake.polygon, source, ground.cell[0])]
        z = np.minimum.accumulate(ground.at(river.points) + depth).clip(None, min(above, default=np.inf))
        if river.into in levels:
            z = np.append(np.maximum(z[:-1], levels[river.into]), levels[river.into])
        surfaced.append(river._replace(points=np.column_stack([river.points, z])))
    return surfaced
