"""Lays routes on a grid over the ground, one after another. Each prefers the roads that are there already."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely
from scipy import ndimage

from bocage.core.kernel_heap import heap_for
from bocage.core.streams import Randomness
from bocage.geometry.noise import fractal_noise
from bocage.geometry.polygons import enters
from bocage.geometry.polylines import pairs_of
from bocage.geometry.rasters import covered
from bocage.geometry.vectors import Flags, Floats, Whole
from bocage.roads.country.search import (
    CLOSED,
    NEAR,
    NO_GOAL,
    OPEN,
    ROAD,
    ROAD_END,
    ROADSIDE,
    WATER,
    CostGrid,
    Tree,
    search,
)
from bocage.roads.country.steps import REACH, cells_touched, steps_on

_USUAL_CELLS, _MOST_CELLS = 512, 1024
_FINEST_CELL, _USUAL_CELL = 6.0, 12.0
_CELL_RADIUS = 0.75
"""No point of a cell is further from its middle."""
_SIDE_SLOPE, _HIGH_GROUND, _WANDERING = 1.6, 1.0, 0.9
_MOST_TRIES, _DEARER = 12, 30
_VALLEY_CELLS, _ROADSIDE = 41, REACH + 1


@dataclass(frozen=True, eq=False)
class Countryside:
    """Where roads may run, and what they must keep to."""

    allowed: shapely.Geometry
    heights_at: Callable[[Floats], Floats]
    water: shapely.Geometry = field(default_factory=shapely.Polygon)
    grade: float = 0.12
    width: float = 8
    longest_bridge: float = 400


class Router:
    def __init__(self, country: Countryside, randomness: Randomness) -> None:
        self.country = country
        west, south, east, north = shapely.bounds(country.allowed).tolist()
        side = max(east - west, north - south)
        self.cell = cell = max(min(side / _USUAL_CELLS, _USUAL_CELL), side / _MOST_CELLS, _FINEST_CELL)
        self._x = west + cell * np.arange(-REACH, math.floor((east - west) / cell + 1e-6) + REACH + 1)
        self._y = north - cell * np.arange(-REACH, math.floor((north - south) / cell + 1e-6) + REACH + 1)
        self.shape = len(self._y), len(self._x)
        heights = country.heights_at(np.dstack(np.meshgrid(self._x, self._y))) / cell
        margin = _CELL_RADIUS * cell + country.width / 2
        is_wet = covered(shapely.buffer(country.water, margin, quad_segs=2), self._x, self._y)
        is_closed = ~covered(shapely.buffer(country.allowed, -_CELL_RADIUS * cell), self._x, self._y)
        kinds = np.where(ndimage.maximum_filter(is_wet | is_closed, 2 * REACH + 1), NEAR, OPEN).astype(np.uint8)
        kinds[is_wet], kinds[is_closed] = WATER, CLOSED
        down, across = np.gradient(ndimage.gaussian_filter(is_wet.astype(np.float32), 1.5))
        to_water = (across + 1j * down).astype(complex) / np.maximum(np.hypot(across, down), 1e-9)
        costs, laid = self._costs(heights, randomness).ravel(), np.zeros(heights.size, np.int64)
        limits = float(country.grade), country.longest_bridge / cell
        self._grid = CostGrid(heights.ravel(), costs, kinds.ravel(), laid, to_water.ravel(), self.shape[1], *limits)
        self._unbuilt = self._grid._replace(kinds=kinds.flatten(), laid=laid.copy())
        self._steps = steps_on(self.shape[1])
        self._ways = {move: way for way, move in enumerate(zip(self._steps.rows, self._steps.columns, strict=True))}
        self.edges: set[tuple[int, int]] = set()

    def points(self, cells: Whole) -> Floats:
        rows, columns = np.divmod(cells, self.shape[1])
        return np.stack([self._x[columns], self._y[rows]], axis=-1)

    def cells(self, points: Floats) -> Whole:
        """The nearest to each."""
        rows = np.rint((self._y[0] - points[..., 1]) / self.cell).clip(REACH, self.shape[0] - REACH - 1)
        columns = np.rint((points[..., 0] - self._x[0]) / self.cell).clip(REACH, self.shape[1] - REACH - 1)
        return np.asarray(rows * self.shape[1] + columns, np.intp)

    def approaches(self, place: Floats) -> Iterator[int]:
        """The cells from which a straight road could end at a place, the nearest first."""
        span = np.arange(-REACH, REACH + 1)
        cells = (self.cells(place) + span[:, None] * self.shape[1] + span).ravel()
        cells = cells[self._grid.kinds[cells] <= ROAD_END]
        points = self.points(cells)
        lengths, rises = np.hypot(*(points - place).T), self._grid.heights[cells] * self.cell
        is_gentle = np.abs(rises - self.country.heights_at(place[None])) <= self.country.grade * lengths + 1e-6
        for at in np.argsort(lengths, kind="stable"):
            if is_gentle[at] and not enters(np.array([shapely.LineString([points[at], place])]), self.country.water)[0]:
                yield int(cells[at])

    def reach(self, start: int, *, at_any_grade: bool = False) -> Flags:
        """By cell, whether a road could lead there."""
        grid = self._unbuilt._replace(grade=1e9) if at_any_grade else self._unbuilt
        return np.asarray(np.isfinite(self._search(grid, start, NO_GOAL).costs))

    def route(self, start: int, goal: int) -> list[int] | None:
        """One that would loop over itself to gain height is sought again, with the place of the loop made dear."""
        for _ in range(_MOST_TRIES):
            tree, cells = self._search(self._grid, start, goal), [goal]
            if np.isinf(tree.costs[goal]) and self.edges:  # On a steep slope, earlier roads may hem a place in.
                tree = self._search(self._unbuilt, start, goal)
            if np.isinf(tree.costs[goal]):
                return None
            while cells[-1] != start:
                cells.append(int(tree.parents[cells[-1]]))
            steps = np.asarray(shapely.linestrings(pairs_of([self.points(np.array(cells))], 2)))
            later, earlier = shapely.STRtree(steps).query(steps, "intersects")
            if not len(crossing := later[np.abs(later - earlier) > 1]):
                break
            self._grid.costs[np.take(cells, [crossing, crossing + 1])] *= _DEARER
        return cells[::-1]

    def lay(self, cells: list[int]) -> None:
        grid, columns = self._grid, self.shape[1]
        for start, end in pairwise(cells):
            if (start, end) in self.edges or (end, start) in self.edges:
                continue
            (row, column), (last_row, last_column) = divmod(start, columns), divmod(end, columns)
            down, across = last_row - row, last_column - column
            self.edges.add((start, end))
            count = math.gcd(down, across)
            grid.laid[start] |= 1 << self._ways[down // count, across // count]
            grid.laid[end] |= 1 << self._ways[-down // count, -across // count]
            for r, c in cells_touched(down, across):
                self._mark(start + r * columns + c, ROAD)
            self.keep([start, end])

    def keep(self, cells: list[int]) -> None:
        """Another road may meet these, but not run over them."""
        for cell in cells:
            self._mark(cell, ROAD_END)

    def _mark(self, cell: int, kind: int) -> None:
        kinds, (row, column) = self._grid.kinds.reshape(self.shape), divmod(cell, self.shape[1])
        around = kinds[
            max(row - _ROADSIDE, 0) : row + _ROADSIDE + 1, max(column - _ROADSIDE, 0) : column + _ROADSIDE + 1
        ]
        np.maximum(around, ROADSIDE, out=around)
        if kinds[row, column] != ROAD_END:
            kinds[row, column] = kind

    def _search(self, grid: CostGrid, start: int, goal: int) -> Tree:
        count = len(grid.heights)
        tree = Tree(np.full(count, np.inf), np.empty(count, np.int32), np.empty(count, np.int8))
        search(grid, self._steps, start, goal, tree, heap_for(count))
        return tree

    def _costs(self, heights: Floats, randomness: Randomness) -> Floats:
        """Side slopes and high ground cost more. So do patches of noise, which stand for soil and for owners."""
        above = heights - ndimage.uniform_filter(heights, _VALLEY_CELLS)
        highness = np.tanh(above / max(float(np.abs(above).mean()) * 2, 1e-6)) + 1 if above.any() else 0
        patches = fractal_noise(randomness.below(2**64, b"soil"), self._x, self._y[:, None], 50 * self.cell, 2)
        slopes = np.hypot(*np.gradient(heights))
        return np.asarray(1 + _SIDE_SLOPE * slopes + _HIGH_GROUND / 2 * highness + _WANDERING * (patches + 1).clip(0))
