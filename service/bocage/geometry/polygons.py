"""Work on many of shapely's polygons and lines at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from bocage.geometry.vectors import Flags, Floats, Whole, cross_2d, firsts, lengths_of, ragged_range

Geometries = NDArray[Any]

_MOST_TAKEN_IN_TURN = 6
_SMALLEST_TILE = 100


class Rings(NamedTuple):
    """Closed. Outer rings run anticlockwise and holes clockwise, so the inside is always on the left."""

    points: Floats
    first: Whole
    """(rings + 1,): where each ring's points begin."""
    polygon: Whole
    """By ring. A polygon's outer ring comes first."""

    def as_polygons(self) -> Geometries:
        if not len(self.polygon):
            return np.empty(0, object)
        offsets = self.first, firsts(np.bincount(self.polygon))
        return np.asarray(shapely.from_ragged_array(shapely.GeometryType.POLYGON, self.points, offsets))


def as_points(numbers: NDArray[np.complex128]) -> Floats:
    """Each complex number as an x and a y."""
    return np.stack([numbers.real, numbers.imag], axis=-1)


def rings_of(polygons: Geometries) -> Rings:
    rings, polygon = shapely.get_rings(shapely.orient_polygons(polygons), return_index=True)
    return Rings(shapely.get_coordinates(rings), firsts(shapely.get_num_points(rings)), polygon)


def pieces_of(areas: Any, least_area: float = 0) -> tuple[Geometries, Whole]:
    """The single polygons that areas are made of, and the area that each came from."""
    pieces, origin = shapely.get_parts(areas, return_index=True)
    is_kept = shapely.area(pieces) > least_area
    return pieces[is_kept], origin[is_kept]


def self_crossing(polygon: shapely.Geometry) -> tuple[float, float] | None:
    """A place where its rings cross or touch, if there is one."""
    rings = [ring for ring in shapely.get_rings(polygon) if ring.length]
    pieces = shapely.get_parts(shapely.node(shapely.remove_repeated_points(shapely.MultiLineString(rings))))
    ends = shapely.get_coordinates(np.concatenate([shapely.get_point(pieces, end) for end in (0, -1)]))
    places, counts = np.unique(ends, axis=0, return_counts=True)
    return tuple(places[counts.argmax()].tolist()) if counts.max(initial=0) > 2 else None


def triangles_of(areas: Geometries | shapely.Geometry) -> Floats:
    """(n, 3, 2) anticlockwise corners."""
    meshes = shapely.constrained_delaunay_triangles(pieces_of(areas, 1e-6)[0])
    corners = shapely.get_coordinates(meshes).reshape(-1, 4, 2)[:, :3]
    is_clockwise = cross_2d(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) < 0
    return np.where(is_clockwise[:, None, None], corners[:, ::-1], corners)


def inset(areas: Geometries, by: float | Floats) -> Geometries:
    """With square corners. A negative distance grows them."""
    return np.asarray(shapely.buffer(areas, -by, join_style="mitre", mitre_limit=2))


def without(areas: Geometries, owner: Whole, taken: Geometries) -> Geometries:
    """Each area, less all those of `taken` whose `owner` it is."""
    areas, taken = areas.copy(), taken[np.argsort(owner, kind="stable")]
    counts = np.bincount(owner, minlength=len(areas))
    owner, rank = ragged_range(counts)
    for turn in range(_MOST_TAKEN_IN_TURN):
        now = (rank == turn) & (counts[owner] <= _MOST_TAKEN_IN_TURN)
        areas[owner[now]] = shapely.difference(areas[owner[now]], taken[now])
    # One at a time, many cuts into one large area would take quadratic time.
    for start in np.flatnonzero((rank == 0) & (counts[owner] > _MOST_TAKEN_IN_TURN)):
        area = owner[start]
        areas[area] = shapely.difference(areas[area], shapely.union_all(taken[start : start + counts[area]]))
    return areas


def segments_of(lines: Any) -> Floats:
    """(n, 2, 2): the straight stretches of some lines, but for those of no length."""
    points, owner = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    pairs = np.stack([points[:-1], points[1:]], axis=1)
    return np.asarray(pairs[(owner[:-1] == owner[1:]) & (pairs[:, 0] != pairs[:, 1]).any(axis=1)])


def enters(lines: Geometries, area: shapely.Geometry) -> Flags:
    """By line, whether it does more than touch the area."""
    shapely.prepare(area)
    return np.asarray(shapely.intersects(area, lines) & ~shapely.touches(area, lines))


def frames_of(segments: Floats) -> tuple[Floats, Floats]:
    """Each segment's length, and its frame, (3, 2): the unit vectors along it and to its left, and its start."""
    lengths = lengths_of(segments)
    along = (segments[:, 1] - segments[:, 0]) / np.maximum(lengths, 1e-12)[:, None]
    return lengths, np.stack([along, along[:, ::-1] * (-1, 1), segments[:, 0]], axis=1)


def placed(frames: Floats, along: Any, left: Any) -> Geometries:
    """A polygon in each frame. `along` and `left` list the coordinates of its corners, each an array by frame."""
    corners = [
        frames[:, 2] + frames[:, 0] * x[:, None] + frames[:, 1] * y[:, None] for x, y in zip(along, left, strict=True)
    ]
    return np.asarray(shapely.polygons(np.stack(corners, axis=1)))


def tree_around(lines: Geometries, reach: Floats) -> shapely.STRtree:
    """An index of the lines, each by its bounds grown by its own reach."""
    grown = shapely.bounds(lines) + reach[:, None] * (-1, -1, 1, 1)
    return shapely.STRtree(np.asarray(shapely.box(*grown.T)))


def tiles_of(tree: shapely.STRtree, most: int, bounds: Floats | None = None) -> Iterator[shapely.Geometry]:
    """Boxes that cover what is in an index, each halved until it meets no more than `most` of them."""
    west, south, east, north = bounds = shapely.total_bounds(tree.geometries) if bounds is None else bounds
    tile = shapely.box(west, south, east, north)
    if len(tree.query(tile)) <= most or max(east - west, north - south) < _SMALLEST_TILE:
        yield tile
        return
    axis, first, second = int(east - west <= north - south), bounds.copy(), bounds.copy()
    first[axis + 2] = second[axis] = (bounds[axis] + bounds[axis + 2]) / 2
    yield from tiles_of(tree, most, first)
    yield from tiles_of(tree, most, second)
