"""What the arenas that are seen from above share: moves as letters, random play, and the pictures."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from bocage.core.diagnostics import excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.levels.arenas import rules
from bocage.levels.arenas.arena import MOST_FRAMES, Arena, Counts, Record, Replay
from bocage.levels.arenas.diary import Diary, diary_for, record_of
from bocage.levels.arenas.rules import BLOCKED, FINISHED, PUSHED, THINGS, Board, Position
from bocage.levels.dice import dice_from
from bocage.levels.draws import Draws
from bocage.levels.grid.grids import Mask, Numbers, Roles, steps_of, trail_of, walled
from bocage.levels.pictures.heat import heat_over
from bocage.levels.pictures.replays import draw_moment, moments_of
from bocage.levels.problem import TileMap

_FEWEST_STEPS, _MOST_STEPS = 300, 8000
_SMALL_FLOOR, _STEPS_FOR_A_CELL = 150, 2
_MOST_TO_LEARN = 500_000
"""Positions. With more, longer episodes would only fill a learner's memory."""

_LETTERS = "udlr7913"
"""In the order of `steps_of`. A diagonal is named by its place on a numeric keypad."""


class GridArena(Arena):
    """Its positions can be told apart and counted, so a learner can play it."""

    def lay_out(self, level: TileMap, board: Board, max_steps: int | None, limits: Limits) -> None:
        self.level, self.board, self.limits = level, board, limits
        self.letters = _LETTERS[: len(board.steps)]
        self.things = len(board.start) - THINGS
        self.usual_steps, self.given_steps = self._usual_steps(), max_steps
        self.max_steps = max_steps or self.usual_steps
        limits.require("max_play_memory", self.max_steps, "`max_steps`")

    @abstractmethod
    def scenery(self, position: Position) -> TileMap:
        """The level as it stands in a position, without the player."""

    def most_positions(self) -> int:
        """No fewer than a player can come to."""
        return int(np.count_nonzero(self.board.kinds)) << min(self.things, 64)

    @property
    def cost_of_random_episode(self) -> int:
        return self.max_steps + self.things // 16

    def play_at_random(self, key: int, episodes: int) -> Record:
        diary = self.new_diary(episodes)
        rules.wander(self.board, self.board.start.copy(), dice_from(Draws(key)), diary)
        return self.record_of(diary)

    def new_diary(self, episodes: int) -> Diary:
        return diary_for(self.level.cells.shape, episodes, self.max_steps)

    def record_of(self, diary: Diary) -> Record:
        return record_of(diary, self.level.cells.shape, self._replay_of)

    def read_moves(self, written: str, field: str) -> Numbers:
        """The numbers of a recorded play's moves, each of which must be legal. A push need not be a capital."""
        numbers = {letter: move for move, letter in enumerate(self.letters)}
        if self.board.has_crates:
            numbers |= {letter.upper(): move for letter, move in numbers.items()}
        moves = np.array([numbers.get(letter, 0) for letter in written], np.int32)
        outcomes = self._follow(self.board.start.copy(), moves).tolist()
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

    def draw_heat(self, counts: Counts) -> Drawing:
        return heat_over(self.level, counts)

    def draw_replay(self, replay: Replay) -> Iterator[Drawing]:
        moves, position, made = self.read_moves("".join(replay.moves), "moves"), self.board.start.copy(), 0
        for moment in moments_of(self.level, len(moves), MOST_FRAMES):
            self._follow(position, moves[made:moment])
            made = moment
            yield draw_moment(self.scenery(position), replay.trail[: moment + 1])

    def cells_of_things(self, position: Position) -> Mask:
        """(rows, columns): where the things that are left stand."""
        cells = np.zeros(len(self.board.kinds), np.bool_)
        cells[position[THINGS:]] = True
        return cells.reshape(len(self.level.cells) + 2, -1)[1:-1, 1:-1]

    def _usual_steps(self) -> int:
        """In a large level, enough to go over all the floor for each key, and once more."""
        floor, keys = int(np.count_nonzero(self.board.kinds)), int((self.board.kinds == rules.KEY).sum())
        if floor <= _SMALL_FLOOR or self.most_positions() > _MOST_TO_LEARN:
            return _FEWEST_STEPS
        return min(_STEPS_FOR_A_CELL * floor * (1 + keys), _MOST_STEPS)

    def _replay_of(self, is_won: bool, cells: Numbers) -> Replay:
        moves = (np.diff(cells)[:, None] == self.board.steps).argmax(axis=1).astype(np.int32)
        are_pushes = self._follow(self.board.start.copy(), moves) == PUSHED
        letters = np.frombuffer((_LETTERS + _LETTERS.upper()).encode(), np.uint8)[moves + len(_LETTERS) * are_pushes]
        trail = trail_of(cells.tolist(), self.level.cells.shape[1])
        return Replay(is_won, letters.tobytes().decode(), [[x, y] for x, y in trail])

    def _follow(self, position: Position, moves: Numbers) -> Numbers:
        outcomes = np.empty_like(moves)
        rules.follow(self.board, position, moves, outcomes)
        return outcomes

    def _whereabouts(self, moves: Numbers) -> str:
        cell = int(self.board.start[rules.CELL] + self.board.steps[moves].sum())
        ((x, y),) = trail_of([cell], self.level.cells.shape[1])
        return f"with the player in row {y + 1:,}, column {x + 1:,}"


def board_of(
    kinds: Roles, player: Mask, things: Mask, *, left: int = 0, has_crates: bool = False, diagonal: bool = False
) -> Board:
    """Each array is (rows, columns)."""
    flat_kinds, flat_player, flat_things = walled(np.stack([kinds, player, things]))
    start = np.concatenate([[flat_player.argmax(), left, 0], np.flatnonzero(flat_things)]).astype(np.int64)
    return Board(flat_kinds, steps_of(kinds.shape[1], diagonal), start, has_crates)
