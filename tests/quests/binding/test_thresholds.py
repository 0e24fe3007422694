"""A `where` that is one comparison takes a short cut. With `and true` after it, it takes the long way."""

import pytest

import bocage

GRAMMAR = """
let bonus = 2
quest -> giver reward
giver -> a {purse: 1} | b {purse: 3.5} | c {purse: 6} | d {purse: PURSE}
reward -> p {value: 0} : 2 | q {value: 1} | rare | t {value: VALUE}
rare -> r {value: 3.5} | s {value: 9}
pair giver with reward where CONDITION
"""


def outcome(condition, purse, value, count=60):
    grammar = GRAMMAR.replace("CONDITION", condition).replace("PURSE", purse).replace("VALUE", value)
    try:
        return bocage.generate_quests(bocage.QuestsRequest(grammar=grammar, seed=1, count=count))["quests"]
    except bocage.BocageError as refusal:
        return refusal.detail


@pytest.mark.parametrize("order", ["<", "<=", ">", ">="])
@pytest.mark.parametrize(
    "condition",
    [
        "reward.value ? giver.purse",
        "giver.purse * bonus ? reward.value + 1",
        "6 / reward.value ? giver.purse",
        "reward.value - giver.purse ? giver.purse",
        "bonus ? giver.purse",
    ],
)
def test_the_short_cut_gives_the_same_quests_and_the_same_errors(condition, order):
    condition = condition.replace("?", order)
    for purse, value in (("9", "6"), ('"9"', "6"), ("9", '"6"'), ("rich", "6"), ("9", "[1, 2]")):
        assert outcome(condition, purse, value) == outcome(f"{condition} and true", purse, value)


def test_the_grammar_gives_quests_that_keep_to_the_condition():
    picks = [quest["picks"] for quest in outcome("giver.purse > reward.value", "9", "6", 500)]
    assert all(each["giver"][0]["tags"]["purse"] > each["reward"][0]["tags"]["value"] for each in picks)
    assert len({each["reward"][0]["text"] for each in picks}) == 4
