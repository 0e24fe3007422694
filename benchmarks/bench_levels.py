"""Levels: breeding beside DEAP, and how its time grows."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from statistics import median
from typing import Any

import bocage
from benchmarks.harness import Row, Unavailable, at_least, at_most, duration, rate, serving, timed, timed_in_turn

MAZES = {"problem": "maze", "seed": 1, "stop_early": False}
SEEDS = range(5)


def mazes() -> Iterator[Row]:
    breed = partial(_deap().breed_mazes, side=14, population=100, generations=20)
    theirs = breed() / timed(breed, repeats=3).wall
    with serving() as server:

        def fetch() -> int:
            answer = server.client.post("/v1/levels/evolve", json=MAZES | {"generations": 500})
            return answer.raise_for_status().json()["evaluations"]

        ours = fetch() / timed(fetch).wall
    work = "14 x 14 mazes bred and scored, over HTTP, population 100"
    yield Row(work, rate(ours), f"DEAP: {rate(theirs)}", ours / theirs, at_least(30))


def queens() -> Iterator[Row]:
    def solve(seed: int) -> None:
        assert _evolve(problem="queens", options={"n": 64}, seed=seed)["best"]["feasible"]

    solve(0)
    ours, deap = _median_seconds(solve), partial(_deap().solve_queens, 64)
    theirs = _median_seconds(partial(deap, population=300, tournament=3, crossing=0.5, mutating=0.2))
    work = "64 queens by GA, median of 5 seeds"
    yield Row(work, duration(ours), f"DEAP, with usual settings: {duration(theirs)}", theirs / ours, at_least(30))
    theirs = _median_seconds(partial(deap, population=100, tournament=16, crossing=0.1, mutating=1))
    yield Row("The same", duration(ours), f"DEAP, with our settings: {duration(theirs)}", theirs / ours)


def scaling() -> Iterator[Row]:
    breed = partial(_evolve, **MAZES, generations=30)
    small, large = timed_in_turn(partial(breed, population=1000), partial(breed, population=10_000), repeats=3)
    work = "30 generations of 10,000 mazes"
    yield Row(work, duration(large.wall), f"1,000: {duration(small.wall)}", large.wall / small.wall, at_most(13))
    sizes = ({"width": 40, "height": 25}, {"width": 100, "height": 100})
    small, large = timed_in_turn(*(partial(breed, options=size) for size in sizes), repeats=3)
    work = "30 generations of mazes of 10,000 cells"
    yield Row(work, duration(large.wall), f"1,000: {duration(small.wall)}", large.wall / small.wall, at_most(13))


def _evolve(**fields: Any) -> bocage.RunAnswer:
    return bocage.evolve_levels(bocage.EvolveRequest(**fields))


def _median_seconds(solve: Callable[[int], None]) -> float:
    def seconds(seed: int) -> float:
        started = time.perf_counter()
        solve(seed)
        return time.perf_counter() - started

    return median(map(seconds, SEEDS))


def _deap() -> Any:
    try:
        return import_module("benchmarks.deap_peer")
    except ModuleNotFoundError:
        raise Unavailable("it needs DEAP, from benchmarks/requirements.txt") from None


BENCHMARKS = [mazes, queens, scaling]
