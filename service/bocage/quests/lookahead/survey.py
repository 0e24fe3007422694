"""Works out, once for a variant, what the future of a derivation can depend on.

That is: which values steer a choice, which slots each rule can touch, and the fewest steps that each can take.
Sets of slots are bit masks.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from bocage.language.values import NO_TAGS, Tags
from bocage.quests.binding.pools import Option
from bocage.quests.binding.variant import Variant
from bocage.quests.lookahead.steering import Steering
from bocage.quests.rules.aliases import levels
from bocage.quests.rules.graphs import components
from bocage.quests.rules.program import (
    CallOp,
    CompiledAlternative,
    CompiledRule,
    Need,
    Operation,
    PopOp,
    PushOp,
    RollOp,
)
from bocage.quests.rules.sizes import NEVER, can_finish, fewest_steps


@dataclass(slots=True, eq=False)
class BodyDependencies:
    """What is left of an alternative from each of its operations on. The lists have one more entry, for its end."""

    arity: int
    needs: list[Need]
    """By register."""
    last_read: list[int]
    """By register, the last operation that reads it."""
    floor: list[int]
    touches: list[int]
    free_from: int
    """From here on it takes exactly its floor, and nothing else about it matters."""
    signature: Hashable


class Dependencies:
    """`counting` leaves out `distinct`, and takes every choice to matter. Otherwise the survey is for a search."""

    def __init__(self, variant: Variant, counting: bool) -> None:
        self.variant = variant
        self.counting = counting
        self.steering = Steering(variant)
        rules, slots = variant.rules, variant.slots
        self.stacks = {index: slot for index, slot in slots.stack.items() if self._stack_matters(rules[index])}
        self.scoped_mask = (1 << slots.scoped) - 1
        self.pin_mask = mask(slots.pin.values())
        self.kept_mask = mask(slots.kept.values())
        distinct = () if counting else slots.distinct.values()
        self.tracked_mask = self.pin_mask | self.kept_mask | mask([*self.stacks.values(), *distinct])
        uneven = _left_changed(rules) if self.stacks else set()
        self.restored = sorted(slot for index, slot in self.stacks.items() if index not in uneven)
        """The slots of the stacks that every alternative leaves as it found them."""
        self.changing_mask = self.tracked_mask & ~mask(self.restored)
        self._picks: dict[int, list[int]] = {}
        self._steered = 1 << slots.size
        self._shapes: dict[CompiledAlternative, BodyDependencies] = {}
        self._traits: dict[Tags, Tags] = {}
        self._interned: dict[Hashable, Tags] = {((), frozenset()): NO_TAGS}

        self._finishes = can_finish(rules, variant.may_offer)
        self.fewest = fewest_steps(rules, variant.may_offer, self._fixed_floor)
        self.touches = self._find_touches()
        self._has_twins = self._distinct_rules_are_apart()

    @staticmethod
    def of(variant: Variant, *, counting: bool) -> "Dependencies":
        if counting not in variant.surveys:
            variant.surveys[counting] = Dependencies(variant.without_facts or variant, counting)
        survey: Dependencies = variant.surveys[counting]
        return survey

    def floor(self, call: CallOp) -> int:
        """No more steps than the call takes; for a free rule, exactly its fewest."""
        fixed = self._fixed_floor(call)
        return self.fewest[call.rule] if fixed is None else fixed

    def fewest_picks(self, index: int, calls: Iterable[CallOp]) -> int:
        """The fewest picks of a rule that these calls make in their own scope."""
        rules = self.variant.rules

        def fixed(call: CallOp) -> int | None:
            called = rules[call.rule]
            return 0 if called.keep else 1 if call.rule == index else 0 if called.scope else None

        if index not in self._picks:
            self._picks[index] = fewest_steps(rules, self.variant.may_offer, fixed, each=0)
        return sum(self._picks[index][call.rule] if (own := fixed(call)) is None else own for call in calls)

    def is_free(self, operation: Operation) -> bool:
        """Whether an operation can neither fail nor affect another, so that only its steps matter."""
        if isinstance(operation, RollOp):
            return not self.counting
        return not self._touched_by(operation)

    def shape(self, alternative: CompiledAlternative) -> BodyDependencies:
        shape = self._shapes.get(alternative)
        if shape is None:
            shape = self._shapes[alternative] = self._make_shape(alternative)
        return shape

    def traits(self, tags: Tags) -> Tags:
        """As much of some tags as can steer a choice. Equal traits are one object."""
        if tags not in self._traits:
            values = {name: value for name, value in tags.values.items() if name in self.steering.tags}
            names = tags.names & self.steering.names
            key = (tuple(sorted((name, repr(value)) for name, value in values.items())), names)
            self._traits[tags] = self._interned.setdefault(key, Tags(values, names))
        return self._traits[tags]

    def future(self, option: Option) -> Hashable:
        """Two options of a pool with the same future can stand in for each other."""
        top, need = option.levels[0], self.steering.results[option.levels[0].rule.index]
        text = str(option.constant) if need is Need.TEXT and option.constant is not None else None
        alike: Hashable = None
        if option.marks and not self.counting:
            # Using up one or the other is the same only if every later pool treats them alike.
            route = tuple((level.rule, self.traits(level.tags)) for level in option.levels)
            guarded = len(option.levels[-1].rule.clauses) > 1 or not isinstance(option.leaf.weight, float)
            alike = route if self._has_twins and not guarded else option.leaf
        traits = self.traits(top.tags) if need else None
        return self.shape(option.leaf).signature, option.steps, option.opens_scope, option.meets, text, traits, alike

    def _stack_matters(self, rule: CompiledRule) -> bool:
        if self.counting:
            return (
                rule.pushed > 1
                or not rule.implied
                or len(rule.clauses[0].alternatives) > 1
                or rule.index in self.variant.pins
            )
        takes_one_step = all(one.constant is not None and one.weight for one in rule.alternatives())
        return not takes_one_step or rule.index in self.variant.pins

    def _fixed_floor(self, call: CallOp) -> int | None:
        rule = self.variant.rules[call.rule]
        if rule.keep:
            return 0 if call.tags_only or self._finishes[call.rule] else NEVER
        return 1 if rule.pushed else None

    def _own_slots(self, rule: CompiledRule) -> int:
        slots, index = self.variant.slots, rule.index
        own = [slots.kept.get(index), slots.pin.get(index), self.stacks.get(index)]
        own.append(None if self.counting else slots.distinct.get(index))
        steered = self._steered if self.counting or rule.controls.varies else 0
        return mask(slot for slot in own if slot is not None) | steered

    def _find_touches(self) -> list[int]:
        rules = self.variant.rules
        self.touches = [self._own_slots(rule) for rule in rules]
        first = [rule.depends_on() for rule in rules]
        called = {rule.index: {*first[rule.index], *(call.rule for call in rule.calls())} for rule in rules}
        for group in components(called):
            changed = True
            while changed:
                changed = False
                for index in reversed(group):
                    operations = (operation for one in rules[index].alternatives() for operation in one.operations)
                    inside = reduce(or_, map(self._touched_by, operations), 0)
                    if rules[index].scope and inside & self.scoped_mask:
                        inside = inside & ~self.scoped_mask | self._steered
                    touches = reduce(or_, (self.touches[other] for other in first[index]), self.touches[index] | inside)
                    changed |= touches != self.touches[index]
                    self.touches[index] = touches
        return self.touches

    def _touched_by(self, operation: Operation) -> int:
        if isinstance(operation, CallOp):
            return self.touches[operation.rule]
        if isinstance(operation, PushOp | PopOp) and operation.rule in self.stacks:
            return 1 << self.stacks[operation.rule]
        return 0

    def _distinct_rules_are_apart(self) -> bool:
        """Whether no alternative can be used up through two rules, and no text of one steers a choice."""
        below = [levels(self.variant.rules, index) for index in self.variant.slots.distinct]
        covered = set[int]().union(*below)
        return sum(map(len, below)) == len(covered) and Need.TEXT not in (
            self.steering.results[index] for index in covered
        )

    def _make_shape(self, alternative: CompiledAlternative) -> BodyDependencies:
        needs, last_read = self.steering.trace(alternative)
        operations = alternative.operations
        arity = len(needs) - len(operations)
        floor, touches = [0], [0]
        for operation in reversed(operations):
            floor.append(floor[-1] + (self.floor(operation) if isinstance(operation, CallOp) else 0))
            touches.append(touches[-1] | self._touched_by(operation))
        free_from = max((at + 1 for at, operation in enumerate(operations) if not self.is_free(operation)), default=0)

        signature: Hashable = alternative
        if not any(needs[arity:]) and all(
            not isinstance(one, PushOp | PopOp | RollOp) or self.is_free(one) for one in operations
        ):
            calls = alternative.calls()
            signature = tuple((call.rule, call.tags_only, call.arguments if any(needs) else ()) for call in calls)
        return BodyDependencies(arity, needs, last_read, floor[::-1], touches[::-1], free_from, signature)


def _left_changed(rules: Iterable[CompiledRule]) -> set[int]:
    """The names whose stacks some alternative pushes and pops unevenly."""
    changed = set()
    for alternative in (one for rule in rules for one in rule.alternatives()):
        depths: Counter[int] = Counter()
        for operation in alternative.operations:
            if isinstance(operation, PushOp | PopOp):
                depths[operation.rule] += 1 if isinstance(operation, PushOp) else -1
                if depths[operation.rule] < 0:
                    changed.add(operation.rule)
        changed.update(+depths)
    return changed


def mask(slots: Iterable[int]) -> int:
    return sum(1 << slot for slot in set(slots))
