"""Counts derivations by arithmetic.

A call's *outcomes* are the states and values that it can end in, each with the number of derivations that do so.
They depend only on the slots that the call can touch, and are told apart only by those that matter afterwards, so
each is worked out once however often it is needed. `distinct` is left out: with it, a count is a bound.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any, TypeAlias

from bocage.core.trampoline import Recursion, run
from bocage.quests.effort import Effort
from bocage.quests.outline import Branches, Descent, Finished, Outliner, Rest, State, Task
from bocage.quests.pools import Option
from bocage.quests.sizes import NEVER

_Outcomes: TypeAlias = dict[tuple[State, Any, int], int]
"""Derivations, by the state and the value that they end in and, when counting by size, by their steps."""

_ENDLESS = -1
_PASSES_BEFORE_GROWTH_IS_ENDLESS = 4
_BITS_A_STEP = 1024
_OUTCOMES_A_STEP = 8


class _TooDeep(Exception):
    """Recursion goes on past the size budget."""


class Counter:
    """Counts all derivations or, given a room, those of each size up to it."""

    def __init__(self, outliner: Outliner, effort: Effort, max_steps: int) -> None:
        self.outliner = outliner
        self.longest = 0
        """After `total`: no derivation takes more steps than this."""
        self._survey = outliner.survey
        self._effort = effort
        self._max_steps = max_steps
        self._calls: dict[Hashable, tuple[_Outcomes, int]] = {}
        self._ways: dict[tuple[Rest, State, int | None], int] = {}
        self._open: set[Hashable] = set()
        self._assumed: dict[Hashable, _Outcomes] = {}
        """What is taken, for now, to be the outcomes of each call that leads back to itself."""

    def total(self, root: Option) -> int | None:
        """The number of derivations; None if there is no end to them. A recursion is counted until it settles."""
        passes = 0
        while True:
            passes += 1
            self._calls.clear()
            try:
                outcomes, self.longest = self._of_root(root, None)
            except _TooDeep:
                return None
            total = 0
            for count in outcomes.values():
                total = _plus(total, count)
            if total == _ENDLESS:
                return None
            if not self._revise_assumptions(passes):
                return total

    def by_size(self, root: Option, room: int) -> list[tuple[int, int]]:
        """Each size up to `room` that some derivations have, in order, and how many have it."""
        return sorted((size, count) for (_, _, size), count in self._of_root(root, room)[0].items())

    def ways(self, rest: Rest, state: State, steps: int | None) -> int:
        """The number of ways to complete a derivation: in exactly so many steps, if they are given."""
        return run(self._complete(rest, state, steps))

    def _of_root(self, root: Option, room: int | None) -> tuple[_Outcomes, int]:
        pins = self._survey.pin_mask
        task, state = self.outliner.begin(root, (), self.outliner.blank, pins)
        outcomes, longest = run(self._of_task(task, state, pins, room))
        return {outcome: count for outcome, count in outcomes.items() if self._pins_met(outcome[0], pins)}, longest

    def _pins_met(self, state: State, required: int) -> bool:
        return not required or all(state[slot] for slot in self.outliner.variant.slots.pin.values())

    def _complete(self, rest: Rest, state: State, steps: int | None) -> Recursion[int]:
        if rest.task is None:
            return int(not steps and self._pins_met(state, rest.touches))
        key = (rest, self.outliner.project(state, rest.touches), steps)
        if key not in self._ways:
            room = None if steps is None else steps - rest.then.floor
            outcomes, _ = yield self._of_task(rest.task, key[1], rest.then.touches, room)
            total = 0
            for (after, value, size), count in outcomes.items():
                left = None if steps is None else steps - size
                total += count * (yield self._complete(self.outliner.resume(rest.then, value), after, left))
            self._ways[key] = total
        return self._ways[key]

    def _of_task(self, first: Task, state: State, live: int, room: int | None) -> Recursion[tuple[_Outcomes, int]]:
        """Carries every way of doing a task forward together, so that ways which come to the same point merge."""
        outcomes: _Outcomes = defaultdict(int)
        inside = live & ~self._survey.scoped_mask if first.option.opens_scope else live
        layer, longest = {(first, state, 0): 1}, 0
        while layer:
            following: dict[tuple[Task, State, int], int] = defaultdict(int)
            deepest = 0
            for (task, state, size), count in layer.items():
                floor = task.shape.floor[task.position]
                if floor >= NEVER or (room is not None and size + floor > room):
                    continue
                self._effort.spend(1 + len(state) // 64 + (count.bit_length() // _BITS_A_STEP) ** 2)
                step = self.outliner.advance(task, state)
                if isinstance(step, Finished):
                    _add(outcomes, (self.outliner.project(step.state, live), step.value, size), count)
                elif isinstance(step, Branches):
                    deepest = max(deepest, step.steps)
                    for branch in step.tasks:
                        self._effort.spend()
                        _add(
                            following,
                            (branch, step.state, size + (room is not None) * step.steps),
                            _times(count, step.ways),
                        )
                elif isinstance(step, Descent):
                    waiting = step.waiting
                    after = inside | waiting.shape.touches[waiting.position]
                    left = None if room is None else room - size - waiting.shape.floor[waiting.position]
                    touched = self._survey.touches[step.call.rule]
                    called, steps = yield self._of_call(step, touched, touched & after, left)
                    deepest = max(deepest, steps)
                    untouched = self.outliner.project(step.state, after & ~touched)
                    for (changed, value, more), ways in called.items():
                        merged = tuple(
                            [
                                ours if theirs is None else theirs
                                for ours, theirs in zip(untouched, changed, strict=True)
                            ]
                        )
                        _add(following, (self.outliner.given(waiting, value), merged, size + more), _times(count, ways))
                    self._effort.spend(len(called) // _OUTCOMES_A_STEP)
            layer, longest = following, longest + deepest
        return outcomes, longest

    def _of_call(self, descent: Descent, touched: int, live: int, room: int | None) -> Recursion[tuple[_Outcomes, int]]:
        descent = descent._replace(state=self.outliner.project(descent.state, touched))
        key = (descent.call.rule, descent.arguments, descent.state, live, room)
        if key in self._calls:
            return self._calls[key]
        if key in self._open:
            return self._assumed.setdefault(key, {}), 0
        if room is None and len(self._open) > 2 * self._max_steps:
            raise _TooDeep
        self._open.add(key)
        outcomes: _Outcomes = defaultdict(int)
        longest = 0
        for option, alike in self.outliner.choices(descent):
            own = 0 if room is None else option.steps
            task, state = self.outliner.begin(option, descent.arguments, descent.state, live)
            inner, steps = yield self._of_task(task, state, live, None if room is None else room - own)
            longest = max(longest, option.steps + steps)
            for (after, value, size), count in inner.items():
                _add(outcomes, (after, value, size + own), _times(count, alike))
        self._open.remove(key)
        self._calls[key] = outcomes, longest
        return outcomes, longest

    def _revise_assumptions(self, passes: int) -> bool:
        """Takes each recursion's latest count for its next pass. Whether any has changed."""
        changed = False
        for key, assumed in self._assumed.items():
            for outcome, count in self._calls.get(key, ({}, 0))[0].items():
                if assumed.get(outcome) not in (count, _ENDLESS):
                    grows = outcome in assumed and passes > _PASSES_BEFORE_GROWTH_IS_ENDLESS
                    assumed[outcome], changed = _ENDLESS if grows else count, True
        return changed


def _plus(left: int, right: int) -> int:
    return _ENDLESS if _ENDLESS in (left, right) else left + right


def _times(left: int, right: int) -> int:
    return _ENDLESS if _ENDLESS in (left, right) else left * right


def _add(counts: dict[Any, int], key: Any, count: int) -> None:
    counts[key] = _plus(counts[key], count)
