from functools import reduce
from operator import xor
from random import Random

import numpy as np
import pytest

import bocage
from bocage.core.errors import InvalidField
from bocage.levels.games.game import NO_ACTION
from bocage.levels.problem import Setup
from bocage.levels.problems.connect import Connect
from bocage.levels.solvers.minimax import Minimax
from tests.levels.game_oracles import (
    CONNECT_FOUR,
    empty,
    has_line,
    moves_on,
    pile_moves,
    plain_minimax,
    played,
    solve,
    taken,
)
from tests.support.corpus import corpus


def evaluate(problem, dna, **options):
    return bocage.evaluate_level(bocage.EvaluateRequest(problem=problem, dna=dna, options=options))


def evolve(problem, seed, **fields):
    return bocage.evolve_levels(bocage.EvolveRequest(problem=problem, seed=seed, **fields))


def by_theory(piles, take):
    return 1 if reduce(xor, (size % (take + 1) for size in piles)) else -1


def test_minimax_agrees_with_plain_minimax_on_every_tic_tac_toe_position():
    problem, layer, seen = Connect(Setup({"width": 3, "height": 3})), {empty(3, 3)}, 0
    while layer:
        for rows in layer:
            game = problem.game(problem.genome.read(["/".join(rows)])[0])
            value, action, _ = Minimax(game).solve(10_000)
            assert value == plain_minimax(rows), rows
            if has_line(rows, 3) or not moves_on(rows):
                assert action == NO_ACTION
            else:
                assert -plain_minimax(played(rows, *game.moves_of([action]))) == value, rows
        seen += len(layer)
        layer = {played(rows, move) for rows in layer if not has_line(rows, 3) for move in moves_on(rows)}
    assert seen == 5478


def test_minimax_agrees_with_the_sign_of_every_connect_four_end_game():
    problem = Connect(Setup({"width": 7, "height": 6, **CONNECT_FOUR}))
    games = corpus("data", "connect4", "end_easy.txt").read_text().splitlines()
    assert len(games) == 1000
    for columns, score in map(str.split, games):
        cells = [["."] * 7 for _ in range(6)]
        for number, column in enumerate(columns):
            cells[5 - columns[:number].count(column)][int(column) - 1] = "xo"[number % 2]
        genes = problem.genome.read(["/".join(map("".join, cells))])[0]
        assert problem.solve(genes, 1_000_000).extra["value"] == np.sign(int(score)), columns


@pytest.mark.parametrize("gravity", [False, True])
def test_on_boards_with_blocks_and_pieces_every_move_of_the_solution_keeps_the_value(gravity):
    for chance in map(Random, range(40)):
        k = chance.choice([3, 3, 4])
        rows = tuple("".join(chance.choices(".#", [6, 1], k=5)) for _ in range(4))
        while len(moves_on(rows)) > 6 + 3 * gravity and moves_on(rows, gravity):
            quiet = [after for move in moves_on(rows, gravity) if not has_line(after := played(rows, move), k)]
            if not quiet:
                break
            rows = chance.choice(quiet)
        answer = solve("connect", "/".join(rows), k=k, gravity=gravity)
        value = answer["value"]
        for move in answer["moves"]:
            assert value == plain_minimax(rows, k, gravity)
            assert move in moves_on(rows, gravity) and not has_line(rows, k)
            rows, value = played(rows, move), -value
        assert value == (-1 if has_line(rows, k) else 0)
        assert has_line(rows, k) or not moves_on(rows, gravity)


def test_minimax_and_the_measures_agree_with_the_theory_of_subtraction_games():
    for chance in map(Random, range(80)):
        piles, take = [chance.randrange(14) for _ in range(chance.randint(1, 4))], chance.choice([1, 2, 3, 4, 5, 99])
        dna = " ".join(map(str, piles))
        answer, metrics = solve("sticks", dna, take=take), evaluate("sticks", dna, take=take)["metrics"]
        winning = [move for move in pile_moves(piles, take) if by_theory(taken(piles, move), take) == -1]
        assert answer["value"] == metrics["value"] == by_theory(piles, take)
        assert metrics["winning_moves"] == len(winning)
        assert not winning or answer["best_move"] in winning
        assert not any(reduce(taken, answer["moves"], piles))


@pytest.mark.parametrize("piles", [[9999], [1] * 15 + [2], [250, *[0] * 14, 5], [0] * 7 + [9996]])
def test_the_longest_and_the_widest_games_of_sticks_are_solved(piles):
    assert solve("sticks", " ".join(map(str, piles)))["value"] == by_theory(piles, 3)


def test_out_of_budget_the_move_is_that_of_the_deepest_finished_search():
    rows = (*empty(7, 4), "...o...", "..xx...")
    answer = solve("connect", "/".join(rows), 3000, **CONNECT_FOUR)
    assert (answer["status"], answer["value"], answer["moves"], answer["nodes"]) == ("unknown", None, None, 3000)
    assert answer["depth"] >= 4
    assert answer["best_move"] in ([2, 6], [5, 6]), "Any other move lets `x` make three with both ends open."


def test_the_least_budget_still_gives_a_legal_move_on_the_largest_board():
    answer = solve("connect", "/".join(empty(8, 8)), 1, k=5)
    assert answer["status"] == "unknown"
    assert answer["best_move"] in moves_on(empty(8, 8))


def test_a_large_board_is_solved_if_few_enough_cells_are_free():
    assert solve("connect", "/".join(["#" * 12] * 8 + ["####....####"] * 4))["value"] == 1


def test_a_value_that_is_not_proved_is_never_fair():
    ring = "..../.##./.##./...."
    assert evaluate("connect", ring)["feasible"]
    for unproved in (evaluate("connect", ring, search_nodes=20), evaluate("connect", "/".join(empty(9, 9)), k=9)):
        assert [missed["target"] for missed in unproved["missed"]] == ["value"]
        assert unproved["metrics"].get("value") is None


@pytest.mark.parametrize(
    ("dna", "gravity", "cause"),
    [
        ("xx./.../...", False, "2 `x` and 0 `o`"),
        ("o../.../...", False, "0 `x` and 1 `o`"),
        (".../.x./...", True, "Row 2, column 2: The piece has nothing under it"),
        ("xxx/oo./o..", False, "the other side has moved since"),
        ("xxx/ooo/x..", False, "the other side has moved since"),
        ("xxx.o/oo.oo/xxx..", False, "play went on"),
        ("xoo./xxx./xoo#/ooxx", True, "play went on"),
    ],
)
def test_a_position_that_cannot_arise_is_refused_and_has_no_value(dna, gravity, cause):
    with pytest.raises(InvalidField, match=cause):
        solve("connect", dna, gravity=gravity)
    metrics = evaluate("connect", dna, gravity=gravity)["metrics"]
    assert (metrics["legal"], metrics.get("value")) == (0, None)


@pytest.mark.parametrize(
    ("problem", "dna", "cause"),
    [
        ("connect", "/".join(empty(13, 5)), "65 free cells"),
        ("connect", "." * 33, "33 x 1"),
        ("sticks", "3 -1", "Pile 2 is `-1`"),
        ("sticks", "3,4", "with spaces between"),
        ("sticks", "10000", "from 0 to 9999"),
        ("sticks", "1 " * 17, "17 piles"),
        ("sticks", " ", "empty"),
    ],
)
def test_a_level_that_is_too_large_or_miswritten_is_refused(problem, dna, cause):
    with pytest.raises(InvalidField, match=cause):
        solve(problem, dna)


def test_a_dropped_piece_rests_on_a_block_and_what_is_under_that_is_out_of_reach():
    metrics = evaluate("connect", ".../.#./...", gravity=True)["metrics"]
    assert (metrics["free"], metrics["lines"], metrics["idle"]) == (7, 3, 1)


@pytest.mark.parametrize("seed", range(2))
def test_evolved_boards_are_fair(seed):
    answer = evolve("connect", seed, population=30, targets={"free": {"min": 10, "max": 10}}, options={"gravity": True})
    rows = tuple(answer["levels"][0]["dna"].split("\n"))
    assert answer["stopped"] == "found"
    assert plain_minimax(rows, 3, True) == 0


def test_default_boards_are_fair_and_mostly_symmetric():
    levels = evolve("connect", 1, count=4)["levels"]
    assert all(level["feasible"] and solve("connect", level["dna"])["value"] == 0 for level in levels)
    assert sum(level["metrics"]["symmetry"] == 1 for level in levels) >= 3


def test_breeding_keeps_a_templates_pieces_and_places_no_others():
    answer = evolve("connect", 1, fixed="x???/????/????/???o", mutation="point", population=20, generations=3, count=5)
    assert {level["dna"].replace("#", ".") for level in answer["levels"]} == {"x...\n....\n....\n...o"}


def test_evolved_sticks_meet_their_preset():
    for level in evolve("sticks", 1, preset="trap", count=3)["levels"]:
        piles = [*map(int, level["dna"].split())]
        assert by_theory(piles, 3) == -1 and len(set(piles)) == 3 and min(piles) > 0


@pytest.mark.parametrize(("problem", "dna"), [("connect", "x../.../..."), ("sticks", "3 5")])
def test_a_picture_of_a_solution_numbers_its_moves(problem, dna):
    request = bocage.RenderRequest(problem=problem, dna=dna, solution=True, format="svg")
    picture = bocage.render_level(request).decode()
    assert all(f">{number}</text>" in picture for number in range(1, solve(problem, dna)["length"] + 1))
