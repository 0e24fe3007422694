"""Roads, streets and rivers as lines with heights, and the bounds that they set on the ground."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from bocage.geometry.polygons import enters
from bocage.geometry.polylines import distances_along, pairs_of
from bocage.geometry.vectors import Floats
from bocage.growth.tables import Table
from bocage.land.landscape import Landscape
from bocage.land.water.rivers import River
from bocage.worlds.plan.surface import NO_BOUNDS, REACH, RIVERS, ROADS, Surface, bounds_along, evened, slack_at

_SPACING = 5.0
"""Metres between a road's points, at most."""
_BANK = 0.8
"""Metres from a river up to the land beside it."""
_CLEARANCE, _UNEVEN = 1.3, 0.12
_SHOULDER, _SLOPE = 0.7, 0.35
STEEPEST = 0.15
"""A route keeps to 12%, and this leaves room for level bends."""


class Way(NamedTuple):
    id: str
    kind: str
    width: float
    points: Floats
    """(n, 3)"""
    is_bridge: bool = False
    name: str = ""


def ways_along(way: Way, water: shapely.Geometry, surface: Surface, *, is_graded: bool) -> Iterator[Way]:
    """Cuts a line at its bridges, and gives it heights. A graded one runs straight between those of its corners."""
    line = np.column_stack([way.points[:, :2], surface.at(way.points)])
    is_wet = enters(np.asarray(shapely.linestrings(pairs_of([line[:, :2]], 2))), water)
    cuts = [0, *np.flatnonzero(np.diff(is_wet)) + 1, len(is_wet)]
    for part, (start, end) in enumerate(pairwise(cuts)):
        corners = shapely.linestrings(line[start : end + 1])
        points = shapely.get_coordinates(shapely.segmentize(corners, _SPACING), include_z=True)
        along = distances_along(points)
        points[:, 2] = np.interp(along, distances_along(line[start : end + 1]), line[start : end + 1, 2])
        if is_wet[start]:
            points[:, 2] += min(_CLEARANCE, along[-1] / 30) * np.sin(np.pi * along / along[-1])
        elif not is_graded:
            points[:, 2] = surface.at(points)
        yield way._replace(
            id=f"{way.id}.{part}" if len(cuts) > 2 else way.id, points=points, is_bridge=bool(is_wet[start])
        )


def regraded(ways: list[Way]) -> list[Way]:
    """Where two stretches lie close, as the legs of a hairpin do, they come to one height. The rest climbs for them."""
    if not ways:
        return ways
    points, counts = np.concatenate([way.points for way in ways]), [len(way.points) for way in ways]
    along = np.concatenate([distances_along(way.points) + 1e6 * number for number, way in enumerate(ways)])
    margins = np.repeat([way.width / 2 + _SHOULDER for way in ways], counts)
    one, other = KDTree(points[:, :2]).query_pairs(margins.max() + REACH, output_type="ndarray").T
    apart, by_road = np.hypot(*(points[one] - points[other])[:, :2].T), np.abs(along[one] - along[other])
    beside = np.maximum(slack_at(apart - np.maximum(margins[one], margins[other]) - 1, _SLOPE), 0.05 * apart)
    allowed = np.where(by_road < 1.2 * apart, STEEPEST * by_road, np.minimum(beside, STEEPEST * by_road))
    points[:, 2] = evened(points[:, 2], np.append(one, other), np.append(other, one), np.tile(allowed, 2))
    return [way._replace(points=some) for way, some in zip(ways, np.split(points, np.cumsum(counts)), strict=False)]


def on_surface(way: Way, surface: Surface) -> Way:
    """It lies on the finest grid of heights, with more points where that is uneven. A bridge stays above it."""
    points = np.column_stack([way.points[:, :2], surface.on_grid(way.points)])
    if way.is_bridge:
        points[1:-1, 2] = np.maximum(points[1:-1, 2], way.points[1:-1, 2])
        return way._replace(points=points)
    between = points[:-1, None] + np.diff(points, axis=0)[:, None] * np.array([[0.25], [0.5], [0.75]])
    ground = surface.on_grid(between)
    uneven = np.flatnonzero(np.abs(ground - between[..., 2]).max(axis=1) > _UNEVEN)
    between[..., 2] = ground
    return way._replace(points=np.insert(points, uneven.repeat(3) + 1, between[uneven].reshape(-1, 3), axis=0))


def boxes_round(ways: list[Way]) -> Floats:
    return np.reshape([(*way.points[:, :2].min(axis=0), *way.points[:, :2].max(axis=0)) for way in ways], (-1, 4))


def road_bounds(ways: list[Way]) -> Table:
    columns = {"below": 0.04, "above": 0.04, "slope": _SLOPE}
    each = (
        bounds_along(pairs_of([way.points], 3), ROADS, margin=way.width / 2 + _SHOULDER, **columns)
        for way in ways
        if not way.is_bridge
    )
    return np.concatenate([NO_BOUNDS, *each])


def in_banks(land: Landscape) -> list[River]:
    """The land's rivers lie on its grid, which is too coarse for a channel. These are sunk into one."""
    levels, sunk = {"sea": 0.0} | {lake.id: lake.level for lake in land.lakes}, dict[str, River]()
    for river in land.rivers:
        x, y, z = river.points.T
        least = levels.get(river.into, -np.inf)
        if main := sunk.get(river.into):
            least = main.points[np.hypot(*(main.points[:, :2] - (x[-1], y[-1])).T).argmin(), 2]
        sunk[river.id] = river._replace(points=np.column_stack([x, y, np.maximum(z - _BANK, least)]))
    return [*sunk.values()]


def river_bounds(rivers: list[River]) -> Table:
    each = []
    for river in rivers:
        widths = river.widths[1:]
        depths = np.minimum(0.3 + 0.04 * widths, 1)
        columns = {"margin": np.maximum(widths / 2 - 1.2, 1.1), "above": -depths, "slope": depths / 1.4}
        each.append(bounds_along(pairs_of([river.points], 3), RIVERS, below=np.inf, **columns))
    return np.concatenate([NO_BOUNDS, *each])
