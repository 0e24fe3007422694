"""Wave function collapse, on our own examples."""

from itertools import product

import numpy as np
import pytest

import bocage
from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import DEFAULT_LIMITS
from bocage.levels.learning.wfc.patterns import Patterns
from bocage.levels.learning.wfc.sampler import Contradiction, PatternSampler
from tests.support.learnt import bundled, divergence, dnas, generate, largest_square, learn, longest_run, windows_of

MEADOWS, CRYPTS = bundled("meadows"), bundled("crypts")


def turned(level):
    return "\n".join(map("".join, zip(*level.splitlines(), strict=True)))


@pytest.fixture(scope="module")
def meadows():
    return learn(MEADOWS)["model"]


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("examples", [MEADOWS, CRYPTS, [*map(turned, MEADOWS)]], ids=["wide", "rooms", "tall"])
def test_every_window_stands_in_an_example(examples, size):
    levels = dnas(examples=examples, pattern_size=size, count=3)
    assert len(set(levels)) == 3
    assert windows_of(levels, size) <= windows_of(examples, size)


def test_the_measures_are_those_of_their_definitions(meadows):
    answer = generate(model=meadows, width=50, count=3)
    levels = [level["dna"] for level in answer["levels"]]
    assert answer["divergence"] == pytest.approx(divergence(levels, MEADOWS), abs=1e-4)
    for level in answer["levels"]:
        assert level["divergence"] == pytest.approx(divergence([level["dna"]], MEADOWS), abs=1e-4)
        assert level["copied"] == longest_run(level["dna"], MEADOWS)
    [room] = generate(examples=CRYPTS)["levels"]
    assert room["copied"] == largest_square(room["dna"], CRYPTS)


def test_a_model_gives_what_its_examples_do_and_a_level_does_not_depend_on_the_count(meadows):
    assert dnas(model=meadows, width=30, count=3)[:2] == dnas(examples=MEADOWS, width=30, count=2)
    assert dnas(model=meadows, width=30, key="a") != dnas(model=meadows, width=30, key="b")


def test_the_sides_that_matter_are_worked_out():
    assert learn(MEADOWS)["anchor"] == ["left", "top", "bottom"]
    assert learn([*map(turned, MEADOWS)])["anchor"] == ["left", "right", "bottom"]
    [walled], [open_ended] = (dnas(examples=CRYPTS, width=40, height=30, anchor=anchor) for anchor in (None, "none"))
    for level, is_closed in ((walled, True), (open_ended, False)):
        rows = level.splitlines()
        assert (set(rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)) == {"#"}) == is_closed


def test_a_higher_level_has_more_sky_over_the_same_ground(meadows):
    for level in dnas(model=meadows, width=80, height=24, count=3):
        assert "X" not in "".join(level.splitlines()[:12])
        assert level.splitlines()[-1].count("X") >= 60


def test_patterns_of_2_are_taken_where_3_would_only_copy():
    assert [learn(name)["pattern_size"] for name in ("islands", "crypts", "meadows")] == [2, 3, 3]


def test_an_example_whose_patterns_lead_nowhere_is_wrapped_with_a_warning():
    example = "abcd\nefgh\nijkl\nmnop"
    assert {"wrapped", "small-examples"} <= {warning["code"] for warning in learn(example)["warnings"]}
    assert len(dnas(examples=example, width=12, height=9)[0].splitlines()) == 9
    with pytest.raises(bocage.NothingFits, match="cannot fill 12 x 9"):
        generate(examples=example, width=12, height=9, wrap=False)


@pytest.mark.parametrize(("symmetry", "pairs"), [(None, 1), ("left_right", 2), ("top_bottom", 1), ("all", 4)])
def test_symmetry_adds_the_mirrored_patterns(symmetry, pairs):
    example = "\n".join(["." * 8] * 3 + ["...ab..."] + ["." * 8] * 3)
    levels = dnas(examples=example, symmetry=symmetry, pattern_size=3, width=40, height=40)
    views = (levels[0], turned(levels[0]))
    assert sum(pair in view for view in views for pair in ("ab", "ba")) == pairs


def test_a_level_keeps_what_is_fixed():
    fixed = [["?"] * 28 for _ in range(16)]
    fixed[4][5], fixed[11][20], fixed[8][10:16] = "@", "X", "######"
    for level in dnas(examples=CRYPTS, fixed="\n".join(map("".join, fixed)), count=5, problem="dungeon"):
        assert all(drawn in ("?", tile) for drawn, tile in zip(np.ravel(fixed), level.replace("\n", ""), strict=True))
        assert windows_of([level], 3) <= windows_of(CRYPTS, 3)


@pytest.mark.parametrize("shared", [1, 2])
def test_chunks_that_share_an_edge_join(meadows, shared):
    [chunk], world = dnas(model=meadows, width=20), None
    for number in range(8):
        world = world or chunk.splitlines()
        edge = "\n".join(row[-shared:] for row in world)
        [chunk] = dnas(model=meadows, fixed=edge, free="*", width=20, key=str(number))
        assert "\n".join(row[:shared] for row in chunk.splitlines()) == edge
        world = [row + more[shared:] for row, more in zip(world, chunk.splitlines(), strict=True)]
    assert windows_of([world], shared + 1) <= windows_of(MEADOWS, shared + 1)


def test_tile_counts_hold(meadows):
    for level in dnas(model=meadows, count=4, tile_counts={"E": 0, "?": 1, "o": {"min": 25}, "<": {"max": 2}}):
        assert (level.count("E"), level.count("?")) == (0, 1)
        assert level.count("o") >= 25
        assert level.count("<") <= 2
        assert windows_of([level], 3) <= windows_of(MEADOWS, 3)


@pytest.mark.parametrize(("examples", "problem"), [(MEADOWS, "platformer"), (CRYPTS, "dungeon")])
def test_with_a_problem_each_level_can_be_won(examples, problem):
    for level in generate(examples=examples, problem=problem, count=3)["levels"]:
        assert (level["feasible"], level["missed"]) == (True, [])
        assert bocage.solve_level(bocage.SolveRequest(problem=problem, dna=level["dna"]))["status"] == "solved"
        assert windows_of([level["dna"]], 3) <= windows_of(examples, 3)


def test_targets_and_a_games_own_letters_are_heeded():
    own = [level.replace("X", "#").replace("E", "g") for level in MEADOWS]
    fields = {"problem": "platformer", "legend": {"#": "ground", "g": "enemy"}, "options": {"width": 60}}
    [level] = generate(examples=own, targets={"enemies": {"min": 7, "max": 7}}, **fields)["levels"]
    assert (level["dna"].count("g"), level["dna"].index("\n"), level["feasible"]) == (7, 60, True)


def test_a_default_target_that_the_examples_miss_is_left_out_and_one_of_the_requests_is_not():
    peaceful = [level.replace("E", "-") for level in MEADOWS]
    answer = generate(examples=peaceful, problem="platformer")
    assert answer["levels"][0]["feasible"]
    assert "`enemies`" in answer["warnings"][0]["message"]


def test_it_fills_a_drawing_just_when_a_slow_search_can():
    """The kernels' twin tries every grid of 3 x 3."""
    dice, outcomes = np.random.default_rng(1), set()
    grids = np.array([*product(range(2), repeat=9)]).reshape(-1, 3, 3)
    for seed in range(40):
        example = dice.integers(2, size=(3, 4)).astype(np.int16)
        fixed = np.where(dice.random((3, 3)) < 0.3, dice.integers(2, size=(3, 3)), -1).astype(np.int16)
        known = windows_of([example.tolist()], 2)
        drawn = grids[((grids == fixed) | (fixed < 0)).all(axis=(1, 2))].tolist()
        solutions = [grid for grid in drawn if windows_of([grid], 2) <= known]
        try:
            sampler = PatternSampler(Patterns([example], 2, False), fixed, (), 0, DEFAULT_LIMITS)
            assert sampler.spawn(ArrayRng(seed)).reshape(3, 3).tolist() in solutions
        except Contradiction:
            assert not solutions
        outcomes.add(bool(solutions))
    assert outcomes == {True, False}
