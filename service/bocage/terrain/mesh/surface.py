"""A terrain's mesh, and how things are laid on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bocage.geometry.buckets import BucketGrid
from bocage.geometry.vectors import Floats, Whole, cross_2d
from bocage.terrain.heightmap import Heightmap

_AT_ONCE = 20_000
_NO_AREA = 1e-7


@dataclass(frozen=True, eq=False)
class TerrainMesh:
    heightmap: Heightmap
    pixels: Whole
    """(n, 2): each vertex's row and column."""
    triangles: Whole
    """(m, 3), anticlockwise from above."""
    max_error: float
    """No pixel is further than this above or below the mesh."""

    @cached_property
    def vertices(self) -> Floats:
        """(n, 3): x east, y north, z up."""
        (west, _, _, north), (rows, columns), cell = self.heightmap.bounds, self.pixels.T, self.heightmap.cell
        x, y = west + columns * float(cell[0]), north - rows * float(cell[1])
        return np.column_stack([x, y, self.heightmap.heights[rows, columns]])

    def heights_at(self, points: Floats) -> Floats:
        """The mesh's height at each (x, y) of an array of any shape. Beyond an edge, it is the height at that edge."""
        west, south, east, north = self.heightmap.bounds
        flat = np.clip(points[..., :2].reshape(-1, 2), (west, south), (east, north))
        batches = [self._heights_within(flat[start : start + _AT_ONCE]) for start in range(0, len(flat), _AT_ONCE)]
        return np.concatenate([np.empty(0), *batches]).reshape(points.shape[:-1])

    def cut(self, triangles: Floats) -> Floats:
        """Cuts triangles along the mesh's creases, so that each piece can lie flat on it.

        They are (n, 3, k): three corners, each an x, a y and any other values, which are interpolated.
        """
        pieces = []
        west, south, east, north = self.heightmap.bounds
        corners = np.array([(west, south), (east, south), (east, north), (west, north)])
        for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            leftness = cross_2d(end - start, triangles[..., :2] - start)
            pieces.append(_clipped(triangles, -leftness)[0])
            triangles = _clipped(triangles, leftness)[0]
        for first in range(0, len(triangles), _AT_ONCE // 10):
            pieces.append(self._cut_within(triangles[first : first + _AT_ONCE // 10]))
        return np.concatenate(pieces)

    @cached_property
    def buckets(self) -> BucketGrid:
        x, y = self.vertices[:, 0][self.triangles.T], self.vertices[:, 1][self.triangles.T]
        return BucketGrid(np.column_stack([x.min(0), y.min(0)]), np.column_stack([x.max(0), y.max(0)]))

    def _heights_within(self, points: Floats) -> Floats:
        point, triangle = self.buckets.near(points, points)
        corners = self.vertices[self.triangles[triangle]]
        spokes = corners[..., :2] - points[point, None]
        weights = cross_2d(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]])
        weights /= weights.sum(axis=1, keepdims=True)
        # The triangle that a point is deepest in: rounding may leave one on a crease just outside all of them.
        depth = weights.min(axis=1)
        deepest = np.flatnonzero(depth == np.maximum.reduceat(depth, np.searchsorted(point, range(len(points))))[point])
        heights = np.empty(len(points))
        heights[point[deepest]] = (weights[deepest] * corners[deepest, :, 2]).sum(axis=1)
        return heights

    def _cut_within(self, triangles: Floats) -> Floats:
        pairs = self.buckets.near(triangles[..., :2].min(axis=1), triangles[..., :2].max(axis=1))
        upper, lower = np.divmod(np.unique(pairs[0] * len(self.triangles) + pairs[1]), len(self.triangles))
        pieces = triangles[upper]
        for side in range(3):
            start, end = (self.vertices[self.triangles[lower, corner], None, :2] for corner in (side - 1, side))
            pieces, origin = _clipped(pieces, cross_2d(end - start, pieces[..., :2] - start))
            lower = lower[origin]
        return pieces


def _clipped(triangles: Floats, level: Floats) -> tuple[Floats, Whole]:
    """The parts where `level`, given at each corner, is positive; and the triangle that each came from."""
    is_kept = level > 0
    count = is_kept.sum(axis=1)
    whole, split = np.flatnonzero(count == 3), np.flatnonzero(count % 3)
    is_tip = count[split] == 1
    alone = np.argmax(is_kept[split] == is_tip[:, None], axis=1)
    a, b, c = (triangles[split, (alone + turn) % 3] for turn in range(3))
    at_a, at_b, at_c = (level[split, (alone + turn) % 3, None] for turn in range(3))
    ab, ac = a + (b - a) * at_a / (at_a - at_b), a + (c - a) * at_a / (at_a - at_c)
    parts = [(a, ab, ac), (ab, b, c), (ab, c, ac)]
    chosen = [is_tip, ~is_tip, ~is_tip]
    pieces = np.concatenate([triangles[whole], *(np.stack(p, 1)[of] for p, of in zip(parts, chosen, strict=True))])
    origin = np.concatenate([whole, *(split[of] for of in chosen)])
    has_area = np.abs(cross_2d(pieces[:, 1] - pieces[:, 0], pieces[:, 2] - pieces[:, 0])) > _NO_AREA
    return pieces[has_area], origin[has_area]
