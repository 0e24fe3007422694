"""How a fort stands and falls, by pymunk.

A copied `Space` does not go on as its original does. So each shot gets a new one, built from where the pieces lay after
the last: its outcome depends on nothing else, which makes it safe to remember and exact to replay.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pymunk
from numpy.typing import NDArray

from bocage.formats.drawing import Points
from bocage.levels.forts.pieces import BLOCK, ROOF, STONE, TARGET, Fort
from bocage.levels.forts.shots import TICK, Flight, Physics, Shot, flight_of
from bocage.levels.forts.survey import span

BEAT = 12
"""Steps between looks at the world: a tenth of a second."""

_DENSITIES = {BLOCK: 100, STONE: 400, ROOF: 50, TARGET: 60}
_BEATS_TO_STAND, _BEATS_OF_A_BALL, _BEATS_TO_SETTLE = 30, 15, 40
_STIRRED = 0.1
"""A fort stands if none of its corners moves this far."""
_ITERATIONS = 20
_SLOP, _IDLE_SPEED, _IDLE_TIME = 0.002, 0.05, 0.2
_GROUND_DEPTH, _GROUND_REACH = 50, 5000


class Scene(NamedTuple):
    poses: Points
    """(pieces, 3): each one's x, y and angle."""
    out: frozenset[int] = frozenset()
    """The targets that are knocked out, and gone."""
    ball: tuple[float, float] | None = None


class Strike(NamedTuple):
    flight: Flight
    after: Scene


class Site:
    """A fort on its ground, before the cannon."""

    def __init__(self, fort: Fort, physics: Physics) -> None:
        self.fort, self.physics = fort, physics
        self.cannon = span(fort)[0] - physics.distance
        self.targets = frozenset(at for at, piece in enumerate(fort) if piece.kind == TARGET)
        self.start = Scene(np.array([(piece.x, piece.y, 0) for piece in fort], float))
        self._outlines = np.array([(piece.outline * 2)[:4] for piece in fort])

    def stands(self) -> bool:
        world = _World(self, self.start)
        for _ in range(_BEATS_TO_STAND):
            world.advance()
            if world.is_still:
                break
        return not world.out and self.displacements(world.scene()).max() < _STIRRED

    def fire(self, scene: Scene, shot: Shot, watch: Callable[[Scene], None] | None = None) -> Strike:
        """`watch` sees each beat, from the moment that the shot reaches the fort."""
        flight = flight_of(shot, self.cannon, self.physics)
        arrival = self._arrival(flight, scene)
        if arrival is None:
            return Strike(flight, scene)
        flight, world = flight.until(max(arrival, 1)), _World(self, scene)
        world.throw(flight.places[-1].tolist(), flight.velocities[-1].tolist())
        for beat in range(_BEATS_TO_SETTLE):
            if beat == _BEATS_OF_A_BALL:
                world.clear_ball()
            world.advance()
            if watch:
                watch(world.scene())
            if beat >= _BEATS_OF_A_BALL and world.is_still:
                break
        return Strike(flight, world.scene())

    def volley(self, shots: Sequence[Shot]) -> list[Strike]:
        """From the start, until the shots or the targets run out."""
        strikes, scene = [], self.start
        for shot in shots:
            strikes.append(self.fire(scene, shot))
            if self.is_won(scene := strikes[-1].after):
                break
        return strikes

    def is_won(self, scene: Scene) -> bool:
        return scene.out == self.targets

    def corners(self, scene: Scene) -> Points:
        """(pieces, 4, 2). A roof has its first corner twice."""
        turns = np.exp(1j * scene.poses[:, 2:])
        turned = (self._outlines[..., 0] + 1j * self._outlines[..., 1]) * turns
        return np.asarray(np.stack([turned.real, turned.imag], axis=2) + scene.poses[:, None, :2])

    def displacements(self, scene: Scene) -> NDArray[np.float64]:
        """For each piece, about how far a corner is from where it was built."""
        moves = np.abs(scene.poses - self.start.poses)
        return np.asarray(moves[:, 0] + moves[:, 1] + moves[:, 2] * np.abs(self._outlines[:, 0]).max(axis=1))

    def _arrival(self, flight: Flight, scene: Scene) -> int | None:
        """The first step at which the shot is inside the box round a piece."""
        corners = np.delete(self.corners(scene), sorted(scene.out), axis=0)
        low, high = corners.min(axis=1) - self.physics.shot_radius, corners.max(axis=1) + self.physics.shot_radius
        first, last = flight.places[:, 0].searchsorted([low[:, 0].min(), high[:, 0].max()])
        x, y = flight.places[first:last, :1], flight.places[first:last, 1:]
        inside = ((low[:, 0] <= x) & (x <= high[:, 0]) & (low[:, 1] <= y) & (y <= high[:, 1])).any(axis=1)
        return int(first + inside.argmax()) if inside.any() else None


class _World:
    def __init__(self, site: Site, scene: Scene) -> None:
        self.out = set(scene.out)
        self._physics, self._poses = site.physics, scene.poses
        self._ball: pymunk.Body | None = None
        self._space = space = pymunk.Space()
        space.solver_mode = pymunk.SolverMode.BASELINE  # The others give results that depend on the processor.
        space.gravity, space.iterations, space.collision_slop = (0, -site.physics.gravity), _ITERATIONS, _SLOP
        space.idle_speed_threshold, space.sleep_time_threshold = _IDLE_SPEED, _IDLE_TIME
        ground = pymunk.Poly.create_box_bb(
            space.static_body, pymunk.BB(-_GROUND_REACH, -_GROUND_DEPTH, _GROUND_REACH, 0)
        )
        self._add(ground)
        self._bodies: dict[int, pymunk.Body] = {}
        targets: dict[pymunk.Shape, int] = {}
        for at, (piece, (x, y, angle)) in enumerate(zip(site.fort, scene.poses.tolist(), strict=True)):
            if at not in scene.out:
                body = self._bodies[at] = pymunk.Body()
                shape = pymunk.Poly(body, piece.outline)
                shape.density = _DENSITIES[piece.kind]
                if piece.kind == TARGET:
                    shape.collision_type, targets[shape] = TARGET, at
                self._add(shape, body)
                body.angle = angle  # First, as a body turns about its centre of gravity and not its position.
                body.position = x, y
        space.on_collision(TARGET, None, begin=_meet, data=_Stakes(targets, self.out, site.physics.toughness))

    @property
    def is_still(self) -> bool:
        return all(body.is_sleeping for at, body in self._bodies.items() if at not in self.out)

    def throw(self, place: list[float], velocity: list[float]) -> None:
        self._ball = ball = pymunk.Body()
        shape = pymunk.Circle(ball, self._physics.shot_radius)
        shape.mass = self._physics.shot_mass
        ball.position, ball.velocity = (place[0], place[1]), (velocity[0], velocity[1])
        self._add(shape, ball)

    def clear_ball(self) -> None:
        if self._ball:
            self._space.remove(*self._ball.shapes, self._ball)
            self._ball = None

    def advance(self) -> None:
        step = self._space.step
        for _ in range(BEAT):
            step(TICK)

    def scene(self) -> Scene:
        poses = self._poses.copy()
        poses[list(self._bodies)] = [(*body.position, body.angle) for body in self._bodies.values()]
        return Scene(poses, frozenset(self.out), self._ball.position if self._ball else None)

    def _add(self, shape: pymunk.Shape, *body: pymunk.Body) -> None:
        shape.friction = self._physics.friction**0.5  # pymunk multiplies those of the two shapes.
        self._space.add(*body, shape)


class _Stakes(NamedTuple):
    """What a collision needs to know. It holds no `_World`, which would then wait for the garbage collector."""

    targets: dict[pymunk.Shape, int]
    out: set[int]
    toughness: float


def _meet(arbiter: pymunk.Arbiter, space: pymunk.Space, stakes: Any) -> None:
    """Knocks out a target that meets something fast enough."""
    (one, other), contact = arbiter.bodies, arbiter.contact_point_set
    point = contact.points[0].point_a
    closing = (one.velocity_at_world_point(point) - other.velocity_at_world_point(point)).dot(contact.normal)
    if closing >= stakes.toughness:
        for shape in arbiter.shapes:
            if (target := stakes.targets.get(shape)) is not None and target not in stakes.out:
                stakes.out.add(target)
                space.remove(shape, shape.body)
