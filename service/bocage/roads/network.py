"""A finished road network, as flat arrays. Metres, x east, y north, z up."""

from typing import NamedTuple

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries
from bocage.geometry.vectors import Flags, Floats, Whole, lengths_of

MADE_BY = ("grammar", "loops", "request", "connect")
BY_GRAMMAR, BY_LOOPS, BY_REQUEST, BY_CONNECT = range(len(MADE_BY))


class RoadClass(NamedTuple):
    name: str
    width: float
    through: bool = False
    bridge: float = 0
    """The longest stretch of water that it may cross."""
    grade: float | None = None
    """In place of the grammar's."""


class RoadNetwork(NamedTuple):
    """Planar: edges are straight, and meet only at nodes."""

    nodes: Floats
    """(n, 3)"""
    edges: Whole
    """(m, 2): the source and the target."""
    road_class: Whole
    """By edge, an index into `classes`."""
    made_by: Whole
    """By edge, an index into `MADE_BY`."""
    bridge: Flags
    classes: tuple[RoadClass, ...]

    @property
    def segments(self) -> Floats:
        """(m, 2, 2): the x and y of each edge's source and target."""
        return self.nodes[self.edges, :2]

    @property
    def lines(self) -> Geometries:
        return np.asarray(shapely.linestrings(self.segments))

    @property
    def lengths(self) -> Floats:
        """By edge, as on a map: a slope adds nothing."""
        return lengths_of(self.segments)

    @property
    def widths(self) -> Floats:
        """By edge."""
        return np.array([each.width for each in self.classes], float)[self.road_class]

    @property
    def degrees(self) -> Whole:
        """By node, the edges that meet there."""
        return np.bincount(self.edges.ravel(), minlength=len(self.nodes))
