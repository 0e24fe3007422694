"""The levelled ground: the land's heights, held within bounds that rivers, roads and buildings set.

A bound is a box on the map, within which the ground may stray only a little from a height, and further the further off
it is. Bounds combine by least and greatest alone. So a height is the same, to the last bit, whichever other bounds and
points it is worked out with, and chunks agree.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from bocage.core.kernels import inlined, kernel
from bocage.geometry.buckets import BucketGrid
from bocage.geometry.sampling import BoundingBox
from bocage.geometry.vectors import Floats, Whole, as_complex
from bocage.growth.tables import Table, row_type
from bocage.terrain.heightmap import Heightmap

RIVERS, ROADS, BUILDINGS = range(3)
"""The layers. Each is laid on those before it."""
FINEST_SPACING = 2
"""Metres between the heights of a chunk."""
REACH = 9.0
"""Metres beyond its margin at which a bound ends. It is slack by then."""
STEEPENING = 0.12

BOUND = row_type(
    start=complex,
    along=complex,  # Of length 1.
    length=float,
    side=float,  # Half the box's width.
    margin=float,  # Round the box.
    height=float,  # At the start.
    grade=float,
    below=float,
    above=float,
    slope=float,  # At which it slackens, just beyond the margin.
    layer=int,
)
NO_BOUNDS = np.empty(0, BOUND)


def bounds_along(segments: Floats, layer: int, **columns: Floats | float) -> Table:
    """From (n, 2, 3) segments."""
    bounds, runs = np.zeros(len(segments), BOUND), as_complex(segments[:, 1] - segments[:, 0])
    bounds["start"], bounds["length"], bounds["layer"] = as_complex(segments[:, 0]), np.maximum(abs(runs), 1e-9), layer
    bounds["along"], bounds["height"] = np.where(runs == 0, 1, runs / bounds["length"]), segments[:, 0, 2]
    bounds["grade"] = (segments[:, 1, 2] - segments[:, 0, 2]) / bounds["length"]
    for name, values in columns.items():
        bounds[name] = values
    return bounds


def boxes_of(bounds: Table) -> Floats:
    """(n, 4): all that each can bear on."""
    start, end = bounds["start"], bounds["start"] + bounds["along"] * bounds["length"]
    reach = bounds["side"] + bounds["margin"] + REACH
    lows = np.minimum(start.real, end.real) - reach, np.minimum(start.imag, end.imag) - reach
    highs = np.maximum(start.real, end.real) + reach, np.maximum(start.imag, end.imag) + reach
    return np.column_stack([*lows, *highs])


def overlapping(boxes: Floats, box: BoundingBox) -> Whole:
    west, south, east, north = box
    return np.flatnonzero(
        (boxes[:, 0] <= east) & (boxes[:, 2] >= west) & (boxes[:, 1] <= north) & (boxes[:, 3] >= south)
    )


def slack_at(beyond: Floats, slope: float) -> Floats:
    """How much further the ground may stray, so many metres beyond a bound's margin."""
    return np.asarray(beyond.clip(0) * (slope + STEEPENING * beyond.clip(0)))


def evened(heights: Floats, one: Whole, other: Whole, allowed: Floats) -> Floats:
    """Changed so that each pair differs by no more than it is allowed, and half way between cutting and filling."""
    count, ends = len(heights), []
    rows, columns = np.append(one, np.full(count, count)), np.append(other, np.arange(count))
    for sign in (1, -1) if count else ():
        least = (sign * heights).min()
        weights = np.append(allowed, sign * heights - least) + 1e-9  # A weight of 0 would be no edge.
        graph = sparse.csr_array((weights, (rows, columns)), (count + 1, count + 1))
        ends.append(sign * (csgraph.dijkstra(graph, indices=count)[:-1] + least))
    return np.asarray(np.mean(ends, axis=0)) if count else heights


class Surface:
    def __init__(self, ground: Heightmap, bounds: Table) -> None:
        self.ground, self._bounds = ground, np.ascontiguousarray(bounds)
        boxes = boxes_of(bounds) if len(bounds) else np.array([[0.0, 0, 1, 1]])
        self._buckets = buckets = BucketGrid(boxes[:, :2], boxes[:, 2:], size=REACH * 2)
        self._firsts = buckets.firsts if len(bounds) else np.zeros_like(buckets.firsts)
        self._grid = (*map(float, boxes[:, :2].min(axis=0)), buckets.size, *map(int, buckets.shape))

    def at(self, points: Floats) -> Floats:
        """At each (x, y) of an array of any shape."""
        places, heights = as_complex(points).reshape(-1), np.empty(points.shape[:-1])
        _interpolate(self.ground.heights, tuple(map(float, self.ground.bounds)), places, heights.reshape(-1))  # type: ignore[arg-type]
        _hold(self._bounds, self._grid, self._firsts, self._buckets.boxes, places, heights.reshape(-1))  # type: ignore[arg-type]
        return heights

    def on_grid(self, points: Floats) -> Floats:
        """As the finest grid of heights has it, between the four that are round each point."""
        corner, part = np.divmod(points[..., :2], FINEST_SPACING)
        around = (corner[..., None, :] + [(0, 0), (1, 0), (0, 1), (1, 1)]) * FINEST_SPACING
        (a, b, c, d), (x, y) = np.moveaxis(self.at(around), -1, 0), np.moveaxis(part, -1, 0) / FINEST_SPACING
        return np.asarray((a + (b - a) * x) * (1 - y) + (c + (d - c) * x) * y)


@kernel
def _interpolate(grid: Floats, bounds: BoundingBox, places: Floats, heights: Floats) -> None:
    """By a quadratic B-spline, which hides the cells."""
    (west, south, east, north), (rows, columns) = bounds, grid.shape
    for at in range(len(places)):
        across = min(max((places[at].real - west) / (east - west), 0.0), 1.0) * (columns - 1)
        down = min(max((north - places[at].imag) / (north - south), 0.0), 1.0) * (rows - 1)
        column, row, total = int(across + 0.5), int(down + 0.5), 0.0
        for j in range(-1, 2):
            line = grid[min(max(row + j, 0), rows - 1)]
            for i in range(-1, 2):
                weight = _spline(across - column, i) * _spline(down - row, j)
                total += weight * line[min(max(column + i, 0), columns - 1)]
        heights[at] = total


@inlined
def _spline(offset: float, knot: int) -> float:
    return 0.75 - offset * offset if knot == 0 else 0.5 * (0.5 + knot * offset) ** 2


@kernel
def _hold(
    bounds: Table,
    grid: tuple[float, float, float, int, int],
    firsts: Whole,
    members: Whole,
    places: Floats,
    heights: Floats,
) -> None:
    west, south, size, columns, rows = grid
    for at in range(len(places)):
        column, row = int((places[at].real - west) / size), int((places[at].imag - south) / size)
        bucket = min(max(column, 0), columns - 1) * rows + min(max(row, 0), rows - 1)
        for layer in range(BUILDINGS + 1 if firsts[bucket + 1] > firsts[bucket] else 0):
            low, high = -np.inf, np.inf
            for member in range(firsts[bucket], firsts[bucket + 1]):
                bound = bounds[members[member]]
                if bound["layer"] == layer:
                    local = (places[at] - bound["start"]) * bound["along"].conjugate()
                    along = min(max(local.real, 0.0), bound["length"])
                    aside = max(abs(local.imag) - bound["side"], 0.0)
                    beyond = max(np.sqrt((local.real - along) ** 2 + aside**2) - bound["margin"], 0.0)
                    if beyond < REACH:
                        height = bound["height"] + bound["grade"] * along
                        slack = beyond * (bound["slope"] + STEEPENING * beyond)
                        low = max(low, height - bound["below"] - slack)
                        high = min(high, height + bound["above"] + slack)
            heights[at] = (low + high) / 2 if low > high else min(max(heights[at], low), high)
