"""The example grammars of the design run unchanged."""

from collections import Counter

import pytest

import bocage
from tests.support.corpus import example
from tests.support.text import check, quests, texts


@pytest.mark.parametrize("name", ["letters", "classic-quest", "paired-quest", "platform-dna"])
def test_an_example_has_no_mistake_and_no_warning(name):
    assert check(example(f"{name}.grammar"))["diagnostics"] == []


def test_the_textbook_grammar_has_its_documented_result():
    assert "zmnxghypq" in texts(example("letters.grammar"), 200, mode="ordered")


def test_the_classic_quest_has_13608_results_and_unique_gives_each_once_across_pages():
    grammar = example("classic-quest.grammar")
    analysis = check(grammar)["analysis"]
    assert (analysis["results"], analysis["exact"]) == ("13608", True)

    seen, offset = [], 0
    while offset is not None:
        page = bocage.generate_quests(
            bocage.QuestsRequest(grammar=grammar, seed=5, mode="unique", count=5000, offset=offset)
        )
        seen += [quest["text"] for quest in page["quests"]]
        offset = page["next_offset"]
    assert len(seen) == len(set(seen)) == 13_608


def test_no_reward_is_worth_more_than_its_givers_purse_and_beggars_keep_their_odds():
    picks = [quest["picks"] for quest in quests(example("paired-quest.grammar"), count=5000)]
    assert all(pick["reward"][0]["tags"]["value"] <= pick["giver"][0]["tags"]["purse"] for pick in picks)
    givers = Counter(pick["giver"][0]["text"] for pick in picks)
    assert givers["beggar"] / 5000 == pytest.approx(0.4, abs=0.02)


def test_only_the_queen_gives_the_crown():
    results = quests(example("paired-quest.grammar"), count=300, pin={"reward": "the crown"})
    assert {quest["picks"]["giver"][0]["text"] for quest in results} == {"queen"}
