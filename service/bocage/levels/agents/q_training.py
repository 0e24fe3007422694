"""Q-learning (Watkins, 1989) with a replay memory (Lin, 1992).

Positions are numbered as they are met, and the rules are asked only once about each move. So the work goes by the steps
that are played, however many positions a level has.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.agents.q_models import Model, appraise, correct
from bocage.levels.arenas.diary import Diary, note_end, note_step
from bocage.levels.arenas.rules import CELL, Board, is_won, make_move
from bocage.levels.dice import Dice, below
from bocage.levels.grid.grids import Mask
from bocage.levels.solvers.states import FULL, States, number_of, recall, states_for

Indexes: TypeAlias = NDArray[np.int64]

STEP_COST, PRIZE = 0.01, 1.0
REHEARSALS = 40
"""How often the learner goes through the demonstrations."""
AFRESH = -1
"""Among the moves of demonstrations, this ends a play."""

_MARGIN = 0.05
_START = 0
_ODDS = 1 << 30


class Atlas(NamedTuple):
    """What the learner has seen of the level."""

    board: Board
    positions: States
    is_won: Mask
    is_tried: Mask
    following: Indexes
    """These two are (positions, moves)."""


class Memory(NamedTuple):
    """A ring of steps. Where each led is in the atlas."""

    positions: Indexes
    moves: Indexes
    total: NDArray[np.int64]
    """Its one element counts all the steps that were ever put in."""


class Habits(NamedTuple):
    epsilon: float
    discount: float
    batch: int


def atlas_for(board: Board, capacity: int) -> Atlas:
    positions = states_for(capacity, len(board.start))
    shape = len(positions.words), len(board.steps)
    return Atlas(board, positions, np.zeros(shape[0], np.bool_), np.zeros(shape, np.bool_), np.empty(shape, np.int64))


def memory_for(steps: int) -> Memory:
    positions, moves = np.empty((2, steps), np.int64)
    return Memory(positions, moves, np.zeros(1, np.int64))


@kernel
def train(model: Model, atlas: Atlas, shown: Memory, memory: Memory, habits: Habits, dice: Dice, diary: Diary) -> bool:
    """`shown` has the moves of the demonstrations. It gives false if the atlas has run out of room."""
    for place in range(len(atlas.board.start)):
        atlas.positions.draft[place] = atlas.board.start[place]
    _chart(atlas)
    if not _watch(atlas, shown, memory):
        return False
    for _ in range(REHEARSALS):
        _rehearse(model, atlas, shown, habits)
    for episode in range(len(diary.won)):
        position, steps = _START, 0
        note_step(diary, steps, atlas.positions.words[position, CELL])
        while steps < diary.max_steps and not atlas.is_won[position]:
            move = _choose(model, position, len(atlas.board.steps), habits, dice)
            after = _try(atlas, position, move)
            if after == FULL:
                return False
            _learn(model, atlas, position, move, habits)
            held = _remember(memory, position, move)
            for _ in range(habits.batch):
                slot = below(dice, held)
                _learn(model, atlas, memory.positions[slot], memory.moves[slot], habits)
            position, steps = after, steps + 1
            note_step(diary, steps, atlas.positions.words[position, CELL])
        note_end(diary, episode, steps, atlas.is_won[position], 0)
    return True


@inlined
def _choose(model: Model, position: int, moves: int, habits: Habits, dice: Dice) -> int:
    """Now and then any move, and otherwise any of the best."""
    if below(dice, _ODDS) < habits.epsilon * _ODDS:
        return below(dice, moves)
    values, best, ties = model.values[appraise(model, position)], 0, 1
    for move in range(1, moves):
        if values[move] > values[best]:
            best, ties = move, 1
        elif values[move] == values[best]:
            ties += 1
            best = best if below(dice, ties) else move
    return best


@inlined
def _learn(model: Model, atlas: Atlas, position: int, move: int, habits: Habits) -> None:
    after, worth = atlas.following[position, move], PRIZE
    if not atlas.is_won[after]:
        values = model.values[appraise(model, after)]
        best = values[0]
        for next_move in range(1, len(values)):
            best = max(best, values[next_move])
        worth = habits.discount * min(best, PRIZE)
    correct(model, position, move, worth - STEP_COST)


@inlined
def _remember(memory: Memory, position: int, move: int) -> int:
    """Puts a step in place of the oldest, and says how many are held."""
    slot = memory.total[0] % len(memory.moves)
    memory.positions[slot], memory.moves[slot] = position, move
    memory.total[0] += 1
    return int(min(memory.total[0], len(memory.moves)))


@inlined
def _try(atlas: Atlas, position: int, move: int) -> int:
    if not atlas.is_tried[position, move]:
        recall(atlas.positions, position)
        make_move(atlas.board, atlas.positions.draft, move)
        atlas.is_tried[position, move], atlas.following[position, move] = True, _chart(atlas)
    return int(atlas.following[position, move])


@helper
def _chart(atlas: Atlas) -> int:
    position = number_of(atlas.positions)
    if position != FULL:
        atlas.is_won[position] = is_won(atlas.board, atlas.positions.draft)
    return position


@helper
def _watch(atlas: Atlas, shown: Memory, memory: Memory) -> bool:
    """Fills in the positions of the demonstrations, and remembers their steps."""
    position = _START
    for step in range(len(shown.moves)):
        shown.positions[step], move = position, shown.moves[step]
        if move != AFRESH:
            _remember(memory, position, move)
        position = _START if move == AFRESH else _try(atlas, position, move)
        if position == FULL:
            return False
    return True


@helper
def _rehearse(model: Model, atlas: Atlas, shown: Memory, habits: Habits) -> None:
    """Goes through the demonstrations backward, so that the prize comes down to the start.

    On the way to a win, a move that nobody made is held below the one that was made, much as in Hester and others
    (2018). An untried move is worth 0 otherwise, which is more than a long way to the prize.
    """
    is_winning = False
    for step in range(len(shown.moves) - 1, -1, -1):
        position, move = shown.positions[step], shown.moves[step]
        if move == AFRESH:
            is_winning = atlas.is_won[position]
            continue
        _learn(model, atlas, position, move, habits)
        for other in range(len(atlas.board.steps) if is_winning else 0):
            if not atlas.is_tried[position, other]:
                correct(model, position, other, model.values[appraise(model, position), move] - _MARGIN)
