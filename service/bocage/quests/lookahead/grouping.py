"""Sorts a pool's options into groups that have the same future, so that a search or a count tries one of each."""

from bisect import bisect_right
from collections.abc import Hashable

from bocage.quests.binding.pools import Option, Pool
from bocage.quests.binding.variant import Variant
from bocage.quests.lookahead.subjects import Subjects
from bocage.quests.lookahead.survey import Dependencies


class Grouping:
    def __init__(self, variant: Variant, survey: Dependencies) -> None:
        self._facts, self._survey = variant.facts, survey
        self._is_by_facts = variant.program.reads_facts and not survey.counting
        self._by_facts: dict[Pool, list[list[int]]] = {}

    def groups(self, pool: Pool) -> list[list[int]]:
        """Each is a list of positions, in order."""
        if subjects := self._subjects(pool):
            if pool not in self._by_facts:
                self._by_facts[pool] = subjects.groups(self._facts)
            return self._by_facts[pool]
        if self._survey not in pool.groups:
            by_future: dict[Hashable, list[int]] = {}
            for position, option in enumerate(pool.options):
                by_future.setdefault(self._survey.future(option), []).append(position)
            pool.groups[self._survey] = list(by_future.values())
        return pool.groups[self._survey]

    def first_alike(self, pool: Pool, option: Option) -> Option:
        """The first option of which the same facts are true, and which differs in nothing else that matters."""
        if not (subjects := self._subjects(pool)):
            return option
        position = subjects.positions[option]
        group = next(one for one in self.groups(pool) if one[bisect_right(one, position) - 1] == position)
        return pool.options[group[0]]

    def _subjects(self, pool: Pool) -> Subjects | None:
        if not self._is_by_facts or pool.size < 2:
            return None
        if pool.subjects is False:
            pool.subjects = Subjects.of(pool, self._survey.variant)
        subjects: Subjects | None = pool.subjects
        return subjects
