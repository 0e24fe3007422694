"""A variant's rules, pools and operations as the kernel's records. Each is made when a result first comes to it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import accumulate
from math import gcd
from typing import Any

import orjson

from bocage.core.context import Budget
from bocage.core.streams import WORD_BITS
from bocage.language.values import show
from bocage.quests.batch import layout as at
from bocage.quests.batch.layout import NotForKernel
from bocage.quests.batch.store import Store
from bocage.quests.binding.plans import DrawPlan
from bocage.quests.binding.pools import Option, Pool
from bocage.quests.binding.slots import Unfinished
from bocage.quests.binding.variant import Variant
from bocage.quests.derive.results import argument_of
from bocage.quests.rules.program import ActOp, CallOp, ComputeOp, Join, Need, Operation, PopOp, PushOp, Reads, RollOp
from bocage.quests.wording.english import capitalize

_WORDS = 1 << WORD_BITS
_MOST_DISTINCT = 256
"""The kernel goes through the whole of such a pool at each draw, which the expander does not."""
_KERNELS_OWN: dict[Any, int] = {show: at.SHOW, capitalize: at.CAPITALIZE}


class Tables(Store):
    def __init__(self, variant: Variant, budget: Budget) -> None:
        super().__init__(variant.merged)
        self.budget = budget
        """That of the request at hand."""
        self._variant = variant
        self._made: dict[Any, int] = {}
        slots = self.list([0] * variant.slots.size)
        self._first_slot = slots + 1
        rules, program = variant.rules, variant.program
        identity = ((self._rule(index), self.json(rules[index].name, "[", ",[")) for index in program.identity)
        fields = {rules[index].name: register for register, index in enumerate(program.fields)}
        header = {
            at.SLOTS: slots,
            at.PINS: self._slots(variant.slots.pin.values()),
            at.NUMBERS: self.table(lambda cell: self.value(self.cells.item(cell)), [(0, at.AS_A_NUMBER)]),
            at.ARGUMENTS: self.table(lambda cell: self.json(argument_of(self.read(cell))), [(0, at.ALL_OF_IT)]),
            at.IDENTITY: self.list(item for pair in identity for item in pair),
            at.FIELDS: self.option(variant.root(*program.fields)) if fields else 0,
            at.FIELDS_FORM: self._form("", fields.items(), ""),
        }
        self.set(header)

    def option(self, option: Option) -> int:
        return self._once(option, self._new_option)

    def escapes(self, escape: Callable[[str], bytes]) -> int:
        written = ((character, escape(character).decode()) for character in map(chr, range(128)))
        return self.list([*(self.value(new) if new != old else 0 for old, new in written), *[0] * 128])

    def _once(self, key: Any, make: Callable[[Any], int]) -> int:
        if key not in self._made:
            self._made[key] = make(key)
        return self._made[key]

    # ---- Choices

    def _rule(self, index: int) -> int:
        return self._once(self._variant.plan(index), self._new_rule)

    def _new_rule(self, plan: DrawPlan) -> int:
        picks = [*plan.shapers, *((slot, Need.TAGS) for slot in plan.leaders)]
        reads = [*plan.arguments_read, *((-self._slot(slot), need) for slot, need in picks)]
        return self.record(
            self._slot(plan.kept),
            self._slot(plan.stack),
            self._slots(plan.needs),
            self._later(plan.entry),
            self.table(partial(self._offered, plan), _how_much(reads)),
            self.json(plan.rule.name, after=":[") if plan.rule.index in self._variant.listed else 0,
            *[0] * 3,
        )

    def _offered(self, plan: DrawPlan, registers: int) -> int:
        arguments = [self.read(registers + position) for position in range(plan.rule.arity)]
        slots: Any = {slot: self.read(self._slot(slot)) for slot in plan.needs}
        return self._once(self._variant.pool(plan, arguments, slots, self.budget), self._new_pool)

    def _new_pool(self, pool: Pool) -> int:
        unit = gcd(*(option.weight for option in pool.options))
        bounds = [0, *accumulate(option.weight // unit for option in pool.options)]
        is_distinct = any(option.marks for option in pool.options)
        if is_distinct and (bounds[-1] > _WORDS or pool.size > _MOST_DISTINCT):
            raise NotForKernel
        if (total := bounds[-1]) > _WORDS:
            bounds = [-(-bound * _WORDS // total) for bound in bounds]  # The first word that falls on each option.
        marks = self.list(map(self._stamps, pool.options)) if is_distinct else 0
        return self.record(self.list(bounds), self.list(map(self._later, pool.options)), marks)

    def _stamps(self, option: Option) -> int:
        return self.list([self._once((slot, option.leaf), lambda _: self.record(0)) for slot in option.marks])

    def _later(self, option: Option) -> int:
        """Most of a large pool is never drawn."""
        return self._once((option,), lambda _: self.table(lambda _: self.option(option)))

    def _new_option(self, option: Option) -> int:
        top = option.levels[0] if option.ending else None
        kept = self._variant.slots.kept.get(top.rule.index) if top else None
        picks = [item for rule, tags in option.picks for item in (self._rule(rule.index), self.tags(tags))]
        return self.record(
            self._once(option.leaf, lambda leaf: self.list(map(self._operation, leaf.operations))),
            0 if option.constant is None else self.value(option.constant),
            option.steps,
            option.work,
            self.tags(top.tags) if top else 0,
            self._slot(kept),
            self.value(Unfinished.tagged(top.tags)) if top and kept is not None else 0,
            self._slots(option.meets),
            self.list(picks),
        )

    def _slot(self, slot: int | None) -> int:
        return 0 if slot is None else self._first_slot + slot

    def _slots(self, slots: Iterable[int]) -> int:
        return self.list(map(self._slot, slots))

    # ---- Operations

    def _operation(self, operation: Operation) -> int:
        match operation:
            case CallOp(rule, _, arguments, tags_only):
                return self.record(at.CALL, self._rule(rule), self.list(arguments), tags_only)
            case ComputeOp(source=Join(parts, separator, is_quoted)):
                listed = self.list(-part if isinstance(part, int) else self.value(part) for part in parts)
                return self.record(at.JOIN, listed, 0 if separator is None else self.value(separator), is_quoted)
            case ComputeOp(formula, reads, _, source):
                table = self._tabulated(formula, reads, self.value)
                return self.record(_KERNELS_OWN.get(source, at.COMPUTE), table, min(reads.registers, default=0))
            case RollOp(span, reads):
                return self.record(at.ROLL, self._tabulated(span, reads, self._span), 0)
            case ActOp(action, arguments):
                name = orjson.dumps(action).decode()
                step = self._form(f'{{"action":{name},"args":{{', arguments, "}}")
                return self.record(at.ACT, step, self._form(f"[{name},{{", sorted(arguments), "}]"))
            case PushOp(rule, values):
                return self.record(at.PUSH, self._slot(self._variant.slots.stack[rule]), self.list(values))
            case PopOp(rule):
                return self.record(at.POP, self._slot(self._variant.slots.stack[rule]), 0)

    def _tabulated(self, formula: Callable[..., Any], reads: Reads, stored: Callable[[Any], int]) -> int:
        def answer(registers: int) -> int:
            values: Mapping[int, Any] = {index: self.read(registers + index) for index in reads.registers}
            return stored(formula(values, self._variant.parameters))

        return self.table(answer, _how_much(reads.registers.items()))

    def _span(self, span: tuple[int, int]) -> int:
        if span[1] > _WORDS // 2:
            raise NotForKernel
        return self.record(*span)

    def _form(self, opening: str, registers: Iterable[tuple[str, int]], closing: str) -> int:
        """The members of a JSON object."""
        parts: list[int] = []
        for name, register in registers:
            parts += self.json(name, "," if parts else opening, ":"), register
        return self.list([*parts, self.value(closing if parts else opening + closing)])


def _how_much(reads: Iterable[tuple[int, Need]]) -> Iterable[tuple[int, int]]:
    return [(source, at.ITS_TAGS if need is Need.TAGS else at.ALL_OF_IT) for source, need in reads]
