"""The measures of a circuit: its corners and straights, how close it comes to itself, and how fast it is."""

import math

import numpy as np

from bocage.core.kernels import helper, inlined, kernel
from bocage.geometry.plane import cross, norm
from bocage.geometry.space import Record
from bocage.geometry.vectors import Floats
from bocage.levels.problem import Metrics
from bocage.levels.tracks.circuit import Bends, Road, arc_length, centre_at, lay_out, room_for
from bocage.levels.tracks.kart import KartPhysics

METRICS = {
    "length": "Metres round the centre line.",
    "corners": "Stretches that turn one way through 30 degrees or more, with no straight of 12 metres in them.",
    "left_turns": "Corners to the left.",
    "right_turns": "Corners to the right.",
    "hairpins": "Corners of 150 degrees or more, with a mean radius of at most 20 metres, or 2.5 road widths.",
    "esses": "Corners that turn the other way from one that ended less than 12 metres before.",
    "straight": "Metres in the longest straight.",
    "radius": "The tightest radius of the centre line, in metres.",
    "crossings": "Places where the centre line crosses itself.",
    "clearance": "Metres of grass where two parts of the road come closest. Below 0, the road overlaps itself.",
    "road_width": "The mean width of the road, in metres.",
    "par_time": "Seconds for a flying lap along the centre line, at the limits of the kart.",
}

_CORNER, _HAIRPIN, _KINK = math.radians(30), math.radians(150), math.radians(8)
_HAIRPIN_RADIUS, _HAIRPIN_WIDTHS, _STRAIGHT_RADIUS = 20.0, 2.5, 200.0
_LINK = 12.0
_DOUBLED_BACK = 0.7
"""Two stations are on different parts of the road if the way across is at most this share of the way round."""
_SLOWEST = 0.5
_DECIMALS = 6
_COUNTED = ("corners", "left_turns", "right_turns", "hairpins", "esses", "crossings")
_MEASURES = np.dtype([(name, int if name in _COUNTED else float) for name in METRICS])


def measure_tracks(genomes: Floats, rounding: float, physics: KartPhysics) -> Metrics:
    tracks = np.array(genomes, np.float64).reshape(len(genomes), genomes.shape[1] // 3, 3)
    measures = np.zeros(len(tracks), _MEASURES)
    _measure(tracks, rounding, physics, *room_for(tracks.shape[1]), measures)
    return {name: measures[name].round(_DECIMALS) for name in METRICS}


@kernel
def _measure(tracks: Floats, rounding: float, physics: KartPhysics, bends: Bends, road: Road, measures: Record) -> None:
    for level in range(len(tracks)):
        count, stations, length = lay_out(tracks[level], rounding, bends, road)
        found, spacing, widest = measures[level], length / stations, 0.0
        for station in range(stations):
            found.road_width += 2 * road.half_width[station] / stations
            widest = max(widest, road.half_width[station])
        found.crossings, found.clearance = _encounters(road, stations, spacing, widest)
        found.straight = _longest_straight(bends, count)
        found.par_time = _par_time(road, stations, spacing, physics)
        _count_corners(bends, count, found)
        found.length = found.radius = length
        for bend in range(count):
            found.radius = min(found.radius, bends.radius[bend])
            if 2 * bends.radius[bend] < bends.width[bend]:  # The inner edge folds over.
                found.clearance = min(found.clearance, 2 * bends.radius[bend] - bends.width[bend])


@inlined
def _is_kink(bends: Bends, count: int, bend: int) -> bool:
    """Whether a bend is too slight to end a straight."""
    span = (bends.edge[(bend - 1) % count] + bends.edge[bend]) / 2
    return bool(abs(bends.turn[bend]) <= min(_KINK, span / _STRAIGHT_RADIUS))


@helper
def _longest_straight(bends: Bends, count: int) -> float:
    longest = run = 0.0
    has_begun = False
    for step in range(2 * count):
        bend = step % count
        if _is_kink(bends, count, bend):
            run += arc_length(bends, bend) + bends.straight[bend]
        else:
            run, has_begun = bends.straight[bend], True
        longest = max(longest, run if has_begun else bends.straight[bend])
    return longest


@helper
def _count_corners(bends: Bends, count: int, found: Record) -> None:
    """Goes round three times and counts on the last, so that it does not matter which point comes first."""
    turn = length = since = last_turn = 0.0
    tight = max(_HAIRPIN_RADIUS, _HAIRPIN_WIDTHS * found.road_width)
    for step in range(3 * count):
        bend = step % count
        if _is_kink(bends, count, bend):
            since += arc_length(bends, bend) + bends.straight[bend]
            continue
        if since >= _LINK or turn * bends.turn[bend] < 0:
            if abs(turn) >= _CORNER and step >= 2 * count:
                found.corners += 1
                found.right_turns += turn > 0
                found.left_turns += turn < 0
                found.hairpins += abs(turn) >= _HAIRPIN and length <= tight * abs(turn)
                found.esses += turn * last_turn < 0
            last_turn = turn if abs(turn) >= _CORNER and since < _LINK else 0.0
            turn = length = since = 0.0
        turn, length = turn + bends.turn[bend], length + since + arc_length(bends, bend)
        since = bends.straight[bend]


@helper
def _encounters(road: Road, stations: int, spacing: float, widest: float) -> tuple[int, float]:
    """The crossings and the clearance. From a pair of stations that is far apart, it leaps to one that may be near."""
    crossings, clearance = 0, stations * spacing
    per_metre = 1 / spacing
    for one in range(stations if spacing else 0):
        other = one + 2
        while other < stations - (one == 0):
            apart = norm(centre_at(road, other) - centre_at(road, one))
            if apart <= 2 * spacing:
                crossings += _do_cross(road, one, other, (other + 1) % stations)
            beyond = apart - _DOUBLED_BACK * spacing * min(other - one, stations - other + one)
            if beyond <= 0:
                clearance = min(clearance, apart - road.half_width[one] - road.half_width[other])
            near = max(clearance + road.half_width[one] + widest, 2 * spacing)
            other += max(int(max(apart - near, beyond / (1 + _DOUBLED_BACK)) * per_metre), 1)
    return crossings, clearance


@inlined
def _do_cross(road: Road, one: int, other: int, after: int) -> bool:
    parts_the_other = _is_right(road, one, one + 1, other) != _is_right(road, one, one + 1, after)
    return parts_the_other and _is_right(road, other, after, one) != _is_right(road, other, after, one + 1)


@inlined
def _is_right(road: Road, start: int, end: int, station: int) -> bool:
    """The margin keeps rounding errors from making crossings where stations lie in one line."""
    origin = centre_at(road, start)
    return cross(centre_at(road, end) - origin, centre_at(road, station) - origin) > 1e-8


@helper
def _par_time(road: Road, stations: int, spacing: float, physics: KartPhysics) -> float:
    """A station's speed is held down by its curve, by braking for those ahead, and by the speed of those behind."""
    squares = road.curvature  # Nothing needs the curvature after this.
    for station in range(stations):
        squares[station] = min(physics.top_speed**2, physics.grip / abs(road.curvature[station]))
    ahead = behind = physics.top_speed**2
    for step in range(2 * stations):
        station = step if step < stations else step - stations
        behind = squares[station] = min(squares[station], behind + 2 * physics.acceleration * spacing)
        station = stations - 1 - station
        ahead = squares[station] = min(squares[station], ahead + 2 * physics.braking * spacing)
    seconds = 0.0
    for station in range(stations):
        seconds += spacing / max(math.sqrt(squares[station]), _SLOWEST)
    return seconds
