"""A limit that is foreseen from the counts of symbols is the one that growing up to it meets, to the step."""

import pytest

import bocage
from bocage.core.context import Context
from bocage.growth.engine import generations
from bocage.jobs.preparing import prepare
from bocage.trees.generate import TreeSpec, generate
from tests.support.growth import request

GRAMMARS = {
    "plain": "axiom: A\nA -> AB\nB -> BF",
    "dying": "axiom: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\nA -> BBB\nB -> CCC\nC -> nil",
    "with arguments": "axiom: A(1)\nA(n) -> A(n + 1) B(n, if(n > 3, 1, 2))\nB(a, b) -> B(b, random(0, a)) F(a)",
    "guarded at first": "axiom: A(90)\nA(n > 1) -> A(n / 2) A(n / 2)\nA(n) -> B\nB -> B F",
    "guarded later": "axiom: A\nA -> B B B B\nB -> C C C C\nC -> D D D D\nD -> E(1) E(1)\nE(n < 9) -> E(n + 1) F",
    "random": "axiom: A\nA -> A B\nB -> B F | F",
    "cut": "axiom: A\nA -> A [B]\nB -> B C\nC -> F % F",
    "asleep": "axiom: A\nA -> B B B B\nB -> C C C C\nC -> F F F F\nZ : random(0, 1) < 0.5 -> F",
}


def outcome(grammar, **limits):
    context = Context.root(1, limits=bocage.Limits(**limits))
    try:
        growth = generate(TreeSpec(prepare(request(grammar)).grammar, iterations=40, drawn=False), context).growth
    except bocage.LimitExceeded as refusal:
        return refusal.detail
    return growth.sizes, growth.string.symbols.tolist(), growth.string.numbers.tolist(), context.budget.growth_work_left


@pytest.fixture
def eagerly(monkeypatch):
    def look_ahead():
        monkeypatch.setattr(generations, "_FEWEST_TO_LOOK_AHEAD", 0)
        monkeypatch.setattr(generations, "_WORK_BEFORE_LOOKING_AHEAD", 0)

    return look_ahead


@pytest.mark.parametrize("grammar", GRAMMARS.values(), ids=GRAMMARS)
def test_looking_ahead_changes_no_answer_and_no_refusal(grammar, eagerly):
    sizes, _, numbers, work_left = outcome(grammar)
    work, most = bocage.Limits().max_growth_work - work_left, max(len(numbers), *(size.modules for size in sizes))
    cases = [{}, *({"max_growth_work": n} for n in (work, work - 1, work // 2)), {"max_iterations": 20}]
    cases += [{"max_modules": n} for n in (most, most - 1, most // 2)]
    grown = [outcome(grammar, **limits) for limits in cases]
    eagerly()
    assert [outcome(grammar, **limits) for limits in cases] == grown
    assert "max_growth_work" in grown[2] and "max_modules" in grown[6]


def test_a_foreseen_refusal_comes_before_the_string_is_long(eagerly, monkeypatch):
    def noting_sizes(rules, old, size):
        made.append(size)
        return substituted(rules, old, size)

    made, substituted = [], generations.substituted
    monkeypatch.setattr(generations, "substituted", noting_sizes)
    eagerly()
    assert "Generation 25 would have 33,554,432 symbols" in outcome("axiom: F\nF -> FF")
    assert max(made) < 10
