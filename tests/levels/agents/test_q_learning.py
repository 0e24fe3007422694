"""The Q-learner learns what can be learnt, and takes longer over what is harder."""

from statistics import median

import numpy as np
import pytest

import bocage
from bocage.core.errors import InvalidField, LimitExceeded
from bocage.levels.agents.q_learning import episodes_needed
from bocage.levels.problems import PROBLEMS
from tests.levels import checkers

MODELS = ["table", "network"]
SHORT = ".../##./.../.##/.##"
LONG = "/".join([*["." * 11, "#" * 10 + ".", "." * 11, "." + "#" * 10] * 2, "." * 11, *["#" * 10 + "."] * 2])


def learnt(problem, dna, seed=0, **fields):
    request = bocage.PlaytestRequest(problem=problem, dna=dna, agent="q_learning", seed=seed, **fields)
    return bocage.playtest_level(request)


def solution(problem, dna, **fields):
    return bocage.solve_level(bocage.SolveRequest(problem=problem, dna=dna, **fields))["moves"]


def needed(problem, dna, **fields):
    return median(learnt(problem, dna, seed, **fields)["episodes_needed"] for seed in range(10))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("dna", [PROBLEMS["dungeon"].example, "@..#..K/.K.D.../...#.#X"])
def test_it_learns_a_small_dungeon_with_either_model(model, dna):
    for seed in range(3):
        answer = learnt("dungeon", dna, seed, model=model)
        assert answer["success_rate"] > 0.8
        assert checkers.wins_dungeon(dna, answer["replay"]["moves"])


def test_the_table_finds_the_shortest_solution_of_a_small_puzzle():
    dna = PROBLEMS["sokoban"].example
    for seed in range(5):
        answer = learnt("sokoban", dna, seed)
        assert answer["success_rate"] > 0.8
        assert checkers.wins_sokoban(dna, answer["replay"]["moves"])
        assert len(answer["replay"]["moves"]) == checkers.sokoban_metrics(dna)["moves"]


@pytest.mark.parametrize("settings", [{}, {"model": "network", "episodes": 80}])
def test_a_long_maze_needs_more_episodes_than_a_short_one_and_fewer_once_shown(settings):
    assert [checkers.maze_metrics(dna)["path"] for dna in (SHORT, LONG)] == [8, 60]
    alone = needed("maze", LONG, **settings)
    assert alone > needed("maze", SHORT, **settings)
    assert alone > needed("maze", LONG, demonstrations=[solution("maze", LONG)], **settings)


@pytest.mark.parametrize("problem", ["maze", "dungeon", "sokoban"])
def test_a_learner_that_never_explores_repeats_the_solution_that_it_was_shown(problem):
    dna, options = PROBLEMS[problem].example, {"diagonal": True} if problem == "maze" else {}
    moves = solution(problem, dna, options=options)
    answer = learnt(problem, dna, options=options, demonstrations=["", moves[:3], moves], epsilon=0, episodes=1)
    assert answer["replay"]["moves"] == moves


def test_replay_speeds_learning_as_far_as_the_memory_reaches():
    dna = PROBLEMS["dungeon"].example
    assert needed("dungeon", dna) < needed("dungeon", dna, memory=1) < needed("dungeon", dna, batch=0)


@pytest.mark.parametrize("model", MODELS)
def test_the_seed_decides_the_answer(model):
    first, again, other = (learnt("maze", LONG, seed, model=model, episodes=20) for seed in (1, 1, 2))
    assert first == again
    assert first["heatmap"] != other["heatmap"]


def test_a_level_that_cannot_be_won_is_never_learnt():
    answer = learnt("dungeon", "@.D.KX")
    assert (answer["success_rate"], answer["episodes_needed"], answer["replay"]["won"]) == (0, None, False)


@pytest.mark.parametrize(("problem", "dna"), [("maze", "."), ("sokoban", "@*")])
def test_a_level_that_starts_won_takes_no_steps(problem, dna):
    answer = learnt(problem, dna)
    assert (answer["success_rate"], answer["mean_steps"], answer["replay"]["moves"]) == (1, 0, "")


@pytest.mark.parametrize(
    ("results", "episode"), [("1" * 9, None), ("1" * 10, 10), ("0001111011111", 13), ("11110" * 9, None)]
)
def test_a_level_is_learnt_when_nine_of_the_last_ten_episodes_are_won(results, episode):
    assert episodes_needed(np.array([result == "1" for result in results])) == episode


@pytest.mark.parametrize(
    ("problem", "dna", "moves", "message"),
    [
        ("dungeon", "@.DKX", "rr", "Move 2, `r`, is blocked, with the player in row 1, column 2"),
        ("dungeon", "@.X", "rrl", "Move 3, `l`, comes after the level is won"),
        ("maze", "../..", "7", "Move 1, `7`, is not a move"),
        ("sokoban", "@ $.", "RR", "Move 1, `R`, is a capital but pushes no crate"),
    ],
)
def test_an_illegal_move_is_named_with_its_place(problem, dna, moves, message):
    with pytest.raises(InvalidField, match=f"`demonstrations.1`: {message}"):
        learnt(problem, dna, demonstrations=["", moves])


@pytest.mark.parametrize(
    ("problem", "dna", "fields", "limit"),
    [
        ("dungeon", "@KKKK/KKKKK/KKKKX", {"limits": {"max_play_memory": 400}}, "max_play_memory"),
        ("maze", LONG, {"memory": 10**9}, "max_play_memory"),
        ("maze", LONG, {"episodes": 10**6, "batch": 1000}, "max_play_work"),
    ],
)
def test_too_much_to_learn_is_refused_with_the_name_of_the_limit(problem, dna, fields, limit):
    with pytest.raises(LimitExceeded, match=limit):
        learnt(problem, dna, **fields)
