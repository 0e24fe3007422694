"""`evolve` and `search` over a model."""

import pytest

import bocage
from tests.support.learnt import bundled, dnas, learn, windows_of

MEADOWS = bundled("meadows")
ALGORITHMS = ["genetic", "steady_state", "map_elites", "hill_climb", "anneal", "gradient"]


@pytest.fixture(scope="module")
def models():
    return {"patterns": learn(MEADOWS)["model"], "gan": learn(MEADOWS, method="gan", steps=30)["model"]}


def run(model, algorithm, rounds, **fields):
    fields = {"problem": "platformer", "options": {"width": 16}, "stop_early": False, "seed": 1} | fields
    fields |= {"model": model, "algorithm": algorithm}
    if algorithm in ALGORITHMS[:3]:
        return bocage.evolve_levels(bocage.EvolveRequest(population=4, generations=rounds, **fields))
    step = {} if algorithm == "gradient" else {"neighbours": 4}
    return bocage.search_levels(bocage.SearchRequest(max_evaluations=(4 if step else 150) * rounds, **step, **fields))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("method", ["patterns", "gan"])
def test_every_algorithm_breeds_a_model_and_goes_on_from_its_state(models, method, algorithm):
    if (method, algorithm) == ("patterns", "gradient"):
        with pytest.raises(bocage.InvalidField, match="real-valued"):
            run(models[method], algorithm, 1)
        return
    first = run(models[method], algorithm, 2)
    best = run(models[method], algorithm, 2, state=first["state"])["best"]
    assert best == run(models[method], algorithm, 4)["best"]
    assert (
        best["metrics"]
        == bocage.evaluate_level(bocage.EvaluateRequest(problem="platformer", dna=best["dna"]))["metrics"]
    )
    assert method == "gan" or windows_of([best["dna"]], 3) <= windows_of(MEADOWS, 3)


def test_breeding_raises_a_score_and_keeps_the_style_and_what_is_fixed(models):
    fields = {"maximize": "coins", "fixed": "-\n" * 12 + "X\nX", "options": {"width": 40}, "crossover_rate": 0.5}
    before, after = (run(models["patterns"], "genetic", rounds, **fields)["best"] for rounds in (0, 30))
    assert (after["fitness"], after["score"]) > (before["fitness"], before["score"])
    assert "".join(row[0] for row in after["dna"].splitlines()) == "-" * 12 + "XX"
    assert windows_of([after["dna"]], 3) <= windows_of(MEADOWS, 3)


def test_a_learnt_level_can_aim_at_a_difficulty(models):
    fields = {"targets": {"success_rate": {"min": 0.2, "max": 0.8}}, "playtest": {"episodes": 10}, "stop_early": True}
    best = run(models["patterns"], "anneal", 100, options={"width": 40}, **fields)["best"]
    assert best["feasible"]
    assert 0.2 <= best["metrics"]["success_rate"] <= 0.8


def test_a_search_starts_from_a_learnt_level_and_from_no_other(models):
    [level] = dnas(model=models["patterns"], width=30)
    request = bocage.SearchRequest(problem="platformer", model=models["patterns"], dna=level, max_evaluations=1)
    assert bocage.search_levels(request)["best"]["dna"] == level
    with pytest.raises(bocage.InvalidField, match="`dna`: Row 1, column 1: No pattern"):
        bocage.search_levels(request.model_copy(update={"dna": "<" + level[1:]}))


def test_the_caller_can_score_the_levels_of_a_map():
    learnt = learn("islands")
    candidates = run(learnt["model"], "genetic", 1, problem="custom", options={"width": 12, "height": 9})["candidates"]
    assert [len(level.splitlines()) for level in candidates] == [9] * 4
    assert set("".join(candidates)) <= {"\n", *(tile["letter"] for tile in learnt["tiles"])}
