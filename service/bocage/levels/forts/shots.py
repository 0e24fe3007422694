"""The rules of a siege, and a shot's flight through the open air, which needs no physics engine."""

from math import ceil, cos, radians, sin, sqrt
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from bocage.formats.drawing import Points
from bocage.levels.problem import Options

SHOTS = 3
TICK = 1 / 120
"""Seconds in a step: short enough that a shot does not pass through a post."""
MUZZLE = 1.0
"""The height from which shots are fired."""
STEEPEST = 85


class SiegePhysics(Options):
    gravity: Annotated[float, Field(ge=1, le=30)] = 9.81
    """In metres a second, each second."""
    friction: Annotated[float, Field(ge=0, le=2)] = 0.7
    """The coefficient between any two things."""
    distance: Annotated[float, Field(ge=2, le=100)] = 11
    """Metres from the cannon to the fort's left edge."""
    max_speed: Annotated[float, Field(ge=1, le=30)] = 16
    """Of a shot as it is fired, in metres a second."""
    boost_factor: Annotated[float, Field(ge=1, le=2)] = 1.5
    """What a shot's boost multiplies its speed by."""
    shot_mass: Annotated[float, Field(ge=1, le=10_000)] = 160
    """In kilograms. A square metre of timber has 100, and one of stone 400."""
    shot_radius: Annotated[float, Field(ge=0.2, le=2)] = 0.3
    """In metres."""
    toughness: Annotated[float, Field(ge=0.5, le=1000)] = 2.5
    """A target is knocked out when it meets anything at this many metres a second."""


class CannonShot(NamedTuple):
    angle: float
    """Degrees above the level."""
    speed: float
    boost: float
    """Seconds after firing. A shot that has struck by then is not boosted."""


class Flight(NamedTuple):
    """A shot at each step."""

    places: Points
    velocities: Points
    boosted_at: int
    """The step, which may be past the last."""

    def until(self, steps: int) -> "Flight":
        return Flight(self.places[:steps], self.velocities[:steps], self.boosted_at)


def flight_of(shot: CannonShot, cannon: float, physics: SiegePhysics) -> Flight:
    """From the cannon's x to the ground, if nothing is in the way."""
    gravity, gain = physics.gravity, physics.boost_factor - 1
    across, up = shot.speed * cos(radians(shot.angle)), shot.speed * sin(radians(shot.angle))
    rise = up * physics.boost_factor
    longest = (rise + sqrt(rise * rise + 2 * gravity * MUZZLE)) / gravity
    times = np.arange(int(longest / TICK) + 2)[:, None] * TICK
    launch, fall = np.array([across, up]), np.array([0, -gravity])
    kick, since = gain * (launch + fall * shot.boost), times - shot.boost
    places = (cannon, MUZZLE) + (launch + fall * times / 2) * times + kick * np.maximum(since, 0)
    flight = Flight(places, launch + fall * times + kick * (since >= 0), ceil(shot.boost / TICK))
    return flight.until(int((places[:, 1] <= min(physics.shot_radius, MUZZLE / 2)).argmax()) + 1)
