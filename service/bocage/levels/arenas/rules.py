"""The rules of play in levels that are seen from above. A maze is a dungeon with nothing in it but an exit.

A position is a row of numbers: the player's cell, how much is left to do, the keys in hand, and then the cell of each
thing. Crates are kept in order, so that a layout has one spelling. A key or a door that is used has the cell `GONE`.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.arenas.diary import Diary, note_end, note_step
from bocage.levels.dice import Dice, below
from bocage.levels.grid.grids import WALL, Numbers, Roles

Position: TypeAlias = NDArray[np.int64]

KEY, DOOR, EXIT, GOAL = range(2, 6)
"""The kinds of cell, after wall and floor."""

CELL, LEFT, IN_HAND, THINGS = range(4)
"""The places in a position. What is left is the keys that the exit still needs, or the crates that are off a goal."""
GONE = 0

BLOCKED, WALKED, PUSHED, FINISHED = range(4)
"""What comes of a move. `FINISHED` is for one that comes after the win."""


class Board(NamedTuple):
    kinds: Roles
    """For each cell of the walled level."""
    steps: Numbers
    """For each move."""
    start: Position
    has_crates: bool


@inlined
def is_won(board: Board, position: Position) -> bool:
    return bool(position[LEFT] == 0 if board.has_crates else board.kinds[position[CELL]] == EXIT)


@helper
def make_move(board: Board, position: Position, move: int) -> int:
    """Changes the position, unless the move is blocked."""
    ahead = position[CELL] + board.steps[move]
    if board.kinds[ahead] == WALL:
        return BLOCKED
    outcome = _push(board, position, ahead, board.steps[move]) if board.has_crates else _enter(board, position, ahead)
    if outcome != BLOCKED:
        position[CELL] = ahead
    return outcome


@inlined
def _enter(board: Board, position: Position, cell: int) -> int:
    kind = board.kinds[cell]
    if kind == EXIT:
        return BLOCKED if position[LEFT] > 0 else WALKED
    thing = _thing_at(board.start, cell) if kind in (KEY, DOOR) else 0
    if not thing or position[thing] == GONE:
        return WALKED
    if kind == DOOR and not position[IN_HAND]:
        return BLOCKED
    position[thing] = GONE
    position[IN_HAND] += 1 if kind == KEY else -1
    position[LEFT] -= kind == KEY
    return WALKED


@inlined
def _push(board: Board, position: Position, cell: int, step: int) -> int:
    crate, beyond = _thing_at(position, cell), cell + step
    if not crate:
        return WALKED
    if board.kinds[beyond] == WALL or _thing_at(position, beyond):
        return BLOCKED
    position[LEFT] += int(board.kinds[cell] == GOAL) - int(board.kinds[beyond] == GOAL)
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
def follow(board: Board, position: Position, moves: Numbers, outcomes: Numbers) -> None:
    for place in range(len(moves)):
        outcomes[place] = FINISHED if is_won(board, position) else make_move(board, position, moves[place])


@kernel
def wander(board: Board, position: Position, dice: Dice, diary: Diary) -> None:
    for episode in range(len(diary.won)):
        for place in range(len(position)):
            position[place] = board.start[place]
        steps = 0
        note_step(diary, steps, position[CELL])
        while steps < diary.max_steps and not is_won(board, position):
            make_move(board, position, below(dice, len(board.steps)))
            steps += 1
            note_step(diary, steps, position[CELL])
        note_end(diary, episode, steps, is_won(board, position), 0)
