"""Arenas keep the solvers' rules, and their records and pictures tell what was played."""

import random

import numpy as np
import pytest

import bocage
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.levels.arenas.table import ARENAS
from bocage.levels.problem import Setup
from bocage.levels.problems import PROBLEMS
from tests.levels import checkers

KEYPAD = checkers.STEPS | {"7": (-1, -1), "9": (1, -1), "1": (-1, 1), "3": (1, 1)}


def arena_of(name, dna, max_steps=300, **options):
    problem = PROBLEMS[name](Setup(options, sample=dna))
    return ARENAS[name](problem, problem.genome.read([dna])[0], max_steps, Limits())


def played(problem, dna, seed=0, **fields):
    return bocage.playtest_level(bocage.PlaytestRequest(problem=problem, dna=dna, agent="random", seed=seed, **fields))


def scattered(rng, tiles, width=5):
    cells = "".join(rng.sample(tiles, len(tiles)))
    return "/".join(cells[start : start + width] for start in range(0, len(cells), width))


def walk_beside_oracle(arena, rng, state, move, is_won):
    """At each step of a random walk, the arena must allow just the moves that the oracle does."""
    moves = ""
    for _ in range(30):
        allowed = {letter: after for letter in "udlr" if not is_won(state) and (after := move(state, letter))}
        for letter in set("udlr") - allowed.keys():
            fault = "comes after" if is_won(state) else "is blocked"
            with pytest.raises(InvalidField, match=f"Move {len(moves) + 1}, `{letter}`, {fault}"):
                arena.read_moves(moves + letter, "moves")
        if not allowed:
            break
        moves += rng.choice(list(allowed))
        state = allowed[moves[-1]]
    assert len(arena.read_moves(moves, "moves")) == len(moves)


@pytest.mark.parametrize("exit_needs_keys", [True, False])
def test_a_dungeon_allows_the_moves_that_the_oracle_does(exit_needs_keys):
    def check(rng):
        dna = scattered(rng, "@KKDDDXe$##....")
        cells = checkers.cells_of(dna)
        walk_beside_oracle(
            arena_of("dungeon", dna, exit_needs_keys=exit_needs_keys),
            rng,
            checkers.dungeon_start(cells),
            lambda state, move: checkers.dungeon_move(cells, state, move, exit_needs_keys),
            lambda state: cells[state[0]] == "X",
        )

    for seed in range(40):
        check(random.Random(seed))


def test_sokoban_allows_the_moves_that_the_oracle_does():
    def check(rng):
        dna = scattered(rng, rng.choice(["@$$*..##", "+$$$*..#", "@$....*#"]).ljust(20))
        cells, players, crates, goals = checkers.sokoban_parts(dna)
        walk_beside_oracle(
            arena_of("sokoban", dna),
            rng,
            (min(players), crates),
            lambda state, move: checkers.sokoban_move(cells, state, move),
            lambda state: state[1] <= goals,
        )

    for seed in range(60):
        check(random.Random(seed))


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_maze_is_played_between_the_ends_of_its_solution(diagonal):
    for seed in range(20):
        dna, options = scattered(random.Random(seed), "#" * 6 + "." * 14), {"diagonal": diagonal}
        solution = bocage.solve_level(bocage.SolveRequest(problem="maze", dna=dna, options=options))
        replay = played("maze", dna, seed, options=options)["replay"]
        trail, cells = np.array(replay["trail"]), checkers.cells_of(dna)
        assert replay["won"]
        assert all(cells[x, y] == "." for x, y in trail)
        assert np.diff(trail, axis=0).tolist() == [list(KEYPAD[move]) for move in replay["moves"]]
        assert (trail[-1] - trail[0]).tolist() == np.sum([KEYPAD[move] for move in solution["moves"]], 0).tolist()


def test_a_random_win_is_a_win_for_the_oracle():
    dungeon, sokoban, course = "@.D.X/K.#..", "@ $./    / $ .", "____e_1_gg__p__"
    for seed in range(10):
        assert checkers.wins_dungeon(dungeon, played("dungeon", dungeon, seed)["replay"]["moves"])
        assert checkers.wins_sokoban(sokoban, played("sokoban", sokoban, seed, episodes=2000)["replay"]["moves"])
        level = checkers.course_level(course)
        for problem, dna in (("course", course), ("platformer", level)):
            assert checkers.finishes_platformer(level, played(problem, dna, seed)["replay"]["moves"])


def test_a_random_walk_down_a_corridor_takes_as_long_as_theory_says():
    """Half of the moves go along it, and its closed end reflects: 2n(n + 1) steps for a length of n."""
    assert played("maze", "." * 6, episodes=20_000, max_steps=5000)["mean_steps"] == pytest.approx(60, rel=0.03)


def test_the_falls_of_a_course_are_in_its_gap_and_one_too_wide_is_never_crossed():
    answer = played("course", "_" * 8 + "g" * 10 + "_" * 4)
    assert answer["success_rate"] == 0
    assert np.array(answer["failures"])[-1, 8:18].sum() == answer["episodes"]


@pytest.mark.parametrize("name", ["maze", "dungeon", "sokoban", "platformer", "course"])
def test_a_record_adds_up_and_its_frames_are_of_one_size(name):
    arena = arena_of(name, PROBLEMS[name].example)
    record = arena.play_at_random(1, 50)
    assert record.visits.sum() == record.steps.sum() + 50
    assert record.failures.sum() == (~record.won).sum()
    frames = list(arena.draw_replay(record.replay))
    assert len(frames) == min(len(record.replay.trail), 150)
    assert len({(frame.width, frame.height) for frame in frames}) == 1


@pytest.mark.parametrize(
    ("name", "dna", "moves", "left"), [("dungeon", "@KD.DKX", "rr", "....DKX"), ("sokoban", "+$ .$", "RR", ".  *$")]
)
def test_a_replay_shows_things_used_and_moved(name, dna, moves, left, monkeypatch):
    monkeypatch.setattr("bocage.levels.arenas.grid.draw_moment", lambda scenery, trail: scenery)
    arena = arena_of(name, dna)
    *_, last = arena.draw_replay(arena.play_at_random(0, 1).replay._replace(moves=moves))
    assert "".join(last.tiles[cell].letter for cell in last.cells[0]) == left


@pytest.mark.parametrize(
    ("problem", "dna", "cause"),
    [
        ("maze", "##/##", "some floor"),
        ("dungeon", "@.@X", "one start"),
        ("sokoban", " $.", "one player"),
        ("platformer", "XXXX/XXXX/XXXX/XXXX", "some ground"),
    ],
)
def test_a_level_that_cannot_be_played_is_refused(problem, dna, cause):
    with pytest.raises(InvalidField, match=cause):
        played(problem, dna)
