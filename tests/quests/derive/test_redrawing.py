"""One rule is drawn again, and only what depends on it changes."""

import pytest

import bocage
from tests.support.text import everything, quests, refusal, text

SHOP = """quest -> "{giver} sells {ware} for {price} at {place}"
giver -> smith {trade: smith} | baker {trade: baker}
ware -> nails {trade: smith} | hinges {trade: smith} | bread {trade: baker}
price -> 1..1000
place -> a | b | c | d | e : 0.0001
mood -> glad | sad | 1..1000
pair giver with ware by trade
fields: mood
"""


def village(**fields):
    return bocage.generate_quests(bocage.QuestsRequest(library="village", seed=5, count=12, **fields))["quests"]


@pytest.mark.parametrize("mode", ["weighted", "unique", "uniform", "ordered"])
def test_another_reward_changes_nothing_else(mode):
    for before, after in zip(village(mode=mode), village(mode=mode, redraw={"reward": 1}), strict=True):
        old, new = (quest["picks"]["reward"][0]["text"] for quest in (before, after))
        assert old != new
        assert (after["id"], after["text"]) == (before["id"], before["text"].replace(old, new))
        assert after["fields"] == {name: said.replace(old, new) for name, said in before["fields"].items()}


def test_each_number_gives_yet_another_until_there_are_no_more():
    drawn = [text(SHOP, redraw={"place": times}) for times in range(6)]
    assert drawn[0] == drawn[5] == text(SHOP)
    assert sorted(one[-1] for one in drawn[:5]) == [*"abcde"]
    assert len({one[:-1] for one in drawn}) == 1


def test_a_follower_changes_with_its_leader_and_the_rest_stays():
    for before, after in zip(quests(SHOP, count=9), quests(SHOP, count=9, redraw={"giver": 1}), strict=True):
        (old, _, _, *rest), (new, _, ware, *same) = before["text"].split(), after["text"].split()
        assert (new != old, same, after["fields"]) == (True, rest, before["fields"])
        assert (ware == "bread") == (new == "baker")


def test_a_number_and_a_field_can_be_drawn_again():
    (before,), (after,) = quests(SHOP), quests(SHOP, redraw={"price": 1, "mood": 1})
    changed = [
        at
        for at, pair in enumerate(zip(before["text"].split(), after["text"].split(), strict=True))
        if len({*pair}) > 1
    ]
    assert (changed, after["fields"] != before["fields"]) == ([4], True)


def test_a_redrawn_quest_is_still_a_result():
    grammar = "quest -> foe foe more\nmore -> nil | foe\nfoe -> a | b | c\ndistinct: foe"
    drawn = {text(grammar, seed=seed, redraw={rule: 1}) for seed in range(20) for rule in ("foe", "more")}
    assert drawn <= set(everything(grammar))


def test_an_unknown_rule_is_refused():
    assert "Did you mean `ware`" in refusal(bocage.InvalidField, SHOP, redraw={"wares": 1}).detail
