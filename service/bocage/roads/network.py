"""A finished road network, as flat arrays. Metres, x east, y north, z up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MADE_BY = ("grammar", "loops", "request")


class RoadClass(NamedTuple):
    name: str
    width: float
    through: bool = False
    bridge: float = 0
    """The longest stretch of water that it may cross."""


class Network(NamedTuple):
    """Planar: edges are straight, and meet only at nodes."""

    nodes: NDArray[np.float64]
    """(n, 3)"""
    edges: NDArray[np.int32]
    """(m, 2): the source and the target."""
    road_class: NDArray[np.int32]
    """By edge, an index into `classes`."""
    made_by: NDArray[np.int8]
    """By edge, an index into `MADE_BY`."""
    bridge: NDArray[np.bool_]
    classes: tuple[RoadClass, ...]

    @property
    def segments(self) -> NDArray[np.float64]:
        """(m, 2, 2): the x and y of each edge's source and target."""
        return self.nodes[self.edges, :2]

    @property
    def lengths(self) -> NDArray[np.float64]:
        """By edge, as on a map: a slope adds nothing."""
        return np.asarray(np.hypot(*np.diff(self.segments, axis=1)[:, 0].T))

    @property
    def widths(self) -> NDArray[np.float64]:
        """By edge."""
        return np.array([each.width for each in self.classes], float)[self.road_class]

    @property
    def degrees(self) -> NDArray[np.intp]:
        """By node, the edges that meet there."""
        return np.bincount(self.edges.ravel(), minlength=len(self.nodes))
