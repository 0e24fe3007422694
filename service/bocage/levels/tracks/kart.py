"""The kart, and how it moves along a road. It does not slide or reverse: at speed it only steers less."""

from typing import NamedTuple

from bocage.core.kernels import helper, inlined
from bocage.levels.tracks.circuit import Floats, Road

TICK = 0.2
"""Seconds in a step."""
_WRONG_WAY = -0.5
"""The cosine of the angle to the road at which a kart has spun."""
_ROOM_TO_TURN = 2.0
"""In turning radii. It allows for a road that bends away, and for steering short of full lock."""
_PATIENCE = 50
"""A kart that gains less than a metre in so many steps has stalled."""


class Physics(NamedTuple):
    """In metres and seconds."""

    top_speed: float
    acceleration: float
    braking: float
    grip: float
    turning_radius: float


class Kart(NamedTuple):
    x: float
    y: float
    ahead_x: float
    ahead_y: float
    speed: float
    station: int
    """The last that it passed. Only the road there holds it, so a crossing is as good as a bridge."""
    progress: float
    """Metres along the centre line from the start."""
    crashed: bool


class Race(NamedTuple):
    """One lap, from a standing start."""

    road: Road
    length: float
    physics: Physics


class Log(NamedTuple):
    """For each step of an episode, the controls, and where they took the kart."""

    steer: Floats
    pedal: Floats
    x: Floats
    y: Floats
    progress: Floats


@inlined
def to_thousandths(control: float) -> float:
    """A control that is short to write, so that a replay's moves are exactly those that were driven."""
    return round(control * 1000) / 1000


@helper
def on_the_line(race: Race) -> Kart:
    road = race.road
    return Kart(road.x[0], road.y[0], road.ahead_x[0], road.ahead_y[0], 0.0, 0, 0.0, False)


@inlined
def moved(race: Race, kart: Kart, steer: float, pedal: float) -> Kart:
    """One step later. `steer` runs from -1 (left) to 1, and `pedal` from -1 (the brake) to 1."""
    physics = race.physics
    push = pedal * (physics.acceleration if pedal > 0 else physics.braking)
    speed = min(max(kart.speed + push * TICK, 0.0), physics.top_speed)
    pace = (kart.speed + speed) / 2
    turn = steer * pace * TICK / max(physics.turning_radius, pace * pace / physics.grip)
    # Half the turn comes before the move and half after. This rational form of a rotation needs no sine.
    quarter = turn / 4
    scale = 1 / (1 + quarter * quarter)
    cos, sin = (1 - quarter * quarter) * scale, 2 * quarter * scale
    way_x, way_y = kart.ahead_x * cos - kart.ahead_y * sin, kart.ahead_x * sin + kart.ahead_y * cos
    x, y = kart.x + way_x * pace * TICK, kart.y + way_y * pace * TICK
    return _placed(race, kart, x, y, way_x * cos - way_y * sin, way_x * sin + way_y * cos, speed)


@helper
def is_boxed_in(race: Race, kart: Kart) -> bool:
    """Whether it points so squarely at the edge that full lock would not clear it."""
    road, at = race.road, kart.station % len(race.road.x)
    along = kart.ahead_x * road.ahead_x[at] + kart.ahead_y * road.ahead_y[at]
    across = kart.ahead_y * road.ahead_x[at] - kart.ahead_x * road.ahead_y[at]
    towards = _aside(road, at, kart.x, kart.y) * (1 if across > 0 else -1)
    return bool(towards + _ROOM_TO_TURN * race.physics.turning_radius * (1 - along) > road.half_width[at])


@inlined
def _placed(race: Race, was: Kart, x: float, y: float, ahead_x: float, ahead_y: float, speed: float) -> Kart:
    road, station = race.road, was.station
    stations = len(road.x)
    at = station if 0 <= station < stations else station % stations
    for _ in range(stations // 2):
        after = at + 1 if at + 1 < stations else 0
        if _past(road, after, x, y) < 0:
            break
        at, station = after, station + 1
    past = _past(road, at, x, y)
    aside = _aside(road, at, x, y) - road.curvature[at] * past * past / 2
    has_spun = ahead_x * road.ahead_x[at] + ahead_y * road.ahead_y[at] < _WRONG_WAY
    spacing = race.length / stations
    # Where the road doubles back between two stations, a kart that goes straight on never passes the next.
    is_off = abs(aside) > road.half_width[at] or past > road.half_width[at] + spacing
    return Kart(x, y, ahead_x, ahead_y, speed, station, station * spacing + past, is_off or has_spun)


@inlined
def _aside(road: Road, at: int, x: float, y: float) -> float:
    return float((y - road.y[at]) * road.ahead_x[at] - (x - road.x[at]) * road.ahead_y[at])


@inlined
def _past(road: Road, at: int, x: float, y: float) -> float:
    return float((x - road.x[at]) * road.ahead_x[at] + (y - road.y[at]) * road.ahead_y[at])


@helper
def goes_on(race: Race, kart: Kart, steer: float, pedal: float, log: Log, step: int) -> bool:
    """Writes a step down, and says whether another follows it."""
    log.steer[step], log.pedal[step] = steer, pedal
    log.x[step], log.y[step], log.progress[step] = kart.x, kart.y, kart.progress
    has_stalled = step >= _PATIENCE and kart.progress < log.progress[step - _PATIENCE] + 1
    return not (kart.crashed or has_stalled or kart.progress >= race.length or step + 1 == len(log.x))
