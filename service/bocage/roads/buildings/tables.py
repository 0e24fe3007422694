"""Buildings as arrays. A point is a complex number: x east, and y north.

A building has a frame of its own, in which x runs along its street and y goes back from the kerb. Its wings stand one
behind another there: an optional front wing or tower, the main one, and an optional back wing.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bocage.geometry.convex import Corners
from bocage.geometry.polygons import Rings, as_points
from bocage.geometry.vectors import Flags, Floats, Whole, firsts
from bocage.growth.tables import Table, row_type
from bocage.placement.rules import Outcome
from bocage.roads.parcels.tables import MOST_CORNERS

Ground = Callable[[Floats], Floats]
"""The height at each (x, y) of an array of any shape."""

FRONT, MAIN, BACK = range(3)
ROOFS = ("gabled", "hipped", "flat")
GABLED, HIPPED, FLAT = range(3)
WALLS = ("plaster", "timber", "stone", "brick", "boards")
ROOFINGS = ("tile", "slate", "thatch")
HOUSE, SHOP, INN, BARN, CHURCH = range(5)
BAY = 3.2
"""Metres of wall for each window or door."""
_THRESHOLD = 0.25
"""Metres from the highest ground under a building up to its floor."""

WING = row_type(
    left=float,
    right=float,
    near=float,
    far=float,  # A wing that is not there has no depth.
    storeys=int,
    eaves=float,  # Above the floor.
    rise=float,  # From the eaves to the ridge.
    roof=np.int8,
    is_ridge_along=bool,  # Along the street, and not at right angles to it.
)

BUILDING = row_type(
    id=int,
    lot=int,
    outcome=int,
    key=np.uint64,  # Of its own random numbers.
    origin=complex,
    along=complex,
    plot=(complex, MOST_CORNERS),  # Its lot, in its own frame.
    frontage=(float, 2),  # The least and the greatest x that have its street before them.
    gradient=complex,  # Of the ground, in its own frame.
    outskirts=float,
    width=float,  # As wished for. The wings are what fitted.
    depth=float,
    storeys=int,
    kind=np.int8,
    roof=np.int8,
    walls=np.int8,
    roofing=np.int8,
    is_terraced=bool,
    door=complex,  # In its own frame.
    floor=float,  # For a caller who levels the ground to set. It is NaN where the ground decides.
)


class Buildings(NamedTuple):
    table: Table
    """Of `BUILDING`."""
    wings: Table
    """(n, 3) of `WING`."""
    outcomes: Sequence[Outcome]
    """Each building's `outcome` is an index into these, which have its use and its tags."""

    def take(self, which: Flags | Whole | slice) -> Self:
        return self._replace(table=self.table[which], wings=self.wings[which])

    @property
    def has_wing(self) -> Flags:
        return np.asarray(self.wings["far"] > self.wings["near"])

    @property
    def doors(self) -> Floats:
        return as_points(self.on_map(self.table["door"]))

    @property
    def facing(self) -> Floats:
        """The way that each door looks, in degrees anticlockwise from north."""
        return np.asarray((np.angle(self.table["along"], deg=True) + 180) % 360)

    @property
    def heights(self) -> Floats:
        """From the floor to the highest ridge or spire."""
        return np.asarray((self.wings["eaves"] + self.wings["rise"]).max(axis=1, initial=0))

    @property
    def footprints(self) -> Rings:
        """Up the right side of the wings, and back down the left."""
        wings = self.wings
        right = np.stack([wings["right"] + 1j * wings[y] for y in ("near", "far")], axis=2).reshape(-1, 6)
        left = np.stack([wings["left"] + 1j * wings[y] for y in ("near", "far")], axis=2).reshape(-1, 6)
        is_there = self.has_wing.repeat(2, axis=1)
        first = np.where(is_there[:, 0], right[:, 0], right[:, 2])
        corners = self.on_map(np.column_stack([right, left[:, ::-1], first]))
        is_kept = np.column_stack([is_there, is_there[:, ::-1], np.ones(len(first), bool)])
        return Rings(as_points(corners[is_kept]), firsts(is_kept.sum(axis=1)), np.arange(len(first)))

    def on_map(self, local: NDArray[Any], building: Whole | slice = slice(None)) -> Corners:
        """`local` has a point, or a row of points, for each building."""
        return np.asarray((self.table["origin"][building] + self.table["along"][building] * local.T).T)

    def levels(self, ground: Ground) -> tuple[Floats, Floats]:
        """The lowest ground under each, and its floor, which clears the highest unless it is set."""
        building = np.nonzero(self.has_wing)[0]
        wings, across, back = self.wings[self.has_wing][:, None], *np.mgrid[0:1:3j, 0:1:3j].reshape(2, -1)
        x, y = wings["left"] * (1 - across) + wings["right"] * across, wings["near"] * (1 - back) + wings["far"] * back
        heights, first = ground(as_points(self.on_map(x + 1j * y, building))), firsts(self.has_wing.sum(axis=1))[:-1]
        clear = np.maximum.reduceat(heights.max(axis=1), first) + _THRESHOLD
        return np.minimum.reduceat(heights.min(axis=1), first), np.where(
            np.isnan(self.table["floor"]), clear, self.table["floor"]
        )


NO_BUILDINGS = Buildings(np.empty(0, BUILDING), np.empty((0, 3), WING), ())
