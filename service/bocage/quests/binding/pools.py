"""The alternatives on offer at one choice, and the draw among them.

Weights are exact whole numbers, so a draw involves no rounding and is the same on every machine.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import log2
from typing import Any, NamedTuple

from bocage.core.streams import WORD_BITS
from bocage.language.values import Tags, phrase, symbols_of
from bocage.quests.rules.program import CompiledAlternative, CompiledRule, Operation


class AliasStep(NamedTuple):
    """One of the rules that a pick passes through, with the tags from there down."""

    rule: CompiledRule
    tags: Tags


class Option:
    """One way to expand a rule: an alternative, or a way down through alternatives that stand for others."""

    __slots__ = (
        "constant",
        "ending",
        "facts_read",
        "leaf",
        "levels",
        "marks",
        "meets",
        "opens_scope",
        "operations",
        "picks",
        "steps",
        "weight",
        "work",
    )

    def __init__(self, leaf: CompiledAlternative, levels: tuple[AliasStep, ...], weight: int = 1) -> None:
        self.leaf = leaf
        self.levels = levels
        self.weight = weight
        self.steps = len(levels)
        self.operations: tuple[Operation, ...] = leaf.operations
        self.work = 1 + len(leaf.operations) // 4
        self.opens_scope = bool(levels) and levels[-1].rule.scope
        self.marks: tuple[int, ...] = ()
        """The slots of the distinct rules that it uses up its leaf in."""
        self.meets: tuple[int, ...] = ()
        """The slots of the pins that it meets."""
        self.picks: tuple[AliasStep, ...] = ()
        """The levels that are listed in `picks`."""
        self.facts_read: tuple[tuple[str, bool], ...] = ()
        """What its guards and weights found true and false."""
        self.ending = False
        """Whether there is anything to do once its text is known."""
        self.constant = leaf.constant

    def finish_building(self) -> None:
        top = self.levels[0]
        self.ending = bool(self.picks or self.opens_scope or top.rule.keep or top.tags.values)
        if self.constant is not None and self.ending:
            self.constant = phrase(self.constant, top.tags, symbols_of(self.constant))


class Pool:
    __slots__ = ("_bounds", "_positions", "even", "groups", "options", "size", "subjects")

    def __init__(self, options: Sequence[Option]) -> None:
        self.options = tuple(options)
        self.size = len(options)
        self.even = len({option.weight for option in options}) <= 1
        self._bounds = range(self.size + 1) if self.even else [0, *accumulate(option.weight for option in options)]
        self._positions: dict[int, dict[CompiledAlternative, list[int]]] | None = None
        self.groups: dict[Any, list[list[int]]] = {}
        """The positions of the options that have the same future, as each kind of outline sees it."""
        self.subjects: Any = False
        """For a search under facts, its `Subjects` or None, once that is known."""

    def draw(self, word: int, blocked: Sequence[int] = ()) -> Option:
        """The option that a word falls on, when all but the blocked ones are laid end to end by weight."""
        if self.even and not blocked:
            return self.options[word * self.size >> WORD_BITS]
        bounds = self._bounds
        if self.even:  # The position with that many open ones before it.
            point = word * (self.size - len(blocked)) >> WORD_BITS
            return self.options[point + bisect_right(range(len(blocked)), point, key=lambda at: blocked[at] - at)]
        if not blocked:
            point = word * bounds[-1] >> WORD_BITS
        else:
            point = word * (bounds[-1] - sum(bounds[at + 1] - bounds[at] for at in blocked)) >> WORD_BITS
            for at in blocked:
                if point >= bounds[at]:
                    point += bounds[at + 1] - bounds[at]
        return self.options[bisect_right(bounds, point) - 1]

    def entropy(self, blocked: Sequence[int]) -> float:
        """The bits of surprise in a draw."""
        if self.even:
            return log2(self.size - len(blocked))
        weights = [option.weight for position, option in enumerate(self.options) if position not in blocked]
        total = sum(weights)
        return sum(weight / total * (log2(total) - log2(weight)) for weight in weights)

    def blocked(self, slots: Sequence[Any]) -> list[int]:
        """The positions, in order, of the options that `distinct` now rules out."""
        if self._positions is None:
            positions: dict[int, dict[CompiledAlternative, list[int]]] = {}
            for position, option in enumerate(self.options):
                for slot in option.marks:
                    positions.setdefault(slot, {}).setdefault(option.leaf, []).append(position)
            self._positions = positions
        used = ((by_leaf, leaf) for slot, by_leaf in self._positions.items() for leaf in slots[slot] or ())
        return sorted({position for by_leaf, leaf in used for position in by_leaf.get(leaf, ())})
