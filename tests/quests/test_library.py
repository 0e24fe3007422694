"""The bundled quest grammars, judged as a writer and a game would judge them."""

import re
from functools import cache

import pytest

import bocage
from bocage.jobs.preparing import prepare
from bocage.jobs.table import QUESTS
from tests.support.text import check, texts

SEASONS = ["spring", "summer", "autumn", "winter"]
SETTINGS = [(1, "spring"), (10, "summer"), (3, "autumn"), (20, "autumn"), (14, "winter")]
MOTIVES = ["knowledge", "wealth", "revenge", "protection", "fame", "love", "atonement", "comfort"]

BLEMISHES = {
    "stray markup": r"[{}|_\"]|\(\(",
    "bad spacing": r"  | [.,;:!?]|^ | $",
    "doubled punctuation": r"[.,;:!?]{2}",
    "a doubled word": r"(?i)\b(\w+) \1\b",
    "two articles": r"(?i)\b(a|an|the) (a|an|the)\b",
    "a before a vowel": r"\b[Aa] (?!ewe|one)[aeiou]",
    "an before a consonant": r"\b[Aa]n (?!hono|hour)[^aeiouAEIOU]",
    "a sentence in lower case": r"(^|[.!?] )[a-z]",
    "one of several": r"\b1 \w+s\b",
}


def library(name, count, **fields):
    request = bocage.QuestsRequest(library=name, count=count, **{"seed": 1} | fields)
    return bocage.generate_quests(request)["quests"]


@cache
def village(level=3, season="autumn"):
    return library("village", 200, params={"level": level, "season": season})


@cache
def motives(depth=1, level=3):
    return library("motives", 30, params={"depth": depth, "level": level})


def every_village():
    return [quest for level, season in SETTINGS for quest in village(level, season)]


def every_chain():
    return [quest for depth in range(4) for quest in motives(depth)] + motives(level=20)


def links(quest):
    """A chain's quests, from the outermost in."""
    return [quest, *(link for part in quest["parts"] for link in links(part))]


def pick(quest, rule):
    return quest["picks"][rule][0]


def tag(quest, rule, name):
    """A tag's values, as a set."""
    value = pick(quest, rule)["tags"][name]
    return set(value) if isinstance(value, list) else {value}


def arguments(quest, name):
    return [step["args"][name] for step in quest["steps"] if name in step["args"]]


def coins(quest):
    return quest["steps"][-1]["args"]["coins"]["number"]


def blemishes(lines):
    return [(fault, line) for line in set(lines) for fault, pattern in BLEMISHES.items() if re.search(pattern, line)]


@pytest.mark.parametrize(("name", "params"), [("names", {}), ("village", {}), ("motives", {"depth": 0})])
def test_each_grammar_checks_clean_and_is_countable(name, params):
    report = bocage.check_grammar(bocage.CheckRequest(library=name, params=params))
    assert (report["valid"], report["kind"], report["diagnostics"]) == (True, "quest", [])
    assert int(report["analysis"]["results"]) > 2000
    assert len({quest["text"] for quest in library(name, 8, mode="unique")}) == 8
    assert len({quest["text"] for quest in library(name, 8, mode="uniform")}) > 6


@pytest.mark.parametrize("sample", [every_village, every_chain])
def test_quests_are_clean_english(sample):
    quests = sample()
    prose = [quest["text"] for quest in quests] + [q["fields"]["offer"] for q in quests if "offer" in q["fields"]]
    assert blemishes(prose) == []
    assert all(line[-1] in ".!?" for line in prose)
    assert blemishes(link["fields"]["title"] for quest in quests for link in links(quest)) == []


@pytest.mark.parametrize("sample", [every_village, every_chain])
def test_a_game_can_carry_out_every_step(sample):
    for quest in sample():
        assert len(quest["steps"]) >= 3
        assert quest["steps"][-1]["action"] == "collect"
        for step in quest["steps"]:
            assert all("id" in value["tags"] or "number" in value for value in step["args"].values()), step


@pytest.mark.parametrize("style", ["homely", "grand"])
def test_names_come_by_sort(style):
    def names(start):
        return library("names", 100, start=start, params={"name_style": style})

    for start in ("person_name", "place_name", "item_name"):
        drawn = [quest["text"] for quest in names(start)]
        assert len(set(drawn)) > 70
        assert blemishes(name.removeprefix("the ") for name in drawn) == []
    assert {pick(person, "person_name")["tags"]["their"] for person in names("person_name")} == {"his", "her"}


def test_the_styles_of_name_have_nobody_in_common():
    homely, grand = (
        {quest["text"] for quest in library("names", 200, start="given_name", params={"name_style": style})}
        for style in ("homely", "grand")
    )
    assert not homely & grand


def test_including_names_keeps_nothing_and_leaves_the_start_alone():
    grammar = 'include "names"\nmeeting -> "{person_name} meets {person_name}"'
    assert check(grammar)["diagnostics"] == []
    pairs = [meeting.split(" meets ") for meeting in texts(grammar, 20)]
    assert all(first != second for first, second in pairs)


def test_in_the_village_giver_errand_place_foe_and_reward_fit():
    for quest in every_village():
        errand = pick(quest, "errand")["tags"]
        assert tag(quest, "giver", "trade") <= tag(quest, "errand", "trade") & tag(quest, "reward", "trade")
        if "terrain" in errand:
            assert tag(quest, "place", "terrain") <= tag(quest, "errand", "terrain")
        assert ("foe" in quest["picks"]) == ("breed" in errand)
        if "breed" in errand:
            assert tag(quest, "foe", "breed") <= tag(quest, "errand", "breed")
        if "breed" in errand and "terrain" in pick(quest, "foe")["tags"]:
            assert tag(quest, "place", "terrain") <= tag(quest, "foe", "terrain")


def test_the_journal_the_offer_and_the_steps_tell_of_the_same_quest():
    for quest in every_village():
        for told in (quest["text"], quest["fields"]["offer"]):
            assert quest["steps"][0]["args"]["to"]["text"] in told
            assert quest["steps"][-1]["args"]["item"]["text"] in told
            assert (f"{coins(quest)} pennies" in told) == (coins(quest) > 0)
        counts = [count for count in arguments(quest, "count") if count["number"] > 1]
        assert all(f" {count['text']} " in quest["text"] for count in counts)


@pytest.mark.parametrize("sample", [village, motives])
def test_level_changes_foes_and_pay_but_not_which_quest_it_is(sample):
    low, high = sample(level=3), sample(level=20)
    assert [quest["id"] for quest in low] == [quest["id"] for quest in high]
    assert sum(map(coins, high)) > 4 * sum(map(coins, low))
    rule = "foe" if sample is village else "guardian"
    weak, strong = ({pick(q, rule)["text"] for q in quests if rule in q["picks"]} for quests in (low, high))
    assert weak
    assert strong
    assert not weak & strong


@pytest.mark.parametrize("level", [6, 7, 13, 14])
def test_the_bands_of_levels_leave_no_gap(level):
    quests = library("village", 20, params={"level": level})
    assert [quest["id"] for quest in quests] == [quest["id"] for quest in village()[:20]]


def test_each_season_has_errands_of_its_own():
    errands = {
        season: {pick(quest, "errand")["text"] for quest in village(level, season)} for level, season in SETTINGS
    }
    for season, own in errands.items():
        assert len(own.difference(*(errands[other] for other in SEASONS if other != season))) == 2


@pytest.mark.parametrize("tags", [{}, {"terrain": "water"}, {"terrain": "desert"}])
def test_a_game_can_bring_its_own_places(tags):
    quests = library("village", 40, rules={"place": [{"text": "Port Sorrow", "tags": {"id": 17} | tags}]})
    assert {quest["steps"][0]["args"]["to"]["tags"]["id"] for quest in quests} == {17}
    assert all("Port Sorrow" in quest["fields"]["offer"] for quest in quests)
    assert len({pick(quest, "errand")["text"] for quest in quests}) >= 4


@pytest.mark.parametrize("depth", range(4))
def test_depth_is_the_number_of_favours_and_nobody_appears_twice(depth):
    for quest in motives(depth):
        chain = links(quest)
        assert len(chain) == depth + 1
        for rule in ("who", "plot", "site"):
            assert len({pick(link, rule)["text"] for link in chain}) == len(chain)


def test_every_link_grows_from_its_patrons_motive():
    chains = [link for quest in every_chain() for link in links(quest)]
    assert {pick(link, "motive")["text"] for link in chains} == set(MOTIVES)
    for link in chains:
        assert tag(link, "motive", "motive") <= tag(link, "patron", "motive") & tag(link, "plot", "motive")
        assert tag(link, "site", "sort") <= tag(link, "plot", "sort")


def test_what_a_favour_earns_is_used_next():
    for quest in motives(3):
        steps = quest["steps"]
        earned = [at for at, step in enumerate(steps) if step["action"] == "receive"]
        assert len(earned) == sum(link.get("rule") == "favour" for link in links(quest))
        for at in earned:
            assert steps[at + 1] == {"action": "use", "args": {"item": steps[at]["args"]["item"]}}


def test_chains_have_many_skeletons():
    def skeleton(quest):
        return tuple((part["rule"], skeleton(part)) for part in quest["parts"])

    assert len({skeleton(quest) for quest in motives(1)}) == 3
    assert len({skeleton(quest) for quest in motives(2)}) >= 8
    assert any(len(quest["parts"]) == 2 for quest in motives(2))


@pytest.mark.sweeps
def test_thirty_village_quests_hold_twenty_errands():
    batches = (library("village", 30, seed=seed) for seed in range(100))
    assert sum(len({pick(quest, "errand")["text"] for quest in batch}) for batch in batches) >= 20 * 100


@pytest.mark.parametrize("motive", MOTIVES)
def test_the_deepest_chain_can_be_all_of_one_motive(motive):
    (quest,) = library("motives", 1, params={"depth": 3}, pin={"motive": motive})
    assert [pick(link, "motive")["text"] for link in links(quest)] == [motive] * 4


@pytest.mark.parametrize("mode", ["weighted", "unique"])
def test_unique_ids_gives_a_hundred_different_quests_and_only_passes_others_over(mode):
    def ids(count, **fields):
        request = bocage.QuestsRequest(library="village", seed=1, count=count, mode=mode, **fields)
        return [quest["id"] for quest in bocage.generate_quests(request)["quests"]]

    assert ids(100, unique_ids=True) == list(dict.fromkeys(ids(200)))[:100]


@pytest.mark.parametrize(("name", "parameter"), [("village", "level"), ("motives", "level"), ("motives", "depth")])
def test_a_parameter_that_counts_is_whole(name, parameter):
    assert next(one for one in bocage.describe_grammar(name)["params"] if one["name"] == parameter)["whole"]
    with pytest.raises(bocage.InvalidField, match="must be a whole number"):
        bocage.generate_quests(bocage.QuestsRequest(library=name, params={parameter: 2.5}))


@pytest.mark.parametrize("limits", [{"max_output_bytes": 20_000_000}, {"max_work": 200_000}])
def test_a_batch_that_cannot_fit_is_refused_from_its_first_results(limits):
    request = bocage.QuestsRequest(library="village", seed=1, count=50_000, limits=limits)
    with pytest.raises(bocage.LimitExceeded, match="would") as refused:
        QUESTS.respond(prepare(request))
    assert {refused.value.extra["limit"]} == limits.keys()
