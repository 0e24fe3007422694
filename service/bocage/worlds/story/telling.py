"""A world's places, people and quests, each made when it is first asked for."""

from collections.abc import Mapping
from functools import cached_property

from bocage.core.context import Context
from bocage.language.files import named_grammar
from bocage.language.syntax import TagValue
from bocage.quests.derive.results import Quest
from bocage.quests.loading import TextSpec
from bocage.worlds.plan.planning import Locality, Plan
from bocage.worlds.story.naming import Namer, namer_for
from bocage.worlds.story.people import Person, QuestSource, people_of, quest_source_of, within_a_walk
from bocage.worlds.story.places import Landmark, landmarks_of


class Story:
    def __init__(self, plan: Plan, reroll: Mapping[str, int], context: Context) -> None:
        self._plan, self._reroll, self._context = plan, reroll, context

    @cached_property
    def landmarks(self) -> list[Landmark]:
        taken = {one.wanted.name for one in (*self._plan.settlements, *self._plan.sites)}
        return landmarks_of(self._plan, self._namer(taken), self._context.child("places"))

    def people_of(self, settlement: Locality) -> list[Person]:
        """Names differ within a settlement. Across the world they may not, or one's people would hang on another's."""
        return people_of(settlement, self._givers, self._namer(set()), self._own(settlement).child("people"))

    def quests_of(self, settlement: Locality) -> list[tuple[Person, Quest]]:
        """A quest is drawn again by its id, or by its `slot`."""
        if not (source := self._source):
            return []
        people, places = self.people_of(settlement), within_a_walk(settlement, self.landmarks)
        quests = source.quests_of(people, places, self._own(settlement).child("quests"))
        for person in (person for person in people if person.id in quests):
            first = quests[person.id]["id"]
            if salt := self._reroll.get(person.quest_id) or self._reroll.get(first):
                context = self._own(settlement).child(person.quest_id, salt)
                quests |= source.quests_of([person], places, context, exclude=[first])
        return [(person, quests[person.id]) for person in people if person.id in quests]

    @cached_property
    def _source(self) -> QuestSource | None:
        return quest_source_of(self._plan.files, self._plan.grammar)

    @cached_property
    def _givers(self) -> list[tuple[str, Mapping[str, TagValue]]]:
        return self._source.givers(self._context) if self._source else []

    def _own(self, settlement: Locality) -> Context:
        return self._context.child(settlement.id, self._reroll.get(settlement.id, 0))

    def _namer(self, taken: set[str]) -> Namer:
        plan = self._plan
        own = TextSpec(plan.files, plan.params) if plan.grammar.has_text_rules else None
        return namer_for(own, named_grammar(plan.files, "world_names", "quest"), taken)
