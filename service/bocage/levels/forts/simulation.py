"""A fort before the cannon: whether it stands, and what a shot does to it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.formats.drawing import Points
from bocage.levels.forts.bodies import RigidBodies, Snapshot
from bocage.levels.forts.measures import span
from bocage.levels.forts.pieces import TARGET, Fort
from bocage.levels.forts.shots import TICK, CannonShot, Flight, SiegePhysics, flight_of

_BEATS_TO_STAND, _BEATS_OF_A_BALL, _BEATS_TO_SETTLE = 30, 15, 40
_STIRRED = 0.1
"""A fort stands if none of its corners moves this far."""


class ShotOutcome(NamedTuple):
    flight: Flight
    after: Snapshot
    near_miss: float = 0
    """The hardest blow that a target outlived, as a share of what it can take."""


class FortSimulation:
    def __init__(self, fort: Fort, physics: SiegePhysics) -> None:
        self.fort, self.physics = fort, physics
        self.cannon = span(fort)[0] - physics.distance
        self.targets = frozenset(at for at, piece in enumerate(fort) if piece.kind == TARGET)
        self.start = Snapshot(np.array([(piece.x, piece.y, 0) for piece in fort], float))
        self._outlines = np.array([[complex(*corner) for corner in (piece.outline * 2)[:4]] for piece in fort])
        self._radii = np.abs(self._outlines[:, 0])

    def stands(self) -> bool:
        with (bodies := self._bodies).set_to(self.start):
            for _ in range(_BEATS_TO_STAND):
                bodies.advance()
                snapshot = bodies.snapshot()
                if snapshot.out or self.displacements(snapshot).max() >= _STIRRED:
                    return False
                if bodies.is_still:
                    break
        return True

    def fire(
        self, snapshot: Snapshot, shot: CannonShot, watch: Callable[[Snapshot], None] | None = None
    ) -> ShotOutcome:
        """`watch` sees each beat, from the moment that the shot reaches the fort."""
        flight = flight_of(shot, self.cannon, self.physics)
        arrival = self._arrival(flight, snapshot)
        if arrival is None:
            return ShotOutcome(flight, snapshot)
        flight = flight.until(max(arrival, 1))
        with (bodies := self._bodies).set_to(snapshot):
            # A shot that went further than its radius in a step could come out behind a thin post.
            bodies.substeps = int(np.hypot(*flight.velocities[-1]) * TICK / self.physics.shot_radius) + 1
            last = -2 if bodies.substeps > 1 else -1
            bodies.throw(flight.places[last].tolist(), flight.velocities[last].tolist())
            for beat in range(_BEATS_TO_SETTLE):
                if beat == _BEATS_OF_A_BALL:
                    bodies.clear_ball()
                bodies.advance()
                if watch:
                    watch(bodies.snapshot())
                if beat >= _BEATS_OF_A_BALL and bodies.is_still:
                    break
            return ShotOutcome(flight, bodies.snapshot(), bodies.near_miss)

    def volley(self, shots: Sequence[CannonShot]) -> list[ShotOutcome]:
        """From the start, until the shots or the targets run out."""
        outcomes, snapshot = [], self.start
        for shot in shots:
            outcomes.append(self.fire(snapshot, shot))
            if self.is_won(snapshot := outcomes[-1].after):
                break
        return outcomes

    def is_won(self, snapshot: Snapshot) -> bool:
        return snapshot.out == self.targets

    def corners(self, snapshot: Snapshot) -> Points:
        """(pieces, 4, 2). A roof has its first corner twice."""
        turned = self._outlines * np.exp(1j * snapshot.poses[:, 2:])
        return np.asarray(turned.view(np.float64).reshape(-1, 4, 2) + snapshot.poses[:, None, :2])

    def displacements(self, snapshot: Snapshot) -> NDArray[np.float64]:
        """For each piece, about how far a corner is from where it was built."""
        moves = np.abs(snapshot.poses - self.start.poses)
        return np.asarray(moves[:, 0] + moves[:, 1] + moves[:, 2] * self._radii)

    def _arrival(self, flight: Flight, snapshot: Snapshot) -> int | None:
        """The first step at which the shot is inside the box round a piece, and within its radius of each side."""
        corners = self.corners(snapshot)[[at not in snapshot.out for at in range(len(self.fort))]]
        radius = self.physics.shot_radius
        low, high = corners.min(axis=1) - radius, corners.max(axis=1) + radius
        first, last = flight.places[:, 0].searchsorted([low[:, 0].min(), high[:, 0].max()])
        x, y = flight.places[first:last, :1], flight.places[first:last, 1:]
        steps, near = ((low[:, 0] <= x) & (x <= high[:, 0]) & (low[:, 1] <= y) & (y <= high[:, 1])).nonzero()
        sides = corners[near][:, [1, 2, 3, 0]] - corners[near]
        offsets = flight.places[first + steps, None] - corners[near]
        outside = sides[..., 1] * offsets[..., 0] - sides[..., 0] * offsets[..., 1]
        touching = steps[(outside <= radius * np.hypot(sides[..., 0], sides[..., 1])).all(axis=1)]
        return int(first + touching[0]) if len(touching) else None

    @cached_property
    def _bodies(self) -> RigidBodies:
        return RigidBodies(self.fort, self.physics)
