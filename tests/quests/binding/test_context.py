"""Keeping, pairing, scopes, steps, fields, ids, and what a request brings of its own."""

from collections import Counter

import pytest

import bocage
from tests.support.text import check, everything, found, quests, refusal, text, texts

TOWN = """
quest -> reward from giver
giver -> beggar {purse: 1, rank: low} | smith {purse: 50, rank: [low, high]} | queen {purse: 900, rank: high}
reward -> crust {value: 0} | blade {value: 40} | crown {value: 800}
pair giver with reward where reward.value <= giver.purse
"""


def test_a_kept_rule_repeats_and_a_distinct_one_never_does():
    assert everything("go -> who who\nwho -> a | b\nkeep: who") == ["a a", "b b"]
    assert everything("go -> who who\nwho -> a | b\ndistinct: who") == ["a b", "b a"]


def test_three_distinct_picks_from_two_alternatives_is_an_error_that_names_the_rule():
    assert "`foe` has only 2" in refusal(bocage.NothingFits, "go -> foe foe foe\nfoe -> a | b\ndistinct: foe").detail


def test_too_few_distinct_alternatives_is_proved_without_trying_every_order():
    foes = " | ".join(f"f{number} {{size: {number}}}" for number in range(30))
    grammar = f"go -> {'foe ' * 21}\nfoe -> {foes}\nhero -> x {{size: 20}}\ndistinct: foe\n"
    error = refusal(bocage.NothingFits, grammar + "pair hero with foe where foe.size < hero.size")
    assert "`foe` has only 20" in error.detail


def test_a_follower_that_comes_first_draws_its_leader_first_at_the_leaders_own_odds():
    results = Counter(texts(TOWN, 3000))
    assert len(results) == 6
    assert results["crust from beggar"] == pytest.approx(1000, abs=90)


def test_by_shares_any_value_and_an_untagged_alternative_fits_everything():
    grammar = "go -> a b\na -> p {t: x} | q {t: [x, y]} | r\nb -> 1 {t: x} | 2 {t: y} | 3\npair a with b by t"
    assert everything(grammar) == ["p 1", "p 3", "q 1", "q 2", "q 3", "r 1", "r 2", "r 3"]


@pytest.mark.parametrize(
    "table", ['swamp -> rat | wolf; "Old Mill" -> bandit', "\n  swamp -> beast\n  Old Mill -> bandit"]
)
def test_a_table_lists_what_fits_and_a_leader_that_it_omits_fits_everything(table):
    grammar = 'go -> place foe\nplace -> swamp | "Old Mill" | road\nfoe -> beast | bandit\nbeast -> rat | wolf\n'
    assert sorted(everything(f"{grammar}pair place with foe: {table}")) == [
        *["Old Mill bandit", "road bandit", "road rat", "road wolf", "swamp rat", "swamp wolf"]
    ]


def test_a_rule_name_stands_for_its_alternatives_and_odds_multiply_down():
    grammar = """
    go -> gift
    giver -> noble
    noble -> duke {rank: high}
    gift -> small | large
    small -> a | b
    large -> c {rank: high} | d {rank: low}
    pair giver with gift by rank
    """
    results = quests(grammar, count=3000)
    assert all(count == pytest.approx(1000, abs=90) for count in Counter(one["text"] for one in results).values())
    assert results[0]["picks"]["giver"] == [{"text": "duke", "tags": {"rank": "high"}}]


def test_two_rules_that_stand_for_one_distinct_rule_never_agree():
    grammar = "go -> hero villain hero\nhero -> name\nvillain -> name\nname -> a | b\nkeep: hero\ndistinct: name"
    assert everything(grammar) == ["a b a", "b a b"]


def test_an_impossible_pairing_names_the_pairing_and_the_picks():
    error = refusal(bocage.NothingFits, TOWN, pin={"giver": "beggar", "reward": "crown"})
    assert all(word in error.detail for word in ("Line 5", "pair giver with reward", "`beggar`", "`crown`"))


def test_a_reward_that_no_giver_can_give_is_never_drawn_and_check_warns_of_it():
    grammar = TOWN + "reward -> moon {value: 1000000}"
    assert not any("moon" in result for result in texts(grammar, 300))
    assert found(grammar) == [("warning", "fits-nothing", 6, 11)]
    assert [one["text"] for one in check(grammar)["analysis"]["unreachable_alternatives"]] == ["moon"]


def test_a_puzzle_passes_the_search_budget_with_an_error_of_its_own():
    grammar = "go -> f(1..1000000)\nf(n == 0) -> x"
    assert refusal(bocage.SearchExhausted, grammar, limits={"max_search": 500}).extra["limit"] == "max_search"


def test_a_pin_fixes_every_pick_and_the_result_has_at_least_one():
    assert set(texts(TOWN, 200, pin={"giver": {"rank": "low"}, "reward": "blade"})) == {"blade from smith"}
    grammar = "go -> rest : 99 | foe foe\nfoe -> rat | wolf"
    assert set(texts(grammar, 50, pin={"foe": "wolf"})) == {"wolf wolf"}
    assert check(grammar, pin={"foe": "wolf"})["analysis"]["results"] == "1"


def test_a_pin_that_cannot_be_met_says_why():
    assert "Did you mean `queen`" in refusal(bocage.InvalidField, TOWN, pin={"giver": "quen"}).detail
    assert "Did you mean `giver`" in refusal(bocage.InvalidField, TOWN, pin={"givr": "queen"}).detail
    assert "No result" in refusal(bocage.NothingFits, "go -> a\nspare -> b", pin={"spare": "b"}).detail


def test_the_games_own_things_are_text_that_is_never_parsed_and_they_pair():
    things = [{"text": "{giver} | #x#", "tags": {"value": 500, "id": 17}, "weight": 2}]
    quest = quests(TOWN, rules={"reward": things})[0]
    assert quest["text"] == "{giver} | #x# from queen"
    assert quest["picks"]["reward"][0]["tags"] == {"value": 500, "id": 17}
    assert "`rules.reward`" in refusal(bocage.InvalidField, TOWN, rules={"reward": []}).detail
    assert texts(TOWN, 5, rules=None, pin=None) == texts(TOWN, 5)
    assert "`rules.reward.0`" in refusal(bocage.InvalidField, TOWN, rules={"reward": ["a hat"]}).detail


def test_an_action_becomes_a_step_and_lends_its_arguments_to_the_text():
    quest = quests('go -> kill(count = 3..3, target = foe) "Slay {count} {target.s}." rest()\nfoe -> wolf {id: w}')[0]
    assert quest["text"] == "Slay 3 wolves."
    args = {"count": {"text": "3", "tags": {}, "number": 3}, "target": {"text": "wolf", "tags": {"id": "w"}}}
    assert quest["steps"] == [{"action": "kill", "args": args}, {"action": "rest", "args": {}}]


def test_a_tag_is_printed_or_read_and_wins_over_a_modifier_of_its_name():
    grammar = 'go -> "{who.title.capitalize} {= who.age + 1} {pet.s} {foe.s}"\nwho -> Ann {title: dame, age: 3}\n'
    assert text(grammar + "pet -> ox {s: kine}\nfoe -> wolf\nkeep: who") == "Dame 4 kine wolves"


SAGA = """
saga -> hero ":" errand errand
errand -> hero meets giver giver talk(to = giver)
hero -> Ann | Bo
giver -> smith | witch
title -> "{hero} and the {giver}"
scope: errand
keep: global hero, giver
distinct: global giver
"""


def test_each_scope_is_a_part_with_its_own_picks_and_global_ones_hold_across_them():
    for quest in quests(SAGA, count=20):
        first, second = quest["parts"]
        assert first["picks"]["hero"] == second["picks"]["hero"] == quest["picks"]["hero"]
        assert first["picks"]["giver"] != second["picks"]["giver"] and "giver" not in quest["picks"]
        assert quest["text"].endswith(f"{first['text']} {second['text']}")
        assert quest["steps"] == first["steps"] + second["steps"]


def test_a_start_rule_that_is_a_scope_is_the_outer_one():
    quest = quests(SAGA + "fields: title", start="errand")[0]
    hero, _, giver, _ = quest["text"].split()
    assert (quest["parts"], quest["fields"]) == ([], {"title": f"{hero} and the {giver}"})


def test_fields_see_the_quests_picks_and_never_change_the_quest_or_its_count():
    with_title = TOWN + 'fields: title\ntitle -> "The {giver.capitalize}" | "A {giver} again"'
    plain, titled = quests(TOWN, count=50), quests(with_title, count=50)
    assert [quest | {"fields": {}} for quest in titled] == plain
    assert all(quest["picks"]["giver"][0]["text"] in quest["fields"]["title"].lower() for quest in titled)
    assert check(with_title)["analysis"]["results"] == "6"


def test_an_id_is_made_of_the_steps_or_else_the_text_or_of_the_identity():
    def ids(grammar, **fields):
        return {quest["id"] for quest in quests(grammar, count=100, **fields)}

    assert len(ids("go -> a | b")) == 2
    assert len(ids("go -> kill(foe) wording\nwording -> a | b\nfoe -> rat | wolf | bat")) == 3
    grammar = "let level = 1\ngo -> who kill(count = level)\nwho -> a | b\nidentity: who"
    assert ids(grammar) == ids(grammar, params={"level": 9}) and len(ids(grammar)) == 2


def test_excluded_quests_are_passed_over():
    had = [quest["id"] for quest in quests(TOWN, count=6, mode="ordered")]
    assert {quest["id"] for quest in quests(TOWN, count=10, exclude=had[1:])} == {had[0]}
    assert quests(TOWN, mode="unique", exclude=had) == []
    assert "passed over" in refusal(bocage.SearchExhausted, TOWN, exclude=had, limits={"max_search": 200}).detail


def test_check_shows_the_pairs_the_variety_and_what_is_never_reached():
    analysis = check(TOWN + "spare -> x\nreward : 1 > 2 -> ghost {value: 0}")["analysis"]
    assert ["queen", "crown"] in analysis["pairings"][0]["pairs"]
    assert ["smith", "crown"] not in analysis["pairings"][0]["pairs"]
    assert [row["rule"] for row in analysis["variety"]] == ["giver", "reward"]
    assert analysis["variety"][0]["bits"] == pytest.approx(1.585)
    assert sum(row["share"] for row in analysis["variety"]) == pytest.approx(1, abs=0.001)
    assert analysis["unreachable_rules"] == ["spare"]
    assert [one["text"] for one in analysis["unreachable_alternatives"]] == ["ghost"]


def test_a_count_says_when_it_is_only_a_bound():
    analysis = check("go -> w w\nw -> a | b | c\ndistinct: w")["analysis"]
    assert (analysis["results"], analysis["exact"]) == ("9", False)
    assert not check("go -> a | b b\nb -> c", max_steps=2)["analysis"]["exact"]


CROWNS = """q -> g r
g -> beggar {wealth: poor} | queen {wealth: rich}
r -> crust {wealth: poor} | ring {wealth: rich}
"""


@pytest.mark.parametrize(
    ("pairing", "rules", "words"),
    [
        (" by wealth", {"r": [{"text": "crown", "tags": {"Wealth": "rich"}}]}, "`crown` has the tag `Wealth`, and not"),
        (" by wealth", {"g": [{"text": "tramp", "tags": {"welth": "poor"}}]}, "`tramp` has the tag `welth`, and not"),
        (" by wealth", {"r": [{"text": "crown", "tags": {"wealth": "Rich"}}]}, "where the grammar has `rich`"),
        (" where g.wealth == r.wealth", {"r": [{"text": "crown", "tags": {"wealth ": 1}}]}, "and not `wealth`"),
        (": beggar -> crust", {"g": ["Beggar"]}, "`Beggar` is not `beggar`"),
    ],
)
def test_a_thing_that_a_pairing_would_take_for_another_is_refused(pairing, rules, words):
    assert words in refusal(bocage.InvalidField, f"{CROWNS}pair g with r{pairing}", rules=rules).detail


def test_a_thing_may_have_tags_of_its_own_and_lack_those_of_by():
    rules = {"r": [{"text": "apple", "tags": {"health": 5, "weight": 1}}]}
    assert set(texts(f"{CROWNS}pair g with r by wealth", 20, rules=rules)) == {"beggar apple", "queen apple"}
