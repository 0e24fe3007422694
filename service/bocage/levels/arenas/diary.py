"""What a kernel notes as it plays a level of tiles. Cells are those of the walled level."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import helper, inlined
from bocage.levels.arenas.arena import Counts, Record, Replay
from bocage.levels.grid.grids import Mask, Numbers

_WINNING = 1 << 62


class Diary(NamedTuple):
    max_steps: int
    won: Mask
    steps: NDArray[np.int64]
    visits: Counts
    failures: Counts
    trail: Numbers
    """The cell after each step of this episode, from the start."""
    best_trail: Numbers
    best_episode: NDArray[np.int64]
    best_merit: NDArray[np.int64]
    """Each of these two has one element."""


def diary_for(shape: tuple[int, ...], episodes: int, max_steps: int) -> Diary:
    visits, failures = np.zeros((2, (shape[0] + 2) * (shape[1] + 2)), np.int64)
    trail, best_trail = np.empty((2, max_steps + 1), np.int32)
    won, steps = np.zeros(episodes, np.bool_), np.zeros(episodes, np.int64)
    return Diary(max_steps, won, steps, visits, failures, trail, best_trail, *np.zeros((2, 1), np.int64))


def record_of(diary: Diary, shape: tuple[int, ...], replay_of: Callable[[bool, Numbers], Replay]) -> Record:
    """The replay leaves out the steps that were blocked, so that all its moves are legal."""
    best = diary.best_episode[0]
    trail = diary.best_trail[: diary.steps[best] + 1]
    replay = replay_of(bool(diary.won[best]), trail[np.diff(trail, prepend=-1) != 0])
    visits, failures = (counts.reshape(shape[0] + 2, -1)[1:-1, 1:-1] for counts in (diary.visits, diary.failures))
    return Record(diary.won, diary.steps, replay, visits, failures)


@inlined
def note_step(diary: Diary, steps: int, cell: int) -> None:
    diary.trail[steps] = cell
    diary.visits[cell] += 1


@helper
def note_end(diary: Diary, episode: int, steps: int, is_won: bool, progress: int) -> None:
    """Keeps the shortest win, or else the loss with the most progress. Of equals, it keeps the last."""
    diary.won[episode], diary.steps[episode] = is_won, steps
    diary.failures[diary.trail[steps]] += not is_won
    merit = _WINNING - steps if is_won else progress
    if episode == 0 or merit >= diary.best_merit[0]:
        diary.best_episode[0], diary.best_merit[0] = episode, merit
        for step in range(steps + 1):
            diary.best_trail[step] = diary.trail[step]
