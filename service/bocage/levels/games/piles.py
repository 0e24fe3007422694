"""The rules of `sticks`: take from one pile, and win by taking the last stick."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import implement, inlined
from bocage.levels.games import game
from bocage.levels.games.game import LOSS, NO_ACTION, Game, Hint, IllegalMove, Move, Position

MOST_PILES = 16


def largest_pile(piles: int) -> int:
    """A position has 128 bits for all its piles."""
    return 9_999 if piles <= MOST_PILES // 2 else 250


class PileRules(NamedTuple):
    """The piles are dealt in turn to the two words of a position. Each has `take` actions, the largest first."""

    piles: int
    take: int
    bits: int
    largest: int


class PileGame(Game):
    """A move is `[pile, sticks]`, with piles counted from 1."""

    sides = ("first", "second")

    def __init__(self, piles: Sequence[int], take: int) -> None:
        self.piles, self.take = list(piles), take
        largest = max(*piles, 1)
        self.rules = PileRules(len(piles), min(take, largest), largest.bit_length(), largest)
        even, odd = (sum(size << at * self.rules.bits for at, size in enumerate(piles[word::2])) for word in (0, 1))
        self.start = np.uint64(even), np.uint64(odd)
        self.outcome = None if any(piles) else LOSS
        self.longest, self.breadth = sum(piles), sum(min(size, take) for size in piles)
        self.most_positions = prod(size + 1 for size in piles)
        self.shape = len(piles), largest

    def moves_of(self, actions: Sequence[int]) -> list[list[int]]:
        take = self.rules.take
        return [[action // take + 1, take - action % take] for action in actions]

    def actions_of(self, moves: Sequence[Move]) -> Iterator[int]:
        left = self.piles.copy()
        for move in moves:
            pair = (1, move) if isinstance(move, int) else move
            if len(pair) != 2 or (isinstance(move, int) and len(left) > 1):
                raise IllegalMove("A move is `[pile, sticks]`, or just the sticks where there is one pile.")
            pile, sticks = pair
            if not 1 <= pile <= len(left):
                raise IllegalMove(f"The piles are counted from 1 to {len(left)}.")
            if not 1 <= sticks <= self.take:
                raise IllegalMove(f"A move takes from 1 to {self.take:,} sticks.")
            if sticks > left[pile - 1]:
                raise IllegalMove(f"Pile {pile} has only {left[pile - 1]:,} left.")
            left[pile - 1] -= sticks
            yield pile * self.rules.take - sticks

    def genes_at(self, position: Position) -> NDArray[np.int32]:
        bits = self.rules.bits
        return np.array(
            [int(position[at % 2]) >> at // 2 * bits & ~(-1 << bits) for at in range(len(self.piles))], "i4"
        )


@inlined
def _size(rules: PileRules, position: Position, pile: int) -> int:
    word = position[1] if pile & 1 else position[0]
    return int(np.int64(word >> np.uint64((pile >> 1) * rules.bits)) & ((1 << rules.bits) - 1))


@inlined
def _next_action(rules: PileRules, position: Position, after: int) -> int:
    for pile in range((after + 1) // rules.take, rules.piles):
        size = _size(rules, position, pile)
        if size:
            return max(after + 1, (pile + 1) * rules.take - min(size, rules.take))
    return NO_ACTION


@inlined
def _result(rules: PileRules, position: Position, action: int) -> Position:
    pile = action // rules.take
    taken = np.uint64(rules.take - action % rules.take) << np.uint64((pile >> 1) * rules.bits)
    return (position[0], position[1] - taken) if pile & 1 else (position[0] - taken, position[1])


@inlined
def _is_lost(rules: PileRules, position: Position) -> bool:
    return not position[0] | position[1]


@inlined
def _hint(rules: PileRules, position: Position) -> Hint:
    return Hint(_next_action(rules, position, NO_ACTION), False, False, False)


@inlined
def _place_of(rules: PileRules, position: Position, action: int) -> int:
    """The last stick that it takes."""
    pile = action // rules.take
    return pile * rules.largest + _size(rules, position, pile) - (rules.take - action % rules.take)


implement(game.next_action, PileRules, _next_action)
implement(game.result, PileRules, _result)
implement(game.is_lost, PileRules, _is_lost)
implement(game.hint, PileRules, _hint)
implement(game.place_of, PileRules, _place_of)
