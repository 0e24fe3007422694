"""Mutates and crosses derivations, so that every child is a result of the grammar, with its pairings kept.

A derivation is recorded as its choices, in order. A child is made by editing that list and expanding the grammar
again, with the list as advice: a choice that is missing, or that no longer fits, is drawn as any other would be.
"""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any, NamedTuple

from bocage.quests.binding.pools import Option, Pool
from bocage.quests.derive.deriver import Deriver
from bocage.quests.expand.derivation import Scope
from bocage.quests.expand.expander import Expander, Guide
from bocage.quests.lookahead.guides import CarefulGuide
from bocage.quests.rules.program import CompiledAlternative

_NUMBER, _ENTRY = -1, -2
"""In place of a rule, for a number from a range and for a text from Tracery's stack."""


class Choice(NamedTuple):
    depth: int
    place: int
    """Where it stands in the alternative that called for it."""
    rule: int
    position: int
    """Among what was on offer."""
    alternative: int
    """Its number in the whole grammar, which finds it again when a pairing changes the offer."""


class ChoiceSequence(NamedTuple):
    text: str
    choices: list[Choice]


class Recombiner:
    """Each method's `number` names its random stream."""

    def __init__(self, deriver: Deriver, text_of: Callable[[Scope], str] = lambda scope: str(scope.text)) -> None:
        deriver.require_a_result()
        self._deriver, self._text_of = deriver, text_of
        written = (alternative for rule in deriver.variant.rules for alternative in rule.alternatives())
        self._numbers = {alternative: number for number, alternative in enumerate(written)}

    def derive(self, advice: Sequence[Choice], number: int) -> ChoiceSequence:
        """The result that follows the advice wherever it can. Any advice at all is safe."""
        attempts: list[_Replay] = []

        def replay(draws: CarefulGuide) -> Guide:
            attempts.append(_Replay(advice, draws, self._numbers, checks=bool(attempts)))
            return attempts[-1]

        self._deriver.renew_effort()
        scope = self._deriver.watched(number, replay, checks=(0, inf))
        return ChoiceSequence(self._text_of(scope), attempts[-1].made)


def without_a_part(choices: list[Choice], where: float) -> list[Choice]:
    """Advice that leaves one part to be expanded afresh. `where` is a random fraction."""
    if not choices:
        return choices
    start = int(where * len(choices))
    return choices[:start] + choices[_end_of_part(choices, start) :]


def with_a_like_part(choices: list[Choice], donor: list[Choice], where: float, which: float) -> list[Choice]:
    """Advice in which one part gives way to an expansion of the same rule from the donor."""
    offered = {choice.rule for choice in donor if choice.rule >= 0}
    shared = [at for at, choice in enumerate(choices) if at and choice.rule in offered]
    if not shared:
        return choices
    start = shared[int(where * len(shared))]
    old = choices[start]
    alike = [at for at, choice in enumerate(donor) if choice.rule == old.rule]
    first = alike[int(which * len(alike))]
    top, *below = donor[first : _end_of_part(donor, first)]
    graft = [Choice(choice.depth + old.depth - top.depth, *choice[1:]) for choice in below]
    return [*choices[:start], Choice(old.depth, old.place, *top[2:]), *graft, *choices[_end_of_part(choices, start) :]]


def _end_of_part(choices: Sequence[Choice], start: int) -> int:
    depth = choices[start].depth
    return next((at for at in range(start + 1, len(choices)) if choices[at].depth <= depth), len(choices))


class _Replay:
    """A guide that follows advice, and records what it does. If it `checks`, it takes no advice on trust."""

    def __init__(
        self, advice: Sequence[Choice], draws: CarefulGuide, numbers: dict[CompiledAlternative, int], *, checks: bool
    ) -> None:
        self.made: list[Choice] = []
        self._unread = list(reversed(advice))
        self._draws = draws
        self._numbers = numbers
        self._checks = checks

    def option(self, pool: Pool, blocked: list[int], arguments: Sequence[Any], at: Expander) -> Option:
        if not pool.size:
            return self._draws.option(pool, blocked, arguments, at)
        depth, place, rule = len(at.frames), len(at.frames[-1][2]), pool.options[0].levels[0].rule.index
        advised = self._advice(depth, place, rule)
        position = self._find(advised, pool) if advised else None
        if position is None or position in blocked or not self._can_finish(pool.options[position], arguments, at):
            position = pool.options.index(self._draws.option(pool, blocked, arguments, at))
            while self._unread and self._unread[-1].depth > depth:
                self._unread.pop()
        option = pool.options[position]
        self.made.append(Choice(depth, place, rule, position, self._numbers.get(option.leaf, -1)))
        return option

    def number(self, low: int, count: int, at: Expander) -> int:
        depth, place = len(at.frames), len(at.frames[-1][2])
        advised = self._advice(depth, place, _NUMBER)
        if advised and 0 <= advised.position < count and self._can_go_on(low + advised.position, at):
            offset = advised.position
        else:
            offset = self._draws.number(low, count, at)
        self.made.append(Choice(depth, place, _NUMBER, offset, 0))
        return offset

    def entry(self, count: int, at: Expander) -> int:
        depth, place = len(at.frames), len(at.frames[-1][2])
        advised = self._advice(depth, place, _ENTRY)
        position = advised.position if advised and 0 <= advised.position < count else self._draws.entry(count, at)
        self.made.append(Choice(depth, place, _ENTRY, position, 0))
        return position

    def _advice(self, depth: int, place: int, rule: int) -> Choice | None:
        """Passes over the advice for parts that have been left behind."""
        unread = self._unread
        while unread and (unread[-1].depth > depth or (unread[-1].depth == depth and unread[-1].place < place)):
            unread.pop()
        return unread.pop() if unread and unread[-1][:3] == (depth, place, rule) else None

    def _find(self, advised: Choice, pool: Pool) -> int | None:
        number_of, options = self._numbers.get, pool.options
        if 0 <= advised.position < pool.size and number_of(options[advised.position].leaf, -1) == advised.alternative:
            return advised.position
        return next((at for at, option in enumerate(options) if number_of(option.leaf) == advised.alternative), None)

    def _can_finish(self, option: Option, arguments: Sequence[Any], at: Expander) -> bool:
        return not self._checks or self._draws.can_finish(option, arguments, at)

    def _can_go_on(self, number: int, at: Expander) -> bool:
        return not self._checks or self._draws.can_go_on(number, at)
