import pickle

import pytest

from bocage.core.context import Budget
from bocage.core.diagnostics import Place
from bocage.core.errors import InvalidField, LimitExceeded
from bocage.core.limits import Limits


@pytest.mark.parametrize("name", Limits.model_fields)
def test_a_request_can_lower_any_limit_and_raise_none(name):
    limits = Limits()
    assert limits.lowered({name: 1}).model_dump() == limits.model_dump() | {name: 1}
    with pytest.raises(InvalidField, match=f"BOCAGE_{name.upper()}"):
        limits.lowered({name: getattr(limits, name) + 1})


def test_a_budget_can_be_spent_to_the_last_step_and_no_further():
    budget = Budget(Limits(max_work=10))
    budget.spend(10)
    with pytest.raises(LimitExceeded, match="`max_work` is 10"):
        budget.spend(1)


def test_a_refusal_comes_whole_from_a_worker():
    refusal = pickle.loads(pickle.dumps(Limits(max_text=5).refusal("max_text", "It is long.", Place(3, 4))))
    assert str(refusal) == "Line 3, column 4: It is long. The limit `max_text` is 5 (BOCAGE_MAX_TEXT)."
    assert refusal.extra == {"limit": "max_text", "value": 5, "setting": "BOCAGE_MAX_TEXT"}
    assert [(found["line"], found["column"]) for found in refusal.diagnostics] == [(3, 4)]
