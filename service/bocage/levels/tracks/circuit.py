"""From control points to a road. As on a real track, it is made of straights and of arcs that join them smoothly.

The points are the corners of a polygon, and each is rounded off by the widest arc that leaves room for its neighbours'.
As in a picture, y runs down, so a positive turn is to the right.
"""

import math
from typing import NamedTuple

import numpy as np

from bocage.core.kernels import helper, inlined, kernel
from bocage.geometry.vectors import Floats

SPACING = 2.0
MOST_STATIONS = 5000
"""On a circuit that is too long for these, they stand further apart than `SPACING`."""
_FEWEST_STATIONS = 16
_SAME_PLACE = 1e-3
_SLIGHTEST = 1e-9
_START = 0.6
"""How far along the longest straight the start line is."""


class Bends(NamedTuple):
    """For each control point, its arc and then the edge that leads to the next point."""

    x: Floats
    y: Floats
    width: Floats
    turn: Floats
    """In radians."""
    radius: Floats
    reach: Floats
    """From the point to either end of its arc."""
    edge: Floats
    heading: Floats
    straight: Floats
    """What the arcs leave of the edge."""


class Road(NamedTuple):
    """Stations that are evenly spaced along the centre line, from the start line."""

    x: Floats
    y: Floats
    ahead_x: Floats
    ahead_y: Floats
    half_width: Floats
    curvature: Floats


def room_for(points: int) -> tuple[Bends, Road]:
    return Bends(*np.empty((len(Bends._fields), points))), Road(*np.empty((len(Road._fields), MOST_STATIONS)))


def road_of(genes: Floats, rounding: float) -> tuple[Road, float]:
    """The road, and its length."""
    points = np.array(genes, np.float64).reshape(-1, 3)
    bends, road = room_for(len(points))
    _, stations, length = lay_out(points, rounding, bends, road)
    return Road(*(values[:stations].copy() for values in road)), length


@kernel
def lay_out(points: Floats, rounding: float, bends: Bends, road: Road) -> tuple[int, int, float]:
    """Gives the numbers of bends and of stations that it has filled in, and the length."""
    count = _join(points, bends)
    _round_off(bends, count, rounding)
    length = 0.0
    for bend in range(count):
        length += arc_length(bends, bend) + bends.straight[bend]
    stations = min(max(math.ceil(length / SPACING), _FEWEST_STATIONS), MOST_STATIONS)
    _place_stations(bends, count, road, stations, length / stations)
    return count, stations, length


@inlined
def centre_at(road: Road, station: int) -> complex:
    return complex(road.x[station], road.y[station])


@inlined
def ahead_at(road: Road, station: int) -> complex:
    return complex(road.ahead_x[station], road.ahead_y[station])


@inlined
def arc_length(bends: Bends, bend: int) -> float:
    return float(abs(bends.turn[bend]) * bends.radius[bend])


@helper
def _join(points: Floats, bends: Bends) -> int:
    """Passes over a point that repeats the one before, as the last often repeats the first."""
    count = 0
    for point in range(len(points)):
        x, y = points[point, 0], points[point, 1]
        if count == 0 or abs(x - bends.x[count - 1]) + abs(y - bends.y[count - 1]) > _SAME_PLACE:
            bends.x[count], bends.y[count], bends.width[count] = x, y, points[point, 2]
            count += 1
    if count > 1 and abs(bends.x[0] - bends.x[count - 1]) + abs(bends.y[0] - bends.y[count - 1]) <= _SAME_PLACE:
        count -= 1
    for bend in range(count):
        across, down = bends.x[(bend + 1) % count] - bends.x[bend], bends.y[(bend + 1) % count] - bends.y[bend]
        bends.edge[bend], bends.heading[bend] = math.sqrt(across * across + down * down), math.atan2(down, across)
    for bend in range(count):
        turn = bends.heading[bend] - bends.heading[(bend - 1) % count]
        bends.turn[bend] = (turn + math.pi) % math.tau - math.pi
    return count


@helper
def _round_off(bends: Bends, count: int, rounding: float) -> None:
    """Two arcs that compete for an edge get the same radius, so two points close together make one hairpin."""
    for bend in range(count):
        before, after, own = (bend - 1) % count, (bend + 1) % count, _reach_per_metre(bends.turn[bend])
        behind = bends.edge[before] / (own + _reach_per_metre(bends.turn[before]))
        ahead = bends.edge[bend] / (own + _reach_per_metre(bends.turn[after]))
        bends.radius[bend] = min(rounding / own, behind, ahead)
        bends.reach[bend] = bends.radius[bend] * own
    for bend in range(count):
        bends.straight[bend] = max(bends.edge[bend] - bends.reach[bend] - bends.reach[(bend + 1) % count], 0.0)


@inlined
def _reach_per_metre(turn: float) -> float:
    return max(math.tan(abs(turn) / 2), _SLIGHTEST)


@helper
def _place_stations(bends: Bends, count: int, road: Road, stations: int, spacing: float) -> None:
    bend = 0
    for other in range(count):
        if bends.straight[other] > bends.straight[bend]:
            bend = other
    along = _START * bends.straight[bend]  # From the start of the bend's straight, which the next bend's arc follows.
    for station in range(stations):
        while along > bends.straight[bend] + arc_length(bends, (bend + 1) % count):
            along -= bends.straight[bend] + arc_length(bends, (bend + 1) % count)
            bend = (bend + 1) % count
        _place(bends, bend, (bend + 1) % count, along, road, station)
        along += spacing


@inlined
def _place(bends: Bends, bend: int, after: int, along: float, road: Road, station: int) -> None:
    straight, ahead_x, ahead_y = bends.straight[bend], math.cos(bends.heading[bend]), math.sin(bends.heading[bend])
    from_point = bends.reach[bend] + min(along, straight)
    x, y, curvature = bends.x[bend] + from_point * ahead_x, bends.y[bend] + from_point * ahead_y, 0.0
    if along > straight - _SLIGHTEST and bends.radius[after] > 0:
        curvature = math.copysign(1 / bends.radius[after], bends.turn[after])
        heading = bends.heading[bend] + (along - straight) * curvature
        x, y = x + (math.sin(heading) - ahead_y) / curvature, y - (math.cos(heading) - ahead_x) / curvature
        ahead_x, ahead_y = math.cos(heading), math.sin(heading)
    share = min(along / max(straight + arc_length(bends, after), _SLIGHTEST), 1.0)
    width = bends.width[bend] + share * (bends.width[after] - bends.width[bend])
    road.x[station], road.y[station], road.ahead_x[station], road.ahead_y[station] = x, y, ahead_x, ahead_y
    road.half_width[station], road.curvature[station] = width / 2, curvature
