"""All DNA that is bred from a grammar is one of its results."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bocage
from tests.support.runs import candidates_of, evolve, forged, refusal

PAIRED = """
pair hero with gear by size
pair hero with foe where foe.level <= hero.level
distinct: foe
tale -> gear foe foe hero luck
hero -> giant {size: big, level: 3} | dwarf {size: small, level: 2} | mouse {size: small, level: 1}
gear -> club {size: big} | boulder {size: big} | pin {size: small} | charm
foe -> rat {level: 1} | wolf {level: 2} | bear {level: 3} | drake {level: 3}
luck -> 1..3
"""
SCOPED = """
scope: room
keep: colour
distinct: global prize
hall -> room room
room -> colour prize colour
colour -> red | blue
prize -> gem | coin | ring
"""
GUARDED = "climb -> steps(1..3)\nsteps(n > 1) -> tread steps(n - 1)\nsteps(n = 2) -> leap\ntread -> a | b"
TRACERY = {"origin": "#[pet:#animal#]tale#", "tale": ["#pet# and #pet#", "one #pet#"], "animal": ["cat", "dog", "elk"]}


def results_of(**fields):
    request = bocage.QuestsRequest(mode="ordered", count=5000, **fields)
    answer = bocage.generate_quests(request)
    assert answer["next_offset"] is None
    return {quest["text"] for quest in answer["quests"]}


@pytest.mark.parametrize(
    "fields",
    [
        {"grammar": PAIRED},
        {"grammar": PAIRED, "pin": {"gear": "charm"}},
        {"grammar": SCOPED},
        {"grammar": GUARDED},
        {"grammar": TRACERY},
        {"grammar": "S -> (S)S | x", "max_steps": 9},
    ],
    ids=["paired", "pinned", "scoped", "guarded", "tracery", "recursive"],
)
def test_every_child_is_a_result_that_the_quest_engine_lists(fields):
    results = results_of(**fields)
    bred = candidates_of(lambda dna: 0, 15, problem="custom", population=20, crossover_rate=0.7, seed=1, **fields)
    founders, children = set(bred[0]), {dna for generation in bred[1:] for dna in generation}
    assert children <= results
    assert children - founders or founders == results


def test_mutation_changes_a_part_and_keeps_the_rest():
    grammar = "row -> " + "cell " * 30 + "\ncell -> a | b | c"
    fields = {"problem": "custom", "grammar": grammar, "population": 40, "crossover_rate": 0, "seed": 2}
    parents, children = candidates_of(lambda dna: 0, 1, **fields)
    changes = [min(sum(map(str.__ne__, parent, child)) for parent in parents) for child in children]
    assert changes.count(1) > 0.8 * len(children)


def test_crossover_alone_uses_only_the_parents_parts():
    grammar = "line -> word word word word\nword -> 1..1000000 | 1000001..2000000"
    fields = {"problem": "custom", "grammar": grammar, "population": 10, "selection": "uniform", "seed": 3}
    founders, *later = candidates_of(lambda dna: 0, 4, crossover_rate=1, mutation_rate=0, **fields)
    assert set(" ".join(later[-1]).split()) <= set(" ".join(founders).split())
    assert set(later[-1]) - set(founders)


def test_the_library_course_keeps_each_act_to_its_theme_while_it_is_bred():
    answer = evolve(problem="course", library="foothills", maximize='count("p")', population=30, generations=12, seed=1)
    assert answer["best"]["feasible"] and answer["grammar_sha256"]
    assert answer["history"][-1]["best_score"] > answer["history"][0]["mean_score"]
    assert re.fullmatch(r"_{5}[_g1-4peb]+_{5}", answer["best"]["dna"])
    assert answer["best"]["dna"].count("p") <= 5, "only one act is about pipes"


@given(st.lists(st.tuples(*[st.integers(-2, 6)] * 5), max_size=12))
def test_a_forged_derivation_is_still_read_as_a_result(choices):
    fields = {"problem": "custom", "grammar": SCOPED, "population": 2, "seed": 1}
    state = forged(evolve(**fields)["state"], candidates=[[number for choice in choices for number in choice]])
    assert re.fullmatch(r"(\w+) (\w+) \1 (\w+) (?!\2)\w+ \3", evolve(**fields, state=state, scores=[1])["best"]["dna"])


def test_a_grammar_that_writes_an_unknown_tile_is_refused():
    assert "`grammar`: Row 1, column 3: `z`" in refusal(evolve, problem="course", grammar='c -> "__z_"')
