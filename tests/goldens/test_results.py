"""What games have stored still opens. Quests and derived strings stay equal; geometry and searches may improve."""

import json

import pytest

import bocage
from tests.goldens import store
from tests.goldens.add import add
from tests.goldens.store import FOLDER, stored
from tests.support.runs import evolve, search

FIRST_STATES = json.loads((FOLDER / "stored_states.json").read_text())


def each_of(kind):
    return pytest.mark.parametrize(
        ("asked", "recorded"), [pytest.param(one["request"], one["result"], id=one["name"]) for one in stored(kind)]
    )


def as_far_as(recorded, now):
    """A later release may add fields."""
    return {name: now[name] for name in recorded}


@each_of("quests")
def test_a_seed_gives_the_same_quests(asked, recorded):
    now = store.quests(asked)
    now["quests"] = [as_far_as(recorded["quests"][0], quest) for quest in now["quests"]]
    assert now == recorded


@each_of("strings")
def test_a_seed_derives_the_same_string(asked, recorded):
    assert store.strings(asked) == recorded


@each_of("trees")
def test_a_functional_grammar_grows_a_tree_of_about_its_size(asked, recorded):
    assert store.trees(asked) == pytest.approx(recorded, rel=0.5)


@each_of("roads")
def test_a_road_grammar_grows_a_town_of_about_its_size(asked, recorded):
    assert store.roads(asked) == pytest.approx(recorded, rel=0.5)


@each_of("dna")
def test_dna_is_the_same_level(asked, recorded):
    now = store.dna(asked)
    assert now["dna"] == recorded["dna"]
    assert as_far_as(recorded["metrics"], now["metrics"]) == pytest.approx(recorded["metrics"], rel=1e-3)


@each_of("dungeons")
def test_a_mission_and_a_seed_give_the_same_tiles(asked, recorded):
    assert store.dungeons(asked) == recorded


@each_of("states")
def test_a_search_goes_on_from_its_state(asked, recorded):
    scores = {"scores": [*range(len(recorded["candidates"]))]} if "candidates" in recorded else {}
    now = store.states(asked | {"state": recorded["state"]} | scores)
    assert now["evaluations"] > recorded["evaluations"]
    if scores:
        assert now["dna"] in recorded["candidates"]
    else:
        assert now["fitness"] >= recorded["fitness"]


@pytest.mark.parametrize("first", FIRST_STATES, ids=lambda first: first["name"])
def test_a_state_from_the_first_release_is_still_read(first):
    answer = {"evolve": evolve, "search": search}[first["job"]](**first["request"])
    assert (answer["best"]["dna"], answer["evaluations"]) == (first["best"], first["evaluations"])


def test_every_problem_and_every_algorithm_has_a_golden():
    problems = {problem["name"] for problem in bocage.list_problems()["problems"]}
    requests = (bocage.EvolveRequest, bocage.SearchRequest)
    algorithms = {name for one in requests for name in one.model_json_schema()["properties"]["algorithm"]["enum"]}
    assert {one["request"]["problem"] for one in stored("dna")} == problems - {"custom"}
    assert {one["request"]["problem"] for one in stored("states")} == problems
    assert {one["request"]["algorithm"] for one in stored("states")} == algorithms


def test_a_golden_can_be_added_and_never_rewritten(tmp_path):
    (tmp_path / "results").mkdir()
    add("quests", "first", {"grammar": "a -> x", "seed": 1}, tmp_path)
    add("quests", "second", {"grammar": "a -> y", "seed": 1}, tmp_path)
    with pytest.raises(SystemExit, match="stays as it is"):
        add("quests", "first", {"grammar": "a -> z", "seed": 1}, tmp_path)
    with pytest.raises(SystemExit, match="copy `fern`"):
        add("trees", "third", {"library": "fern", "seed": 1}, tmp_path)
    assert [one["result"]["quests"][0]["text"] for one in stored("quests", tmp_path)] == ["x", "y"]
