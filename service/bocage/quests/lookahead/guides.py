"""The two ways of making choices that look ahead."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate
from math import inf
from typing import Any

from bocage.core.collector import no_full_collections
from bocage.core.streams import WORD_BITS
from bocage.quests.binding.pools import Option, Pool
from bocage.quests.expand.expander import DeadEnd, Expander, scaled
from bocage.quests.lookahead.budget import SearchBudget
from bocage.quests.lookahead.counting import DerivationCounter
from bocage.quests.lookahead.search import Search
from bocage.quests.lookahead.tasks import Rest, State


class CarefulGuide:
    """Takes the first draw if it can be completed, and else makes a second among the options that can.

    A choice with two or more options on offer takes its words from both streams, whether it needs the second or not.
    This is the definition of what a seed gives, so it can never change.

    After `checks` choices it takes the first draws on trust. If they lead to a result, they could be completed.
    """

    def __init__(
        self,
        search: Search,
        effort: SearchBudget,
        end: Rest,
        first: Iterator[int],
        second: Iterator[int],
        checks: float = inf,
    ) -> None:
        self._checks = checks
        self._search = search
        self._effort = effort
        self._end = end
        self._first = first
        self._second = second

    def option(self, pool: Pool, blocked: list[int], arguments: Sequence[Any], at: Expander) -> Option:
        if pool.size == len(blocked):
            raise DeadEnd
        if pool.size - len(blocked) == 1:
            return pool.draw(0, blocked)
        drawn, second_word = pool.draw(next(self._first), blocked), next(self._second)
        if self._trusts():
            return drawn
        outliner, can_finish = self._search.outliner, self._test(arguments, at)
        if not can_finish(outliner.stand_in(pool, drawn)):
            drawn = pool.draw(second_word, sorted(self._ruled_out(pool, blocked, can_finish, at)))
            outliner.stand_in(pool, drawn)
        return drawn

    def number(self, low: int, count: int, at: Expander) -> int:
        drawn, second = scaled(self._first, count), [next(self._second), next(self._second)]
        if self._trusts() or self.can_go_on(low + drawn, at):
            return drawn
        self._effort.foresee(count)
        possible = [offset for offset in range(count) if self.can_go_on(low + offset, at)]
        return possible[scaled(iter(second), len(possible))]

    def can_finish(self, option: Option, arguments: Sequence[Any], at: Expander) -> bool:
        return self._test(arguments, at)(option)

    def ruled_out(self, pool: Pool, blocked: list[int], arguments: Sequence[Any], at: Expander) -> set[int]:
        """The positions of the options that are blocked, or cannot be completed."""
        return self._ruled_out(pool, blocked, self._test(arguments, at), at)

    def _ruled_out(
        self, pool: Pool, blocked: list[int], can_finish: Callable[[Option], bool], at: Expander
    ) -> set[int]:
        ruled_out = set(blocked)
        for group in self._search.outliner.groups(pool):
            open_ones = [position for position in group if position not in ruled_out] if blocked else group
            if open_ones and not can_finish(pool.options[open_ones[0]]):
                ruled_out.update(open_ones)
        at.budget.spend(pool.size // 4)
        return ruled_out

    def can_go_on(self, number: int, at: Expander) -> bool:
        """Whether the derivation can be completed with this number from a range."""
        then, state, room = self._search.outliner.position_of(at, self._end)
        if (rest := self._search.outliner.resume(then, number)) is then:
            return True
        self._effort.spend()
        return self._search.steps(rest, state, room) <= room

    def _test(self, arguments: Sequence[Any], at: Expander) -> Callable[[Option], bool]:
        then, state, room = self._search.outliner.position_of(at, self._end)

        def can_finish(option: Option) -> bool:
            steps, rest, changed = self._search.into(option, tuple(arguments), state, then)
            return steps + self._search.steps(rest, changed, room - steps) <= room

        return can_finish

    def entry(self, count: int, at: Expander) -> int:
        next(self._second)
        return next(self._first) * count >> WORD_BITS

    def _trusts(self) -> bool:
        self._checks -= 1
        return self._checks < 0


class NumberedGuide:
    """Builds the derivation of a given number, counting them in written order: all, or those of one size."""

    def __init__(self, counter: DerivationCounter, effort: SearchBudget) -> None:
        self.number_left = 0
        self.size: int | None = None
        self.last_block = 1
        """How many derivations begin as this one has so far."""
        self._counter = counter
        self._effort = effort
        self._bounds: dict[Hashable, list[int]] = {}

    def aim(self, number: int, size: int | None = None) -> None:
        self.number_left, self.size, self.last_block = number, size, number + 1

    def option(self, pool: Pool, blocked: list[int], arguments: Sequence[Any], at: Expander) -> Option:
        position = self._pick(self._option_bounds(pool, arguments, at)) if pool.size > 1 else 0
        if position in blocked:
            raise DeadEnd
        return pool.options[position]

    def number(self, low: int, count: int, at: Expander) -> int:
        outliner = self._counter.outliner
        then, state, steps = self._position(at)
        if outliner.resume(then, low) is then:
            return self.entry(count, at)
        key = (low, count, then, state, steps)
        if key not in self._bounds:
            ways = (self._counter.ways(outliner.resume(then, low + offset), state, steps) for offset in range(count))
            with no_full_collections():
                self._bounds[key] = [0, *accumulate(ways)]
        return self._pick(self._bounds[key])

    def entry(self, count: int, at: Expander) -> int:
        self.last_block = self._counter.ways(*self._position(at))
        offset, self.number_left = divmod(self.number_left, self.last_block)
        return offset

    def _option_bounds(self, pool: Pool, arguments: Sequence[Any], at: Expander) -> list[int]:
        outliner = self._counter.outliner
        then, state, steps = self._position(at)
        needs = outliner.survey.steering.arguments[pool.options[0].levels[0].rule.index]
        known = tuple(map(outliner.known, arguments, needs))
        key = (pool, known, then, state, steps)
        if key not in self._bounds:
            ways = [0] * pool.size
            for group in outliner.groups(pool):
                option = pool.options[group[0]]
                task, changed = outliner.begin(option, known, state, then.touches)
                count = self._counter.ways(
                    outliner.link(task, then)[0], changed, None if steps is None else steps - option.steps
                )
                for position in group:
                    ways[position] = count
            self._effort.spend(pool.size // 16)
            self._bounds[key] = [0, *accumulate(ways)]
        return self._bounds[key]

    def _position(self, at: Expander) -> tuple[Rest, State, int | None]:
        outliner = self._counter.outliner
        then, state, _ = outliner.position_of(at, outliner.with_pins_met)
        return then, state, None if self.size is None else self.size - at.steps

    def _pick(self, bounds: list[int]) -> int:
        position = bisect_right(bounds, self.number_left) - 1
        self.number_left -= bounds[position]
        self.last_block = bounds[position + 1] - bounds[position]
        return position
