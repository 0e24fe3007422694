"""Evaluates a placement rule for many candidates at once. A candidate's draw depends only on the seed and its id."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bocage.core.context import Context
from bocage.core.kernel_random import Word, fraction, noise, word
from bocage.core.kernels import kernel
from bocage.geometry.vectors import Flags, Floats, Whole
from bocage.placement.candidates import Candidates, Readings
from bocage.placement.rules import NIL, Choice, Clause, Option, PlacementRule

Ids = NDArray[np.uint64]

_CANDIDATES_A_STEP = 200
"""One operation on this many takes about as long as a step of a text job."""
_WEIGHTS_AT_ONCE = 1 << 22


def draw(rule: PlacementRule, readings: Readings, ids: Ids, context: Context, without: Collection[str] = ()) -> Whole:
    """For each candidate, an index into `rule.outcomes`, or `NIL`. `readings` has the names in `rule.reads`.

    The words in `without` are drawn as if they had not been written.
    """
    key = np.uint64(context.randomness.below(2**64, b"noise"))

    def noise_at(xs: Floats, ys: Floats) -> Floats:
        values = np.empty(len(xs))
        _fill_noise(key, xs, ys, values)
        return values

    drawer, at_once = _Drawer(rule, ids, context, without), max(1, _WEIGHTS_AT_ONCE // max(rule.size, 1))
    for first in range(0, len(ids), at_once):
        rows = np.arange(first, min(first + at_once, len(ids)))
        context.budget.spend(rule.size * (1 + len(rows) // _CANDIDATES_A_STEP))
        drawer.choose(rule.choice, Candidates(readings, noise_at, rows), depth=0)
    return drawer.drawn


def draw_bounded(
    rule: PlacementRule, readings: Readings, ids: Ids, context: Context, suits: Mapping[str, Whole] | None = None
) -> Whole:
    """As `draw`, but no word comes more often than its tag `most` allows.

    Of those that draw it, the lowest hashes of their ids keep it, and the others draw again without it. `suits` may
    rank the candidates for a word, and then the higher come first.
    """
    room, full = bounds_of(rule), set[str]()
    words = np.array([*(outcome.word for outcome in rule.outcomes), ""])
    by_hash = np.argsort(hashed_fractions(ids, context, b"most"), kind="stable")
    drawn, is_open = np.full(len(ids), NIL), np.ones(len(ids), bool)
    while is_open.any():
        drawn[is_open] = draw(rule, readings, ids, context, full)[is_open]
        waiting, is_open = by_hash[is_open[by_hash]], np.zeros(len(ids), bool)
        for name in room.keys() - full:
            takers = waiting[(words == name)[drawn[waiting]]]
            if suits and name in suits:
                takers = takers[np.argsort(-suits[name][takers], kind="stable")]
            is_open[takers[room[name] :]] = True
            room[name] -= len(takers)
        full = {name for name, left in room.items() if left <= 0}
    return drawn


def bounds_of(rule: PlacementRule) -> dict[str, int]:
    """By word, the least `most` that it has."""
    bounds = [(outcome.word, most) for outcome in rule.outcomes if isinstance(most := outcome.tags.get("most"), int)]
    return dict(sorted(bounds, reverse=True))


def hashed_fractions(ids: Ids, context: Context, label: bytes, number: int = 0) -> Floats:
    """For each id, a number from 0 up to 1."""
    fractions = np.empty(len(ids))
    _fill_fractions(np.uint64(context.randomness.below(2**64, label, number)), np.array(ids, np.uint64), fractions)
    return fractions


class _Drawer:
    def __init__(self, rule: PlacementRule, ids: Ids, context: Context, without: Collection[str]) -> None:
        self._rule, self._ids, self._context, self._without = rule, ids, context, without
        self.drawn = np.full(len(ids), NIL)

    def choose(self, choice: Choice, some: Candidates, depth: int) -> None:
        """A candidate that is offered nothing stays nil."""
        offered = list(self._offers(choice, some))
        if not offered:
            return
        totals = np.cumsum([weights for _, weights in offered], axis=0)
        fractions = hashed_fractions(self._ids[some.rows], self._context, self._rule.name.encode(), depth)
        picks = (totals <= fractions * totals[-1]).sum(axis=0)
        for number in np.flatnonzero(np.bincount(picks)[: len(offered)]):
            option, takers = offered[number][0], some.where(picks == number)
            if isinstance(option.result, Choice):
                arguments = tuple(argument(takers) for argument in option.arguments)
                self.choose(option.result, replace(takers, arguments=arguments), depth + 1)
            else:
                self.drawn[takers.rows] = option.result

    def _offers(self, choice: Choice, some: Candidates) -> Iterator[tuple[Option, Floats]]:
        """Each alternative that any candidate may take, with its weight for every one."""
        is_unclaimed = np.ones(len(some), bool)
        for clause in sorted(choice.clauses, key=lambda clause: clause.otherwise):
            if not (options := self._allowed(clause)):
                continue
            applies = _holds(clause, some, is_unclaimed)
            if not clause.otherwise:
                is_unclaimed &= ~applies
            within = some.where(applies)
            for option in options if len(within) else ():
                weights = np.zeros(len(some))
                weights[applies] = np.clip(option.weight(within), 0, 1e300)
                yield option, weights

    def _allowed(self, clause: Clause) -> list[Option]:
        return [option for option in clause.options if not self._without or self._is_allowed(option.result)]

    def _is_allowed(self, result: int | Choice) -> bool:
        if isinstance(result, Choice):
            return any(map(self._allowed, result.clauses))
        return result == NIL or self._rule.outcomes[result].word not in self._without


def _holds(clause: Clause, some: Candidates, is_unclaimed: Flags) -> Flags:
    applies = is_unclaimed.copy() if clause.otherwise else np.ones(len(some), bool)
    if clause.guard and applies.any():
        applies[applies] = clause.guard(some.where(applies)) != 0
    return applies


@kernel
def _fill_fractions(key: Word, ids: Ids, fractions: Floats) -> None:
    for at in range(len(ids)):
        fractions[at] = fraction(word(key ^ word(ids[at], 0), 0))


@kernel
def _fill_noise(key: Word, xs: Floats, ys: Floats, values: Floats) -> None:
    for at in range(len(xs)):
        values[at] = noise(key, xs[at], ys[at])
