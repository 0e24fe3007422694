"""Q-learning (Watkins, 1989) with a replay memory (Lin, 1992).

Positions are numbered as they are met, and the rules are asked only once about each move. So the work goes by the steps
that are played, however many positions a level has.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import KernelRng, below
from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.agents.q_models import QModel, predict, update
from bocage.levels.arenas.episode_log import EpisodeLog, log_end, log_step
from bocage.levels.arenas.rules import CELL, GridRules, is_won, make_move
from bocage.levels.grid.grids import Mask
from bocage.levels.hash_table import FULL, HashTable, hash_table_for, number_of_draft, recall

Indexes: TypeAlias = NDArray[np.int64]

STEP_COST, REWARD = 0.01, 1.0
PRETRAINING_PASSES = 40
"""How often the learner goes through the demonstrations."""
RESET = -1
"""Among the moves of demonstrations, this ends a play."""

_MARGIN = 0.05
_START = 0
_ODDS = 1 << 30


class Transitions(NamedTuple):
    """What the learner has seen of the level."""

    grid: GridRules
    positions: HashTable
    is_won: Mask
    is_tried: Mask
    following: Indexes
    """These two are (positions, moves)."""


class ReplayBuffer(NamedTuple):
    """A ring of steps. Where each led is in `Transitions`."""

    positions: Indexes
    moves: Indexes
    total: NDArray[np.int64]
    """Its one element counts all the steps that were ever put in."""


class Hyperparameters(NamedTuple):
    epsilon: float
    discount: float
    batch: int


def transitions_for(grid: GridRules, capacity: int) -> Transitions:
    positions = hash_table_for(capacity, len(grid.start))
    shape = len(positions.words), len(grid.steps)
    return Transitions(grid, positions, np.zeros(shape[0], bool), np.zeros(shape, bool), np.empty(shape, np.int64))


def replay_buffer_for(steps: int) -> ReplayBuffer:
    positions, moves = np.empty((2, steps), np.int64)
    return ReplayBuffer(positions, moves, np.zeros(1, np.int64))


@kernel
def train(
    model: QModel,
    seen: Transitions,
    shown: ReplayBuffer,
    memory: ReplayBuffer,
    hyper: Hyperparameters,
    rng: KernelRng,
    log: EpisodeLog,
) -> bool:
    """`shown` has the moves of the demonstrations. It gives false if `seen` has run out of room."""
    for place in range(len(seen.grid.start)):
        seen.positions.draft[place] = seen.grid.start[place]
    _register(seen)
    if not _load_demonstrations(seen, shown, memory):
        return False
    for _ in range(PRETRAINING_PASSES):
        _pretrain(model, seen, shown, hyper)
    for episode in range(len(log.won)):
        position, steps = _START, 0
        log_step(log, steps, seen.positions.words[position, CELL])
        while steps < log.max_steps and not seen.is_won[position]:
            move = _choose(model, position, len(seen.grid.steps), hyper, rng)
            after = _try(seen, position, move)
            if after == FULL:
                return False
            _learn(model, seen, position, move, hyper)
            held = _remember(memory, position, move)
            for _ in range(hyper.batch):
                slot = below(rng, held)
                _learn(model, seen, memory.positions[slot], memory.moves[slot], hyper)
            position, steps = after, steps + 1
            log_step(log, steps, seen.positions.words[position, CELL])
        log_end(log, episode, steps, seen.is_won[position], 0)
    return True


@inlined
def _choose(model: QModel, position: int, moves: int, hyper: Hyperparameters, rng: KernelRng) -> int:
    """Now and then any move, and otherwise any of the best."""
    if below(rng, _ODDS) < hyper.epsilon * _ODDS:
        return below(rng, moves)
    values, best, ties = model.values[predict(model, position)], 0, 1
    for move in range(1, moves):
        if values[move] > values[best]:
            best, ties = move, 1
        elif values[move] == values[best]:
            ties += 1
            best = best if below(rng, ties) else move
    return best


@inlined
def _learn(model: QModel, seen: Transitions, position: int, move: int, hyper: Hyperparameters) -> None:
    after, worth = seen.following[position, move], REWARD
    if not seen.is_won[after]:
        values = model.values[predict(model, after)]
        best = values[0]
        for next_move in range(1, len(values)):
            best = max(best, values[next_move])
        worth = hyper.discount * min(best, REWARD)
    update(model, position, move, worth - STEP_COST)


@inlined
def _remember(memory: ReplayBuffer, position: int, move: int) -> int:
    """Puts a step in place of the oldest, and says how many are held."""
    slot = memory.total[0] % len(memory.moves)
    memory.positions[slot], memory.moves[slot] = position, move
    memory.total[0] += 1
    return int(min(memory.total[0], len(memory.moves)))


@inlined
def _try(seen: Transitions, position: int, move: int) -> int:
    if not seen.is_tried[position, move]:
        recall(seen.positions, position)
        make_move(seen.grid, seen.positions.draft, move)
        seen.is_tried[position, move], seen.following[position, move] = True, _register(seen)
    return int(seen.following[position, move])


@helper
def _register(seen: Transitions) -> int:
    position = number_of_draft(seen.positions)
    if position != FULL:
        seen.is_won[position] = is_won(seen.grid, seen.positions.draft)
    return position


@helper
def _load_demonstrations(seen: Transitions, shown: ReplayBuffer, memory: ReplayBuffer) -> bool:
    """Fills in the positions of the demonstrations, and remembers their steps."""
    position = _START
    for step in range(len(shown.moves)):
        shown.positions[step], move = position, shown.moves[step]
        if move != RESET:
            _remember(memory, position, move)
        position = _START if move == RESET else _try(seen, position, move)
        if position == FULL:
            return False
    return True


@helper
def _pretrain(model: QModel, seen: Transitions, shown: ReplayBuffer, hyper: Hyperparameters) -> None:
    """Goes through the demonstrations backward, so that the reward comes down to the start.

    On the way to a win, a move that nobody made is held below the one that was made, much as in Hester and others
    (2018). An untried move is worth 0 otherwise, which is more than a long way to the reward.
    """
    is_winning = False
    for step in range(len(shown.moves) - 1, -1, -1):
        position, move = shown.positions[step], shown.moves[step]
        if move == RESET:
            is_winning = seen.is_won[position]
            continue
        _learn(model, seen, position, move, hyper)
        for other in range(len(seen.grid.steps) if is_winning else 0):
            if not seen.is_tried[position, other]:
                update(model, position, other, model.values[predict(model, position), move] - _MARGIN)
