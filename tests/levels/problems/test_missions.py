"""Missions, as DNA for evolution and search."""

import pytest

import bocage
from tests.dungeons.judge import judge_wholly
from tests.dungeons.missions import dungeon, exported

SMALL = {"problem": "mission", "library": "crypt", "params": {"size": 2}, "seed": 1}


def test_it_measures_solves_and_draws_what_the_generator_lays_out():
    answer = dungeon(library="temple", seed=4, params={"size": 1})
    asked = {"problem": "mission", "dna": answer["mission"], "options": {"seed": 4}}
    del answer["metrics"]["danger"]
    assert bocage.evaluate_level(bocage.EvaluateRequest(**asked))["metrics"] == answer["metrics"] | {"solved": 1}
    assert bocage.solve_level(bocage.SolveRequest(**asked))["moves"] == answer["solution"]["moves"]
    picture = exported("svg", seed=4, mission=answer["mission"])
    assert bocage.render_level(bocage.RenderRequest(**asked, format="svg")) == picture


@pytest.mark.parametrize(
    ("run", "asking", "metric", "low", "high"),
    [
        (bocage.evolve_levels, bocage.EvolveRequest, "route", 19, 19),
        (bocage.search_levels, bocage.SearchRequest, "backtracking", 0, 0.14),
        (bocage.search_levels, bocage.SearchRequest, "danger_rise", 0.95, 1),
    ],
)
def test_a_target_is_reached_by_a_mission_that_can_be_built(run, asking, metric, low, high):
    small = {"population": 20} if asking is bocage.EvolveRequest else {}
    best = run(asking(**SMALL, **small, targets={metric: {"min": low, "max": high}}))["best"]
    answer = dungeon(best["dna"])
    assert low <= answer["metrics"][metric] <= high
    judge_wholly(answer)


def test_one_that_fails_its_proof_is_not_solved_and_a_slip_is_refused():
    asked = {"problem": "mission", "dna": "room(a) lock(red) room(b) key(red) exit()"}
    assert bocage.evaluate_level(bocage.EvaluateRequest(**asked))["metrics"]["solved"] == 0
    assert bocage.solve_level(bocage.SolveRequest(**asked))["status"] == "unsolvable"
    with pytest.raises(bocage.InvalidField, match="`dna`: Line 1, column 9"):
        bocage.evaluate_level(bocage.EvaluateRequest(problem="mission", dna="room(a) exits()"))


def test_without_a_grammar_it_breeds_crypts_and_takes_no_dna():
    assert "room(shrine" in bocage.search_levels(bocage.SearchRequest(problem="mission", seed=1))["best"]["dna"]
    with pytest.raises(bocage.InvalidField, match="bred from a grammar"):
        bocage.search_levels(bocage.SearchRequest(problem="mission", dna="room(a) exit()"))
