"""Siege: the two-stage GA beside random shots, and the share of its time that pymunk's step takes."""

import signal
from collections.abc import Iterator
from functools import cache
from random import Random
from types import FrameType

import pymunk

import bocage
from benchmarks.harness import Row, at_least
from bocage.levels.forts.pieces import read_fort
from bocage.levels.forts.shots import SiegePhysics
from bocage.levels.forts.simulation import FortSimulation
from bocage.levels.solvers.siege import Attempt, ShotSimulator, at_random, two_stages

FORTS = 30
BUDGETS = (100, 300, 1200)


def against_random_shots() -> Iterator[Row]:
    sites = [FortSimulation(read_fort(_evolved(seed), "dna"), SiegePhysics()) for seed in range(FORTS)]
    bred = [(simulator := ShotSimulator(site)).best_of(two_stages(simulator, Random(0)), BUDGETS[-1]) for site in sites]
    drawn = [ShotSimulator(site).best_of(at_random(site, Random(0)), BUDGETS[-1]) for site in sites]
    for budget in BUDGETS:
        ours, theirs = _wins(bred, budget), _wins(drawn, budget)
        work = f"Of {FORTS} evolved forts, those that the two-stage GA clears in {budget:,} simulations"
        yield Row(work, str(ours), f"Random shots: {theirs}", ours / max(theirs, 1))
    ours, theirs = (sum(attempt.simulations for attempt in attempts) / FORTS for attempts in (bred, drawn))
    yield Row("Mean simulations that it spends on one", f"{ours:.0f}", f"Random shots: {theirs:.0f}", theirs / ours)


def share_of_step() -> Iterator[Row]:
    """By sampling, as a stopwatch round so short a call would weigh on the result."""
    requests = [bocage.SolveRequest(problem="siege", dna=_evolved(seed)) for seed in range(10)]
    samples: list[bool] = []
    signal.signal(signal.SIGPROF, lambda number, frame: samples.append(_is_in_step(frame)))
    signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002)
    try:
        for request in requests:
            bocage.solve_level(request)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    work, inside = "Solving 10 evolved forts: samples of CPU time inside pymunk's step", sum(samples)
    yield Row(work, f"{inside:,}", f"In all: {len(samples):,}", inside / len(samples), at_least(0.7))


def _is_in_step(frame: FrameType | None) -> bool:
    """A callback of ours, which the step calls, counts as outside it."""
    while frame and frame.f_globals.get("__name__", "").startswith("pymunk"):
        if frame.f_code is pymunk.Space.step.__code__:
            return True
        frame = frame.f_back
    return False


@cache
def _evolved(seed: int) -> str:
    return bocage.evolve_levels(bocage.EvolveRequest(problem="siege", seed=seed))["best"]["dna"]


def _wins(attempts: list[Attempt], budget: int) -> int:
    return sum(not attempt.targets_left and attempt.simulations <= budget for attempt in attempts)


BENCHMARKS = [against_random_shots, share_of_step]
