"""Plays Sokoban by thinking ahead, where trial and error would never come upon a win."""

from math import inf
from statistics import median
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.agents.agent import Agent
from bocage.levels.arenas.arena import Record
from bocage.levels.arenas.diary import Diary, diary_for, note_end, note_step
from bocage.levels.arenas.rules import BLOCKED, CELL, GOAL, LEFT, THINGS, Board, make_move
from bocage.levels.arenas.sokoban import SokobanArena
from bocage.levels.dice import Dice, below, dice_from
from bocage.levels.draws import Draws
from bocage.levels.grid.grids import WALL, Numbers
from bocage.levels.problem import Options
from bocage.levels.solvers.states import FULL, States, forget, number_of, recall, size_of, states_for

_EPISODES, _POSITIONS, _STEPS = 10, 200_000, 10_000
_MOVES_FOR_A_PUSH = 12
"""How much nearer a win one push toward a goal seems. Each guess is off by up to as much again."""
_COST_OF_A_POSITION = 12
_HOPELESS = 1 << 20
_NUMBER_BITS = 32


class PlannerSettings(Options):
    positions: int = Field(default=_POSITIONS, ge=1, lt=2**31)
    """Positions that it may think of in each episode."""


class _Plan(NamedTuple):
    board: Board
    pushes: Numbers
    """For each cell, the pushes that take a lone crate to the nearest goal."""
    positions: States
    parents: Numbers
    depths: Numbers
    heap: NDArray[np.int64]
    """Each entry is a guess at a win's length, and then a position's number."""
    thought: Numbers
    """For each episode, its positions."""


class Planner(Agent[SokobanArena, PlannerSettings]):
    name = "planner"
    description = "Tries first the moves that seem to bring crates nearer to goals, and plays the first win it finds."
    plays = SokobanArena
    settings_model = PlannerSettings
    figures: ClassVar = {"positions_needed": "The median number of positions that an episode took, if most were won."}
    rehearsals = ({"positions": 10},)

    def usual_episodes(self, arena: SokobanArena) -> int:
        return _EPISODES

    def cost(self, arena: SokobanArena, episodes: int) -> int:
        return episodes * self._capacity(arena) * (_COST_OF_A_POSITION + arena.things)

    def play(self, arena: SokobanArena, key: int, episodes: int) -> Record:
        self.limits.require("max_play_memory", self._capacity(arena), "`positions`")
        positions = states_for(self._capacity(arena), len(arena.board.start))
        diary = diary_for(arena.level.cells.shape, episodes, arena.given_steps or _STEPS)
        parents, depths = np.empty((2, len(positions.words)), np.int32)
        heap, thought = np.empty(len(parents), np.int64), np.zeros(episodes, np.int32)
        plan = _Plan(arena.board, _pushes_to_goals(arena.board), positions, parents, depths, heap, thought)
        _play(plan, dice_from(Draws(key)), diary)
        needed = median(np.where(diary.won, thought, inf).tolist())
        return arena.record_of(diary)._replace(figures={"positions_needed": None if needed == inf else needed})

    def _capacity(self, arena: SokobanArena) -> int:
        return min(self.settings.positions, arena.most_positions())


def _pushes_to_goals(board: Board) -> Numbers:
    """Pulls a crate away from every goal."""
    kinds, queue = board.kinds.tolist(), np.flatnonzero(board.kinds == GOAL).tolist()
    pushes = dict.fromkeys(queue, 0)
    for cell in queue:
        for step in board.steps.tolist():
            if cell + step not in pushes and kinds[cell + step] != WALL and kinds[cell + 2 * step] != WALL:
                pushes[cell + step] = pushes[cell] + 1
                queue.append(cell + step)
    return np.array([pushes.get(cell, _HOPELESS) for cell in range(len(kinds))], np.int32)


@kernel
def _play(plan: _Plan, dice: Dice, diary: Diary) -> None:
    """An episode with no win goes as near to one as it has found a way to."""
    for episode in range(len(diary.won)):
        last = _search(plan, dice, diary.max_steps)
        plan.thought[episode], left = size_of(plan.positions), plan.positions.words[last, LEFT]
        position = last
        for step in range(plan.depths[last], -1, -1):
            note_step(diary, step, plan.positions.words[position, CELL])
            position = plan.parents[position]
        note_end(diary, episode, plan.depths[last], left == 0, len(plan.board.start) - left)


@helper
def _search(plan: _Plan, dice: Dice, max_steps: int) -> int:
    """Weighted A* (Pohl, 1970). Gives the position with the fewest crates off their goals."""
    positions, board = plan.positions, plan.board
    forget(positions)
    for place in range(len(board.start)):
        positions.draft[place] = board.start[place]
    best, waiting = number_of(positions), 1
    plan.heap[0] = plan.parents[0] = plan.depths[0] = 0
    while waiting and positions.words[best, LEFT]:
        parent = _popped(plan.heap, waiting) & ((1 << _NUMBER_BITS) - 1)
        waiting -= 1
        for move in range(len(board.steps) if plan.depths[parent] < max_steps else 0):
            recall(positions, parent)
            if make_move(board, positions.draft, move) == BLOCKED:
                continue
            pushes, known = 0, size_of(positions)
            for crate in range(THINGS, len(board.start)):
                pushes += plan.pushes[positions.draft[crate]]
            number = number_of(positions) if pushes < _HOPELESS else 0
            if number == FULL:
                return best
            if number == known:
                plan.parents[number], plan.depths[number] = parent, plan.depths[parent] + 1
                best = number if positions.draft[LEFT] < positions.words[best, LEFT] else best
                guess = plan.depths[number] + _MOVES_FOR_A_PUSH * pushes + below(dice, _MOVES_FOR_A_PUSH)
                _push(plan.heap, waiting, guess << _NUMBER_BITS | number)
                waiting += 1
    return best


@inlined
def _push(heap: NDArray[np.int64], size: int, entry: int) -> None:
    """`heapq` needs lists, which a kernel may not allocate."""
    place = size
    while place and heap[(place - 1) // 2] > entry:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = entry


@inlined
def _popped(heap: NDArray[np.int64], size: int) -> int:
    least, entry, place = heap[0], heap[size - 1], 0
    while 2 * place + 1 < size - 1:
        child = 2 * place + 1
        child += child + 1 < size - 1 and heap[child + 1] < heap[child]
        if heap[child] >= entry:
            break
        heap[place], place = heap[child], child
    heap[place] = entry
    return int(least)
