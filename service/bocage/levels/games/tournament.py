"""Learners of one game, and the round-robin tournament that ranks them."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from bocage.levels.arenas.games import GameArena
from bocage.levels.dice import dice_from
from bocage.levels.draws import Draws
from bocage.levels.games.game import LOSS, WIN
from bocage.levels.games.play import Log, Player, Records, study
from bocage.levels.games.table import new_table


class Version(NamedTuple):
    """A learner as it was at one time. Training makes a new one."""

    family: str
    player: Player
    logs: tuple[Log, ...] = ()
    """All its games against itself."""

    @property
    def episodes(self) -> int:
        return sum(len(log.outcomes) for log in self.logs)

    @property
    def name(self) -> str:
        return f"{self.family}@{self.episodes}"


class Standing(NamedTuple):
    version: Version
    row: dict[str, Any]
    """As the answer has it."""


class Club:
    """Its learners number their positions in one table, which has room for `capacity`."""

    def __init__(self, arena: GameArena, key: int, capacity: int, epsilon: float, rate: float) -> None:
        self.arena, self.table, self.dice = arena, new_table(capacity), dice_from(Draws(key))
        self._epsilon, self._rate = epsilon, rate

    def schooled(self, family: str, records: Records, passes: int) -> Version:
        """A new learner, which has gone through these games so many times."""
        player = self._with_room(None)
        for _ in range(passes):
            self.arena.require_room(study(self.table, player, records, self._rate))
        return Version(family, self._trimmed(player))

    def trained(self, version: Version, episodes: int) -> Version:
        """The learner when it has played this many games against itself, in all."""
        player = self._with_room(version.player)
        log = self.arena.play(self.table, player, player, self.dice, episodes - version.episodes, self._rate)
        return Version(version.family, self._trimmed(player), (*version.logs, log))

    def match(self, first: Version, second: Version, games: int) -> Log:
        """Neither explores, and neither learns."""
        players = first.player._replace(epsilon=0.0), second.player._replace(epsilon=0.0)
        return self.arena.play(self.table, *players, self.dice, games)

    def round_robin(self, versions: Sequence[Version], games: int) -> list[Standing]:
        """Each starts `games` against each other. The best comes first, and of equals, the most trained."""
        wins = np.zeros((len(versions), len(versions)), np.int64)
        for first, second in permutations(range(len(versions)), 2):
            outcomes = self.match(versions[first], versions[second], games).outcomes
            wins[first, second] += np.count_nonzero(outcomes == WIN)
            wins[second, first] += np.count_nonzero(outcomes == LOSS)
        draws = 2 * games - wins - wins.T
        np.fill_diagonal(draws, 0)
        points = wins + draws / 2
        order = sorted(range(len(versions)), key=lambda at: (-points[at].sum(), -versions[at].episodes))
        return [
            Standing(
                versions[at],
                {
                    "name": versions[at].name,
                    "episodes": versions[at].episodes,
                    "wins": int(wins[at].sum()),
                    "draws": int(draws[at].sum()),
                    "losses": int(wins[:, at].sum()),
                    "points": float(points[at].sum()),
                    "against": {versions[other].name: float(points[at, other]) for other in order if other != at},
                },
            )
            for at in order
        ]

    def _with_room(self, old: Player | None) -> Player:
        capacity = len(self.table.positions)
        player = Player(np.zeros(capacity, np.float32), np.zeros(capacity, np.int32), self._epsilon)
        if old:
            player.utilities[: len(old.visits)], player.visits[: len(old.visits)] = old.utilities, old.visits
        return player

    def _trimmed(self, player: Player) -> Player:
        size = self.table.size[0]
        return Player(player.utilities[:size].copy(), player.visits[:size].copy(), player.epsilon)
