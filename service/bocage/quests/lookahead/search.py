"""Decides whether a derivation can still be completed.

A depth-first search over outlines. For each one that it meets it remembers the fewest steps that a completion was
found in, and the most that were proved too few, so no question is answered twice.
"""

from collections.abc import Iterator

from bocage.core.trampoline import Recursion, run
from bocage.quests.binding.pools import Option
from bocage.quests.lookahead.budget import SearchBudget
from bocage.quests.lookahead.outline import Outliner
from bocage.quests.lookahead.tasks import Branches, Descent, Finished, Rest, SelfMention, State
from bocage.quests.rules.program import CallOp
from bocage.quests.rules.sizes import NEVER

_Move = tuple[int, Rest, State]
_MOST_DEAD_ENDS = 50
_MOST_TASKS_AHEAD = 20


class Search:
    def __init__(self, outliner: Outliner, effort: SearchBudget) -> None:
        self.outliner = outliner
        self.dead_ends: list[Descent | SelfMention] = []
        """The first places at which there was nothing to choose."""
        self.examples: dict[tuple[int, object], str] = {}
        """For a kept rule's slot and some traits, the first alternative that had them."""
        self._survey = outliner.survey
        self._effort = effort
        self._bounds: dict[tuple[Rest, State], tuple[int, int]] = {}

    def steps(self, rest: Rest, state: State, room: int) -> int:
        """The steps of some completion, if one fits the room. Else a number over it, that no completion is under."""
        return rest.floor if rest.task is None and not rest.touches else run(self._attempt(rest, state, room))

    def into(self, option: Option, arguments: tuple[object, ...], state: State, then: Rest) -> _Move:
        task, state = self.outliner.begin(option, arguments, state, then.touches)
        rest, steps = self.outliner.link(task, then)
        return option.steps + steps, rest, state

    def _attempt(self, rest: Rest, state: State, room: int) -> Recursion[int]:
        if (pins := rest.touches & ~rest.reach & self._survey.pin_mask) and self._empty(state, pins):
            return NEVER
        if rest.task is None or rest.floor > room:
            return rest.floor
        state = self.outliner.project(state, rest.touches)
        too_few, enough = self._bounds.get((rest, state), (rest.floor - 1, NEVER))
        if enough <= room or too_few >= room:
            return enough if enough <= room else too_few + 1
        self._effort.spend(1 + len(state) // 64)

        step = self.outliner.advance(rest.task, state)
        if isinstance(step, Descent) and (apart := self._apart(step, rest.then)):
            found: int = yield from self._attempt_apart(step, *apart, room)
        else:
            found = NEVER
            for steps, following, changed in self._moves(step, rest.then):
                found = min(found, steps + (yield self._attempt(following, changed, room - steps)))
                if found <= room:
                    break
        too_few, enough = self._bounds.get((rest, state), (too_few, enough))
        self._bounds[rest, state] = (too_few, found) if found <= room else (max(too_few, found - 1), enough)
        return found

    def _moves(self, step: Finished | Branches | Descent | SelfMention, then: Rest) -> Iterator[_Move]:
        outliner = self.outliner
        if isinstance(step, Finished):
            yield 0, outliner.resume(then, step.value), step.state
        elif isinstance(step, Branches):
            for task in step.tasks:
                self._effort.spend()
                rest, steps = outliner.link(task, then)
                yield step.steps + steps, rest, step.state
        elif isinstance(step, SelfMention):
            self._note(step)
        else:
            yield from self._descents(step, then)

    def _descents(self, descent: Descent, then: Rest) -> Iterator[_Move]:
        after, later = self.outliner.link(descent.waiting, then)
        if self._survey.is_free(descent.call) and not _is_awaited(descent):
            yield self._survey.floor(descent.call) + later, after, descent.state
            return
        options = [option for option, _ in self.outliner.choices(descent)]
        if len(options) >= 4:
            self._effort.spend(len(options) // 4)
        if not options or (len(options) > 1 and descent.plan.rule.distinct and self._runs_out(descent, after)):
            self._note(descent)
            return
        if len(options) > 1:
            options.sort(key=lambda option: self._survey.shape(option.leaf).floor[0])
        for option in options:
            if descent.plan.kept is not None and option.levels:
                self.examples.setdefault(
                    (descent.plan.kept, self._survey.traits(option.levels[0].tags)), option.leaf.label
                )
            steps, rest, state = self.into(option, descent.arguments, descent.state, after)
            yield steps + later, rest, state

    def _runs_out(self, descent: Descent, after: Rest) -> bool:
        """Whether a distinct rule has too few alternatives for the picks to come, in whatever order they are tried."""
        if descent.arguments:
            return False
        pool = self.outliner.variant.pool(descent.plan, (), descent.state, self.outliner.budget)
        left, rest = pool.size - len(pool.blocked(descent.state)) - 1, after
        for _ in range(_MOST_TASKS_AHEAD):
            if rest.task is None:
                break
            calls = (one for one in rest.task.option.operations[rest.task.position :] if isinstance(one, CallOp))
            left -= self._survey.fewest_picks(descent.call.rule, calls)
            rest = self.outliner.anyhow if rest.task.option.opens_scope else rest.then
        return left < 0

    def _apart(self, descent: Descent, then: Rest) -> tuple[Rest, int] | None:
        """What follows a call, if nothing that the call does can matter to it but the steps that it takes."""
        if self._survey.is_free(descent.call) or _is_awaited(descent):
            return None
        after, later = self.outliner.link(descent.waiting, then)
        shared = self._survey.touches[descent.call.rule] & after.touches & self._survey.changing_mask
        settles = self._survey.kept_mask | self._survey.pin_mask
        if after.task is None or shared & ~settles or self._empty(descent.state, shared):
            return None
        return after, later

    def _attempt_apart(self, descent: Descent, after: Rest, later: int, room: int) -> Recursion[int]:
        """Solves the call on its own, wherever it is called from, and looks for a shorter way only if one is needed."""
        slots = list(descent.state)
        for slot in self._survey.restored:  # The call cannot pop what is there, so only the top matters.
            slots[slot] = slots[slot] and slots[slot][-1:]
        _, alone, state = self.into(descent.plan.entry, descent.arguments, tuple(slots), self.outliner.anyhow)
        least_after = later + after.floor
        while True:
            call: int = yield self._attempt(alone, state, room - least_after)
            if call + least_after > room:
                return call + least_after
            rest: int = yield self._attempt(after, descent.state, room - call - later)
            least_after = later + rest
            if call + least_after <= room:
                return call + least_after

    @staticmethod
    def _empty(state: State, slots: int) -> bool:
        return bool(slots) and any(value is None and slots >> slot & 1 for slot, value in enumerate(state))

    def _note(self, dead_end: Descent | SelfMention) -> None:
        if len(self.dead_ends) < _MOST_DEAD_ENDS:
            self.dead_ends.append(dead_end)


def _is_awaited(descent: Descent) -> bool:
    """Whether the call's value steers a choice."""
    waiting = descent.waiting
    return bool(waiting.shape.needs[waiting.shape.arity + waiting.position - 1])
