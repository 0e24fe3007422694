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
