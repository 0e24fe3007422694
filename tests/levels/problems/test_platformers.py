"""Where a side-scroller's player starts, what it cannot pass, and when it has arrived."""

import pytest

import bocage
from bocage.core.errors import InvalidField
from tests.levels import checkers
from tests.support.corpus import corpus
from tests.support.runs import search

CAVE = "XXXXXXXXXX/XXXXXXXXXX/XXXXXXXXXX/----------/----------/XXXXXXXXXX"
SEALED = "-------X----/-------X----/-------X----/-------X----/------X-----/XXXXXXXXXXXX"
PIT = "/".join(["-" * 20] * 13 + ["X" * 12 + "-" * 8])
TWO_FLOORS = "---X--/XXXXXX/------/XXXXXX"


def solved(dna, problem="platformer", **fields):
    return bocage.solve_level(bocage.SolveRequest(problem=problem, dna=dna, **fields))


def success(dna, problem="platformer"):
    return bocage.playtest_level(bocage.PlaytestRequest(problem=problem, dna=dna, seed=1))["success_rate"]


@pytest.mark.parametrize("dna", [CAVE, "XXXXXX/XX----/XXXXXX", "------/--XXXX", "---/XXX"])
def test_the_player_starts_on_the_first_ground(dna):
    assert checkers.finishes_platformer(dna, solved(dna)["moves"]) and success(dna) > 0


@pytest.mark.parametrize(
    ("problem", "dna"),
    [
        ("platformer", SEALED),
        ("platformer", PIT),
        ("course", "____gggggggg"),
        ("platformer", "/".join(["-" * 12] * 4 + ["----X-------"] * 6 + ["X" * 12])),
        ("platformer", "------/------/------/XXXXXX/X--X--/XXXXXX"),
    ],
    ids=["a sealed corner", "a pit at the end", "a course's", "a high wall near the start", "a cave under the sky"],
)
def test_neither_the_solver_nor_chance_gets_through(problem, dna):
    assert solved(dna, problem)["status"] == "unsolvable" and success(dna, problem) == 0
    assert bocage.evaluate_level(bocage.EvaluateRequest(problem=problem, dna=dna))["metrics"]["progress"] < 1


def test_a_games_own_arc_does_not_pass_through_a_wall():
    assert solved("--X--/--X--/XXXXX", options={"jumps": [[[2, -1]]]})["status"] == "unsolvable"


@pytest.mark.parametrize(
    ("dna", "fields"),
    [
        ("@" + TWO_FLOORS[1:], {}),
        ("M" + TWO_FLOORS[1:], {}),
        ("P" + TWO_FLOORS[1:], {"legend": {"P": "start"}}),
        (TWO_FLOORS, {"options": {"start": [1, 1]}}),
    ],
)
def test_a_level_or_an_option_says_where_to_start(dna, fields):
    assert (solved(TWO_FLOORS)["status"], solved(dna, **fields)["status"]) == ("solved", "unsolvable")


@pytest.mark.parametrize("start", [[4, 1], [7, 1], [1, 4]])
def test_a_start_in_a_wall_or_out_of_the_level_is_refused(start):
    with pytest.raises(InvalidField, match=r"options\.start"):
        solved(TWO_FLOORS, options={"start": start})


def test_a_search_keeps_the_start():
    dna = "/".join(["-" * 30] * 6 + ["---@" + "-" * 26, "X" * 30])
    found = search(problem="platformer", dna=dna, maximize="coins", max_evaluations=200, seed=1)["best"]["dna"]
    assert found.index("@") == dna.index("@") and found != dna.replace("/", "\n")


def test_all_the_real_levels_are_finished():
    levels = [path.read_text() for path in corpus("data", "platformer").glob("mario-*.txt")]
    assert len(levels) == 9 and all(checkers.finishes_platformer(dna, solved(dna)["moves"]) for dna in levels)
