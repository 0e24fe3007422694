"""Plays Sokoban by thinking ahead, where trial and error would never come upon a win."""

from math import inf
from statistics import median
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bocage.core.kernel_random import ArrayRng, KernelRng, below
from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.agents.agent import Agent
from bocage.levels.arenas.arena import PlayResult
from bocage.levels.arenas.episode_log import EpisodeLog, log_end, log_step
from bocage.levels.arenas.rules import BLOCKED, CELL, LEFT, THINGS, GridRules, make_move
from bocage.levels.arenas.sokoban import SokobanArena
from bocage.levels.grid.grids import Numbers
from bocage.levels.hash_table import FULL, HashTable, forget, hash_table_for, number_of_draft, recall, size_of
from bocage.levels.problem import Options
from bocage.levels.solvers.sokoban import DEAD, count_pushes

_EPISODES, _POSITIONS, _STEPS = 10, 200_000, 10_000
_MOVES_FOR_A_PUSH = 12
"""How much nearer a win one push toward a goal seems. Each guess is off by up to as much again."""
_COST_OF_A_POSITION = 12
_NUMBER_BITS = 32


class PlannerSettings(Options):
    positions: int = Field(default=_POSITIONS, ge=1, lt=2**31)
    """Positions that it may think of in each episode."""


class _AStar(NamedTuple):
    grid: GridRules
    pushes: Numbers
    """For each cell, the pushes that take a lone crate to the nearest goal."""
    positions: HashTable
    parents: Numbers
    depths: Numbers
    heap: NDArray[np.int64]
    """Each entry is a guess at a win's length, and then a position's number."""
    searched: Numbers
    """For each episode, its positions."""


class Planner(Agent[SokobanArena, PlannerSettings]):
    name = "planner"
    description = "Tries first the moves that seem to bring crates nearer to goals, and plays the first win it finds."
    plays = SokobanArena
    settings_model = PlannerSettings
    figures: ClassVar = {"positions_needed": "The median number of positions that an episode took, if most were won."}
    warm_up_settings = ({"positions": 10},)

    def usual_episodes(self, arena: SokobanArena) -> int:
        return _EPISODES

    def cost(self, arena: SokobanArena, episodes: int) -> int:
        return episodes * self._capacity(arena) * (_COST_OF_A_POSITION + arena.things)

    def play(self, arena: SokobanArena, key: int, episodes: int) -> PlayResult:
        self.limits.require("max_play_memory", self._capacity(arena), "`positions`")
        positions = hash_table_for(self._capacity(arena), len(arena.grid.start))
        log = arena.new_log(episodes, arena.given_steps or _STEPS)
        parents, depths = np.empty((2, len(positions.words)), np.int32)
        heap, searched = np.empty(len(parents), np.int64), np.zeros(episodes, np.int32)
        pushes, queue = np.empty((2, len(arena.grid.kinds)), np.int32)
        count_pushes(arena.grid.kinds, arena.grid.steps, pushes, queue)
        search = _AStar(arena.grid, pushes, positions, parents, depths, heap, searched)
        _play(search, ArrayRng(key).for_kernel(), log)
        needed = median(np.where(log.won, searched, inf).tolist())
        return arena.result_of(log)._replace(figures={"positions_needed": None if needed == inf else needed})

    def _capacity(self, arena: SokobanArena) -> int:
        return min(self.settings.positions, arena.most_positions())


@kernel
def _play(search: _AStar, rng: KernelRng, log: EpisodeLog) -> None:
    """An episode with no win goes as near to one as it has found a way to."""
    for episode in range(len(log.won)):
        last = _search(search, rng, log.max_steps)
        search.searched[episode], left = size_of(search.positions), search.positions.words[last, LEFT]
        position = last
        for step in range(search.depths[last], -1, -1):
            log_step(log, step, search.positions.words[position, CELL])
            position = search.parents[position]
        log_end(log, episode, search.depths[last], left == 0, len(search.grid.start) - left)


@helper
def _search(search: _AStar, rng: KernelRng, max_steps: int) -> int:
    """Weighted A* (Pohl, 1970). Gives the position with the fewest crates off their goals."""
    positions, grid = search.positions, search.grid
    forget(positions)
    for place in range(len(grid.start)):
        positions.draft[place] = grid.start[place]
    best, waiting = number_of_draft(positions), 1
    search.heap[0] = search.parents[0] = search.depths[0] = 0
    while waiting and positions.words[best, LEFT]:
        parent = _popped(search.heap, waiting) & ((1 << _NUMBER_BITS) - 1)
        waiting -= 1
        for move in range(len(grid.steps) if search.depths[parent] < max_steps else 0):
            recall(positions, parent)
            if make_move(grid, positions.draft, move) == BLOCKED:
                continue
            pushes, known = 0, size_of(positions)
            for crate in range(THINGS, len(grid.start)):
                pushes += search.pushes[positions.draft[crate]]
            number = number_of_draft(positions) if pushes < DEAD else 0
            if number == FULL:
                return best
            if number == known:
                search.parents[number], search.depths[number] = parent, search.depths[parent] + 1
                best = number if positions.draft[LEFT] < positions.words[best, LEFT] else best
                guess = search.depths[number] + _MOVES_FOR_A_PUSH * pushes + below(rng, _MOVES_FOR_A_PUSH)
                _push(search.heap, waiting, guess << _NUMBER_BITS | number)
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
