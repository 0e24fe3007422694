"""Facts, campaigns and goals, judged by playing them."""

from itertools import product
from random import Random

import pytest

import bocage
from tests.support.text import check, quests, refusal

FEUD = """quest : not has("dead", giver) and not has("dead", foe) and giver != foe ->
  grant("dead", foe) "{giver} wants {foe} dead, says {judge}"
giver -> person
foe -> person
person -> Ann {id: ann} | Bo {id: bo} | Cy {id: cy} | Di
judge -> Judge 1..9999
keep: giver, foe, global judge
"""
ENDINGS = ["dawn", "debt", "crown", "usurper", "vigil"]


def campaign(grammar=None, **fields):
    source = {"grammar": grammar} if grammar else {"library": "saga"}
    return bocage.generate_quests(bocage.QuestsRequest(mode="campaign", **{"seed": 1, "count": 20} | source | fields))


def played(order, facts=()):
    """The facts at the end. Each quest must find those that it needs."""
    facts = set(facts)
    for quest in order:
        assert facts >= set(quest["facts"]["needs"])
        assert facts.isdisjoint(quest["facts"]["forbids"])
        facts = (facts - set(quest["facts"]["revokes"])) | set(quest["facts"]["grants"])
    return facts


def every_order(left, done=()):
    if not left:
        yield done
    for quest in left:
        if {one["id"] for one in done} >= set(quest["after"]):
            yield from every_order([one for one in left if one is not quest], (*done, quest))


def test_the_dead_give_no_quests():
    assert {one["text"][:2] for one in quests(FEUD, facts=["dead ann", " dead  Di"], count=20)} == {"Bo", "Cy"}
    for quest in quests(FEUD, facts=["dead ann", "dead Di"], count=20):
        assert quest["facts"]["forbids"] == ["dead bo", "dead cy"]
        assert quest["facts"]["grants"] == [f"dead {quest['picks']['foe'][0]['tags']['id']}"]


def test_a_quest_rests_only_on_what_its_own_alternatives_read():
    grammar = """quest -> x revoke("a") grant("c") revoke("c")
x : has("a") -> A\nx : has("b") -> B : if(has("w"), 2, 1)
x : else -> C\nt : has("f") -> F\nt : else -> G\nfields: t"""

    def facts(*true):
        return {one["text"]: one["facts"] for one in quests(grammar, facts=list(true), count=9, mode="ordered")}

    changes = {"grants": [], "revokes": ["a", "c"]}
    assert facts("a", "b", "f") == {
        "A": {"needs": ["a", "f"], "forbids": []} | changes,
        "B": {"needs": ["b", "f"], "forbids": ["w"]} | changes,
    }
    assert facts() == {"C": {"needs": [], "forbids": ["a", "b", "f"]} | changes}


def test_older_grammars_keep_their_own_has_grant_and_revoke():
    (quest,) = quests('quest -> has(1) grant(gold = 3) revoke\nhas(n) -> "has {n}"\nrevoke -> it')
    assert (quest["text"], [step["action"] for step in quest["steps"]], "facts" in quest) == (
        "has 1 it",
        ["grant"],
        False,
    )


def test_a_campaign_has_one_cast_and_ends_when_nothing_is_left():
    answer = campaign(FEUD)
    assert (len(answer["quests"]), len(answer["facts"]), answer["next_offset"]) == (3, 3, None)
    assert {quest["text"].partition("says ")[2] for quest in answer["quests"]} == {answer["cast"]["judge"][0]["text"]}
    assert campaign(FEUD, facts=answer["facts"])["quests"] == []


def test_no_id_repeats_however_unlikely_the_last_quest_is():
    assert sorted(quest["text"] for quest in campaign("quest -> a | b | c : 0.000001")["quests"]) == [*"abc"]


@pytest.mark.parametrize("stop", [1, 4, 8])
def test_a_campaign_goes_on_from_its_facts_and_cast(stop):
    whole, first = campaign(), campaign(count=stop)
    rest = campaign(facts=first["facts"], cast=first["cast"], offset=first["next_offset"])
    assert [one["text"] for one in first["quests"] + rest["quests"]] == [one["text"] for one in whole["quests"]]
    assert (rest["facts"], rest["cast"]) == (whole["facts"], whole["cast"])


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 200), marks=pytest.mark.sweeps)])
def test_every_order_of_a_saga_can_be_played(seeds):
    orders = 0
    for seed in seeds:
        answer = campaign(seed=seed)
        assert sum(fact.startswith("ending ") for fact in answer["facts"]) == 1
        for order in every_order(answer["quests"]):
            assert (played(order), len(order)) == (set(answer["facts"]), len(answer["quests"]))
            orders += 1
    assert orders > 3 * len(seeds)


def test_after_has_only_direct_predecessors():
    ancestors = {}
    for quest in campaign()["quests"]:
        further = set().union(*(ancestors[one] for one in quest["after"]))
        assert further.isdisjoint(quest["after"])
        ancestors[quest["id"]] = further | set(quest["after"])


def test_a_saga_runs_on_a_games_own_people_and_one_place():
    answer = campaign(rules={"giver": "name,id\nUna,1\nVic,2", "place": ["Port Sorrow"]})
    assert answer["cast"]["friend"][0]["text"] in ("Una", "Vic")
    assert any(fact.startswith("ending ") for fact in answer["facts"])


@pytest.mark.parametrize("ending", ENDINGS)
def test_each_ending_can_be_asked_for(ending):
    assert f"ending {ending}" in played(campaign(goal=[f"ending {ending}"])["quests"])


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 200), marks=pytest.mark.sweeps)])
def test_a_goal_is_reached_just_when_a_plain_search_reaches_it(seeds):
    outcomes = set()
    for random in map(Random, seeds):
        moves = [[random.sample("abcde", random.randint(low, 1 + low)) for low in (0, 0, 1, 0)] for _ in range(6)]
        goal, most, lines = random.sample("abcde", 2), random.randint(1, 4), []
        for number, (needs, forbids, grants, revokes) in enumerate(moves):
            guard = " and ".join(
                ["true", *(f'has("{one}")' for one in needs), *(f'not has("{one}")' for one in forbids)]
            )
            steps = [*(f'revoke("{one}")' for one in revokes), *(f'grant("{one}")' for one in grants)]
            lines.append(f"quest : {guard} -> go({number}) {' '.join(steps)} : {random.choice([1, 0.00001]):f}")
        states = {(frozenset(), frozenset())}
        for _ in range(most):
            states |= {
                (facts.difference(revokes).union(grants), had | {number})
                for (facts, had), (number, (needs, forbids, grants, revokes)) in product(states, enumerate(moves))
                if number not in had and facts >= set(needs) and facts.isdisjoint(forbids)
            }
        outcomes.add(can := any(facts >= set(goal) for facts, _ in states))
        if can:
            found = campaign("\n".join(lines), goal=goal, count=most)["quests"]
            assert played(found) >= set(goal)
            assert len({quest["id"] for quest in found}) == len(found) <= most
        else:
            with pytest.raises((bocage.NothingFits, bocage.InvalidField)):
                campaign("\n".join(lines), goal=goal, count=most)
    assert outcomes == {True, False}


@pytest.mark.parametrize("pin", [{}, {"side": "red"}])
def test_the_search_for_a_goal_goes_on_from_the_cast(pin):
    grammar = """quest : not has("joined") -> join grant("joined")\nquest : has("joined") -> deed
join -> side\nside -> red | blue | green\nkeep: global side
deed : side == "red" -> win grant("won") : 0.000001 | lose\ndeed : else -> lose | flee | hide"""
    assert [quest["text"] for quest in campaign(grammar, goal=["won"], count=2, pin=pin)["quests"]] == ["red", "win"]


def test_a_member_of_the_cast_is_pinned_before_a_quest_has_them():
    assert campaign(pin={"rival": {"id": "corvin"}})["cast"]["rival"][0]["text"] == "Corvin Dace"


def test_a_goal_that_nothing_grants_is_refused_with_its_place(client):
    answer = client.get("/v1/quests/saga?mode=campaign&count=20&goal=ending dawn,dead lich")
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (422, "goal.1")


def test_check_names_facts_that_nothing_grants_and_what_they_shut_off():
    grammar = """quest -> start grant("met", who)\nwho -> Ann {id: ann}\nquest : has("met ann") -> again
quest : has("key") -> door grant("inside")\nquest : has("inside") -> vault grant("key")"""
    report = check(grammar)
    assert report["analysis"]["ungranted_facts"] == ["inside", "key"]
    assert [one["line"] for one in report["analysis"]["unreachable_alternatives"]] == [4, 5]
    assert check(grammar, facts=["key"])["warnings"] == []
    assert bocage.check_grammar(bocage.CheckRequest(library="saga"))["diagnostics"] == []


def test_only_a_global_rule_has_a_cast():
    error = refusal(bocage.InvalidField, FEUD, mode="campaign", cast={"giver": [{"text": "Ann"}]})
    assert error.extra["errors"][0]["field"] == "cast.giver"
