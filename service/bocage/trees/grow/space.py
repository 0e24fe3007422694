"""The space around a tree, as a world for the growth engine, and the skeleton of what has grown in it."""

import numpy as np

from bocage.core.limits import Limits
from bocage.growth.tables import NONE, Record, Table, enlarged
from bocage.trees.grow import placing
from bocage.trees.grow.placing import NOW, Placed, SpaceArrays
from bocage.trees.grow.unpacking import unpack_leaves, unpack_segments
from bocage.trees.grow.volumes import Volumes
from bocage.trees.skeleton import Leaves, Polygons, Segments, Skeleton

_FIRST_ROWS = 1 << 12
_GROWTH = 8
"""Rows that are never written take no memory, so it costs little to add many."""
_MOST_INDEXED = 2**31 - 1
_SAME_CORNER = 1e-9


class Space:
    drivers = placing.DRIVERS

    def __init__(self, obstacles: Volumes, inside: Volumes, limits: Limits) -> None:
        self._limits = limits
        self._most_rows = min(limits.max_segments, _MOST_INDEXED)
        tallies = np.zeros(2, placing.TALLY)
        tallies["open_polygon"] = NONE
        self._segment_tallies = tallies["segments"]
        rows = min(_FIRST_ROWS, self._most_rows)
        row_types = (placing.SEGMENT, placing.LEAF, placing.POLYGON, placing.CORNER)
        self.arrays = SpaceArrays(Placed(*(np.empty(rows, one) for one in row_types)), tallies, obstacles, inside)

    @property
    def size(self) -> int:
        return int(self._segment_tallies.item(NOW))

    def stand(self, turtle: Record) -> None:
        """The root is the origin."""

    def reserve(self, segments: int) -> None:
        if segments >= len(self.arrays.placed.segments):
            self._enlarge("segments", segments + 1)

    def make_room(self) -> bool:
        tally = self.arrays.tallies[NOW]
        full = [name for name, table in self.arrays.placed._asdict().items() if tally[name] == len(table)]
        roomy = [name for name in full if tally[name] < self._most_rows]
        if not roomy:
            raise self._limits.refusal("max_segments", f"The tree has too many {full[0]}.")
        for name in roomy:
            self._enlarge(name, _GROWTH * int(tally[name]))
        return True

    def skeleton(self) -> Skeleton:
        tally = self.arrays.tallies[NOW]
        placed = Placed(*(table[: tally[name]] for name, table in self.arrays.placed._asdict().items()))
        return Skeleton(_segments(placed.segments), _leaves(placed.leaves), _polygons(placed.polygons, placed.corners))

    def _enlarge(self, name: str, rows: int) -> None:
        larger = enlarged(getattr(self.arrays.placed, name), min(rows, self._most_rows))
        self.arrays = self.arrays._replace(placed=self.arrays.placed._replace(**{name: larger}))


def _segments(rows: Table) -> Segments:
    count = len(rows)
    segments = Segments(*np.empty((2, count, 3)), *np.empty((2, count)), *np.empty((2, count), np.int32))
    unpack_segments(rows, segments)
    return segments


def _leaves(rows: Table) -> Leaves:
    count = len(rows)
    position, direction, normal = np.empty((3, count, 3))
    leaves = Leaves(position, direction, normal, np.empty(count), *np.empty((2, count), np.int32))
    unpack_leaves(rows, leaves)
    return leaves


def _polygons(rows: Table, corners: Table) -> Polygons:
    """Leaves out a corner that repeats the next, and then a polygon with fewer than three."""
    if not len(rows):
        return Polygons(np.empty((0, 3)), np.zeros(1, np.int32), rows["segment"].copy(), rows["colour"].copy())
    corners = corners[corners["polygon"].argsort(kind="stable")]
    owner, points = corners["polygon"], np.ascontiguousarray(corners["position"].view((np.float64, 3)))
    following = np.arange(1, len(owner) + 1)
    is_last = np.diff(owner, append=len(rows)) != 0
    following[is_last] = np.searchsorted(owner, owner[is_last])
    differs = (np.abs(points - points[following]) > _SAME_CORNER).any(axis=1)
    counts = np.bincount(owner[differs], minlength=len(rows))
    kept = (counts >= 3) & ~rows["dropped"]
    first_corner = np.concatenate([[0], np.cumsum(counts[kept])]).astype(np.int32)
    return Polygons(points[differs & kept[owner]], first_corner, rows["segment"][kept], rows["colour"][kept])
