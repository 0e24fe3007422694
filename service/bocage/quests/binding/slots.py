"""Where a derivation keeps its state: one list, with a slot for each thing that it must remember.

| Slot of | Holds, when it is not None |
|---|---|
| a kept rule | Its pick: a `Phrase`, or `Unfinished` while its text is being expanded. |
| a distinct rule | The frozenset of the alternatives that are used up. |
| a pin | True, once a pick has met it. |
| a name on Tracery's stack | A tuple of the lists that were pushed, above `OWN_RULE`. |
"""

from collections.abc import Collection, Sequence
from typing import Any

from bocage.language.values import Phrase, Tags
from bocage.quests.rules.program import CompiledRule, Need

OWN_RULE = None
"""At the bottom of a stack, the name's own rule."""


class Unfinished(Phrase):
    """A kept pick whose tags are known, and whose text is not yet."""

    __slots__ = ()

    @classmethod
    def tagged(cls, tags: Tags) -> "Unfinished":
        made = cls()
        made.tags, made.symbols = tags, None
        return made


class Slots:
    """The slots that each scope has afresh come first."""

    def __init__(self, rules: Sequence[CompiledRule], pinned: Collection[int]) -> None:
        self.kept: dict[int, int] = {}
        self.distinct: dict[int, int] = {}
        self.size = 0
        self._number(self.kept, [rule.index for rule in rules if rule.keep == "scope"])
        self._number(self.distinct, [rule.index for rule in rules if rule.distinct == "scope"])
        self.scoped = self.size
        self._number(self.kept, [rule.index for rule in rules if rule.keep == "global"])
        self._number(self.distinct, [rule.index for rule in rules if rule.distinct == "global"])
        self.pin = self._number({}, pinned)
        self.stack = self._number({}, [rule.index for rule in rules if rule.pushed])

        self.repeated: list[int | None] = [None] * len(rules)
        """By rule, the slot whose pick a mention repeats with nothing else to do."""
        for index, slot in self.kept.items():
            self.repeated[index] = slot if slot < self.scoped else None

        self.consulted: dict[int, Need] = {}
        """How much of each kept pick any guard or weight reads."""
        for rule in rules:
            for position, index in enumerate(rule.consults):
                need = rule.controls.registers[rule.arity + position]
                self.consulted[self.kept[index]] = max(need, self.consulted.get(self.kept[index], need))

    def _number(self, slots: dict[int, int], indexes: Collection[int]) -> dict[int, int]:
        slots.update(zip(indexes, range(self.size, self.size + len(indexes)), strict=True))
        self.size += len(indexes)
        return slots


def pushed(stack: tuple[Any, ...] | None, entry: Any) -> tuple[Any, ...]:
    return (OWN_RULE, entry) if stack is None else (*stack, entry)


def popped(stack: tuple[Any, ...] | None) -> tuple[Any, ...] | None:
    """As in Tracery, one pop too many takes away the name's own rule."""
    rest = stack[:-1] if stack else ()
    return None if rest == (OWN_RULE,) else rest
