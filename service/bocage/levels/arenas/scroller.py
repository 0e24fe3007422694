"""A side-scrolling level, played by someone who presses buttons blindly, and mostly holds right.

A player with no such leaning would never leave the first screen, and would say nothing of the level. Every move is one
that the solver could make, but for the last one of a fall into the bottom row.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng, KernelRng, below
from bocage.core.kernels import helper, inlined, kernel
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.levels.arenas.arena import MOST_FRAMES, Episode, PlayResult
from bocage.levels.arenas.episode_log import EpisodeLog, log_end, log_step
from bocage.levels.arenas.grid import TileArena
from bocage.levels.genomes import Genomes
from bocage.levels.grid import scrollers
from bocage.levels.grid.grids import Mask, Numbers, trail_of
from bocage.levels.pictures.tile_maps import draw_moment, moments_of
from bocage.levels.problem import TileMap
from bocage.levels.problems.scroller import Scroller
from bocage.levels.solvers.platformer import Arcs, is_clear

# One time in so many, the player turns left, jumps where it could walk, and lets go of a jump.
_TURNS, _JUMPS, _LETS_GO = 5, 2, 12
_FEWEST_STEPS, _STEPS_FOR_A_COLUMN = 1000, 4


class _Stage(NamedTuple):
    solid: Mask
    arcs: Arcs
    column: int
    row: int


class ScrollerArena(TileArena):
    def __init__(self, problem: Scroller, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        roles, start = problem.level_and_start(genes)
        row, column = divmod(start, roles.shape[1])
        self.max_steps = max_steps or max(_FEWEST_STEPS, _STEPS_FOR_A_COLUMN * roles.shape[1])
        self.cost_of_random_episode = self.max_steps
        limits.require("max_play_memory", self.max_steps, "`max_steps`")
        self.stage = _Stage(np.ascontiguousarray(scrollers.solid_of(roles)), problem.arcs, column, row)
        if self.stage.solid[row, column]:
            raise InvalidField.named("dna", "To be played, it needs some ground to stand on.")
        self.level = TileMap(roles, scrollers.TILES, "side")

    def play_at_random(self, key: int, episodes: int) -> PlayResult:
        log = self.new_log(episodes)
        _play_at_random(self.stage, ArrayRng(key).for_kernel(), log)
        return self.result_of(log)

    def draw_replay(self, replay: Episode) -> Iterator[Drawing]:
        for moment in moments_of(self.level, len(replay.moves), MOST_FRAMES):
            yield draw_moment(self.level, replay.trail[: moment + 1])

    def replay_of(self, is_won: bool, cells: Numbers) -> Episode:
        trail = np.array(trail_of(cells.tolist(), self.level.cells.shape[1]))
        return Episode(is_won, np.diff(trail, axis=0).tolist(), trail.tolist())


@kernel
def _play_at_random(stage: _Stage, rng: KernelRng, log: EpisodeLog) -> None:
    height, width = stage.solid.shape
    for episode in range(len(log.won)):
        x, y, steps, point, end = stage.column, stage.row, 0, 0, 0
        log_step(log, steps, _walled_cell(width, x, y))
        while steps < log.max_steps and y < height - 1 and not (x == width - 1 and stage.solid[y + 1, x]):
            x, y, point, end = _step(stage, rng, x, y, point, end)
            steps += 1
            log_step(log, steps, _walled_cell(width, x, y))
        log_end(log, episode, steps, x == width - 1 and y < height - 1 and stage.solid[y + 1, x], x)


@helper
def _step(stage: _Stage, rng: KernelRng, x: int, y: int, point: int, end: int) -> tuple[int, int, int, int]:
    """In a jump, `point` is the next of the arc's points, which stop before `end`. Otherwise the two are equal."""
    solid, arcs = stage.solid, stage.arcs
    if point < end and below(rng, _LETS_GO):
        next_x, next_y = x + arcs.across[point] - arcs.across[point - 1], y + arcs.down[point] - arcs.down[point - 1]
        if _can_step(solid, x, y, next_x, next_y):
            return next_x, next_y, point + 1, end
    way, each_way = 1 if below(rng, _TURNS) else -1, len(arcs.first) // 2
    if not solid[y + 1, x]:
        down = below(rng, 3)  # Straight down, or aside and down by one or by two.
        can_drift = down > 0 and _can_step(solid, x, y, x + way, y + down)
        return (x + way, y + down, 0, 0) if can_drift else (x, y + 1, 0, 0)
    next_x, next_y, point, end = x + way, y, 0, 0
    if each_way and not below(rng, _JUMPS):
        arc = below(rng, each_way) + (each_way if way < 0 else 0)
        first = arcs.first[arc]
        next_x, next_y, point, end = x + arcs.across[first], y + arcs.down[first], first + 1, arcs.first[arc + 1]
    return (next_x, next_y, point, end) if _can_step(solid, x, y, next_x, next_y) else (x, y, 0, 0)


@inlined
def _can_step(solid: Mask, x: int, y: int, to_x: int, to_y: int) -> bool:
    is_free = 0 <= to_x < solid.shape[1] and 0 <= to_y < len(solid) and not solid[to_y, to_x]
    return is_free and is_clear(solid, x, y, to_x, to_y)


@inlined
def _walled_cell(width: int, x: int, y: int) -> int:
    return (y + 1) * (width + 2) + x + 1
