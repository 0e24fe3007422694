"""Finds shots that knock out a fort's targets, by a genetic algorithm in two stages.

The first evolves single shots for the damage that they do, and the second evolves volleys out of the best of those.
"""

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from bocage.core.kernel_random import PythonRng
from bocage.levels.forts.bodies import Snapshot
from bocage.levels.forts.shots import SHOTS, STEEPEST, CannonShot, Flight
from bocage.levels.forts.simulation import FortSimulation, ShotOutcome

Volley = tuple[CannonShot, ...]

_SINGLES, _GENERATIONS, _PATIENCE = 50, 30, 2
_VOLLEYS, _STALE_VOLLEYS = 20, 6
_KEPT_OF_EACH_EFFECT = 4
_TOURNAMENT = 3
_FRESH = 0.15
_SLOWEST = 0.5
"""As a share of the greatest speed."""
_FELLED = 1.5
"""A piece that has moved this many metres has taken all the damage that it can."""


class Attempt(NamedTuple):
    """The best volley that was found."""

    shots: Volley
    targets_left: frozenset[int]
    simulations: int


class ShotSimulator:
    """Fires volleys, and simulates each shot only once after the same shots before it."""

    def __init__(self, siege: FortSimulation, watch: Callable[[Flight], None] | None = None) -> None:
        self.siege, self._watch = siege, watch
        self._snapshots: dict[Volley, Snapshot] = {(): siege.start}
        self.damage: dict[Volley, float] = {(): 0}

    def best_of(self, volleys: Iterator[Volley], budget: int) -> Attempt:
        """Stops at the first win, or when `budget` shots have been simulated, or when the volleys run out."""
        best: Volley = ()
        for fired in islice(self._new_shots(volleys), budget):
            if not best or self.damage[fired] > self.damage[best]:
                best = fired
            if self.siege.is_won(self._snapshots[fired]):
                break
        return self._attempt(best)

    def last_of(self, volley: Volley, budget: int) -> Attempt:
        """Fires one volley, as far as its first win."""
        return self._attempt(volley[: self.best_of(iter([volley]), budget).simulations])

    def effect(self, volley: Volley) -> frozenset[int]:
        return self._snapshots[volley].out

    def _attempt(self, volley: Volley) -> Attempt:
        return Attempt(volley, self.siege.targets - self.effect(volley), len(self._snapshots) - 1)

    def _new_shots(self, volleys: Iterator[Volley]) -> Iterator[Volley]:
        for volley in volleys:
            for fired in (volley[: last + 1] for last in range(len(volley))):
                if fired not in self._snapshots:
                    outcome = self.siege.fire(self._snapshots[fired[:-1]], fired[-1])
                    self._snapshots[fired], self.damage[fired] = outcome.after, self._damage_by(outcome)
                    if self._watch:
                        self._watch(outcome.flight)
                    yield fired

    def _damage_by(self, outcome: ShotOutcome) -> float:
        """One for each target that is out, and less than one for a near miss and all that has been moved."""
        moved = np.minimum(self.siege.displacements(outcome.after), _FELLED)
        return len(outcome.after.out) + 0.5 * outcome.near_miss + 0.4 * float(moved.sum()) / (_FELLED * len(moved))


def two_stages(simulator: ShotSimulator, random: PythonRng, length: int = SHOTS) -> Iterator[Volley]:
    """The volleys to try, without end. The simulator must fire each before the next is drawn."""
    while True:
        singles: list[Volley] = []
        yield from _evolve_singles(simulator, random, singles)
        if length > 1:
            yield from _evolve_volleys(simulator, random, _useful(simulator, singles), length)


def at_random(siege: FortSimulation, random: PythonRng, length: int = SHOTS) -> Iterator[Volley]:
    return (tuple(_random_shot(siege, random) for _ in range(length)) for _ in count())


def _evolve_singles(simulator: ShotSimulator, random: PythonRng, tried: list[Volley]) -> Iterator[Volley]:
    """Goes on while it finds shots that knock out new sets of targets."""
    siege, effects, stale = simulator.siege, set[frozenset[int]](), 0
    members: list[Volley] = []
    children = list(islice(at_random(siege, random, 1), _SINGLES))
    for _ in range(_GENERATIONS):
        yield from children
        tried += children
        found = set(map(simulator.effect, children))
        stale = stale + 1 if found <= effects else 0
        effects |= found
        if stale == _PATIENCE:
            return
        members = _survivors(simulator, members + children, _SINGLES)
        parents = ((_parent(random, members)[0], _parent(random, members)[0]) for _ in range(_SINGLES))
        children = [(_mutant(siege, random, _crossed(random, *pair)),) for pair in parents]


def _evolve_volleys(
    simulator: ShotSimulator, random: PythonRng, pool: list[CannonShot], length: int
) -> Iterator[Volley]:
    """Goes on while its best gets better."""
    members: list[Volley] = []
    children = [tuple(random.choices(pool, k=length)) for _ in range(_VOLLEYS)]
    best, stale = 0.0, 0
    while stale < _STALE_VOLLEYS:
        yield from children
        members = _survivors(simulator, members + children, _VOLLEYS)
        best, stale = (best, stale + 1) if simulator.damage[members[0]] <= best else (simulator.damage[members[0]], 0)
        children = [_child_volley(simulator.siege, random, members, pool) for _ in range(_VOLLEYS)]


def _child_volley(siege: FortSimulation, random: PythonRng, members: list[Volley], pool: list[CannonShot]) -> Volley:
    shots = list(_parent(random, members))
    # A late change is the likelier: it keeps what the early shots did, and so costs fewer simulations.
    at = max(random.randrange(len(shots)), random.randrange(len(shots)))
    if random.random() < 0.2:
        shots[at:] = _parent(random, members)[at:]
    shots[at] = _mutant(siege, random, random.choice(pool) if random.random() < 0.5 else shots[at])
    return tuple(shots)


def _useful(simulator: ShotSimulator, singles: list[Volley]) -> list[CannonShot]:
    """The best few for each set of targets, so that a volley can be made of shots that do different work."""
    by_effect: dict[frozenset[int], list[CannonShot]] = {}
    for single in _survivors(simulator, singles, len(singles)):
        by_effect.setdefault(simulator.effect(single), []).append(single[0])
    return [shot for shots in by_effect.values() for shot in shots[:_KEPT_OF_EACH_EFFECT]]


def _survivors(simulator: ShotSimulator, volleys: list[Volley], most: int) -> list[Volley]:
    """The best first."""
    return sorted(dict.fromkeys(volleys), key=simulator.damage.__getitem__, reverse=True)[:most]


def _parent(random: PythonRng, members: list[Volley]) -> Volley:
    return members[min(random.randrange(len(members)) for _ in range(_TOURNAMENT))]


def _crossed(random: PythonRng, mother: CannonShot, father: CannonShot) -> CannonShot:
    """Most shots have one parent, since a lob and a flat shot that both hit have a child that misses."""
    return CannonShot(*map(random.choice, zip(mother, father, strict=True))) if random.random() < 0.2 else mother


def _mutant(siege: FortSimulation, random: PythonRng, shot: CannonShot) -> CannonShot:
    if random.random() < _FRESH:
        return _random_shot(siege, random)
    step = 10 ** random.uniform(-2, -0.8)
    genes = zip(shot, _ranges(siege), strict=True)
    return _aimed(siege, [gene + random.uniform(-step, step) * (high - low) for gene, (low, high) in genes])


def _random_shot(siege: FortSimulation, random: PythonRng) -> CannonShot:
    return _aimed(siege, [random.uniform(low, high) for low, high in _ranges(siege)])


def _aimed(siege: FortSimulation, genes: list[float]) -> CannonShot:
    """Within the cannon's range, and short to write."""
    return CannonShot(
        *(min(max(round(gene, 3), low), high) for gene, (low, high) in zip(genes, _ranges(siege), strict=True))
    )


def _ranges(siege: FortSimulation) -> tuple[tuple[float, float], ...]:
    speed = float(siege.physics.max_speed)
    return (0.0, float(STEEPEST)), (speed * _SLOWEST, speed), (0.0, round(2 * speed / siege.physics.gravity, 3))
