"""Makes one derivation at a time, by weight or by number. It sets up a search or a count only if one is needed."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import inf
from typing import Any

from bocage.core.context import Context
from bocage.quests.binding.pools import Option
from bocage.quests.binding.variant import Variant
from bocage.quests.expand.derivation import Scope
from bocage.quests.expand.expander import DeadEnd, Expander, Guide
from bocage.quests.lookahead.budget import SearchBudget
from bocage.quests.lookahead.conflicts import explain_failure
from bocage.quests.lookahead.counting import DerivationCounter
from bocage.quests.lookahead.guides import CarefulGuide, NumberedGuide
from bocage.quests.lookahead.outline import Outliner
from bocage.quests.lookahead.search import Search
from bocage.quests.rules.program import DEFAULT_MAX_STEPS
from bocage.quests.translation.translator import Translator

# The labels of the random streams. Stored seeds depend on them.
_FIRST, _SECOND, _FIELDS = b"1", b"2", b"f"
FIRST_STREAMS = _FIRST, _FIELDS + bytes(4) + _FIRST
"""Of a quest, and of its fields."""

_CHECKS = (3, 12, inf)
"""How many choices are checked in each attempt after the first."""


class Deriver:
    def __init__(
        self,
        variant: Variant,
        start: int,
        context: Context,
        max_steps: int,
        *,
        with_tree: bool = False,
        facts: frozenset[str] | None = None,
        translator: Translator | None = None,
    ) -> None:
        self.variant = variant = variant.under(facts or ())
        self.facts = facts
        """What is true. It is None where facts play no part."""
        self.translator = translator
        self.first_slots: list[Any] = [None] * variant.slots.size
        """What each derivation starts with: in a campaign, the global picks so far."""
        self.watch: Callable[[Any, int | None], Guide] | None = None
        """Stands between each guide and the expansion: that of the quest, or of the fields of a part."""
        self.randomness, self.budget = context
        self.max_steps = max_steps
        self.root = variant.root(start)
        self._with_tree = with_tree
        self._start = variant.rules[start]
        self._pins = tuple(variant.slots.pin.values())
        self._efforts: list[SearchBudget] = []

    def going_on(self, facts: frozenset[str], global_slots: Sequence[Any]) -> "Deriver":
        """The deriver of a campaign's next quest."""
        slots, context = self.variant.slots, Context(self.randomness, self.budget)
        later = Deriver(
            self.variant,
            self._start.index,
            context,
            self.max_steps,
            with_tree=self._with_tree,
            facts=facts,
            translator=self.translator,
        )
        later.first_slots[slots.scoped :] = global_slots
        for index, slot in slots.pin.items():  # A member of the cast need not be in every quest.
            later.first_slots[slot] = True if self.variant.rules[index].keep == "global" else None
        return later

    def weighted(self, number: int) -> Scope:
        """Result number `number`, with each choice made at its written odds."""
        if self.watch:
            return self.watched(number, lambda guide: guide, (inf,))
        return self._attempt(self.randomness.words(_FIRST, number)) or self.watched(
            number, lambda guide: guide, _CHECKS
        )

    def watched(
        self, number: int, watch: Callable[[CarefulGuide], Guide], checks: Sequence[float] = (0, *_CHECKS)
    ) -> Scope:
        """The same result, by way of a guide. The choice that leads to a dead end is most often an early one."""
        self.require_a_result()
        end = self.search.outliner.with_pins_met
        for checked in checks:
            first, second = (self.randomness.words(label, number) for label in (_FIRST, _SECOND))
            guide = CarefulGuide(self.search, self.search_effort, end, first, second, checked)
            if scope := self._attempt(first, watch(guide)):
                return scope
        raise AssertionError("With every choice checked there can be no dead end.")

    def numbered(self, number: int, size: int | None = None) -> Scope | None:
        """The derivation of this number among all, or among those of one size. None if it is no result."""
        self.numbering.aim(number, size)
        return self._attempt(iter(()), self.numbering)

    def require_a_result(self) -> None:
        """Raises the error that says why there is none."""
        self._require(self.root, self.search, self.first_slots, self.max_steps, with_pins=True)

    def fields(self, scope: Scope, number: int, part: int, shared_slots: list[Any]) -> list[str]:
        """The texts of the fields, expanded after a scope with its picks. Raises if they cannot be completed."""
        root, expander = self.variant.root(*self.variant.program.fields), self.field_expander
        label = _FIELDS + part.to_bytes(4, "little")
        slots = scope.own_slots + shared_slots
        if not self.watch:
            try:
                return expander.expand(root, slots.copy(), self.randomness.words(label + _FIRST, number))
            except DeadEnd:
                pass
        search = Search(self.search.outliner, self.search_effort)  # Its dead ends are not the quest's.
        self._require(root, search, slots, expander.max_steps, with_pins=False)
        first, second = (self.randomness.words(label + stream, number) for stream in (_FIRST, _SECOND))
        guide = CarefulGuide(search, self.search_effort, search.outliner.anyhow, first, second)
        return expander.expand(root, slots, iter(()), self.watch(guide, part) if self.watch else guide)

    def renew_effort(self) -> None:
        for effort in self._efforts:
            effort.renew()

    @cached_property
    def search_effort(self) -> SearchBudget:
        return self._effort("max_search", "The conditions are too hard to search through; there may still be a result.")

    @cached_property
    def search(self) -> Search:
        return Search(Outliner(self.variant, self.budget, counting=False), self.search_effort)

    @cached_property
    def counter(self) -> DerivationCounter:
        outliner = Outliner(self.variant, self.budget, counting=True)
        return DerivationCounter(outliner, self._counting_effort, self.max_steps, outliner.state_of(self.first_slots))

    @cached_property
    def total(self) -> int | None:
        return self.counter.total(self.root)

    @cached_property
    def numbering(self) -> NumberedGuide:
        return NumberedGuide(self.counter, self._counting_effort)

    @cached_property
    def _counting_effort(self) -> SearchBudget:
        return self._effort("max_counting", "The results are too hard to count; the `weighted` mode needs no count.")

    @cached_property
    def expander(self) -> Expander:
        traces = bool(self.translator)
        return Expander(self.variant, self.budget, self.max_steps, with_tree=self._with_tree, traces=traces)

    @cached_property
    def field_expander(self) -> Expander:
        return Expander(self.variant, self.budget, max(self.max_steps, DEFAULT_MAX_STEPS), traces=bool(self.translator))

    def _attempt(self, words: Iterator[int], guide: Guide | None = None) -> Scope | None:
        slots, guide = self.first_slots.copy(), self.watch(guide, None) if self.watch else guide
        try:
            texts = self.expander.expand(self.root, slots, words, guide)
        except DeadEnd:
            return None
        return self._ended(texts[0]) if not self._pins or all(slots[slot] for slot in self._pins) else None

    def _effort(self, limit: str, cause: str) -> SearchBudget:
        self._efforts.append(SearchBudget(self.budget, limit, cause, self._start.at))
        return self._efforts[-1]

    @staticmethod
    def _require(root: Option, search: Search, slots: list[Any], max_steps: int, *, with_pins: bool) -> None:
        outliner = search.outliner
        end = outliner.with_pins_met if with_pins else outliner.anyhow
        steps, rest, state = search.into(root, (), outliner.state_of(slots), end)
        steps += search.steps(rest, state, max_steps - steps)
        if steps > max_steps:
            raise explain_failure(search, root, steps, max_steps)

    def _ended(self, text: str) -> Scope:
        """The outer scope of the derivation that has just been made."""
        scope, slots = self.expander.scope, self.variant.slots
        if len(text) > self.budget.limits.max_text:
            raise self.budget.limits.refusal("max_text", f"A result has {len(text):,} characters.", self._start.at)
        scope.own_slots = self.expander.slots[: slots.scoped]
        if self._start.scope:  # The whole result is the outer scope already, and no part of itself.
            shell, scope = scope, scope.parts[-1]
            scope.picks, scope.outer, scope.node = shell.picks | scope.picks, None, shell.node
        for index, slot in slots.kept.items() if scope.parts else ():
            if slot >= slots.scoped and (pick := self.expander.slots[slot]) is not None:
                scope.picks[index] = [pick]
        scope.text = text
        return scope
