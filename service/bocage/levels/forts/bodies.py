"""A fort in pymunk.

A copied `Space` does not go on as its original does. So each shot gets a new one, filled from where the pieces lay
after the last: its outcome depends on nothing else, which makes it safe to remember and exact to replay.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pymunk

from bocage.formats.drawing import Points
from bocage.levels.forts.pieces import BLOCK, ROOF, STONE, TARGET, Fort, Piece
from bocage.levels.forts.shots import TICK, SiegePhysics

BEAT = 12
"""Steps between snapshots: a tenth of a second."""

_DENSITIES = {BLOCK: 100, STONE: 400, ROOF: 50, TARGET: 60}
_ITERATIONS = 20
_SLOP, _IDLE_SPEED, _IDLE_TIME = 0.002, 0.05, 0.2
_GROUND = pymunk.BB(-5000, -50, 5000, 0)


class Snapshot(NamedTuple):
    poses: Points
    """(pieces, 3): each one's x, y and angle."""
    out: frozenset[int] = frozenset()
    """The targets that are knocked out, and gone."""
    ball: tuple[float, float] | None = None


class _Solid(NamedTuple):
    body: pymunk.Body
    shape: pymunk.Shape


class RigidBodies:
    """Its bodies serve one space after another, as making them anew would take a quarter of a shot's time."""

    def __init__(self, fort: Fort, physics: SiegePhysics) -> None:
        self._physics = physics
        self._pieces, self._ball = [*map(_piece, fort)], _ball(physics)
        anchor = pymunk.Body(body_type=pymunk.Body.STATIC)
        self._ground = _Solid(anchor, pymunk.Poly.create_box_bb(anchor, _GROUND))
        for solid in (*self._pieces, self._ball, self._ground):
            solid.shape.friction = physics.friction**0.5  # pymunk multiplies those of two shapes.
        self._targets = {self._pieces[at].shape: at for at, piece in enumerate(fort) if piece.kind == TARGET}

    @contextmanager
    def set_to(self, snapshot: Snapshot) -> Iterator[None]:
        """All else needs this round it."""
        self._poses, self._out, self._blows = snapshot.poses, set(snapshot.out), dict[int, float]()
        self.substeps = 1
        self._space = space = pymunk.Space()
        space.solver_mode = pymunk.SolverMode.BASELINE  # The other gives results that depend on the processor.
        space.gravity, space.iterations, space.collision_slop = (0, -self._physics.gravity), _ITERATIONS, _SLOP
        space.idle_speed_threshold, space.sleep_time_threshold = _IDLE_SPEED, _IDLE_TIME
        space.on_collision(TARGET, None, begin=self._meet)
        self._present = {at: solid.body for at, solid in enumerate(self._pieces) if at not in snapshot.out}
        poses = snapshot.poses.tolist()
        for at, body in self._present.items():
            _place(body, *poses[at])
        space.add(*self._ground, *(part for at in self._present for part in self._pieces[at]))
        try:
            yield
        finally:
            space.remove(*space.shapes, *space.bodies)

    @property
    def is_still(self) -> bool:
        return all(body.is_sleeping for body in self._present.values())

    @property
    def near_miss(self) -> float:
        return max((blow for blow in self._blows.values() if blow < 1), default=0)

    def throw(self, place: list[float], velocity: list[float]) -> None:
        _place(self._ball.body, place[0], place[1], 0)
        self._ball.body.velocity = velocity[0], velocity[1]
        self._space.add(*self._ball)

    def clear_ball(self) -> None:
        self._space.remove(self._ball.shape, self._ball.body)

    def advance(self) -> None:
        step = self._space.step
        for _ in range(BEAT * self.substeps):
            step(TICK / self.substeps)

    def snapshot(self) -> Snapshot:
        poses, ball = self._poses.copy(), self._ball.body
        for at, body in self._present.items():
            poses[at] = *body.position, body.angle
        return Snapshot(poses, frozenset(self._out), ball.position if ball.space else None)

    def _meet(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        """Notes each blow to a target, as a share of the one that knocks it out."""
        shapes, contact = arbiter.shapes, arbiter.contact_point_set
        one, other = (body.velocity_at_world_point(contact.points[0].point_a) for body in arbiter.bodies)
        blow = (one - other).dot(contact.normal) / self._physics.toughness
        for target in map(self._targets.get, shapes):
            if target in self._present:
                self._blows[target] = max(self._blows.get(target, 0), blow)
                if blow >= 1:
                    self._knock_out(target)

    def _knock_out(self, target: int) -> None:
        body = self._present.pop(target)
        self._out.add(target)
        self._poses = self._poses.copy()
        self._poses[target] = *body.position, body.angle
        self._space.remove(self._pieces[target].shape, body)


def _piece(piece: Piece) -> _Solid:
    body = pymunk.Body()
    outline = piece.outline
    drop = piece.h / 6 if piece.kind == ROOF else 0
    body.mass = _DENSITIES[piece.kind] * pymunk.area_for_poly(outline)
    body.moment, body.center_of_gravity = pymunk.moment_for_poly(body.mass, outline, (0, drop)), (0, -drop)
    shape = pymunk.Poly(body, outline)
    shape.collision_type = piece.kind
    return _Solid(body, shape)


def _ball(physics: SiegePhysics) -> _Solid:
    body = pymunk.Body(physics.shot_mass, pymunk.moment_for_circle(physics.shot_mass, 0, physics.shot_radius))
    return _Solid(body, pymunk.Circle(body, physics.shot_radius))


def _place(body: pymunk.Body, x: float, y: float, angle: float) -> None:
    """At rest, with nothing left of its past."""
    pymunk.Body.update_position(body, 0)  # Spends the push with which the solver was parting it from others.
    body.velocity, body.angular_velocity = (0, 0), 0
    body.angle = angle  # Before the position, as a body turns about its centre of gravity.
    body.position = x, y
