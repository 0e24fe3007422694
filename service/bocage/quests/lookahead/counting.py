"""Counts derivations by arithmetic.

A call's *outcomes* are the states and values that it can end in, each with a tally of the derivations that do so.
They depend only on the slots that the call can touch, and are told apart only by those that matter afterwards, so
each is worked out once however often it is needed. `distinct` is left out: with it, a count is a bound.

A `room` is the most steps to count up to, size by size. With None, all derivations are counted together.
"""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple, TypeAlias

from bocage.core.collector import no_full_collections
from bocage.core.trampoline import Recursion, run
from bocage.quests.binding.pools import Option
from bocage.quests.lookahead.budget import SearchBudget
from bocage.quests.lookahead.outline import Outliner
from bocage.quests.lookahead.tally import ENDLESS, Tally, add, times
from bocage.quests.lookahead.tasks import Branches, Descent, Finished, Rest, State, Task
from bocage.quests.rules.sizes import NEVER

_Outcomes: TypeAlias = dict[tuple[State, Any], Tally]
_Layer: TypeAlias = dict[tuple[Task, State], Tally]

_PASSES_BEFORE_GROWTH_IS_ENDLESS = 4
_PRODUCTS_A_STEP = 64
_BITS_A_PRODUCT = 256


class _Counted(NamedTuple):
    outcomes: _Outcomes
    longest: int
    """No derivation takes more steps than this."""
    room: int | None


class DerivationCounter:
    def __init__(self, outliner: Outliner, effort: SearchBudget, max_steps: int, start: State) -> None:
        self.outliner = outliner
        self._start = start
        self.longest = 0
        """After `total`: no derivation takes more steps than this."""
        self._survey = outliner.survey
        self._effort = effort
        self._max_steps = max_steps
        self._calls: dict[Hashable, _Counted] = {}
        self._ways: dict[tuple[Rest, State, int | None], int] = {}
        self._open: set[Hashable] = set()
        self._assumed: dict[Hashable, _Outcomes] = {}
        """What is taken, for now, to be the outcomes of each call that leads back to itself."""
        self._ran_away = False
        """Some recursion goes on past the size budget, and still has results there."""
        self._is_hasty = False
        """Once one has, only the smallest results of other calls are counted: enough to show most grammars endless."""

    def total(self, root: Option) -> int | None:
        """The number of derivations; None if there is no end to them. A recursion is counted until it settles."""
        self._is_hasty, self._ran_away = True, False
        passes = 0
        while True:
            passes += 1
            self._calls.clear()
            total = self._of_root(root, None).get(0, 0)
            if total == ENDLESS:
                return None
            if self._is_hasty and self._ran_away:  # It led to no result, so what was passed over counts after all.
                self._is_hasty = False
            elif not self._revise_assumptions(passes):
                self._is_hasty = False
                return total

    def by_size(self, root: Option, room: int) -> list[tuple[int, int]]:
        """Each size up to `room` that some derivations have, in order, and how many have it."""
        return sorted(self._of_root(root, room).items())

    def ways(self, rest: Rest, state: State, steps: int | None) -> int:
        """The number of ways to complete a derivation: in exactly so many steps, if they are given."""
        return run(self._complete(rest, state, steps))

    def _of_root(self, root: Option, room: int | None) -> Tally:
        pins = self._survey.pin_mask
        task, state = self.outliner.begin(root, (), self._start, pins)
        with no_full_collections():
            outcomes, self.longest, _ = run(self._of_task(task, state, pins, room))
        total: Tally = {}
        for (after, _), tally in outcomes.items():
            if self._pins_met(after):
                add(total, tally)
        return total

    def _pins_met(self, state: State) -> bool:
        return all(state[slot] for slot in self.outliner.variant.slots.pin.values())

    def _complete(self, rest: Rest, state: State, steps: int | None) -> Recursion[int]:
        if rest.task is None:
            return int(not steps and self._pins_met(state))
        key = (rest, self.outliner.project(state, rest.touches), steps)
        if key not in self._ways:
            room = None if steps is None else steps - rest.then.floor
            counted: _Counted = yield self._of_task(rest.task, key[1], rest.then.touches, room)
            total = 0
            for (after, value), tally in counted.outcomes.items():
                then = self.outliner.resume(rest.then, value)
                for size in tally if then.task else tally.keys() & {steps or 0}:
                    total += tally[size] * (yield self._complete(then, after, None if steps is None else steps - size))
            self._ways[key] = total
        return self._ways[key]

    def _of_task(self, first: Task, state: State, live: int, room: int | None) -> Recursion[_Counted]:
        """Carries every way of doing a task forward together, so that ways which come to the same point merge."""
        outcomes: _Outcomes = {}
        inside = live & ~self._survey.scoped_mask if first.option.opens_scope else live
        layer: _Layer = {(first, state): {0: 1}}
        longest = 0
        while layer:
            following: _Layer = {}
            deepest = 0
            for (task, state), tally in layer.items():
                floor = task.shape.floor[task.position]
                if floor >= NEVER or (room is not None and min(tally) + floor > room):
                    continue
                self._effort.spend(1 + len(state) // 64)
                step = self.outliner.advance(task, state)
                if isinstance(step, Finished):
                    add(outcomes.setdefault((self.outliner.project(step.state, live), step.value), {}), tally)
                elif isinstance(step, Branches):
                    deepest = max(deepest, step.steps)
                    if step.size > 1:  # A step to make each task, and another to carry it on.
                        self._effort.foresee(2 * step.size)
                    alike = _alike(step.ways, step.steps, room)
                    for branch in step.tasks:
                        self._effort.spend()
                        self._extend(following, (branch, step.state), tally, alike, room)
                elif isinstance(step, Descent):
                    shape, position = step.waiting.shape, step.waiting.position
                    left = None if room is None else room - min(tally) - shape.floor[position]
                    called: _Counted = yield self._of_call(step, inside | shape.touches[position], left)
                    deepest = max(deepest, called.longest)
                    for key, more in self._returns(step, inside | shape.touches[position], called.outcomes):
                        self._extend(following, key, tally, more, room)
                    if room is None:  # Then none of them is passed over.
                        self._effort.foresee(len(following))
            layer, longest = following, longest + deepest
        return _Counted(outcomes, longest, room)

    def _of_constant(self, task: Task, state: State, live: int, room: int | None) -> _Counted:
        """What `_of_task` would give for an alternative with no operations, as most are."""
        self._effort.spend(1 + len(state) // 64)
        value, state = self.outliner.finish(task, task.option.constant, state)
        return _Counted({(self.outliner.project(state, live), value): {0: 1}}, 0, room)

    def _of_call(self, descent: Descent, matters_after: int, room: int | None) -> Recursion[_Counted]:
        touched = self._survey.touches[descent.call.rule]
        state, live = self.outliner.project(descent.state, touched), touched & matters_after
        key = (descent.call.rule, descent.arguments, state, live, room is None)
        if (known := self._calls.get(key)) and (room or 0) <= (known.room or 0):
            return known
        descent = Descent(*descent[:-1], state)
        if room is None:
            if key in self._open:
                return _Counted(self._assumed.setdefault(key, {}), 0, None)
            too_deep = len(self._open) > 2 * self._max_steps  # A call may open twice, if it has leaders to draw first.
            if too_deep or (self._is_hasty and self._ran_away):
                smallest: _Outcomes = yield self._smallest(descent, matters_after)
                self._ran_away |= bool(smallest)
                return _Counted({outcome: {0: ENDLESS if too_deep else 1} for outcome in smallest}, 0, None)
            self._open.add(key)
        outcomes: _Outcomes = {}
        longest = 0
        for option, alike in self.outliner.choices(descent):
            task, state = self.outliner.begin(option, descent.arguments, descent.state, live)
            left = None if room is None else room - option.steps
            if option.operations or (left or 0) < 0:
                inner: _Counted = yield self._of_task(task, state, live, left)
            else:
                inner = self._of_constant(task, state, live, left)
            longest = max(longest, option.steps + inner.longest)
            for outcome, tally in inner.outcomes.items():
                self._extend(outcomes, outcome, tally, _alike(alike, option.steps, room), room)
        self._open.discard(key)
        self._calls[key] = _Counted(outcomes, longest, room)
        return self._calls[key]

    def _smallest(self, descent: Descent, matters_after: int) -> Recursion[_Outcomes]:
        """The outcomes in the least room that has any, within the size budget."""
        for halvings in reversed(range(self._max_steps.bit_length())):
            counted: _Counted = yield self._of_call(descent, matters_after, self._max_steps >> halvings)
            if counted.outcomes:
                break
        return counted.outcomes

    def _returns(self, descent: Descent, live: int, outcomes: _Outcomes) -> Iterator[tuple[tuple[Task, State], Tally]]:
        """Where the waiting task stands after each of a call's outcomes."""
        untouched = self.outliner.project(descent.state, live & ~self._survey.touches[descent.call.rule])
        if len(outcomes) >= 4:
            self._effort.spend(len(outcomes) // 4)
        for (changed, value), tally in outcomes.items():
            state = changed
            if untouched is not self.outliner.blank:
                state = tuple([ours if new is None else new for ours, new in zip(untouched, changed, strict=True)])
            yield (self.outliner.given(descent.waiting, value), state), tally

    def _extend(self, tallies: dict[Any, Tally], key: Hashable, before: Tally, more: Tally, room: int | None) -> None:
        digits = 1 + (before[0] if room is None else max(before.values())).bit_length() // _BITS_A_PRODUCT
        if (products := len(before) * len(more) * digits * digits) >= _PRODUCTS_A_STEP:
            self._effort.spend(products // _PRODUCTS_A_STEP)
        if (product := times(before, more, room)) and (total := tallies.setdefault(key, product)) is not product:
            add(total, product)

    def _revise_assumptions(self, passes: int) -> bool:
        """Takes each recursion's latest count for its next pass. Whether any has changed."""
        changed = False
        for key, assumed in self._assumed.items():
            for outcome, tally in self._calls[key].outcomes.items() if key in self._calls else ():
                if assumed.get(outcome) not in (tally, {0: ENDLESS}):
                    grows = outcome in assumed and passes > _PASSES_BEFORE_GROWTH_IS_ENDLESS
                    assumed[outcome], changed = {0: ENDLESS} if grows else tally, True
        return changed


def _alike(count: int, steps: int, room: int | None) -> Tally:
    return {0 if room is None else steps: count}
