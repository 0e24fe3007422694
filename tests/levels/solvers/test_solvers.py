"""Solvers give legal moves, the fewest of them, and tell a proof from a guess."""

import json

import pytest

import bocage
from bocage.levels.files.reading import entries_in
from bocage.levels.problem import Setup
from tests.levels import checkers
from tests.support.corpus import corpus


def solved(problem, dna, **fields):
    return bocage.solve_level(bocage.SolveRequest(problem=problem, dna=dna, **fields))


def read_collection(text):
    return [entry.dna for entry in entries_in("sokoban", Setup(sample=text))]


def test_every_known_puzzle_is_solved_in_its_fewest_moves():
    firsts = {"microban_155.xsb": 1, "boxoban_test.txt": 0}
    files = {name: read_collection(corpus("data", "sokoban", name).read_text()) for name in firsts}
    assert [len(puzzles) for puzzles in files.values()] == [155, 1000]
    for known in json.loads(corpus("data", "sokoban", "optimal.json").read_text()):
        dna = files[known["file"]][known["level"] - firsts[known["file"]]]
        answer = solved("sokoban", dna)
        assert (answer["status"], answer["length"], answer["optimal"]) == ("solved", known["moves"], True)
        assert checkers.wins_sokoban(dna, answer["moves"])


@pytest.mark.parametrize("dna", ["######/#+ $ #/#    #/######", "6#|#+-$_#|#4-#|6#", "+ $ \r\n    \r\n"])
def test_a_player_who_starts_on_a_goal_goes_round_the_crate(dna):
    assert solved("sokoban", dna)["length"] == 7


def test_a_short_sokoban_row_ends_in_wall():
    assert solved("sokoban", "+ $ /  ")["status"] == "unsolvable"


def test_a_collection_is_read_past_its_titles_comments_and_decoration():
    text = "; Two #1\nFirst\n$ #####\n  #@$.# ; easy\n  #####\nTitle: 1 + 1\n\n5#|#.$@#|5#\n\n###\n"
    assert read_collection(text) == ["#######\n###@$.#\n#######", "#####\n#.$@#\n#####"]


@pytest.mark.parametrize(
    ("problem", "dna"), [("dungeon", "@.DKX"), ("dungeon", "@XK"), ("sokoban", "@$$.."), ("course", "___" + "g" * 30)]
)
def test_a_hopeless_level_is_proved_so(problem, dna):
    answer = solved(problem, dna)
    assert (answer["status"], answer["moves"], answer["optimal"]) == ("unsolvable", None, False)


@pytest.mark.parametrize(
    "problem", [one for one in bocage.list_problems()["problems"] if one["solver"]], ids=lambda one: one["name"]
)
def test_a_search_that_is_out_of_budget_proves_nothing(problem):
    name, dna = problem["name"], problem["example"]
    needed = solved(name, dna)["nodes"]
    assert solved(name, dna, max_nodes=needed)["status"] == "solved"
    assert solved(name, dna, max_nodes=needed - 1)["status"] == "unknown"


def test_a_dungeons_moves_win_it():
    dna = "K.@.D.K/.###.#D/....#.X"
    answer = solved("dungeon", dna)
    assert checkers.wins_dungeon(dna, answer["moves"])
    assert answer["length"] == checkers.dungeon_metrics(dna)["route"]


@pytest.mark.parametrize("name", ["mario-1-1.txt", "mario-1-2.txt"])
def test_real_platformer_levels_are_finished_with_the_corpus_arcs_and_with_ours(name):
    dna = corpus("data", "platformer", name).read_text()
    arcs = json.loads(corpus("data", "platformer", "jumps.json").read_text())["jumps"]
    assert checkers.finishes_platformer(dna, solved("platformer", dna, options={"jumps": arcs})["moves"], arcs)
    assert checkers.finishes_platformer(dna, solved("platformer", dna)["moves"])


@pytest.mark.parametrize(("options", "wall", "gap"), [({}, 4, 9), ({"jump_height": 2, "jump_gap": 3}, 2, 3)])
def test_the_player_clears_just_the_wall_and_the_gap_that_are_promised(options, wall, gap):
    def status(wall, gap):
        columns = ["X"] * 15 + ["X" * (wall + 1)] + ["X"] * 15 + ["-"] * gap + ["X"] * 3
        dna = "\n".join("".join(column.ljust(12, "-")[y] for column in columns) for y in reversed(range(12)))
        return solved("platformer", dna, options=options)["status"]

    assert [status(wall, gap), status(wall + 1, gap), status(wall, gap + 1)] == ["solved", "unsolvable", "unsolvable"]
