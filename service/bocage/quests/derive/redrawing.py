"""The same quest with one rule drawn again.

Each choice of the quest is recorded under an address that other choices do not move. The grammar is then expanded
again: a recorded choice is repeated wherever it still fits, and the rule's own are made afresh.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from bocage.core.errors import InvalidField
from bocage.quests.binding.overrides import named_rule
from bocage.quests.binding.pools import Option, Pool
from bocage.quests.compile.lint import used_rules
from bocage.quests.derive.deriver import Deriver
from bocage.quests.derive.results import quest_of
from bocage.quests.expand.derivation import Scope
from bocage.quests.expand.expander import Expander, Guide
from bocage.quests.lookahead.guides import CarefulGuide
from bocage.quests.rules.program import CompiledAlternative, CompiledRule

Result = TypeVar("Result")

_PATIENCE = 24
"""After this many draws in a row that give nothing new, a rule is taken to have no more."""


class _Choice(NamedTuple):
    made: Option | int
    inside: frozenset[int]
    """The rules that it is part of, up to the nearest kept one."""

    @property
    def essence(self) -> CompiledAlternative | int:
        return self.made.leaf if isinstance(self.made, Option) else self.made


_Choices = dict[Hashable, _Choice]


class Redrawer:
    def __init__(self, deriver: Deriver, wanted: Mapping[str, int]) -> None:
        variant = deriver.variant
        starts = [*(call.rule for call in deriver.root.leaf.calls()), *variant.program.fields]
        self._times: dict[int, int] = {}
        for name, times in wanted.items():
            rule = named_rule(variant.program, name, f"redraw.{name}")
            if rule.index not in used_rules(variant.rules, starts):
                raise InvalidField.named(f"redraw.{name}", f"No quest has a `{name}` to draw again.")
            self._times[rule.index] = times
        self._deriver, self._randomness = deriver, deriver.randomness
        self._recorder = _Replay({})
        deriver.watch = self._record

    def redrawn(self, scope: Scope, number: int, describe: Callable[[Deriver, Scope, int], Result]) -> Result:
        """Call it straight after the derivation. Rules are redrawn in the order in which the quest drew them."""
        quest_of(self._deriver, scope, number)  # Records the fields' choices too.
        choices, left = self._recorder.made, dict(self._times)
        while (
            rule := next((one for at in choices.values() for one in sorted(at.inside) if one in left), None)
        ) is not None:
            choices = self._another(choices, rule, left.pop(rule), number)
        result = describe(self._deriver, self._derive(_Replay(choices), number), number)
        self._deriver.watch, self._deriver.randomness = self._record, self._randomness
        return result

    def _record(self, guide: Guide, part: int | None) -> Guide:
        if part is None:
            self._recorder = _Replay({})
        return self._recorder.over(guide, part)

    def _another(self, choices: _Choices, rule: int, times: int, number: int) -> _Choices:
        """Those of the `times`-th different way to expand a rule. After the last way comes the first again."""
        ways = {_way(choices, rule): choices}
        kept = {address: choice for address, choice in choices.items() if rule not in choice.inside}
        seen = {choice.essence for choice in choices.values()}
        name, attempt, misses = self._deriver.variant.rules[rule].name, 0, 0
        while len(ways) <= times and misses < _PATIENCE:
            self._deriver.randomness = self._randomness.child("redraw", name, attempt := attempt + 1)
            replay = _Replay(kept, _Fresh(rule, choices, seen))
            quest_of(self._deriver, self._derive(replay, number), number)
            misses = misses + 1 if (way := _way(replay.made, rule)) in ways else 0
            ways.setdefault(way, replay.made)
            seen.update(way)
        return list(ways.values())[times % len(ways)]

    def _derive(self, replay: "_Replay", number: int) -> Scope:
        self._deriver.watch = replay.over
        self._deriver.renew_effort()
        return self._deriver.weighted(number)


def _way(choices: _Choices, rule: int) -> tuple[CompiledAlternative | int, ...]:
    return tuple(choice.essence for choice in choices.values() if rule in choice.inside)


class _Fresh(NamedTuple):
    """The rule that is drawn again, the choices before that, and the alternatives that it has had."""

    rule: int
    before: _Choices
    seen: set[CompiledAlternative | int]


class _Replay:
    """A guide that repeats the choices that it is given, leaves the rest to another, and records them all."""

    _draws: CarefulGuide

    def __init__(self, given: _Choices, fresh: _Fresh | None = None) -> None:
        self.made: _Choices = {}
        self._given, self._fresh = given, fresh
        self._part: int | None = None

    def over(self, draws: Any, part: int | None) -> Guide:
        self._draws, self._part = draws, part
        return self

    def option(self, pool: Pool, blocked: list[int], arguments: Sequence[Any], at: Expander) -> Option:
        if not pool.size:
            return self._draws.option(pool, blocked, arguments, at)
        address, inside = self._locate(at, pool.options[0].levels[0].rule)
        given = self._given.get(address)
        same = (
            one
            for position, one in enumerate(pool.options)
            if given and one.leaf is given.essence and position not in blocked
        )
        option = next((one for one in same if self._draws.can_finish(one, arguments, at)), None)
        if option is None:
            option = self._draws.option(
                pool, self._passed_over(address, inside, pool, blocked, arguments, at), arguments, at
            )
        self.made[address] = _Choice(option, inside | {level.rule.index for level in option.levels})
        return option

    def number(self, low: int, count: int, at: Expander) -> int:
        address, inside = self._locate(at)
        number = self._given[address].made if address in self._given else None
        if not (isinstance(number, int) and low <= number < low + count and self._draws.can_go_on(number, at)):
            number = low + self._draws.number(low, count, at)
        self.made[address] = _Choice(number, inside)
        return number - low

    def entry(self, count: int, at: Expander) -> int:
        address, inside = self._locate(at)
        position = self._given[address].made if address in self._given else None
        if not (isinstance(position, int) and position < count):
            position = self._draws.entry(count, at)
        self.made[address] = _Choice(position, inside)
        return position

    def _passed_over(
        self,
        address: Hashable,
        inside: frozenset[int],
        pool: Pool,
        blocked: list[int],
        arguments: Sequence[Any],
        at: Expander,
    ) -> list[int]:
        """A rule that is drawn again stays that rule, and has each alternative before it has one twice."""
        fresh = self._fresh
        if not fresh or address not in fresh.before or fresh.rule not in fresh.before[address].inside:
            return blocked
        ruled_out = self._draws.ruled_out(pool, blocked, arguments, at)
        for position, option in enumerate(pool.options) if fresh.rule not in inside else ():
            if all(level.rule.index != fresh.rule for level in option.levels):
                ruled_out.add(position)
        had = {position for position, option in enumerate(pool.options) if option.leaf in fresh.seen}
        return sorted(next((out for out in (ruled_out | had, ruled_out) if len(out) < pool.size), blocked))

    def _locate(self, at: Expander, rule: CompiledRule | None = None) -> tuple[Hashable, frozenset[int]]:
        """A choice's address is the way down to it. A kept rule's starts at its scope, wherever it is first met."""
        at.budget.spend(len(at.frames))
        address: list[Hashable] = [self._part, rule and rule.index]
        kept, inside = rule.keep if rule else None, set[int]()
        is_own = not kept
        for option, _, registers, _ in reversed(at.frames):
            if not option.levels:
                continue
            if not kept:
                address.append((option.leaf, len(registers)))
            if is_own:
                inside.update(level.rule.index for level in option.levels)
            if option.opens_scope and kept == "scope":
                kept = None
            is_own = is_own and not option.levels[0].rule.keep
            kept = kept or option.levels[0].rule.keep
        return tuple(address), frozenset(inside)
