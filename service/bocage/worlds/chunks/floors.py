"""Chooses each building's floor, so that the ground can be levelled under it and under its neighbours at once."""

import numpy as np
import shapely

from bocage.geometry.polygons import as_points
from bocage.geometry.polylines import resampled
from bocage.geometry.vectors import Flags, Floats, Whole
from bocage.growth.tables import Table
from bocage.roads.buildings.tables import Buildings
from bocage.worlds.plan.surface import BUILDINGS, REACH, Surface, bounds_along, evened, slack_at
from bocage.worlds.plan.ways import Way

_BELOW, _ABOVE = 0.24, 0.06
"""Metres that the ground may stray from a floor."""
_NUDGE, _STEEP = 0.1, 2.5
_MARGIN, _SLOPE = 2.2, 0.3
"""The margin takes in the heights of the finest grid that bear on a wall."""


def floors_for(buildings: Buildings, surface: Surface, ways: list[Way]) -> Floats:
    """Near the ground at the door, sparing the roads. Neighbours that differ by too much then meet half way."""
    middles = shapely.get_coordinates(shapely.centroid(buildings.footprints.as_polygons()))
    wished = 0.7 * surface.at(buildings.doors) + 0.3 * surface.at(middles) + _BELOW / 2
    low, high = _sparing(buildings, ways)
    wished = (np.maximum(np.minimum(wished, high), low) + np.minimum(np.maximum(wished, low), high)) / 2
    return evened(wished, *_neighbours(buildings, buildings)).round(3)


def spares(buildings: Buildings, ways: list[Way]) -> Flags:
    """By building, whether its levelling leaves these ways where they are."""
    (low, high), floors = _sparing(buildings, ways), buildings.table["floor"]
    return np.asarray((low - _NUDGE < floors) & (floors < high + _NUDGE))


def floors_within(again: Buildings, before: Buildings, rows: list[int]) -> Floats:
    """For some that are made again, the floors nearest to their old ones that their neighbours allow."""
    floors = before.table["floor"].copy()
    one, other, allowed = _neighbours(again, before)
    for row in rows:
        levels, room = floors[other[one == row]], allowed[one == row]
        floors[row] = np.clip(floors[row], (levels - room).max(initial=-np.inf), (levels + room).min(initial=np.inf))
    return np.asarray(floors)


def building_bounds(buildings: Buildings, *, is_steep: bool = False) -> Table:
    """One for each wing. Steep ones end just past their margins, and so leave a neighbour's garden as it was."""
    owner, wings = np.nonzero(buildings.has_wing)[0], buildings.wings[buildings.has_wing]
    middle = 0.5j * (wings["near"] + wings["far"])
    ends = np.stack([as_points(buildings.on_map(wings[side] + middle, owner)) for side in ("left", "right")], axis=1)
    segments = np.dstack([ends, buildings.table["floor"][owner, None].repeat(2, axis=1)])
    side, slope = (wings["far"] - wings["near"]) / 2, _STEEP if is_steep else _SLOPE
    return bounds_along(segments, BUILDINGS, side=side, margin=_MARGIN, below=_BELOW, above=_ABOVE, slope=slope)


def _neighbours(some: Buildings, others: Buildings) -> tuple[Whole, Whole, Floats]:
    """Pairs, and how much their floors may differ."""
    first, second = some.footprints.as_polygons(), others.footprints.as_polygons()
    one, other = shapely.STRtree(second).query(first, "dwithin", 2 * _MARGIN + REACH)
    gaps = (shapely.distance(first[one], second[other]) - 2 * _MARGIN).clip(0)
    return one, other, _BELOW + _ABOVE + _SLOPE * gaps


def _sparing(buildings: Buildings, ways: list[Way]) -> tuple[Floats, Floats]:
    """The lowest and the highest floor of each that moves no way."""
    lines = [resampled(way.points, 1.5) for way in ways if not way.is_bridge]
    points, footprints = np.concatenate([np.empty((0, 3)), *lines]), buildings.footprints.as_polygons()
    middles = np.asarray(shapely.points(points[:, :2]))
    building, point = shapely.STRtree(middles).query(footprints, "dwithin", _MARGIN + REACH)
    slack = slack_at(shapely.distance(footprints[building], middles[point]) - _MARGIN, _SLOPE)
    low, high = np.full((2, len(footprints)), [[-np.inf], [np.inf]])
    np.maximum.at(low, building, points[point, 2] - _ABOVE - slack)
    np.minimum.at(high, building, points[point, 2] + _BELOW + slack)
    return low, high
