"""The volumes that a tree keeps out of or stays within, laid out for the kernels under a hierarchy of boxes."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from bocage.growth.tables import SPAN, VECTOR, Table, row_type

SHAPE = row_type(
    center=VECTOR,
    radius=float,  # 0 for a prism.
    bottom=float,
    top=float,
    outline=SPAN,  # Its last corner repeats its first.
)
CORNER = row_type(x=float, z=float)
NODE = row_type(low=VECTOR, high=VECTOR, shape=int)


class SphereVolume(NamedTuple):
    center: Sequence[float]
    radius: float


class PrismVolume(NamedTuple):
    """An outline on the ground, as (x, z), between two heights. A box is one too."""

    outline: Sequence[Sequence[float]]
    bottom: float
    top: float


class Volumes(NamedTuple):
    shapes: Table
    corners: Table
    nodes: Table
    """A complete binary tree: node 1 is the root, and the children of `n` are `2n` and `2n + 1`. Empty for none."""


NO_VOLUMES = Volumes(np.empty(0, SHAPE), np.empty(0, CORNER), np.empty(0, NODE))


def lay_out(volumes: Sequence[SphereVolume | PrismVolume], root: Sequence[float]) -> Volumes:
    """The volumes as seen from the root."""
    if not volumes:
        return NO_VOLUMES
    spheres = [volume for volume in volumes if isinstance(volume, SphereVolume)]
    prisms = [volume for volume in volumes if isinstance(volume, PrismVolume)]
    shapes, count = np.zeros(len(volumes), SHAPE), len(spheres)
    low, high = np.empty((2, len(volumes), 3))

    centers = np.reshape([sphere.center for sphere in spheres], (-1, 3)) - np.asarray(root)
    radii = np.array([sphere.radius for sphere in spheres], float)
    shapes["center"][:count], shapes["radius"][:count] = _as_records(centers, VECTOR), radii
    low[:count], high[:count] = centers - radii[:, None], centers + radii[:, None]

    closed = (corner for prism in prisms for corner in (*prism.outline, prism.outline[0]))
    corners = np.fromiter(chain.from_iterable(closed), float).reshape(-1, 2) - (root[0], root[2])
    starts = np.cumsum([0, *(len(prism.outline) + 1 for prism in prisms)])
    shapes["outline"]["first"][count:], shapes["outline"]["end"][count:] = starts[:-1], starts[1:]
    shapes["bottom"][count:] = low[count:, 1] = [prism.bottom - root[1] for prism in prisms]
    shapes["top"][count:] = high[count:, 1] = [prism.top - root[1] for prism in prisms]
    low[count:, ::2], high[count:, ::2] = (one.reduceat(corners, starts[:-1]) for one in (np.minimum, np.maximum))
    return Volumes(shapes, _as_records(corners, CORNER), _hierarchy(low, high))


def _hierarchy(low: Table, high: Table) -> Table:
    """Halves each group along its longest side. Some shapes stand twice, to fill the last level."""
    levels = (len(low) - 1).bit_length()
    order, middles = np.arange(1 << levels) % len(low), (low + high).T
    for level in range(levels):
        groups = order.reshape(1 << level, -1)
        spread = middles[:, groups]
        along = spread[np.ptp(spread, axis=2).argmax(axis=0), np.arange(len(groups))]
        order = np.take_along_axis(groups, along.argsort(axis=1, kind="stable"), axis=1).ravel()
    nodes = np.zeros(2 << levels, NODE)
    nodes["shape"][1 << levels :], low, high = order, low[order], high[order]
    for level in reversed(range(levels + 1)):
        row = nodes[1 << level : 2 << level]
        row["low"], row["high"] = _as_records(low, VECTOR), _as_records(high, VECTOR)
        low, high = np.minimum(low[::2], low[1::2]), np.maximum(high[::2], high[1::2])
    return nodes


def _as_records(rows: Table, row_type: np.dtype[np.void]) -> Table:
    return np.ascontiguousarray(rows, float).view(row_type).reshape(-1)
