"""What blocks, lots and maps all do with arrays of shapely's polygons."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from bocage.geometry.vectors import Floats
from bocage.terrain.buckets import spread
from bocage.terrain.heightmap import Indices

Geometries = NDArray[Any]

_MOST_TAKEN_IN_TURN = 6


class Rings(NamedTuple):
    """Closed. Outer rings run anticlockwise and holes clockwise, so the inside is always on the left."""

    points: Floats
    first: Indices
    """(rings + 1,): where each ring's points begin."""
    polygon: Indices
    """By ring. A polygon's outer ring comes first."""


def rings_of(polygons: Geometries) -> Rings:
    rings, polygon = shapely.get_rings(shapely.orient_polygons(polygons), return_index=True)
    return Rings(shapely.get_coordinates(rings), np.append(0, shapely.get_num_points(rings).cumsum()), polygon)


def pieces_of(areas: Any, least_area: float = 0) -> tuple[Geometries, Indices]:
    """The single polygons that areas are made of, and the area that each came from."""
    pieces, origin = shapely.get_parts(areas, return_index=True)
    is_kept = shapely.area(pieces) > least_area
    return pieces[is_kept], origin[is_kept]


def inset(areas: Geometries, by: float | Floats) -> Geometries:
    """With square corners. A negative distance grows them."""
    return np.asarray(shapely.buffer(areas, -by, join_style="mitre", mitre_limit=2))


def without(areas: Geometries, owner: Indices, taken: Geometries) -> Geometries:
    """Each area, less all those of `taken` whose `owner` it is."""
    areas, taken = areas.copy(), taken[np.argsort(owner, kind="stable")]
    counts = np.bincount(owner, minlength=len(areas))
    owner, rank = spread(counts)
    for turn in range(_MOST_TAKEN_IN_TURN):
        now = (rank == turn) & (counts[owner] <= _MOST_TAKEN_IN_TURN)
        areas[owner[now]] = shapely.difference(areas[owner[now]], taken[now])
    # One at a time, many cuts into one large area would take quadratic time.
    for start in np.flatnonzero((rank == 0) & (counts[owner] > _MOST_TAKEN_IN_TURN)):
        area = owner[start]
        areas[area] = shapely.difference(areas[area], shapely.union_all(taken[start : start + counts[area]]))
    return areas


def frames_of(segments: Floats) -> tuple[Floats, Floats]:
    """Each segment's length, and its frame, (3, 2): the unit vectors along it and to its left, and its start."""
    along = segments[:, 1] - segments[:, 0]
    lengths = np.hypot(*along.T)
    along /= np.maximum(lengths, 1e-12)[:, None]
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
