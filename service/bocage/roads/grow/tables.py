"""The street map as compiled code sees it."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from bocage.geometry.vectors import Floats, Whole
from bocage.growth.tables import Table, row_type

BORDER, SHORE = -1, -2
"""The kinds of line that are no road: the edge of the ground that may be built on, and of the water."""


class MapCall(IntEnum):
    """The calls after these are the classes that a grammar declares."""

    MOVE = 0
    FACE = auto()
    SQUARE = auto()
    DRAW = auto()
    ROAD = auto()
    HIGHWAY = auto()


class MapSensor(IntEnum):
    HEADING = 0
    HEIGHT = auto()
    BEARING = auto()
    DISTANCE = auto()
    DENSITY = auto()
    SLOPE = auto()
    SEEK = auto()
    CONTOUR = auto()


NODE = row_type(
    at=complex,
    route=float,  # By road from the ends of the road on trial.
    degree=np.int32,
    is_inland=bool,  # It is known to stand on dry ground that may be built on.
)

LINE = row_type(
    start=complex,
    end=complex,
    source=np.int32,
    target=np.int32,
    kind=np.int32,  # A road's class, BORDER or SHORE.
    cut_from=np.int32,  # The line whose far part it was, or NONE. This is all the undo log that a split needs.
    search=int,  # The last search that found it.
    made_by=np.int8,
)

CLASS = row_type(width=float, bridge=float, grade=float, through=bool)

ENTRY = row_type(line=np.int32, cell=np.int32, next=np.int32)  # Entry 0 ends every list.

NEAR = row_type(road=np.int32, barrier=np.int32)

SQUARE = row_type(at=complex, heading=complex, size=float, is_paved=bool)

COUNTS = row_type(nodes=int, lines=int, entries=int, squares=int)

GRID = row_type(west=float, south=float, east=float, north=float, cell=float, columns=int, rows=int)

MAP = row_type(
    now=COUNTS,
    marked=COUNTS,
    grid=GRID,
    buckets=GRID,  # Of the terrain's triangles. It has no columns where the ground is flat.
    density=GRID,  # Of the density map's pixels.
    snap=float,
    clearance=float,
    widest=float,
    searches=int,
    roads_near=int,  # What the last search found.
    barriers_near=int,
    work=int,
    most_work=int,  # For closing loops. Growth counts its work in the engine's budget.
)


class MapLayers(NamedTuple):
    corners: Floats
    """(m, 3, 3): the terrain's triangles."""
    firsts: Whole
    """Where each bucket's list begins in `listed`, and where the last ends."""
    listed: Whole
    density: Floats
    """(rows, columns), from the north-west."""


class MapArrays(NamedTuple):
    maps: Table
    """One `MAP`."""
    nodes: Table
    lines: Table
    """The borders and shores, and then the roads."""
    classes: Table
    """A row for each call."""
    heads: Whole
    """For each cell of the grid, the latest entry in its list of lines."""
    entries: Table
    near: Table
    squares: Table
    layers: MapLayers
