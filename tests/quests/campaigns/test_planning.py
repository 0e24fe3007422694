"""The search over facts alone refuses only goals that going through every quest cannot reach either."""

from random import Random
from unittest.mock import patch

import pytest

import bocage
from bocage.quests.campaigns import goals

FACTS = ['"a"', '"b"', '"c"', '"met ann"', '"met", who', '"met", hero', '"done one"', '"done", scene']
GOALS = ["a", "b", "c", "met ann", "met bo", "done one", "done two"]
RULES = """who -> ann | Bo {id: bo}\nhero -> who\nfirst(n) : n > 0 -> second\nfirst(n) : else -> nil
keep: who, scene, global hero"""


def random_grammar(random):
    def guard(facts=FACTS, *others):
        tests = [f"{random.choice(['', 'not '])}has({fact})" for fact in random.sample(facts, 2)]
        return random.choice([" and ", " and ", " or "]).join(random.sample([*tests, *others], random.randint(1, 2)))

    def effects():
        facts = random.sample(FACTS, random.randint(1, 2))
        return " ".join(f"{random.choice(['grant', 'grant', 'revoke'])}({one})" for one in facts)

    one, two = 'scene == "one"', 'scene == "two"'
    return "\n".join(
        [
            f"quest : {guard()} -> go(1) deed",
            f"quest : {guard()} -> go(2) {effects()} {random.choice(['', 'first(0..1)'])}",
            f"quest : {random.choice(['else', guard()])} -> go(3) {effects()}",
            f"scene : {guard(FACTS[:-1])} -> one\nscene : {guard(FACTS[:-1])} -> two",
            f"deed : {guard(FACTS, one, two)} -> {effects()} go(4)\ndeed : {random.choice(['else', two])} -> go(5)",
            f"second -> {effects()} {random.choice(['', '', '| nil', '| second go(6) : 0.1'])}",
            RULES,
            random.choice(["", "", "", "keep: second", "scope: deed"]),
        ]
    )


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 1500), marks=pytest.mark.sweeps)])
def test_a_goal_that_is_ruled_out_is_not_found_by_going_through_every_quest(seeds):
    is_out_of_reach, verdicts = goals.is_out_of_reach, []

    def only_noted(*given):
        verdicts.append(is_out_of_reach(*given))
        return False

    for random in map(Random, seeds):
        fields = {"goal": random.sample(GOALS, 2), "count": random.randint(1, 3), "facts": random.sample(GOALS, 1)}
        request = bocage.QuestsRequest(grammar=random_grammar(random), mode="campaign", seed=1, max_steps=10, **fields)
        before = len(verdicts)
        with patch.object(goals, "is_out_of_reach", only_noted), patch.object(goals, "_PLAYS", 0):
            try:
                bocage.generate_quests(request)
            except (bocage.NothingFits, bocage.InvalidField):
                continue
        assert not any(verdicts[before:]), request
    assert set(verdicts) == {True, False}


@pytest.mark.parametrize(
    ("goal", "count"),
    [(["ending dawn", "ending crown"], 20), (["ending dawn", "dead corvin"], 20), (["ending dawn"], 8)],
)
def test_an_impossible_goal_of_the_saga_is_shown_to_be_so_with_little_search(goal, count):
    request = bocage.QuestsRequest(library="saga", mode="campaign", seed=1, goal=goal, count=count)
    with pytest.raises(bocage.NothingFits, match=f"No campaign of at most {count} quests"):
        bocage.generate_quests(request, limits=bocage.Limits(max_search=2000))


def test_a_slip_in_a_goal_is_put_right():
    with pytest.raises(bocage.InvalidField, match=r"Did you mean `ending dawn`\?"):
        bocage.generate_quests(bocage.QuestsRequest(library="saga", mode="campaign", goal=["ending dwan"]))
