"""What a kernel logs as it plays a level of tiles. Cells are those of the walled level."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import helper, inlined
from bocage.levels.arenas.arena import Counts
from bocage.levels.grid.grids import Mask, Numbers

_WINNING = 1 << 62


class EpisodeLog(NamedTuple):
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


@inlined
def log_step(log: EpisodeLog, steps: int, cell: int) -> None:
    log.trail[steps] = cell
    log.visits[cell] += 1


@helper
def log_end(log: EpisodeLog, episode: int, steps: int, is_won: bool, progress: int) -> None:
    """Keeps the shortest win, or else the loss with the most progress. Of equals, it keeps the last."""
    log.won[episode], log.steps[episode] = is_won, steps
    log.failures[log.trail[steps]] += not is_won
    merit = _WINNING - steps if is_won else progress
    if episode == 0 or merit >= log.best_merit[0]:
        log.best_episode[0], log.best_merit[0] = episode, merit
        for step in range(steps + 1):
            log.best_trail[step] = log.trail[step]
