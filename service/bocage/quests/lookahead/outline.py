"""A derivation in outline: what is left to do, and the state, without any text that no choice depends on.

Two derivations with the same outline have the same futures, which is what lets a search or a count remember them.
"""

from collections.abc import Hashable, Sequence
from typing import Any

from bocage.core.context import Budget
from bocage.language.values import NO_TAGS, Tags, tags_of
from bocage.quests.binding.plans import DrawPlan
from bocage.quests.binding.pools import Option, Pool
from bocage.quests.binding.slots import OWN_RULE, Unfinished, popped, pushed
from bocage.quests.binding.variant import Variant
from bocage.quests.expand.expander import Expander
from bocage.quests.lookahead.grouping import Grouping
from bocage.quests.lookahead.survey import Dependencies
from bocage.quests.lookahead.tasks import Branches, Descent, Finished, Known, Rest, SelfMention, State, Task
from bocage.quests.rules.program import NO_RULE, CallOp, ComputeOp, Need, PopOp, PushOp, RollOp

_TEXT = Need.TEXT
"""An enum's member is slow to look up."""


class _Registers(dict[int, Any]):
    def __missing__(self, register: int) -> str:
        return ""


class Outliner:
    """Carries out a derivation in outline, from one choice to the next."""

    def __init__(self, variant: Variant, budget: Budget, *, counting: bool) -> None:
        self.survey = survey = Dependencies.of(variant, counting=counting)
        self.variant = variant
        self.budget = budget
        self.blank: State = (None,) * self.variant.slots.size
        self.anyhow = Rest(None, None, 0, 0, 0)
        self.with_pins_met = Rest(None, None, 0, 0, survey.pin_mask)
        self._known: dict[Hashable, Known] = {}
        self._nothing = self._intern("", NO_TAGS)
        self._rests: dict[tuple[Task, Rest], Rest] = {}
        self._grouping = Grouping(variant, survey)
        self.groups = self._grouping.groups
        self._stand_ins: dict[tuple[int, Any], Known] = {}
        self._projections: dict[int, list[int]] = {}
        self._outlined: list[tuple[Any, Rest, int]] = []

    # ---- Stepping

    def advance(self, task: Task, state: State) -> Finished | Branches | Descent | SelfMention:
        """Goes on to the task's next choice, or to its end."""
        shape, registers = task.shape, _Registers(task.registers)
        operations = task.option.operations
        for position in range(task.position, len(operations)):
            operation, target = operations[position], shape.arity + position
            need = shape.needs[target]
            if isinstance(operation, CallOp):
                plan = self.variant.plan(operation.rule)
                pick = None if plan.kept is None else state[plan.kept]
                if pick is None:
                    return self._descend(operation, plan, self._after(task, position, registers), registers, state)
                if not (pick.finished or operation.tags_only):
                    return SelfMention(operation)
                registers[target] = self.known(pick, need)
            elif isinstance(operation, ComputeOp) and need:
                registers[target] = self.known(operation.formula(registers, self.variant.parameters), need)
            elif isinstance(operation, RollOp) and (need or self.survey.counting):
                low, count = operation.span(registers, self.variant.parameters)
                after = self._after(task, position, registers)
                if not need:
                    return Branches([after], 1, count, 0, state)
                return Branches((self.given(after, number) for number in range(low, low + count)), count, 1, 0, state)
            elif isinstance(operation, PushOp | PopOp) and (slot := self.survey.stacks.get(operation.rule)) is not None:
                stack = (
                    popped(state[slot])
                    if isinstance(operation, PopOp)
                    else pushed(state[slot], self._length(operation.values))
                )
                state = _with(state, slot, stack)
        return self.finish(task, registers[len(shape.needs) - 1] if operations else task.option.constant, state)

    def choices(self, descent: Descent) -> list[tuple[Option, int]]:
        """One option for each future that the call has, and how many options have that future."""
        plan, state = descent.plan, descent.state
        for slot in plan.needs:
            if state[slot] is None:
                return [(plan.entry, 1)]
        pool = self.variant.pool(plan, descent.arguments, state, self.budget)
        if not plan.blocks or self.survey.counting:
            return [(pool.options[group[0]], len(group)) for group in self.groups(pool)]
        blocked = set(pool.blocked(state))
        firsts = ((next((at for at in group if at not in blocked), None), len(group)) for group in self.groups(pool))
        return [(pool.options[first], size) for first, size in firsts if first is not None]

    def stand_in(self, pool: Pool, option: Option) -> Option:
        """The option that a search has tried in this one's place. From now on, its pick stands in for this one's."""
        first = self._grouping.first_alike(pool, option)
        if first is not option and (slot := self.variant.slots.kept.get(option.levels[0].rule.index)) is not None:
            own, other = (self._intern(one.constant or "", one.levels[0].tags) for one in (option, first))
            self._stand_ins[slot, own] = other
        return first

    def begin(self, option: Option, arguments: Sequence[Any], state: State, live: int) -> tuple[Task, State]:
        """Goes into an option. `live` has the slots that matter after it."""
        slots, shape = list(state), self.survey.shape(option.leaf)
        for slot in () if self.survey.counting else option.marks:
            slots[slot] = (slots[slot] or frozenset()) | {option.leaf}
        for slot in option.meets:
            slots[slot] = True
        if option.levels and (top := option.levels[0]).rule.keep:
            need = self.survey.steering.results[top.rule.index]
            slots[self.variant.slots.kept[top.rule.index]] = self._intern("", top.tags if need else NO_TAGS, False)
        outer: State = ()
        if option.opens_scope:
            scoped = self.variant.slots.scoped
            outer, slots[:scoped] = self.project(slots, live)[:scoped], self.blank[:scoped]
        needs = shape.needs
        registers = [
            (at, self.known(value, needs[at])) for at, value in enumerate(arguments[: shape.arity]) if needs[at]
        ]
        return Task(option, shape, 0, tuple(registers), outer), tuple(slots)

    def given(self, waiting: Task, value: Any) -> Task:
        """A waiting task, with the value that it waited for."""
        option, shape, position, registers, outer_slots = waiting
        register = shape.arity + position - 1
        if not (need := shape.needs[register]):
            return waiting
        return Task(option, shape, position, (*registers, (register, self.known(value, need))), outer_slots)

    def _descend(
        self, call: CallOp, plan: DrawPlan, waiting: Task, registers: _Registers, state: State
    ) -> Branches | Descent:
        slot = self.survey.stacks.get(call.rule)
        if slot is not None and (stack := state[slot]) is not None and stack[-1:] != (OWN_RULE,):
            return Branches([waiting], 1, stack[-1] if stack else 1, 1, state)
        needs = self.survey.steering.arguments[call.rule]
        arguments = tuple(map(self.known, map(registers.__getitem__, call.arguments), needs)) if needs else ()
        return Descent(call, plan, arguments, waiting, state)

    def _after(self, task: Task, position: int, registers: dict[int, Any]) -> Task:
        last_read = task.shape.last_read
        live = tuple(sorted([item for item in registers.items() if last_read[item[0]] > position]))
        return Task(task.option, task.shape, position + 1, live, task.outer_slots)

    def finish(self, task: Task, value: Any, state: State) -> Finished:
        option = task.option
        if not option.levels:
            return Finished(value, state)
        top = option.levels[0]
        need = self.survey.steering.results[top.rule.index]
        tags = tags_of(value)
        if option.ending and option.constant is None:
            tags = self.variant.merged(top.tags, tags)
        value = self._intern(value if need is _TEXT else "", tags) if need else self._nothing
        if option.opens_scope:
            state = task.outer_slots + state[len(task.outer_slots) :]
        if top.rule.keep:
            state = _with(state, self.variant.slots.kept[top.rule.index], value)
        return Finished(value, state)

    def _length(self, values: Sequence[Any]) -> int:
        return len(values) if self.survey.counting else 1

    # ---- Values and states

    def known(self, value: Any, need: Need) -> Any:
        if need is _TEXT:
            return self._intern(value, tags_of(value)) if isinstance(value, str) else value
        return self._intern("", tags_of(value)) if need else self._nothing

    def _intern(self, text: str, tags: Tags, finished: bool = True) -> Known:
        key = (str(text), self.survey.traits(tags), finished)
        known = self._known.get(key)
        if known is None:
            self.budget.limits.require("max_text", len(text), "The length of a text that a guard reads")
            self.budget.spend_once(len(text) // 32)
            known = self._known[key] = Known(text)
            known.tags, known.symbols, known.finished = key[1], None, finished
        return known

    def project(self, slots: Sequence[Any], touched: int) -> State:
        """The state, with only these slots."""
        if not touched:
            return self.blank
        if touched not in self._projections:
            self._projections[touched] = [slot for slot in range(len(slots)) if touched >> slot & 1]
        state = list(self.blank)
        for slot in self._projections[touched]:
            state[slot] = slots[slot]
        return tuple(state)

    # ---- What is left to do

    def link(self, task: Task, then: Rest) -> tuple[Rest, int]:
        """The task and then the rest. A task that no longer matters is left out, and its steps are given instead."""
        option, shape = task.option, task.shape
        if task.position >= shape.free_from and not option.opens_scope and not self._result_matters(option):
            return then, shape.floor[task.position]
        rest = self._rests.get((task, then))
        if rest is None:
            visible = ~self.survey.scoped_mask if option.opens_scope else -1
            own = shape.touches[task.position]
            floor = shape.floor[task.position] + then.floor
            rest = Rest(task, then, floor, own | then.reach & visible, own | then.touches & visible)
            self._rests[task, then] = rest
        return rest, 0

    def resume(self, rest: Rest, value: Any) -> Rest:
        """A rest whose first task was waiting, with the value that it waited for."""
        if rest.task is None or (task := self.given(rest.task, value)) is rest.task:
            return rest
        return self.link(task, rest.then)[0]

    def _result_matters(self, option: Option) -> bool:
        index = option.levels[0].rule.index if option.levels else option.leaf.rule
        return index != NO_RULE and bool(
            self.survey.steering.results[index] or (option.levels and option.levels[0].rule.keep)
        )

    def position_of(self, expander: Expander, end: Rest) -> tuple[Rest, State, int]:
        """The outline of a derivation that waits at a choice, and the steps that it has left."""
        frames, outlined = expander.frames, self._outlined
        del outlined[len(frames) :]
        while outlined and outlined[-1][0] is not frames[len(outlined) - 1]:
            outlined.pop()
        _, rest, spent = outlined[-1] if outlined else (None, end, 0)
        for frame in frames[len(outlined) :]:
            option, _, values, scope = frame
            shape = self.survey.shape(option.leaf)
            position = len(values) - shape.arity
            live = tuple(
                (at, self.known(value, shape.needs[at]))
                for at, value in enumerate(values)
                if shape.last_read[at] > position and shape.needs[at]
            )
            outer = (
                self.state_of(scope.outer.own_slots, rest.touches)[: self.variant.slots.scoped]
                if option.opens_scope
                else ()
            )
            rest, steps = self.link(Task(option, shape, position + 1, live, outer), rest)
            spent += steps
            outlined.append((frame, rest, spent))
        state = self.state_of(expander.slots)
        if self._stand_ins:
            state = tuple([self._stand_ins.get(pick, pick[1]) for pick in enumerate(state)])
        return rest, state, expander.max_steps - expander.steps - spent

    def state_of(self, slots: Sequence[Any], touched: int = -1) -> State:
        """The outline of a derivation's slots, or of a scope's own."""
        if not slots:
            return self.blank
        state = [*slots, *self.blank[len(slots) :]]
        for index, slot in self.variant.slots.kept.items():
            if (pick := state[slot]) is not None:
                need = self.survey.steering.results[index]
                state[slot] = self._intern(
                    pick if need is _TEXT else "", pick.tags if need else NO_TAGS, type(pick) is not Unfinished
                )
        for slot in self.survey.stacks.values():
            if state[slot]:
                state[slot] = tuple(entry and self._length(entry) for entry in state[slot])
        return self.project(state, touched & self.survey.tracked_mask)


def _with(state: State, slot: int, value: Any) -> State:
    return (*state[:slot], value, *state[slot + 1 :])
