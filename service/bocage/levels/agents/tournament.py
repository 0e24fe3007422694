"""Learners of one game, and the round-robin tournament that ranks them."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from bocage.core.kernel_random import ArrayRng
from bocage.levels.arenas.games import GameArena
from bocage.levels.games.game import LOSS, WIN
from bocage.levels.games.play import Demonstrations, GameLog, Player, pretrain
from bocage.levels.hash_table import pair_table_for, used_words


class Checkpoint(NamedTuple):
    """A learner as it was at one time. Training makes a new one."""

    family: str
    player: Player
    logs: tuple[GameLog, ...] = ()
    """All its games against itself."""

    @property
    def episodes(self) -> int:
        return sum(len(log.outcomes) for log in self.logs)

    @property
    def name(self) -> str:
        return f"{self.family}@{self.episodes}"


class League:
    """Its learners number their positions in one table, which has room for `capacity`."""

    def __init__(self, arena: GameArena, key: int, capacity: int, epsilon: float, rate: float) -> None:
        self.arena, self.table, self.rng = arena, pair_table_for(capacity), ArrayRng(key).for_kernel()
        self._epsilon, self._rate = epsilon, rate

    def pretrained(self, family: str, demonstrations: Demonstrations, passes: int) -> Checkpoint:
        """A new learner, which has gone through these games so many times."""
        player = self._with_room(None)
        for _ in range(passes):
            self.arena.require_room(pretrain(self.table, player, demonstrations, self._rate))
        return Checkpoint(family, self._trimmed(player))

    def trained(self, checkpoint: Checkpoint, episodes: int) -> Checkpoint:
        """The learner when it has played this many games against itself, in all."""
        player = self._with_room(checkpoint.player)
        log = self.arena.play(self.table, player, player, self.rng, episodes - checkpoint.episodes, self._rate)
        return Checkpoint(checkpoint.family, self._trimmed(player), (*checkpoint.logs, log))

    def match(self, first: Checkpoint, second: Checkpoint, games: int) -> GameLog:
        """Neither explores, and neither learns."""
        players = first.player._replace(epsilon=0.0), second.player._replace(epsilon=0.0)
        return self.arena.play(self.table, *players, self.rng, games)

    def round_robin(self, checkpoints: Sequence[Checkpoint], games: int) -> tuple[list[Checkpoint], list[Any]]:
        """Each starts `games` against each other. Gives them and their rows: the best first, then the most trained."""
        wins = np.zeros((len(checkpoints), len(checkpoints)), np.int64)
        for first, second in permutations(range(len(checkpoints)), 2):
            outcomes = self.match(checkpoints[first], checkpoints[second], games).outcomes
            wins[first, second] += np.count_nonzero(outcomes == WIN)
            wins[second, first] += np.count_nonzero(outcomes == LOSS)
        draws = 2 * games - wins - wins.T
        np.fill_diagonal(draws, 0)
        points = wins + draws / 2
        order = sorted(range(len(checkpoints)), key=lambda at: (-points[at].sum(), -checkpoints[at].episodes))
        rows = [
            {
                "name": checkpoints[at].name,
                "episodes": checkpoints[at].episodes,
                "wins": int(wins[at].sum()),
                "draws": int(draws[at].sum()),
                "losses": int(wins[:, at].sum()),
                "points": float(points[at].sum()),
                "against": {checkpoints[other].name: float(points[at, other]) for other in order if other != at},
            }
            for at in order
        ]
        return [checkpoints[at] for at in order], rows

    def _with_room(self, old: Player | None) -> Player:
        capacity = len(self.table.words)
        player = Player(np.zeros(capacity, np.float32), np.zeros(capacity, np.int32), self._epsilon)
        if old:
            player.utilities[: len(old.visits)], player.visits[: len(old.visits)] = old.utilities, old.visits
        return player

    def _trimmed(self, player: Player) -> Player:
        size = len(used_words(self.table))
        return Player(player.utilities[:size].copy(), player.visits[:size].copy(), player.epsilon)
