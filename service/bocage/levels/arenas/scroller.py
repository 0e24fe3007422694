"""A side-scrolling level, played by someone who presses buttons blindly, and mostly holds right.

A player with no such leaning would never leave the first screen, and would say nothing of the level. Every move is one
that the solver could make, but for the last one of a fall into the bottom row.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bocage.core.errors import InvalidField
from bocage.core.kernels import helper, inlined, kernel
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.levels.arenas.arena import MOST_FRAMES, Arena, Counts, Record, Replay
from bocage.levels.arenas.diary import Diary, diary_for, note_end, note_step, record_of
from bocage.levels.dice import Dice, below, dice_from
from bocage.levels.draws import Draws
from bocage.levels.genomes import Genomes
from bocage.levels.grid import scrollers
from bocage.levels.grid.grids import Mask, Numbers, trail_of
from bocage.levels.pictures.heat import heat_over
from bocage.levels.pictures.replays import draw_moment, moments_of
from bocage.levels.problem import TileMap
from bocage.levels.problems.course import Course
from bocage.levels.problems.platformer import Platformer
from bocage.levels.solvers.platformer import Arcs, is_clear

# One time in so many, the player turns left, jumps where it could walk, and lets go of a jump.
_TURNS, _JUMPS, _LETS_GO = 5, 2, 12
_FEWEST_STEPS, _STEPS_FOR_A_COLUMN = 1000, 4


class _Stage(NamedTuple):
    solid: Mask
    arcs: Arcs
    column: int
    row: int


class ScrollerArena(Arena):
    def __init__(self, problem: Platformer | Course, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        roles, start = problem.stage(genes)
        row, column = divmod(start, roles.shape[1])
        self.max_steps = max_steps or max(_FEWEST_STEPS, _STEPS_FOR_A_COLUMN * roles.shape[1])
        limits.require("max_play_memory", self.max_steps, "`max_steps`")
        self.stage = _Stage(np.ascontiguousarray(scrollers.solid_of(roles)), problem.arcs, column, row)
        if self.stage.solid[row, column]:
            raise InvalidField.named("dna", "To be played, it needs some ground to stand on.")
        self.level = TileMap(roles, scrollers.TILES, "side")

    @property
    def cost_of_random_episode(self) -> int:
        return self.max_steps

    def play_at_random(self, key: int, episodes: int) -> Record:
        diary = diary_for(self.level.cells.shape, episodes, self.max_steps)
        _blunder(self.stage, dice_from(Draws(key)), diary)
        return record_of(diary, self.level.cells.shape, self._replay_of)

    def draw_heat(self, counts: Counts) -> Drawing:
        return heat_over(self.level, counts)

    def draw_replay(self, replay: Replay) -> Iterator[Drawing]:
        for moment in moments_of(self.level, len(replay.moves), MOST_FRAMES):
            yield draw_moment(self.level, replay.trail[: moment + 1])

    def _replay_of(self, is_won: bool, cells: Numbers) -> Replay:
        trail = np.array(trail_of(cells.tolist(), self.level.cells.shape[1]))
        return Replay(is_won, np.diff(trail, axis=0).tolist(), trail.tolist())


@kernel
def _blunder(stage: _Stage, dice: Dice, diary: Diary) -> None:
    height, width = stage.solid.shape
    for episode in range(len(diary.won)):
        x, y, steps, point, end = stage.column, stage.row, 0, 0, 0
        note_step(diary, steps, _walled_cell(width, x, y))
        while steps < diary.max_steps and y < height - 1 and not (x == width - 1 and stage.solid[y + 1, x]):
            x, y, point, end = _step(stage, dice, x, y, point, end)
            steps += 1
            note_step(diary, steps, _walled_cell(width, x, y))
        note_end(diary, episode, steps, x == width - 1 and y < height - 1 and stage.solid[y + 1, x], x)


@helper
def _step(stage: _Stage, dice: Dice, x: int, y: int, point: int, end: int) -> tuple[int, int, int, int]:
    """In a jump, `point` is the next of the arc's points, which stop before `end`. Otherwise the two are equal."""
    solid, arcs = stage.solid, stage.arcs
    if point < end and below(dice, _LETS_GO):
        next_x, next_y = x + arcs.across[point] - arcs.across[point - 1], y + arcs.down[point] - arcs.down[point - 1]
        if _can_step(solid, x, y, next_x, next_y):
            return next_x, next_y, point + 1, end
    way, each_way = 1 if below(dice, _TURNS) else -1, len(arcs.first) // 2
    if not solid[y + 1, x]:
        down = below(dice, 3)  # Straight down, or aside and down by one or by two.
        can_drift = down > 0 and _can_step(solid, x, y, x + way, y + down)
        return (x + way, y + down, 0, 0) if can_drift else (x, y + 1, 0, 0)
    next_x, next_y, point, end = x + way, y, 0, 0
    if each_way and not below(dice, _JUMPS):
        arc = below(dice, each_way) + (each_way if way < 0 else 0)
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
