"""Learns a game by playing both sides, with a value for each position that it meets."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from bocage.levels.agents.agent import Agent
from bocage.levels.agents.tournament import Checkpoint, League
from bocage.levels.arenas.arena import PlayResult
from bocage.levels.arenas.games import GameArena, fairness_of
from bocage.levels.games.demonstrations import read_demonstrations
from bocage.levels.games.play import Demonstrations, GameLog
from bocage.levels.problem import Options

_MAIN = "self"
_CHECKPOINTS = (8, 4, 2)
"""A checkpoint is kept when the episodes so far are the whole divided by each of these."""
_RIVALS, _WINNERS = 3, 2
_PASSES = 10
"""Through the records, so that one game outweighs the first few of self-play."""
_FEWEST_EPISODES, _MOST_EPISODES, _EPISODES_FOR_A_POSITION = 1000, 20_000, 20
_USUAL_MOVES, _USUAL_WORK = 250_000, 100_000_000


class SelfPlaySettings(Options):
    epsilon: float = Field(default=0.1, ge=0, le=1)
    """The share of moves that are made at random, to explore."""
    rate: float = Field(default=0.03, gt=0, le=1)
    """How far a value moves toward a game's result. A higher one lets a run of bad luck spoil the values."""
    demonstrations: list[Any] = Field(default=[])
    """Recorded games, to learn from first."""
    tournament_games: int = Field(default=10, ge=1, le=10_000)
    """How many games each player starts against each other, in a tournament."""
    most_values: int = Field(default=200, ge=0, le=100_000)
    """The most positions in the answer's `values`."""


class SelfPlay(Agent[GameArena, SelfPlaySettings]):
    name = "self_play"
    description = "Learns a two-player game against itself. It wins an episode by then beating a random player."
    plays = GameArena
    settings_model = SelfPlaySettings
    learns = True
    figures: ClassVar[Mapping[str, str]] = {
        "first_player_share": "The first player's share of the points in the last tenth of self-play. A half is fair.",
        "draw_rate": "The share of those games that were drawn.",
        "positions": "Positions that the learner has a value for.",
    }
    warm_up_settings = ({"tournament_games": 1},)

    def play(self, arena: GameArena, key: int, episodes: int) -> PlayResult:
        settings = self.settings
        demos = read_demonstrations(arena.game, settings.demonstrations, "demonstrations")
        league = League(arena, key, self._capacity(arena, episodes, demos), settings.epsilon, settings.rate)
        entrants = _entrants(league, demos, episodes)
        ranked, heats = league.round_robin(entrants, settings.tournament_games)
        finalists = [league.trained(winner, episodes) for winner in _winners(ranked)]
        ranked, final = league.round_robin([*entrants, *finalists], settings.tournament_games)
        champion = next(checkpoint for checkpoint in ranked if checkpoint.episodes == episodes)
        return self._result(league, champion, {"champion": champion.name, "heats": heats, "final": final})

    def usual_episodes(self, arena: GameArena) -> int:
        wanted = min(max(_EPISODES_FOR_A_POSITION * arena.game.most_positions, _FEWEST_EPISODES), _MOST_EPISODES)
        affordable = min(_USUAL_MOVES // arena.longest, _USUAL_WORK // (3 * _cost_of_game(arena)))
        return max(min(wanted, affordable), 1)

    def cost(self, arena: GameArena, episodes: int) -> int:
        rivals = _rivals_for(len(self.settings.demonstrations))
        players = 1 + len(_CHECKPOINTS) + rivals + _WINNERS
        matches = 2 * players * (players - 1) * self.settings.tournament_games
        games = episodes * (2 + rivals + bool(rivals)) + matches
        return games * _cost_of_game(arena) + len(self.settings.demonstrations) * 2 * _PASSES * arena.longest

    def _capacity(self, arena: GameArena, episodes: int, demos: Demonstrations) -> int:
        games = episodes * (_WINNERS + 1 + _rivals_for(len(demos.firsts)))
        positions = games * arena.longest + len(demos.positions)
        return min(positions, arena.game.most_positions, self.limits.max_play_memory)

    def _result(self, league: League, champion: Checkpoint, tournament: dict[str, Any]) -> PlayResult:
        arena, log = league.arena, _joined(champion.logs)
        fairness = fairness_of(log.outcomes[-max(len(log.outcomes) // 10, 1) :])
        lead, finished = fairness["first_wins"] - fairness["second_wins"], 1 - fairness["unfinished"]
        figures = {
            "first_player_share": (1 + lead / finished) / 2 if finished else None,
            "draw_rate": fairness["draws"],
            "positions": int(np.count_nonzero(champion.player.visits)),
        }
        extra = {"fairness": fairness, "values": self._values(league, champion), "tournament": tournament}
        replay = arena.last_game(league.match(champion, champion, 1))
        return arena.result(log, replay)._replace(figures=figures, extra=extra)

    def _values(self, league: League, checkpoint: Checkpoint) -> list[dict[str, Any]]:
        """The positions that it met most often, from the best for the side to move to the worst."""
        (utilities, visits, _), arena = checkpoint.player, league.arena
        known = np.flatnonzero(visits)
        shown = known[np.argsort(-visits[known], kind="stable")[: self.settings.most_values]]
        return [
            {
                "position": arena.problem.genome.write(arena.game.genes_at(league.table.words[number])),
                "value": round((float(utilities[number]) + 1) / 2, 4),
                "visits": int(visits[number]),
            }
            for number in shown[np.argsort(-utilities[shown], kind="stable")]
        ]


def _entrants(league: League, demos: Demonstrations, episodes: int) -> list[Checkpoint]:
    """Checkpoints, up to half way, of a learner that knows all the records, and rivals that each know a share."""
    checkpoints = [league.pretrained(_MAIN, demos, _PASSES)]
    for played in sorted({episodes // part for part in _CHECKPOINTS} - {0}):
        checkpoints.append(league.trained(checkpoints[-1], played))
    rivals = _rivals_for(len(demos.firsts))
    pretrained = [league.pretrained(f"rival{at + 1}", demos.share(at, rivals), _PASSES) for at in range(rivals)]
    return checkpoints + [league.trained(rival, episodes // 2) for rival in pretrained]


def _winners(ranked: Sequence[Checkpoint]) -> list[Checkpoint]:
    """The best checkpoint of each of the best families."""
    best: dict[str, Checkpoint] = {}
    for checkpoint in ranked:
        best.setdefault(checkpoint.family, checkpoint)
    return [*best.values()][:_WINNERS]


def _rivals_for(demos: int) -> int:
    return min(demos, _RIVALS) if demos > 1 else 0


def _cost_of_game(arena: GameArena) -> int:
    return arena.longest * (arena.game.breadth + 2)


def _joined(logs: Sequence[GameLog]) -> GameLog:
    outcomes, lengths, beat_chance, visits, failures = zip(*logs, strict=True)
    games = np.concatenate(outcomes), np.concatenate(lengths), np.concatenate(beat_chance)
    return GameLog(*games, np.sum(visits, axis=0), np.sum(failures, axis=0))
