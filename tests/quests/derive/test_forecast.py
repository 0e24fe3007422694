"""A batch is refused from its first results if it would take too much work, and never if it would not."""

import pytest

import bocage
from bocage.core.context import Context
from bocage.core.limits import Limits
from bocage.language.library import Library
from bocage.quests.generate import QuestSpec, generate

COUNT = 3000
GRAMMARS = {
    "even": "s -> w w w\nw -> a | b",
    "seldom small": "s -> w w w w w w : 800 | nil\nw -> a | b",
    "seldom large": f"s -> w : 300 | {'w ' * 200}\nw -> a | b",
    "searched less and less": "s -> t(1..100)\nt(n) : n > 9 -> a",
}


def work_of(grammar, seed=1, **limits):
    context = Context.root(seed, limits=Limits(**limits))
    generate(QuestSpec(Library().gather(grammar), count=COUNT), context, lambda *derivation: b"")
    return context.limits.max_work - context.budget.work_left


@pytest.mark.parametrize("seeds", [[1], pytest.param(range(2, 30), marks=pytest.mark.sweeps)])
@pytest.mark.parametrize("grammar", GRAMMARS.values(), ids=GRAMMARS)
def test_a_batch_that_just_fits_is_answered(grammar, seeds):
    for seed in seeds:
        work = work_of(grammar, seed)
        assert work_of(grammar, seed, max_work=work) == work


@pytest.mark.parametrize("name", ["even", "seldom small"])
def test_a_batch_that_is_a_twentieth_too_large_is_foreseen(name):
    with pytest.raises(bocage.LimitExceeded, match="would take too many steps"):
        work_of(GRAMMARS[name], max_work=work_of(GRAMMARS[name]) * 20 // 21)
