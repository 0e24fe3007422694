"""A grown plant, as flat arrays. Metres, right-handed, +Y up, with the root at the origin."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.geometry.vectors import Floats

Indexes = NDArray[np.int32]


class Segments(NamedTuple):
    """A parent comes before its children. A child starts at its parent's end, unless the turtle moved in between."""

    start: Floats
    """(n, 3)"""
    end: Floats
    start_radius: Floats
    end_radius: Floats
    parent: Indexes
    """-1 for none."""
    colour: Indexes
    """How many times `'` had been passed."""


class Leaves(NamedTuple):
    position: Floats
    """(n, 3): where the stalk is attached."""
    direction: Floats
    """From the stalk to the tip: the turtle's heading."""
    normal: Floats
    """The turtle's up."""
    size: Floats
    """The length."""
    segment: Indexes
    """The one that it grows from, or -1."""
    colour: Indexes


class Polygons(NamedTuple):
    corners: Floats
    """(total, 3)"""
    first_corner: Indexes
    """(n + 1,): polygon i has the corners from `first_corner[i]` up to `first_corner[i + 1]`."""
    segment: Indexes
    colour: Indexes


class Skeleton(NamedTuple):
    segments: Segments
    leaves: Leaves
    polygons: Polygons
