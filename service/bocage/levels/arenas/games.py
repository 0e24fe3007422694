"""A two-player level, ready to be played."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng, KernelRng
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.levels.arenas.arena import MOST_FRAMES, Arena, Counts, Episode, PlayResult
from bocage.levels.games.game import DRAW, LOSS, WIN
from bocage.levels.games.play import AT_RANDOM, UNFINISHED, GameLog, Player, Playout, play_games
from bocage.levels.genomes import Genomes
from bocage.levels.hash_table import HashTable, pair_table_for
from bocage.levels.problems.game import GameProblem

_FRAMES_FOR_A_MOVE = 5
_OUTCOMES = {"first_wins": WIN, "second_wins": LOSS, "draws": DRAW, "unfinished": UNFINISHED}

_FEWEST_STEPS, _MOST_WORK = 1000, 200_000
"""In one game, unless a request gives `max_steps`."""


class GameArena(Arena):
    """A step is a move of either side."""

    usual_random_episodes = 1000

    def __init__(self, problem: GameProblem, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        self.problem, self.genes, self.limits = problem, genes, limits
        self.game = game = problem.game(genes)
        if game.outcome is not None:
            raise InvalidField.named("dna", "The game is already over, so there is nothing to play.")
        self.max_steps = max_steps or max(_FEWEST_STEPS, min(game.longest, _MOST_WORK // (game.breadth // 8 + 2)))
        self.longest = min(game.longest, self.max_steps)
        self.cost_of_random_episode = self.longest * (game.breadth // 8 + 2)
        self._playout = Playout(np.empty((self.longest + 1, 2), np.uint64), np.empty(self.longest, np.int64))
        self._playout.positions[0] = game.start

    def play_at_random(self, key: int, episodes: int) -> PlayResult:
        """An episode is won when the first player wins it."""
        chance = Player(np.zeros(0, np.float32), np.zeros(0, np.int32), AT_RANDOM)
        log = self.play(pair_table_for(1), chance, chance, ArrayRng(key).for_kernel(), episodes)
        fairness = {"fairness": fairness_of(log.outcomes)}
        return self.result(log, self.last_game(log))._replace(won=log.outcomes == WIN, extra=fairness)

    def play(
        self, table: HashTable, first: Player, second: Player, rng: KernelRng, games: int, rate: float = 0.0
    ) -> GameLog:
        """With a `rate`, the first player learns."""
        visits, failures = np.zeros((2, self.game.shape[0] * self.game.shape[1]), np.int64)
        log = GameLog(np.empty(games, np.int8), np.empty(games, np.int64), np.zeros(games, np.bool_), visits, failures)
        self.require_room(play_games(self.game.rules, table, first, second, rate, rng, self._playout, log))
        return log

    def require_room(self, has_room: bool) -> None:
        if not has_room:
            raise self.limits.refusal("max_play_memory", "The players meet too many positions. Lower `episodes`.")

    def last_game(self, log: GameLog) -> Episode:
        """Of the latest call of `play`, if no one learned in it."""
        actions = self._playout.actions[: log.lengths[-1]].tolist()
        return Episode(bool(log.outcomes[-1] == WIN), self.game.moves_of(actions), [])

    def result(self, log: GameLog, replay: Episode) -> PlayResult:
        visits, failures = (counts.reshape(self.game.shape) for counts in (log.visits, log.failures))
        return PlayResult(log.beat_chance, log.lengths, replay, visits, failures)

    def draw_heat(self, counts: Counts) -> Drawing:
        return self.problem.draw_heat(self.genes, counts)

    def draw_replay(self, replay: Episode) -> Iterator[Drawing]:
        moves: Any = replay.moves
        for made in np.linspace(0, len(moves), min(len(moves) + 1, MOST_FRAMES // 2)).round().astype(int):
            frame = self.problem.draw_game(self.genes, moves[:made])
            yield from [frame] * max(min(_FRAMES_FOR_A_MOVE, MOST_FRAMES // (len(moves) + 1)), 2)


def fairness_of(outcomes: NDArray[np.int8]) -> dict[str, float]:
    return {name: round(float((outcomes == outcome).mean()), 6) for name, outcome in _OUTCOMES.items()}
