"""What the arenas of tiles share and, for those that are seen from above, moves as letters and random play."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.levels.arenas import rules
from bocage.levels.arenas.arena import MOST_FRAMES, Arena, Counts, Episode, PlayResult
from bocage.levels.arenas.episode_log import EpisodeLog
from bocage.levels.arenas.rules import BLOCKED, FINISHED, PUSHED, THINGS, GridRules, Position
from bocage.levels.grid.dungeon import KEY, ROLES
from bocage.levels.grid.grids import MOVES, Mask, Numbers, Roles, moves_along, steps_of, trail_of, walled
from bocage.levels.pictures.heat import heat_over
from bocage.levels.pictures.tile_maps import draw_moment, moments_of
from bocage.levels.problem import TileMap

_FEWEST_STEPS, _MOST_STEPS = 300, 8000
_SMALL_FLOOR, _STEPS_FOR_A_CELL = 150, 2
_MOST_TO_LEARN = 500_000
"""Positions. With more, longer episodes would only fill a learner's memory."""


class TileArena(Arena):
    """A level of tiles, whose kernels fill an `EpisodeLog`."""

    level: TileMap

    @abstractmethod
    def replay_of(self, is_won: bool, cells: Numbers) -> Episode: ...

    def new_log(self, episodes: int, max_steps: int | None = None) -> EpisodeLog:
        (height, width), max_steps = self.level.cells.shape, max_steps or self.max_steps
        visits, failures = np.zeros((2, (height + 2) * (width + 2)), np.int64)
        trail, best_trail = np.empty((2, max_steps + 1), np.int32)
        won, steps = np.zeros(episodes, np.bool_), np.zeros(episodes, np.int64)
        return EpisodeLog(max_steps, won, steps, visits, failures, trail, best_trail, *np.zeros((2, 1), np.int64))

    def result_of(self, log: EpisodeLog) -> PlayResult:
        """The replay leaves out the steps that were blocked, so that all its moves are legal."""
        best = log.best_episode[0]
        trail = log.best_trail[: log.steps[best] + 1]
        replay = self.replay_of(bool(log.won[best]), trail[np.diff(trail, prepend=-1) != 0])
        return PlayResult(log.won, log.steps, replay, self.unwalled(log.visits), self.unwalled(log.failures))

    def unwalled(self, cells: NDArray[Any]) -> NDArray[Any]:
        return cells.reshape(len(self.level.cells) + 2, -1)[1:-1, 1:-1]

    def draw_heat(self, counts: Counts) -> Drawing:
        return heat_over(self.level, counts)


class GridArena(TileArena):
    """Its positions can be told apart and counted, so a learner can play it."""

    def lay_out(self, level: TileMap, grid: GridRules, max_steps: int | None, limits: Limits) -> None:
        self.level, self.grid, self.limits = level, grid, limits
        self.letters = MOVES[: len(grid.steps)]
        self.things = len(grid.start) - THINGS
        self.usual_steps, self.given_steps = self._usual_steps(), max_steps
        self.max_steps = max_steps or self.usual_steps
        self.cost_of_random_episode = self.max_steps + self.things // 16
        limits.require("max_play_memory", self.max_steps, "`max_steps`")

    @abstractmethod
    def scenery(self, position: Position) -> TileMap:
        """The level as it stands in a position, without the player."""

    def most_positions(self) -> int:
        """No fewer than a player can come to."""
        return int(np.count_nonzero(self.grid.kinds)) << min(self.things, 64)

    def play_at_random(self, key: int, episodes: int) -> PlayResult:
        log = self.new_log(episodes)
        rules.play_at_random(self.grid, self.grid.start.copy(), ArrayRng(key).for_kernel(), log)
        return self.result_of(log)

    def read_moves(self, written: str, field: str) -> Numbers:
        """The numbers of a recorded play's moves, each of which must be legal. A push need not be a capital."""
        numbers = {letter: move for move, letter in enumerate(self.letters)}
        if self.grid.has_crates:
            numbers |= {letter.upper(): move for letter, move in numbers.items()}
        moves = np.array([numbers.get(letter, 0) for letter in written], np.int32)
        outcomes = self._follow(self.grid.start.copy(), moves).tolist()
        for place, (letter, outcome) in enumerate(zip(written, outcomes, strict=True)):
            if letter not in numbers:
                fault = f"is not a move. The moves are {listing(numbers)}"
            elif outcome == FINISHED:
                fault = "comes after the level is won"
            elif outcome == BLOCKED:
                fault = f"is blocked, {self._whereabouts(moves[:place])}"
            elif letter.isupper() and outcome != PUSHED:
                fault = f"is a capital but pushes no crate, {self._whereabouts(moves[:place])}"
            else:
                continue
            raise InvalidField.named(field, f"Move {place + 1:,}, `{excerpt(letter)}`, {fault}.")
        return moves

    def draw_replay(self, replay: Episode) -> Iterator[Drawing]:
        moves, position, made = self.read_moves("".join(replay.moves), "moves"), self.grid.start.copy(), 0
        for moment in moments_of(self.level, len(moves), MOST_FRAMES):
            self._follow(position, moves[made:moment])
            made = moment
            yield draw_moment(self.scenery(position), replay.trail[: moment + 1])

    def cells_of_things(self, position: Position) -> Mask:
        """(rows, columns): where the things that are left stand."""
        cells = np.zeros(len(self.grid.kinds), np.bool_)
        cells[position[THINGS:]] = True
        return self.unwalled(cells)

    def _usual_steps(self) -> int:
        """In a large level, enough to go over all the floor for each key, and once more."""
        floor, keys = int(np.count_nonzero(self.grid.kinds)), int((self.grid.kinds % ROLES == KEY).sum())
        if floor <= _SMALL_FLOOR or self.most_positions() > _MOST_TO_LEARN:
            return _FEWEST_STEPS
        return min(_STEPS_FOR_A_CELL * floor * (1 + keys), _MOST_STEPS)

    def replay_of(self, is_won: bool, cells: Numbers) -> Episode:
        moves = (np.diff(cells)[:, None] == self.grid.steps).argmax(axis=1).astype(np.int32)
        are_pushes = self._follow(self.grid.start.copy(), moves) == PUSHED
        trail = trail_of(cells.tolist(), width := self.level.cells.shape[1])
        return Episode(is_won, moves_along(cells, width, are_pushes), [[x, y] for x, y in trail])

    def _follow(self, position: Position, moves: Numbers) -> Numbers:
        outcomes = np.empty_like(moves)
        rules.follow(self.grid, position, moves, outcomes)
        return outcomes

    def _whereabouts(self, moves: Numbers) -> str:
        cell = int(self.grid.start[rules.CELL] + self.grid.steps[moves].sum())
        ((x, y),) = trail_of([cell], self.level.cells.shape[1])
        return f"with the player in row {y + 1:,}, column {x + 1:,}"


def rules_of(
    kinds: Roles, player: Mask, things: Mask, *, left: int = 0, has_crates: bool = False, diagonal: bool = False
) -> GridRules:
    """Each array is (rows, columns)."""
    flat_kinds, flat_player, flat_things = walled(np.stack([kinds, player, things]))
    start = np.concatenate([[flat_player.argmax(), left, 0], np.flatnonzero(flat_things)]).astype(np.int64)
    return GridRules(flat_kinds, steps_of(kinds.shape[1], diagonal), start, has_crates)
