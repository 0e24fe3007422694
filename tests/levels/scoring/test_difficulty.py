import pytest

import bocage
from bocage.jobs.schemas.common import validated
from bocage.levels.scoring.playtester import Playtester
from tests.support.runs import evolve, refusal, search

WINDING = "......../#######./......../.#######/........"


def evaluate(**fields):
    return bocage.evaluate_level(validated(bocage.EvaluateRequest, fields))


def playtest(**fields):
    return bocage.playtest_level(validated(bocage.PlaytestRequest, fields))


@pytest.fixture
def plays(monkeypatch):
    """The name of the agent, for each level that is played."""
    names, play = [], Playtester.play
    monkeypatch.setattr(
        Playtester, "play", lambda playtester, *given: names.append(playtester.agent.name) or play(playtester, *given)
    )
    return names


def test_a_level_is_bred_to_a_difficulty_that_playtest_confirms():
    best = evolve(problem="maze", targets={"episodes_needed": {"min": 35, "max": 45}}, seed=1)["best"]
    assert best["feasible"]
    assert 35 <= best["metrics"]["episodes_needed"] <= 45
    assert 35 <= playtest(problem="maze", dna=best["dna"], seed=0)["episodes_needed"] <= 45


def test_the_figure_of_a_bred_level_holds_on_other_seeds():
    """So few episodes make luck count for much, and breeding finds it."""
    agent = {"agent": "random", "episodes": 10, "max_steps": 100}
    fields = {"problem": "maze", "options": {"width": 7, "height": 7}, "playtest": agent, "population": 30}
    errors = {"reported": [], "bred on": []}
    for seed in range(6):
        best = evolve(**fields, maximize="success_rate", generations=15, seed=seed)["best"]
        level = {"problem": "maze", "dna": best["dna"], **agent}
        truth = playtest(**level | {"episodes": 2000}, seed=1)["success_rate"]
        errors["reported"].append(best["metrics"]["success_rate"] - truth)
        errors["bred on"].append(playtest(**level, seed=0)["success_rate"] - truth)
    assert abs(sum(errors["reported"])) / 6 < 0.04 and sum(errors["bred on"]) / 6 > 0.05


def test_a_search_raises_a_figure():
    fields = {"problem": "maze", "maximize": "mean_steps", "playtest": {"episodes": 80}, "seed": 1}
    assert (
        search(**fields, max_evaluations=1500)["best"]["score"] > search(**fields, max_evaluations=100)["best"]["score"]
    )


def test_two_agents_may_be_named_and_the_settings_are_those_of_the_requests_own():
    settings = {"agent": "q_learning", "episodes": 40, "epsilon": 0.3, "seed": 5}
    level = {"problem": "maze", "dna": WINDING}
    metrics = evaluate(**level, maximize="mean_steps - random.mean_steps", playtest=settings)["metrics"]
    assert metrics["mean_steps"] == playtest(**level, **settings)["mean_steps"]
    assert metrics["random.mean_steps"] == playtest(**level, agent="random", seed=5)["mean_steps"]


def test_no_agent_plays_unless_it_is_asked_for(plays):
    assert "success_rate" not in evolve(problem="maze", seed=1)["best"]["metrics"]
    assert not plays
    assert "success_rate" in evolve(problem="maze", playtest={"agent": "random"}, seed=1)["best"]["metrics"]
    assert plays == ["random"] * 3
    plays.clear()
    evaluate(problem="maze", dna=WINDING, maximize="random.success_rate + random.mean_steps")
    assert plays == ["random"]


def test_a_level_that_misses_another_target_is_not_played(plays):
    level = evaluate(problem="maze", dna=WINDING, targets={"path": {"min": 99}, "success_rate": {"min": 0.5}})
    assert not plays
    assert {"target": "success_rate", "value": None, "min": 0.5} in level["missed"]
    assert [warning["message"] for warning in level["warnings"]] == [
        "No agent has played the level, since it misses `path`."
    ]


def test_a_level_that_cannot_be_played_misses_its_target():
    dropped = dict.fromkeys(("solved", "regions", "starts", "exits", "doors", "keys", "enemies", "route", "softlock"))
    level = evaluate(problem="dungeon", dna="..K.X", targets=dropped | {"success_rate": {"max": 1}})
    assert [missed["target"] for missed in level["missed"]] == ["success_rate"]


def test_a_run_with_an_agent_goes_on_from_its_state():
    fields = {"problem": "maze", "maximize": "-random.success_rate", "population": 10, "seed": 1}
    first = evolve(**fields, generations=2)
    assert evolve(**fields, generations=2, state=first["state"])["levels"] == evolve(**fields, generations=4)["levels"]
    assert [warning["code"] for warning in first["warnings"]] == ["few-evaluations"]


def test_a_figure_is_an_axis_of_the_archive():
    axes = ["episodes_needed", "dead_ends"]
    answer = evolve(problem="maze", algorithm="map_elites", axes=axes, generations=2, stop_early=False, seed=1)
    assert len({elite["cell"][0] for elite in answer["archive"]["elites"]}) > 1


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"maximize": "episode_needed"}, "Did you mean `episodes_needed`?"),
        ({"maximize": "entropic.lap_time"}, "`entropic` does not play `maze`. These do: `q_learning` and `random`."),
        ({"maximize": "random.episodes_needed"}, "`random` has no figure `episodes_needed`."),
        ({"playtest": {"agent": "gunner"}}, "`playtest.agent`: `gunner` does not play `maze`."),
        ({"playtest": {"epsilon": 2}}, "`playtest.epsilon`: It must be less than or equal to 1."),
    ],
)
def test_a_slip_is_named(fields, said):
    assert said in refusal(evolve, problem="maze", **fields)
