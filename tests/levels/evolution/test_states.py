"""A run goes on from its `state` as if it had never stopped, and a bad state is refused."""

import pickle
import zlib

import pytest

from tests.support.runs import ask_and_tell, contents, evolve, forged, refusal, sealed, search

QUEENS = {"problem": "queens", "options": {"n": 30}, "seed": 1, "population": 10, "generations": 2}
CUSTOM = {"problem": "custom", "options": {"alphabet": "ab", "length": 8}, "seed": 1, "population": 6}


@pytest.mark.parametrize("algorithm", ["genetic", "steady_state", "map_elites"])
@pytest.mark.parametrize(
    "fields",
    [
        {"problem": "maze", "symmetry": "left_right", "maximize": "path"},
        {"problem": "dungeon", "legend": {"W": "wall", "V": "wall"}},
        {"problem": "sokoban"},
        {"problem": "platformer"},
        {"problem": "course"},
        {"problem": "course", "library": "foothills", "maximize": "jumps"},
        {"problem": "queens"},
    ],
    ids=lambda fields: fields.get("library", fields["problem"]),
)
def test_7_generations_and_7_more_are_14(fields, algorithm):
    fields = fields | {"algorithm": algorithm, "population": 10, "count": 3, "stop_early": False, "seed": 5}
    first = evolve(**fields, generations=7)
    second, whole = evolve(**fields, generations=7, state=first["state"]), evolve(**fields, generations=14)
    assert second | {"history": first["history"] + second["history"]} == whole
    assert [moment["generation"] for moment in whole["history"]] == [*range(15)]


@pytest.mark.parametrize("algorithm", ["hill_climb", "anneal"])
def test_a_search_may_be_cut_at_any_evaluation(algorithm):
    fields = {"problem": "queens", "options": {"n": 40}, "algorithm": algorithm, "count": 2, "patience": 2, "seed": 2}
    state, spent = None, 0
    for share in (1, 30, 1, 500, 7, 1461):
        answer = search(**fields, max_evaluations=share, state=state)
        state, spent = answer["state"], spent + share
        assert answer["evaluations"] == spent
    assert answer | {"history": []} == search(**fields, max_evaluations=spent) | {"history": []}


def test_a_state_carries_a_seed_that_was_drawn():
    fields = QUEENS | {"seed": None}
    first = evolve(**fields)
    assert (
        evolve(**fields, state=first["state"])["state"]
        == evolve(**QUEENS | {"seed": first["seed"], "generations": 4})["state"]
    )


def test_a_run_that_has_found_its_levels_does_no_more():
    found = evolve(problem="queens", seed=1)
    assert evolve(problem="queens", seed=1, state=found["state"]) == found | {"history": []}


def test_a_damaged_state_is_refused():
    state = evolve(**QUEENS)["state"]
    flipped = (state[:at] + "AB"[state[at] == "A"] + state[at + 1 :] for at in range(6, len(state), 7))
    for damaged in (*flipped, state[:-1], state[:40], state + "é"):
        assert "`state`: It is damaged" in refusal(evolve, **QUEENS, state=damaged)
    assert "not a state" in refusal(evolve, **QUEENS, state="")
    assert "A newer one" in refusal(evolve, **QUEENS, state=sealed(b"", "bocage2"))
    for payload in (b"", b"junk", zlib.compress(pickle.dumps({})), zlib.compress(b"[" * 100_000)):
        assert "`state`: It is damaged" in refusal(evolve, **QUEENS, state=sealed(payload))


@pytest.mark.parametrize(
    "change",
    [{"options": {"n": 31}}, {"population": 11}, {"key": "k"}, {"count": 2}, {"problem": "maze", "options": {}}],
)
def test_a_state_from_another_request_is_refused(change):
    assert "another request" in refusal(evolve, **QUEENS | change, state=evolve(**QUEENS)["state"])


def test_a_state_from_another_seed_or_route_is_refused():
    assert "`seed` is 1" in refusal(evolve, **QUEENS | {"seed": 2}, state=evolve(**QUEENS)["state"])
    assert "another request" in refusal(search, problem="queens", state=evolve(problem="queens")["state"])


@pytest.mark.parametrize(
    "change",
    [
        {"members": {"dna": ["1 " * 30]}},
        {"members": {"dna": ["99 " * 30]}},
        {"members": {"dna": [[1, 2, 3, 4, 5]]}},
        {"members": {"dna": [" ".join(map(str, range(1, 31)))] * 11}},
        {"hall": {"dna": []}},
        {"memory": [1.0]},
        {"judged": 500},
        {"generation": -1},
        {"candidates": ["1"]},
    ],
    ids=str,
)
def test_a_forged_state_is_refused(change):
    assert refusal(evolve, **QUEENS, state=forged(evolve(**QUEENS)["state"], **change)).startswith("`state`: ")


def test_a_forged_state_cannot_pass_a_level_off_as_feasible():
    state = forged(evolve(**QUEENS)["state"], hall={"dna": [" ".join(map(str, range(1, 31)))]})
    best = evolve(**QUEENS | {"generations": 0}, state=state)["best"]
    assert (best["feasible"], best["metrics"]["conflicts"]) == (False, 435)
    assert not contents(state)["members"]["scores"]


def test_the_first_answer_to_a_caller_has_candidates_and_a_level_without_a_score():
    answer = evolve(**CUSTOM)
    assert (answer["stopped"], answer["evaluations"], len(answer["candidates"])) == ("scoring", 0, 6)
    assert answer["best"]["dna"] in answer["candidates"] and answer["best"]["score"] is None


@pytest.mark.parametrize("scores", [None, [], [1] * 5, [1] * 7])
def test_the_wrong_number_of_scores_is_refused(scores):
    detail = refusal(evolve, **CUSTOM, state=evolve(**CUSTOM)["state"], scores=scores)
    assert detail.startswith(f"`scores`: There are {len(scores or [])}, for 6 candidates")


@pytest.mark.parametrize(
    ("job", "algorithm", "more"),
    [
        (evolve, "genetic", {"population": 20}),
        (evolve, "steady_state", {"population": 20, "offspring": 15}),
        (evolve, "map_elites", {"population": 30, "axes": ['count("a")', 'count("b")']}),
        (search, "hill_climb", {}),
        (search, "anneal", {}),
    ],
)
def test_every_algorithm_spells_a_word_that_only_the_caller_knows(job, algorithm, more):
    fields = {"problem": "custom", "options": {"alphabet": "abcego", "length": 6}, "algorithm": algorithm, "seed": 1}
    answers = ask_and_tell(job, lambda dna: sum(map(str.__eq__, dna, "bocage")), 40, **fields, **more)
    assert (answers[-1]["best"]["dna"], answers[-1]["best"]["score"]) == ("bocage", 6)
    assert answers[-1]["evaluations"] == sum(len(answer["candidates"]) for answer in answers[:-1])


def test_the_targets_come_before_the_callers_scores():
    fields = {"problem": "maze", "scoring": "caller", "population": 20, "seed": 1}
    answers = ask_and_tell(evolve, lambda dna: dna.count("#"), 15, **fields)
    best = answers[-1]["best"]
    assert best["feasible"] and best["score"] == best["dna"].count("#") > answers[1]["best"]["score"]


@pytest.mark.parametrize(("job", "algorithm", "near"), [(search, "gradient", 1e-4), (evolve, "genetic", 0.02)])
def test_real_genes_climb_to_the_top_within_their_bounds(job, algorithm, near):
    def height(dna):
        x, y, z, _ = map(float, dna.split())
        return -((x - 1) ** 2) - 3 * (y + 2) ** 2 + z

    fields = {"problem": "custom", "options": {"genes": [[-5, 5]] * 4}, "fixed": "? ? ? 0.5", "seed": 1}
    best = ask_and_tell(job, height, 50, algorithm=algorithm, **fields)[-1]["best"]
    assert [*map(float, best["dna"].split())] == pytest.approx([1, -2, 5, 0.5], abs=near)
