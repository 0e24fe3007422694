"""The kernels agree with the slow checkers, and targets turn metrics into a verdict."""

import random

import pytest

import bocage
from bocage.levels.scoring.objective import Objective
from bocage.levels.scoring.spec import LevelSpec
from tests.levels import checkers


def evaluated(problem, dna, **fields):
    return bocage.evaluate_level(bocage.EvaluateRequest(problem=problem, dna=dna, **fields))


def measured_together(problem, dnas, **fields):
    spec, limits = LevelSpec(problem, **fields), bocage.Limits()
    objective = Objective(spec, spec.problem_for(limits, dnas[0]), limits)
    return [level.metrics for level in objective.describe(objective.problem.genome.read(dnas))]


def noise(count, width, height, terrain, things=lambda draws: ""):
    draws = random.Random(width)
    for _ in range(count):
        cells, placed = draws.choices(terrain, k=width * height), things(draws)
        for cell, thing in zip(draws.sample(range(len(cells)), len(placed)), placed, strict=True):
            cells[cell] = thing
        yield "\n".join("".join(cells[start : start + width]) for start in range(0, len(cells), width))


def assert_agree(problem, dnas, checker, **fields):
    dnas = list(dnas)
    found = measured_together(problem, dnas, **fields)
    for dna, metrics in zip(dnas, found, strict=True):
        expected = checker(dna)
        assert {name: metrics[name] for name in expected} == expected, dna
    return found


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize(("width", "height"), [(1, 1), (9, 1), (2, 7), (9, 8)])
def test_mazes_are_measured_as_the_checker_does(width, height, diagonal):
    def checker(dna):
        return checkers.maze_metrics(dna, diagonal) | checkers.shape_metrics(dna)

    assert_agree("maze", noise(60, width, height, "#.."), checker, options={"diagonal": diagonal})


@pytest.mark.parametrize("needs_keys", [True, False])
def test_dungeons_are_measured_as_the_checker_does(needs_keys):
    dnas = noise(300, 5, 4, "#...", lambda draws: "@X" + "".join(draws.choices("KKKDDDDe$X", k=draws.randrange(6))))
    options = {"exit_needs_keys": needs_keys}
    found = assert_agree("dungeon", dnas, lambda dna: checkers.dungeon_metrics(dna, needs_keys), options=options)
    assert {(one["solved"], one["softlock"]) for one in found} == {(0, 0), (1, 0), (1, 1)}


def test_pruning_loses_no_sokoban_solution():
    dnas = noise(
        400, 5, 5, "#         ", lambda draws: draws.choice(["@$.", "+$", "@$$..", "@*$.", "@$..", "$.", "@$"])
    )
    assert sum(one["solved"] for one in assert_agree("sokoban", dnas, checkers.sokoban_metrics)) > 30


def test_platformers_are_measured_as_the_checker_does():
    dnas = [*noise(100, 24, 9, "-" * 16 + "XXXXS<>[]Eo"), *noise(100, 30, 9, "-" * 10 + "X")]
    found = assert_agree("platformer", dnas[:100], checkers.platformer_metrics)
    found += assert_agree("platformer", dnas[100:], checkers.platformer_metrics)
    assert {one["progress"] == 1 for one in found} == {True, False}


def test_courses_of_unlike_lengths_are_measured_as_the_levels_that_they_decode_to():
    draws = random.Random(1)
    dnas = ["".join(draws.choices("__ggggggg1234peb", k=draws.randint(3, 40))) for _ in range(60)]
    assert_agree("course", dnas, checkers.course_metrics)


def test_queens_conflict_as_the_checker_says():
    draws = random.Random(1)
    assert_agree("queens", [" ".join(draws.choices("1234567", k=7)) for _ in range(99)], checkers.queens_metrics)


def test_a_dungeon_may_have_more_keys_than_a_word_has_bits():
    assert evaluated("dungeon", "@" + "KD" * 50 + "X")["metrics"]["route"] == 101


def test_a_dungeon_is_not_called_free_of_softlocks_without_proof():
    dna = "@KDX/##../##../##../##../##.."
    assert evaluated("dungeon", dna)["metrics"]["softlock"] == 0
    unproved = evaluated("dungeon", dna, options={"search_nodes": 10})
    assert {"target": "softlock", "value": None, "min": 0, "max": 0} in unproved["missed"]


def test_a_sokoban_solution_counts_its_pushes_and_its_changes_of_crate():
    metrics = evaluated("sokoban", ". $@$ .")["metrics"]
    assert (metrics["moves"], metrics["pushes"], metrics["switches"]) == (6, 4, 1)


def test_every_example_meets_its_problems_targets():
    for problem in bocage.list_problems()["problems"]:
        level = evaluated(problem["name"], problem["example"])
        assert (level["feasible"], level["fitness"], level["missed"]) == (True, 1, [])
        assert level["metrics"].keys() == problem["metrics"].keys()


def test_a_target_replaces_its_default_whole_and_null_removes_it():
    assert evaluated("maze", "..#..")["missed"] == [
        {"target": "regions", "value": 2, "min": 1, "max": 1},
        {"target": "path", "value": 1, "min": 6},
    ]
    assert evaluated("maze", "..#..", targets={"regions": None, "path": {"max": 1}})["feasible"]


def test_every_target_in_force_is_listed_with_its_value_whether_it_is_met_or_not():
    level = evaluated("maze", "..../###.", targets={"regions": None, "path / width": {"max": 0.5}})
    assert level["targets"] == [
        {"target": "path", "value": 4, "min": 4 + 2},
        {"target": "path / width", "value": 1, "max": 0.5},
    ]
    met = evaluated("maze", "..../###.", targets={"path": {"min": 4}})
    assert ([one["target"] for one in met["targets"]], met["missed"]) == (["regions", "path"], [])


def test_a_problem_lists_its_symmetries():
    listed = {problem["name"]: problem["symmetries"] for problem in bocage.list_problems()["problems"]}
    assert (listed["maze"], listed["course"], listed["track"]) == (["left_right", "top_bottom"], ["left_right"], [])


def test_fitness_rises_as_a_target_comes_nearer_and_is_one_only_when_it_is_met():
    fitness = [evaluated("maze", ".....", targets={"path": {"min": low}})["fitness"] for low in (40, 8, 4 + 1e-9, 4)]
    assert 0 < fitness[0] < fitness[1] < fitness[2] < fitness[3] == 1


def test_letters_that_share_a_role_are_kept_apart():
    legend = {"O": "enemy", "G": "enemy", "W": "#"}
    level = evaluated("dungeon", "@OOGKXW", legend=legend, maximize='count("O") * 10 + enemies + width / 7')
    assert (level["dna"], level["score"]) == ("@OOGKXW", 24)


def test_an_expression_with_no_value_misses_its_target():
    level = evaluated("maze", "...", targets={"1 / rooms": {"min": 0}}, maximize="log(rooms)")
    assert level["score"] is None
    assert {"target": "1 / rooms", "value": None, "min": 0} in level["missed"]
