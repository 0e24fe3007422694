"""Each problem's own operators make tidy levels, at any size, around any locked cells."""

import numpy as np
import pytest

import bocage
from bocage.core.kernel_random import ArrayRng
from bocage.levels.genomes import Locks
from bocage.levels.scoring.spec import LevelSpec

BRED = ["maze", "dungeon", "sokoban", "platformer", "course"]
PRESETS = [(one["name"], preset) for one in bocage.list_problems()["problems"] for preset in one["presets"]]


def problem_of(name, **fields):
    return LevelSpec(name, **fields).problem_for(bocage.Limits())


def bred(problem, seed, locks=None, count=20):
    draws = ArrayRng(seed)
    genomes = problem.spawn(draws, count, locks)
    for _ in range(8):
        genomes = problem.mutate(draws, genomes, locks)
    return genomes


@pytest.mark.parametrize(
    ("name", "always"),
    [
        ("maze", {"room_share": 0}),
        ("dungeon", {"regions": 1, "starts": 1, "exits": 1, "dead_ends": 0}),
        ("sokoban", {"players": 1}),
        ("platformer", {"broken_pipes": 0, "floating_enemies": 0}),
        ("course", {"broken_pipes": 0}),
    ],
)
def test_mutation_keeps_levels_tidy_and_follows_its_seed(name, always):
    problem = problem_of(name)
    genomes = bred(problem, 1)
    metrics = problem.measure(genomes, problem.metrics)
    assert {metric: set(metrics[metric].tolist()) for metric in always} == {m: {v} for m, v in always.items()}
    assert (genomes == bred(problem, 1)).all()
    assert len(np.unique(genomes, axis=0)) == len(genomes)


@pytest.mark.parametrize("name", BRED)
@pytest.mark.parametrize("share", [0.3, 1])
def test_locked_cells_never_change(name, share):
    problem = problem_of(name)
    locks = Locks(ArrayRng(1).random(problem.genome.length) < share, problem.genome.random(ArrayRng(2), 1)[0])
    assert (bred(problem, 3, locks, count=5) == locks.values)[:, locks.mask].all()


@pytest.mark.parametrize("name", BRED)
@pytest.mark.parametrize(("width", "height"), [(1, 2), (2, 2), (9, 2), (3, 8)])
def test_the_smallest_levels_can_be_bred(name, width, height):
    problem = problem_of(name, options={"length": width} if name == "course" else {"width": width, "height": height})
    assert all(len(values) == 4 for values in problem.measure(bred(problem, 1, count=4), problem.metrics).values())


def test_breeding_writes_every_letter_of_the_games_and_none_that_it_replaced():
    problem = problem_of("dungeon", legend={"O": "enemy", "G": "enemy", "W": "wall"})
    letters = set("".join(map(problem.genome.write, bred(problem, 1))))
    assert letters & set("OGWe#") == set("OGW")


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_every_preset_can_be_met(name, preset):
    assert bocage.evolve_levels(bocage.EvolveRequest(problem=name, preset=preset, seed=1))["best"]["feasible"]
