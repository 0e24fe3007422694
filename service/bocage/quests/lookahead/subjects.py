"""Lets a search treat as one the picks of which the same facts are true.

Under `has("dead", giver)` there are two sorts of giver, however many givers there are.
"""

from collections.abc import Container, Hashable
from itertools import chain, filterfalse

from bocage.language.values import phrase
from bocage.quests.binding.pools import Pool
from bocage.quests.binding.variant import Variant
from bocage.quests.lookahead.steering import Steering
from bocage.quests.rules.facts import fact_of
from bocage.quests.rules.program import Need


class Subjects:
    """The options of one pool, each with all else that can steer a choice, and the facts that may be asked of it."""

    def __init__(self, pool: Pool, variant: Variant, steering: Steering) -> None:
        index = pool.options[0].levels[0].rule.index
        questions = {one.words for rule in variant.rules for one in rule.controls.facts if one.subject == index}
        sorts: dict[Hashable, list[int]] = {}
        self._asked: list[dict[str, list[int]]] = [{} for _ in questions]
        """For each `has`, the positions of the options by the fact that it asks of them."""
        for position, option in enumerate(pool.options):
            tags = option.levels[0].tags
            steers = repr([tags.values.get(name) for name in steering.tags]), tags.names & steering.names
            is_plain = option.constant is not None and not option.marks and not option.opens_scope
            sorts.setdefault((option.steps, option.meets, steers) if is_plain else position, []).append(position)
            pick = phrase(option.constant or "", tags)
            for asked, words in zip(self._asked, questions, strict=True):
                fact = fact_of(word if isinstance(word, str) else pick for word in words)
                asked.setdefault(fact, []).append(position)
        self.positions = {option: position for position, option in enumerate(pool.options)}
        self._sorts = list(sorts.values())

    @staticmethod
    def of(pool: Pool, variant: Variant) -> "Subjects | None":
        """None if the pool's rule is no subject of facts, or if its text steers in some other way too."""
        rule = pool.options[0].levels[0].rule
        if not any(one.subject == rule.index for other in variant.rules for one in other.controls.facts):
            return None
        if (key := (Steering, rule.index)) not in variant.surveys:
            variant.surveys[key] = Steering(variant, but_facts_of=rule.index)
        steering: Steering = variant.surveys[key]
        return None if steering.results[rule.index] is Need.TEXT else Subjects(pool, variant, steering)

    def groups(self, true: Container[str]) -> list[list[int]]:
        groups = self._sorts
        for asked in self._asked:
            if holding := set(chain.from_iterable(map(asked.__getitem__, filter(true.__contains__, asked)))):
                parts = ((filter(holding.__contains__, one), filterfalse(holding.__contains__, one)) for one in groups)
                groups = [part for part in map(list, chain.from_iterable(parts)) if part]
        return sorted(groups)
