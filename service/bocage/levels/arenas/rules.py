"""The rules of play in levels that are seen from above. A maze is a dungeon with nothing in it but an exit.

A position is a row of numbers: the player's cell, how much is left to do, the keys in hand, and then the cell of each
thing. Crates are kept in order, so that a layout has one spelling. A key or a door that is used has the cell `GONE`.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import KernelRng, below
from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.arenas.episode_log import EpisodeLog, log_end, log_step
from bocage.levels.grid.dungeon import DOOR, EXIT, KEY, ROLES, step_onto
from bocage.levels.grid.grids import FLOOR, WALL, Numbers, Roles
from bocage.levels.solvers.sokoban import GOAL

Position: TypeAlias = NDArray[np.int64]


CELL, LEFT, IN_HAND, THINGS = range(4)
"""The places in a position. What is left is the keys that the exit still needs, or the crates that are off a goal."""
GONE = 0

BLOCKED, WALKED, PUSHED, FINISHED = range(4)
"""What comes of a move. `FINISHED` is for one that comes after the win."""


class GridRules(NamedTuple):
    kinds: Roles
    """For each cell of the walled level: a dungeon's kind or, with crates, `WALL`, `FLOOR` or `GOAL`."""
    steps: Numbers
    """For each move."""
    start: Position
    has_crates: bool


@inlined
def is_won(grid: GridRules, position: Position) -> bool:
    return bool(position[LEFT] == 0 if grid.has_crates else grid.kinds[position[CELL]] == EXIT)


@helper
def make_move(grid: GridRules, position: Position, move: int) -> int:
    """Changes the position, unless the move is blocked."""
    ahead = position[CELL] + grid.steps[move]
    if grid.kinds[ahead] == WALL:
        return BLOCKED
    outcome = _push(grid, position, ahead, grid.steps[move]) if grid.has_crates else _enter(grid, position, ahead)
    if outcome != BLOCKED:
        position[CELL] = ahead
    return outcome


@inlined
def _enter(grid: GridRules, position: Position, cell: int) -> int:
    kind = grid.kinds[cell]
    if kind % ROLES not in (KEY, DOOR, EXIT):
        return WALKED
    thing = _thing_at(grid.start, cell)
    is_used = thing > 0 and position[thing] == GONE
    is_legal, in_hand, needed = step_onto(FLOOR if is_used else int(kind), position[IN_HAND], position[LEFT])
    if is_legal and thing:
        position[thing], position[IN_HAND], position[LEFT] = GONE, in_hand, needed
    return WALKED if is_legal else BLOCKED


@inlined
def _push(grid: GridRules, position: Position, cell: int, step: int) -> int:
    crate, beyond = _thing_at(position, cell), cell + step
    if not crate:
        return WALKED
    if grid.kinds[beyond] == WALL or _thing_at(position, beyond):
        return BLOCKED
    position[LEFT] += int(grid.kinds[cell] == GOAL) - int(grid.kinds[beyond] == GOAL)
    way = 1 if step > 0 else -1
    while THINGS <= crate + way < len(position) and (beyond - position[crate + way]) * way > 0:
        position[crate] = position[crate + way]
        crate += way
    position[crate] = beyond
    return PUSHED


@helper
def _thing_at(position: Position, cell: int) -> int:
    """Its place in a position whose things are in order, or 0."""
    low, high = THINGS, len(position)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if position[middle] < cell else (low, middle)
    return low if low < len(position) and position[low] == cell else 0


@kernel
def follow(grid: GridRules, position: Position, moves: Numbers, outcomes: Numbers) -> None:
    for place in range(len(moves)):
        outcomes[place] = FINISHED if is_won(grid, position) else make_move(grid, position, moves[place])


@kernel
def play_at_random(grid: GridRules, position: Position, rng: KernelRng, log: EpisodeLog) -> None:
    for episode in range(len(log.won)):
        for place in range(len(position)):
            position[place] = grid.start[place]
        steps = 0
        log_step(log, steps, position[CELL])
        while steps < log.max_steps and not is_won(grid, position):
            make_move(grid, position, below(rng, len(grid.steps)))
            steps += 1
            log_step(log, steps, position[CELL])
        log_end(log, episode, steps, is_won(grid, position), 0)
