"""On random grammars, the engine agrees with a plain backtracking expander and a brute-force counter."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import bocage
from tests.quests.oracle import Oracle
from tests.quests.random_grammars import EXAMPLES, FEWER, MANY, SEEDS, brute_force, fields_of, grammars
from tests.support.text import check, quests, texts


def has_no_result(grammar, **fields):
    with pytest.raises(bocage.BocageError) as raised:
        quests(grammar.written(), **fields_of(grammar), **fields)
    assert not isinstance(raised.value, bocage.SearchExhausted)
    return True


@MANY
@given(st.one_of(grammars(recursive=True), grammars(recursive=False)), SEEDS)
def test_weighted_results_are_those_of_a_backtracking_search(grammar, seed):
    oracle = Oracle(grammar)
    expected = brute_force(lambda: [oracle.weighted(seed, number) for number in range(6)])
    if expected[0] is None:
        assert has_no_result(grammar, seed=seed)
    else:
        assert texts(grammar.written(), 6, seed=seed, **fields_of(grammar)) == expected
        assert texts(grammar.written(), 6, seed=seed, tree=True, **fields_of(grammar)) == expected


@FEWER
@given(st.one_of(grammars(recursive=True), grammars(recursive=False)))
def test_ordered_lists_every_derivation_by_size_and_then_as_written(grammar):
    derivations = brute_force(lambda: sorted(Oracle(grammar).derivations(), key=lambda moment: moment.steps))
    if not derivations:
        assert has_no_result(grammar, mode="ordered")
    else:
        listed = texts(grammar.written(), 300, mode="ordered", **fields_of(grammar))
        assert listed == [" ".join(moment.words) for moment in derivations[:300]]


@FEWER
@given(grammars(recursive=False))
def test_the_count_is_that_of_listing_and_unique_gives_each_derivation_once(grammar):
    bound = brute_force(lambda: list(Oracle(grammar).derivations(ignoring_distinct=True)))
    results = [" ".join(moment.words) for moment in bound if not moment.clashed]
    assume(results and len(bound) < 600)
    analysis = check(grammar.written(), **fields_of(grammar))["analysis"]
    assert analysis["results"] == str(len(bound))
    assert len(results) == len(bound) or not analysis["exact"]
    assert Counter(texts(grammar.written(), 600, mode="unique", **fields_of(grammar))) == Counter(results)


@settings(MANY, max_examples=EXAMPLES // 6)
@given(grammars(recursive=True))
def test_a_recursive_grammar_is_endless_just_when_a_larger_budget_always_gives_more(grammar):
    grammar = replace(grammar, distinct={}, max_steps=14)
    derivations = brute_force(lambda: list(Oracle(grammar).derivations()))
    assume(derivations)
    larger = Oracle(replace(grammar, max_steps=40))
    lengths = brute_force(lambda: [len(" ".join(moment.words)) for moment in larger.derivations()])
    answer = check(grammar.written(), **fields_of(grammar) | {"max_steps": 40})
    if not answer["valid"]:  # A kept rule in a recursive scope can double the text at each level.
        assert "max_text" in str(answer["diagnostics"]) and max(lengths) > bocage.Limits().max_text
    elif answer["analysis"]["results"] is None:
        assert len(lengths) > len(derivations)
    else:
        assert int(answer["analysis"]["results"]) == len(lengths)


def test_a_branch_that_runs_away_and_never_ends_adds_nothing_to_the_count():
    dead = "origin -> f(2) | f(0)\nf(n = 1) -> a | b\nf(n != 1) -> f(n - 1) x"
    assert check(dead)["analysis"]["results"] == "2"
    answer = bocage.generate_quests(bocage.QuestsRequest(grammar=dead, mode="unique", count=5, seed=0))
    assert sorted(quest["text"] for quest in answer["quests"]) == ["a x", "b x"]
    assert check("origin -> f(0)\nf(n) : n % 50 == 49 -> a\nf(n) -> f(n + 1) x")["analysis"]["endless"]


@pytest.mark.parametrize(
    ("grammar", "results"),
    [
        ("origin -> f(0)\nf(n) -> x | f(n + 1) low(n)\nlow(n < 2) -> z", 3),
        ("origin -> a | f(0) low(9)\nf(n) -> x | f(n + 1)\nlow(n < 2) -> z", 1),
    ],
)
def test_a_branch_that_runs_away_adds_nothing_if_what_follows_it_is_a_dead_end(grammar, results):
    assert check(grammar, max_steps=30)["analysis"]["results"] == str(results)
    assert len(set(texts(grammar, 9, mode="unique", max_steps=30))) == results
