"""On random grammars, the engine agrees with a plain backtracking expander and a brute-force counter."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from hypothesis import Phase, assume, given, note, reject, settings
from hypothesis import strategies as st

import bocage
from tests.quests.oracle import Choice, Grammar, Oracle
from tests.support.text import check, quests, texts

# Unlike `integers`, this does not depend on the constants that Hypothesis finds in whichever modules are loaded.
SEEDS = st.sampled_from(range(2**53))
EXAMPLES = max(250, settings().max_examples)
# A grammar is made from one seed, so there is nothing to shrink.
MANY = settings(max_examples=EXAMPLES, phases=[Phase.generate])
FEWER = settings(MANY, max_examples=EXAMPLES // 2)


@st.composite
def grammars(draw, *, recursive):
    random = Random(draw(SEEDS))
    names = [f"r{index}" for index in range(random.randint(2, 6))]

    def some(among, odds):
        return [name for name in among if random.random() < odds]

    grammar = Grammar({}, with_parameter=set(some(names[1:], 0.2)), scopes=set(some(names, 0.15)))
    plain = [name for name in names if name not in grammar.with_parameter]
    tagged = some(names, 0.6)
    leaders = [name for name in plain[1:] if name in tagged]
    grammar.keep = {name: random.choice(["scope", "scope", "global"]) for name in some(plain[1:], 0.25)}
    grammar.distinct = {name: random.choice(["scope", "scope", "global"]) for name in some(names[1:], 0.2)}
    for follower in some(names[1:], 0.4):
        for leader in some([name for name in leaders if name > follower or (recursive and name != follower)], 0.6):
            grammar.pairs.append((leader, follower, random.choice(["by", "where"]) if follower in tagged else "by"))
    grammar.pins = {name: random.randint(0, 2) for name in some(tagged, 0.15)}

    def piece(owner):
        callees = names if recursive and random.random() < 0.3 else [name for name in names if name > owner]
        if not callees or random.random() < 0.3:
            return ("range", 1, random.randint(1, 3)) if random.random() < 0.2 else ("word", random.choice("abcdefgh"))
        callee = random.choice(callees)
        arguments = [0, 1, 2, ("range", 0, 2), *["n - 1"] * 3 * (owner in grammar.with_parameter)]
        return "rule", callee, random.choice(arguments) if callee in grammar.with_parameter else None

    if random.random() < 0.4:
        grammar.facts = some([f"{word} {of}".strip() for word in ("met", "dead") for of in " 012abcdefgh"], 0.5)

    def choice(owner):
        subjects = [name for name in leaders if grammar.kept(name) and name > owner]
        subject = random.choice([None, *subjects, *subjects])
        fact = (random.random() < 0.5, random.choice(["met", "dead"]), subject, random.random() < 0.3)
        subjects += ["argument"] * 3 * (owner in grammar.with_parameter)
        return Choice(
            tuple(piece(owner) for _ in range(random.choice([0, 1, 1, 1, 2, 2, 3] if owner != "r0" else [2, 3, 4]))),
            random.choice([1, 1, 1, 2, 3, 0.1, 0]),
            random.randint(0, 2) if owner in tagged else None,
            (random.choice(subjects), random.randint(0, 2)) if subjects and random.random() < 0.4 else None,
            fact if grammar.facts is not None and random.random() < 0.4 else None,
        )

    grammar.rules = {name: [choice(name) for _ in range(random.randint(1, 3))] for name in names}
    grammar.pins = {name: random.choice(grammar.rules[name]).tag for name in grammar.pins}
    grammar.max_steps = random.randint(3, 11) if recursive else 1000
    # What is drawn first must form no cycle. The engine has tests of its own for refusing one.
    first = {name: set(grammar.drawn_first(name)) for name in names}
    for _ in names:
        first = {name: needed.union(*(first[other] for other in needed)) for name, needed in first.items()}
    assume(not any(name in first[name] for name in names))
    note(grammar.written())
    return grammar


def fields_of(grammar):
    pins = {name: {"t": tag} for name, tag in grammar.pins.items()}
    return {"max_steps": grammar.max_steps, "pin": pins, "facts": grammar.facts}


def brute_force(work):
    try:
        return work()
    except TimeoutError:
        reject()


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
