"""The kart, and how it moves along a road. It does not slide or reverse: at speed it only steers less."""

from typing import NamedTuple

from bocage.core.kernels import helper, inlined
from bocage.geometry.plane import cross, dot, times
from bocage.geometry.vectors import Floats
from bocage.levels.tracks.circuit import Road, ahead_at, centre_at

TICK = 0.2
"""Seconds in a step."""
_WRONG_WAY = -0.5
"""The cosine of the angle to the road at which a kart has spun."""
_ROOM_TO_TURN = 2.0
"""In turning radii. It allows for a road that bends away, and for steering short of full lock."""
_PATIENCE = 50
"""A kart that gains less than a metre in so many steps has stalled."""


class KartPhysics(NamedTuple):
    """In metres and seconds."""

    top_speed: float
    acceleration: float
    braking: float
    grip: float
    turning_radius: float


class Kart(NamedTuple):
    place: complex
    ahead: complex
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
    physics: KartPhysics


class LapLog(NamedTuple):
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
    return Kart(centre_at(race.road, 0), ahead_at(race.road, 0), 0.0, 0, 0.0, False)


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
    rotation = times(complex(1 - quarter * quarter, 2 * quarter), 1 / (1 + quarter * quarter))
    way = kart.ahead * rotation
    return _placed(race, kart, kart.place + times(times(way, pace), TICK), way * rotation, speed)


@helper
def is_boxed_in(race: Race, kart: Kart) -> bool:
    """Whether it points so squarely at the edge that full lock would not clear it."""
    road, at = race.road, kart.station % len(race.road.x)
    ahead = ahead_at(road, at)
    towards = cross(ahead, kart.place - centre_at(road, at)) * (1 if cross(ahead, kart.ahead) > 0 else -1)
    turning = _ROOM_TO_TURN * race.physics.turning_radius * (1 - dot(kart.ahead, ahead))
    return bool(towards + turning > road.half_width[at])


@inlined
def _placed(race: Race, was: Kart, place: complex, ahead: complex, speed: float) -> Kart:
    road, station = race.road, was.station
    stations = len(road.x)
    at = station if 0 <= station < stations else station % stations
    for _ in range(stations // 2):
        after = at + 1 if at + 1 < stations else 0
        if dot(place - centre_at(road, after), ahead_at(road, after)) < 0:
            break
        at, station = after, station + 1
    offset, along = place - centre_at(road, at), ahead_at(road, at)
    past = dot(offset, along)
    aside = cross(along, offset) - road.curvature[at] * past * past / 2
    has_spun = dot(ahead, along) < _WRONG_WAY
    spacing = race.length / stations
    # Where the road doubles back between two stations, a kart that goes straight on never passes the next.
    is_off = abs(aside) > road.half_width[at] or past > road.half_width[at] + spacing
    return Kart(place, ahead, speed, station, station * spacing + past, is_off or has_spun)


@helper
def goes_on(race: Race, kart: Kart, steer: float, pedal: float, log: LapLog, step: int) -> bool:
    """Writes a step down, and says whether another follows it."""
    log.steer[step], log.pedal[step] = steer, pedal
    log.x[step], log.y[step], log.progress[step] = kart.place.real, kart.place.imag, kart.progress
    has_stalled = step >= _PATIENCE and kart.progress < log.progress[step - _PATIENCE] + 1
    return not (kart.crashed or has_stalled or kart.progress >= race.length or step + 1 == len(log.x))
