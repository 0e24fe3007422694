"""What an answer says of a level is true, or is said to be unknown."""

from random import Random

import pytest

import bocage
from tests.levels import checkers
from tests.support.runs import evolve, search

FOUR_CRATES = "##########/#        #/# $ $ $  #/#   ##   #/#  $   ..#/#@     ..#/##########"


def evaluate(problem, dna, **fields):
    return bocage.evaluate_level(bocage.EvaluateRequest(problem=problem, dna=dna, **fields))


def playtest(problem, dna, **fields):
    return bocage.playtest_level(bocage.PlaytestRequest(problem=problem, dna=dna, seed=1, **fields))


def test_evaluate_searches_as_far_as_solve():
    metrics = evaluate("sokoban", FOUR_CRATES)["metrics"]
    assert (metrics["solved"], metrics["moves"]) == (1, 49)


@pytest.mark.parametrize(
    ("problem", "dna", "metric"),
    [("sokoban", FOUR_CRATES, "solved"), ("dungeon", "@.........KX", "solved"), ("connect", ".../.../...", "value")],
)
def test_not_known_is_never_given_as_no(problem, dna, metric):
    answer = evaluate(problem, dna, options={"search_nodes": 5}, targets={metric: bocage.Target(max=0)})
    assert metric not in answer["metrics"] and {"target": metric, "value": None, "max": 0} in answer["missed"]
    assert [warning["code"] for warning in answer["warnings"]] == ["not-known"]


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_mazes_path_is_exact_and_is_what_is_solved(diagonal):
    random = Random(1)
    for _ in range(60):
        dna = "/".join("".join(random.choices(".#", (5, 2), k=9)) for _ in range(7))
        level = {"problem": "maze", "dna": dna, "options": {"diagonal": diagonal}}
        path = checkers.maze_metrics(dna, diagonal)["path"]
        assert (
            evaluate(**level)["metrics"]["path"] == bocage.solve_level(bocage.SolveRequest(**level))["length"] == path
        )


@pytest.mark.parametrize(("run", "seed"), [(evolve, 8), (evolve, 1), (search, 8)])
def test_a_bred_maze_with_loops_has_the_path_that_is_asked_for(run, seed):
    answer = run(problem="maze", preset="braided", targets={"path": {"min": 28, "max": 30}}, seed=seed, count=2)
    assert answer["stopped"] == "found"
    for level in answer["levels"]:
        assert 28 <= checkers.maze_metrics(level["dna"])["path"] == level["metrics"]["path"] <= 30


def test_an_archive_is_filled_by_default_and_each_elite_is_in_its_true_cell():
    fields = {"problem": "maze", "algorithm": "map_elites", "seed": 1, "generations": 20}
    fields |= {
        "options": {"width": 9, "height": 9},
        "axes": [{"metric": "path", "min": 0, "max": 50, "bins": 50}, "rooms"],
    }
    answer = evolve(**fields)
    assert answer["evaluations"] == 2100 > evolve(**fields, stop_early=True)["evaluations"]
    elites = answer["archive"]["elites"]
    assert [elite["cell"][0] for elite in elites] == [checkers.maze_metrics(elite["dna"])["path"] for elite in elites]


@pytest.mark.parametrize(
    "fields",
    [
        {"options": {"doors": 2}, "seed": 16},
        {"options": {"doors": 1}, "seed": 2},
        {"targets": {"doors": {"min": 2, "max": 2}, "keys": {"min": 2, "max": 2}}, "seed": 16},
    ],
)
def test_a_dungeons_doors_are_on_the_way(fields):
    dna = evolve(problem="dungeon", **fields)["best"]["dna"]
    x, y = next(cell for cell, tile in checkers.cells_of(dna).items() if tile == "@")
    trodden = set()
    for move in bocage.solve_level(bocage.SolveRequest(problem="dungeon", dna=dna))["moves"]:
        x, y = checkers.moved((x, y), move)
        trodden.add((x, y))
    assert "D" in dna and {cell for cell, tile in checkers.cells_of(dna).items() if tile == "D"} <= trodden


def test_a_target_may_put_doors_off_the_way():
    best = evolve(problem="dungeon", options={"doors": 2}, targets={"doors_opened": {"max": 0}}, seed=16)["best"]
    assert best["feasible"] and (best["metrics"]["doors"], best["metrics"]["doors_opened"]) == (2, 0)


def test_a_large_maze_is_learnt_with_the_defaults():
    fields = {"options": {"width": 45, "height": 45}, "preset": "labyrinth", "population": 10, "generations": 3}
    maze = evolve(problem="maze", **fields, seed=1)["best"]
    assert maze["metrics"]["path"] > 500 and playtest("maze", maze["dna"])["success_rate"] > 0.9


@pytest.mark.parametrize(("problem", "dna"), [("course", "_" * 1200), ("sticks", "5000")])
def test_an_episode_is_as_long_as_the_level_needs(problem, dna):
    assert playtest(problem, dna, agent="random", episodes=20)["success_rate"] > 0


def test_a_puzzle_that_is_beyond_the_learner_is_played_by_the_planner():
    answer = playtest("sokoban", FOUR_CRATES)
    assert (answer["agent"], answer["success_rate"]) == ("planner", 1)
    assert checkers.wins_sokoban(FOUR_CRATES, answer["replay"]["moves"])
    assert playtest("sokoban", FOUR_CRATES, agent="q_learning")["agent"] == "q_learning"


def test_the_planner_wins_just_what_can_be_won_and_needs_more_for_a_harder_puzzle():
    needed = [playtest("sokoban", dna, agent="planner")["positions_needed"] for dna in ("@$.", FOUR_CRATES, "@$$..")]
    assert needed[0] < needed[1] and needed[2] is None
