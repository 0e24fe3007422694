"""Expands a grammar from left to right, once, and gives up at the first dead end.

Without a guide it takes the first draw at every choice. If that leads to a result, every one of those draws could be
completed, so it is the result that a backtracking search would give.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from bocage.core.context import Budget
from bocage.core.errors import BocageError
from bocage.core.streams import WORD_BITS
from bocage.language.values import NO_TAGS, Phrase, Tags, phrase, symbols_of, tags_of
from bocage.quests.binding.pools import Option, Pool
from bocage.quests.binding.slots import OWN_RULE, Unfinished, popped, pushed
from bocage.quests.binding.variant import Variant
from bocage.quests.expand.derivation import Expansion, Scope
from bocage.quests.rules.program import ActOp, CallOp, CompiledRule, ComputeOp, PopOp, PushOp, RollOp
from bocage.quests.rules.templates import Origin, traced
from bocage.quests.rules.work import CHARACTERS_A_STEP, SHORT_TEXT
from bocage.quests.wording.modifiers import TextTooLong


class DeadEnd(Exception):
    """The choices so far cannot be completed."""


class Guide(Protocol):
    """Makes the choices. Each method sees the waiting frames, the slots and the steps taken."""

    def option(self, pool: Pool, blocked: list[int], arguments: Sequence[Any], at: "Expander") -> Option:
        """Which option of a pool."""

    def number(self, low: int, count: int, at: "Expander") -> int:
        """Which number of a range, counted from its lowest."""

    def entry(self, count: int, at: "Expander") -> int:
        """Which text of a list on Tracery's stack."""


class Expander:
    def __init__(
        self, variant: Variant, budget: Budget, max_steps: int, *, with_tree: bool = False, traces: bool = False
    ) -> None:
        self.variant = variant
        self.budget = budget
        self.max_steps = max_steps
        self.frames: list[Any] = []
        """Each alternative that waits for a value, as (option, operations, registers, scope)."""
        self.slots: list[Any] = []
        self.steps = 0
        self.scope = Scope()
        self.facts_read: list[tuple[str, bool]] = []
        self.traced: list[Phrase] = []
        """If it `traces`, every expansion's text with its origin, inner ones first."""
        self._with_tree, self._traces, self._notes_all = with_tree, traces, with_tree or traces
        self._constants: dict[Option, Phrase] = {}
        self._nodes: list[Expansion] = []
        self._work = 0
        self._words: Iterator[int] = iter(())
        self._guide: Guide | None = None

    def expand(self, root: Option, slots: list[Any], words: Iterator[int], guide: Guide | None = None) -> list[Any]:
        """The texts of the root's rules. `slots` and `self.scope` are left as the derivation ends. Raises `DeadEnd`."""
        self.slots, self._words, self._guide = slots, words, guide
        self.frames, self.scope, self._work = [], Scope(), 0
        self.facts_read, self.traced = [], []
        if self._with_tree:
            self.scope.node = Expansion(root)
            self._nodes = [self.scope.node]
        try:
            return self._run(root)
        except TextTooLong:
            raise self._too_long(self.frames[-1][0] if self.frames else root) from None
        finally:
            self.budget.spend(self._work)

    def _run(self, option: Option) -> list[Any]:
        """The hot loop. A rule that needs no bookkeeping is drawn here, and any other in `_choose`."""
        variant, frames, words, max_steps = self.variant, self.frames, self._words, self.max_steps
        parameters, slots, notes_all = variant.parameters, self.slots, self._notes_all
        plain = variant.plain if not (self._guide or notes_all) else [None] * len(variant.plain)
        repeated = variant.slots.repeated if not self._with_tree else [None] * len(plain)
        operations: Iterator[Any] = iter(option.operations)
        registers: list[Any] = []
        steps = work = 0
        while True:
            for operation in operations:
                kind = type(operation)
                if kind is CallOp:
                    pool = plain[operation.rule]
                    if pool is None:
                        if (slot := repeated[operation.rule]) is not None and type(slots[slot]) is Phrase:
                            registers.append(slots[slot])
                            continue
                        arguments = [registers[index] for index in operation.arguments] if operation.arguments else []
                        frames.append((option, operations, registers, self.scope))
                        self.steps = steps
                        chosen = self._choose(operation, arguments)
                        steps = self.steps
                        if isinstance(chosen, str):
                            frames.pop()
                            registers.append(chosen)
                            continue
                    else:
                        if pool.size == 1:
                            chosen = pool.options[0]
                        elif pool.even:
                            chosen = pool.options[next(words) * pool.size >> WORD_BITS]
                        else:
                            chosen = pool.draw(next(words))
                        steps += 1
                        if chosen.constant is not None:
                            registers.append(chosen.constant)
                            continue
                        arguments = []
                        frames.append((option, operations, registers, self.scope))
                    if steps > max_steps:
                        self._work += work + steps
                        raise DeadEnd
                    option, operations, registers = chosen, iter(chosen.operations), arguments
                    break
                if kind is ComputeOp:
                    value = operation.formula(registers, parameters)
                    if isinstance(value, str) and len(value) > SHORT_TEXT:
                        self._measure(value, option)
                    registers.append(value)
                elif kind is ActOp:
                    self.scope.steps.append((operation, registers))
                    registers.append("")
                else:
                    frames.append((option, operations, registers, self.scope))
                    self.steps = steps
                    registers.append(self._perform(operation, registers))
                    frames.pop()
            else:
                work += option.work
                if not frames:
                    self.steps, self._work = steps, self._work + work + steps
                    if steps > max_steps:
                        raise DeadEnd
                    return registers
                value = registers[-1]
                if option.ending or notes_all:
                    value = self._finish(option, value, registers)
                option, operations, registers, _ = frames.pop()
                registers.append(value)

    def _choose(self, call: CallOp, arguments: list[Any]) -> Option | str:
        """The option to go into, or else the rule's text at once."""
        variant, slots = self.variant, self.slots
        plan = variant.plans[call.rule] or variant.plan(call.rule)
        if plan.kept is not None and (pick := slots[plan.kept]) is not None:
            return self._repeat(plan.rule, pick, call)
        if plan.stack is not None and (stack := slots[plan.stack]) is not None and stack[-1:] != (OWN_RULE,):
            return self._read_stack(plan.rule, stack)
        for slot in plan.needs:
            if slots[slot] is None:
                return plan.entry

        pool = variant.pool(plan, arguments, slots, self.budget)
        blocked = pool.blocked(slots) if plan.blocks else []
        if self._guide:
            chosen = self._guide.option(pool, blocked, arguments, self)
        elif (offered := pool.size - len(blocked)) > 1:
            chosen = pool.draw(next(self._words), blocked)
        elif offered:
            chosen = pool.draw(0, blocked) if blocked else pool.options[0]
        else:
            self._work += self.steps
            raise DeadEnd

        self.steps += chosen.steps
        if chosen.steps > 1:
            arguments.clear()  # They are the outer rule's, and the alternative is an inner one's.
        self.facts_read += chosen.facts_read
        for slot in chosen.marks:
            slots[slot] = (slots[slot] or frozenset()) | {chosen.leaf}
        for slot in chosen.meets:
            slots[slot] = True
        if plan.kept is not None and chosen.constant is None:
            slots[plan.kept] = Unfinished.tagged(chosen.levels[0].tags)
        if chosen.opens_scope or self._with_tree:
            self._open(chosen)
        if chosen.constant is not None:
            has_ending = chosen.ending or self._notes_all
            return self._finish(chosen, chosen.constant, arguments) if has_ending else chosen.constant
        return chosen

    def _repeat(self, rule: CompiledRule, pick: Phrase, call: CallOp) -> Phrase:
        if type(pick) is Unfinished:
            if call.tags_only:
                return pick
            raise DeadEnd
        if rule.keep == "global":
            self.scope.picks[rule.index] = [pick]
        if self._with_tree and not call.tags_only:
            self._nodes[-1].children.append((rule, pick))
        return pick

    def _read_stack(self, rule: CompiledRule, stack: tuple[Any, ...]) -> str:
        texts = stack[-1] if stack else (f"(({rule.name}))",)
        self.steps += 1
        if len(texts) == 1:
            text: str = texts[0]
        else:
            text = texts[
                self._guide.entry(len(texts), self) if self._guide else next(self._words) * len(texts) >> WORD_BITS
            ]
        if self._with_tree:
            self._nodes[-1].children.append((rule, text))
        return text

    def _open(self, option: Option) -> None:
        if self._with_tree:
            node = Expansion(option)
            self._nodes[-1].children.append(node)
            self._nodes.append(node)
        if option.opens_scope:
            outer, scoped = self.scope, self.variant.slots.scoped
            outer.own_slots, self.slots[:scoped] = self.slots[:scoped], [None] * scoped
            self.scope = Scope(option.levels[-1].rule, outer)
            self.scope.node = self._nodes[-1] if self._with_tree else None
            outer.parts.append(self.scope)
            self._work += scoped // CHARACTERS_A_STEP

    def _finish(self, option: Option, text: str, registers: list[Any]) -> str:
        """Gives a pick its tags, ends its scope, and keeps and lists it."""
        if not option.levels:
            return text
        if self._traces:
            known = self._constants.get(option)
            text = known if known is not None and known.origin.is_fixed else self._trace(option, text, registers)
        if self._with_tree:
            self._nodes.pop().text = text
            self._work += len(text) // CHARACTERS_A_STEP
        if option.opens_scope:
            self._close_scope(text)
        if not option.ending:
            return text
        top, passed_up = option.levels[0], NO_TAGS
        if option.constant is None:
            passed_up = tags_of(text)
            if self._traces and isinstance(text, Phrase):  # `_trace` has just made it, so nothing else holds it.
                text.tags = self.variant.merged(top.tags, passed_up)
            else:
                text = phrase(text, self.variant.merged(top.tags, passed_up), symbols_of(text))
        for level in option.picks:
            pick = text if level is top else self._retagged(text, level.tags, passed_up)
            self.scope.picks.setdefault(level.rule.index, []).append(pick)
            self._work += len(text) // CHARACTERS_A_STEP
        if top.rule.keep:
            self.slots[self.variant.slots.kept[top.rule.index]] = text
        return text

    def _trace(self, option: Option, text: str, registers: list[Any]) -> Phrase:
        made = traced(text, Origin(option.leaf.template or option.leaf, registers, self.scope))
        self.traced.append(made)
        if option.constant is not None:
            self._constants[option] = made
        return made

    def _retagged(self, text: Any, own: Tags, passed_up: Tags) -> Phrase:
        pick = phrase(text, self.variant.merged(own, passed_up))
        if self._traces:
            pick.origin = text.origin
        return pick

    def _close_scope(self, text: str) -> None:
        inner, scoped = self.scope, self.variant.slots.scoped
        assert inner.outer
        inner.text, inner.own_slots = text, self.slots[:scoped]
        self.scope, self.slots[:scoped] = inner.outer, inner.outer.own_slots
        self.scope.steps += inner.steps
        self._work += len(inner.steps) + (len(text) // CHARACTERS_A_STEP)

    def _perform(self, operation: RollOp | PushOp | PopOp, registers: list[Any]) -> int | str:
        if isinstance(operation, RollOp):
            low, count = operation.span(registers, self.variant.parameters)
            if count > 1:
                low += self._guide.number(low, count, self) if self._guide else scaled(self._words, count)
            return int(low)
        slot = self.variant.slots.stack[operation.rule]
        if isinstance(operation, PushOp):
            self.slots[slot] = pushed(self.slots[slot], [registers[index] for index in operation.values])
        else:
            self.slots[slot] = popped(self.slots[slot])
        return ""

    def _measure(self, text: str, option: Option) -> None:
        if len(text) > self.budget.limits.max_text:
            raise self._too_long(option)
        self.budget.spend(len(text) // CHARACTERS_A_STEP)

    def _too_long(self, option: Option) -> BocageError:
        name = self.variant.rules[option.leaf.rule].name
        return self.budget.limits.refusal("max_text", f"The text of `{name}` grows too long.", option.leaf.at)


def scaled(words: Iterator[int], count: int) -> int:
    """A number under `count`, from two words, since a range can be wider than one."""
    return (next(words) << WORD_BITS | next(words)) * count >> 2 * WORD_BITS
