"""Those who give quests, and the quests that they give."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from bocage.core.context import Context
from bocage.core.diagnostics import Place
from bocage.core.errors import InvalidGrammar, NothingFits
from bocage.language.files import GrammarFiles, named_grammar
from bocage.language.syntax import Scalar, TagValue
from bocage.language.values import tags_of
from bocage.placement.rules import WorldGrammar
from bocage.quests import generate as quests
from bocage.quests.binding.overrides import GivenAlternative
from bocage.quests.derive.results import Quest
from bocage.quests.loading import text_program
from bocage.worlds.grammar import word_of
from bocage.worlds.plan.planning import Locality
from bocage.worlds.story.naming import Namer, shared_params
from bocage.worlds.story.places import WALK, Landmark

_METRES_A_PERSON, _FEWEST, _MOST = 55, 3, 12
_MOST_GIVERS = 200
_TITLES = {"Aunt", "Brother", "Captain", "Dame", "Doctor", "Father", "Friar", "Goody", "Granny", "Lady", "Lord"}
_TITLES |= {"Master", "Mistress", "Mother", "Old", "Sir", "Sister"}
_SEXES = {"she": "woman", "he": "man"}
_DRAWS_A_PERSON = 6


class Person(NamedTuple):
    id: str
    name: str
    settlement: str
    building: str
    tags: Mapping[str, TagValue]

    @property
    def quest_id(self) -> str:
        return self.id.replace("/person/", "/quest/")


class QuestSource:
    """A quest grammar, whose `giver` and `place` are the world's."""

    def __init__(self, grammar: GrammarFiles, params: Mapping[str, Scalar], at: Place) -> None:
        self._grammar, self._params, rules = grammar, params, text_program(grammar).by_name
        if missing := [name for name in ("giver", "place") if name not in rules]:
            hint = "A world binds its people to `giver`, and its places to `place`."
            raise InvalidGrammar.at(at, "bad-setting", f"That grammar has no rule `{missing[0]}`.", hint)

    def givers(self, context: Context) -> list[tuple[str, Mapping[str, TagValue]]]:
        """The grammar's own, as texts and tags."""
        spec = quests.QuestSpec(self._grammar, self._params, "giver", count=_MOST_GIVERS, mode="ordered")
        page = quests.generate(spec, context, lambda _, scope, __: (str(scope.text), tags_of(scope.text).values))
        return page.results

    def quests_of(
        self, people: list[Person], places: list[Landmark], context: Context, **more: Any
    ) -> dict[str, Quest]:
        """By person, one each, with no errand twice where that can be helped. Some may have none that fits."""
        given: dict[str, Quest] = {}
        for attempt, some in enumerate([people, *([person] for person in people)] if places else []):
            if some[0].id in given:
                continue
            things = rules_for(some, places)
            spec = quests.QuestSpec(
                self._grammar, self._params, things=things, count=_DRAWS_A_PERSON * len(some), **more
            )
            try:
                drawn: list[Quest] = quests.generate(spec, context.child(attempt)).results
            except NothingFits:
                continue
            for is_choosy in (True, False):
                for quest in drawn:
                    giver = next((pick["tags"].get("id") for pick in quest["picks"].get("giver", ())), None)
                    is_like_another = any(_essence(quest) & _essence(other) for other in given.values())
                    if giver in {person.id for person in some} and not (is_choosy and is_like_another):
                        given.setdefault(giver, quest)
        return given


def people_of(
    settlement: Locality, givers: list[tuple[str, Mapping[str, TagValue]]], namer: Namer, context: Context
) -> list[Person]:
    """Each takes the tags of a different giver, and a name of the same sort: a priest is still a Father."""
    count = min(int(np.clip(settlement.wanted.radius / _METRES_A_PERSON, _FEWEST, _MOST)), len(givers))
    people = []
    for number in range(count):
        text, tags = givers[context.randomness.shuffled(number, len(givers), b"givers")]
        first, *rest = text.split() or [""]
        sex, title = _SEXES.get(str(tags.get("they")), ""), first if rest and first in _TITLES else ""
        rule = f"{sex}_full_name" if rest and not title else f"{sex}_name"
        rule = rule if sex else "person_name" if rest and not title else "given_name"
        id, name = f"{settlement.id}/person/{number}", namer.name(rule, context.child(number), title)
        own = {**tags, "id": id, "settlement": settlement.id}
        people.append(Person(id, name, settlement.id, f"{settlement.id}/building/{number}", own))
    return people


def within_a_walk(settlement: Locality, landmarks: list[Landmark]) -> list[Landmark]:
    return [one for one in landmarks if np.hypot(*(one.at - settlement.at[:2])) <= WALK]


def rules_for(people: list[Person], places: list[Landmark]) -> dict[str, list[GivenAlternative]]:
    rules = {
        "giver": [GivenAlternative(person.name, person.tags) for person in people],
        "place": [GivenAlternative(place.name, {"id": place.id, "terrain": place.terrain}) for place in places],
    }
    return {name: things for name, things in rules.items() if things}


def _essence(quest: Quest) -> set[str]:
    """What two quests of one settlement had better not share."""
    return {pick["text"] for name in ("place", "errand") for pick in quest["picks"].get(name, ())}


def quest_source_of(files: GrammarFiles, grammar: WorldGrammar) -> QuestSource | None:
    if not (name := word_of(grammar, "quests")):
        return None
    at = grammar.settings["quests"].at
    named = named_grammar(files, name, "quest", at)
    return QuestSource(named, shared_params(grammar.params, named), at)
