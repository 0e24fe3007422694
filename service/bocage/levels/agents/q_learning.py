"""A player that learns a level from nothing. How long that takes is a measure of the level's difficulty."""

from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.levels.agents import q_training
from bocage.levels.agents.agent import Agent
from bocage.levels.agents.q_models import QModel, QTable, new_network
from bocage.levels.agents.q_training import PRETRAINING_PASSES, RESET, Hyperparameters, ReplayBuffer, Transitions
from bocage.levels.arenas.arena import PlayResult
from bocage.levels.arenas.grid import GridArena
from bocage.levels.grid.grids import Mask
from bocage.levels.problem import Options

_WINDOW, _WINS = 10, 9
_MOST_THINGS_FOR_NETWORK = 32
_FEWEST_EPISODES, _MOST_USUAL_WORK = 500, 200_000_000


class QLearningSettings(Options):
    model: Literal["table", "network"] = "table"
    """What holds the values of moves: a table, or a small neural network."""
    demonstrations: list[str] = Field(default=[], max_length=1000)
    """Recorded plays to learn from first, each a string of moves as `solve` writes them."""
    epsilon: float = Field(default=0.05, ge=0, le=1)
    """The share of moves that are made at random."""
    rate: float = Field(default=0.3, gt=0, le=1)
    """The share of its error that one update takes from a value."""
    discount: float = Field(default=0.99, gt=0, le=1)
    """What a reward is worth for coming one step later."""
    memory: int = Field(default=10_000, ge=1, lt=2**31)
    """Steps that the replay memory holds. It drops its oldest."""
    batch: int = Field(default=8, ge=0, le=1024)
    """Steps that are drawn from the memory, and learnt again, after each step."""


class QLearning(Agent[GridArena, QLearningSettings]):
    name = "q_learning"
    description = "Learns a level by trial and error, and says how many episodes that took."
    plays = GridArena
    settings_model = QLearningSettings
    learns = True
    fallback = "planner"
    figures: ClassVar = {"episodes_needed": "The first episode at which 9 of the last 10 were won, if any."}
    warm_up_settings = ({"model": "table"}, {"model": "network"})

    def usual_episodes(self, arena: GridArena) -> int:
        """The reward comes about one step nearer to the start with each episode."""
        return max(_FEWEST_EPISODES, min(arena.usual_steps, _MOST_USUAL_WORK // self._most_work(arena, 1)))

    def cost(self, arena: GridArena, episodes: int) -> int:
        """Once a level is learnt, its episodes are short."""
        return self._most_work(arena, episodes) // 3 + 1

    def play(self, arena: GridArena, key: int, episodes: int) -> PlayResult:
        settings, limits = self.settings, self.limits
        if "memory" in settings.model_fields_set:
            limits.require("max_play_memory", settings.memory, "`memory`")
        limits.require("max_play_work", self._most_work(arena, episodes), "The work of so much learning")
        shown = self._demonstrations(arena)
        steps = episodes * arena.max_steps + len(shown.moves)
        seen = q_training.transitions_for(arena.grid, min(arena.most_positions(), steps + 1, limits.max_play_memory))
        memory, log = q_training.replay_buffer_for(min(settings.memory, steps + 1)), arena.new_log(episodes)
        hyper, rng = Hyperparameters(settings.epsilon, settings.discount, settings.batch), ArrayRng(key)
        if not q_training.train(self._model(arena, seen, rng), seen, shown, memory, hyper, rng.for_kernel(), log):
            cause = f"The level is too large for a learner, which has room for {len(seen.is_won):,} of its positions."
            raise limits.refusal("max_play_memory", cause)
        return arena.result_of(log)._replace(figures={"episodes_needed": episodes_needed(log.won)})

    def _demonstrations(self, arena: GridArena) -> ReplayBuffer:
        plays = self.settings.demonstrations
        self.limits.require("max_play_memory", sum(map(len, plays)), "The number of moves in `demonstrations`")
        shown, end = q_training.replay_buffer_for(sum(map(len, plays)) + len(plays)), 0
        for number, play in enumerate(plays):
            start, end = end, end + len(play) + 1
            shown.moves[start:end] = np.append(arena.read_moves(play, f"demonstrations.{number}"), RESET)
        return shown

    def _model(self, arena: GridArena, seen: Transitions, rng: ArrayRng) -> QModel:
        if self.settings.model == "table":
            return QTable(self.settings.rate, np.zeros(seen.following.shape, np.float32))
        if arena.things > _MOST_THINGS_FOR_NETWORK:
            most = f"The network follows at most {_MOST_THINGS_FOR_NETWORK} keys, doors and crates"
            raise InvalidField.named("model", f"{most}, and the level has {arena.things:,}. Use `table`.")
        return new_network(arena.grid, seen.positions.words, self.settings.rate, rng)

    def _most_work(self, arena: GridArena, episodes: int) -> int:
        moves, shown = len(arena.letters), sum(map(len, self.settings.demonstrations))
        updates = episodes * arena.max_steps * (2 + self.settings.batch) + shown * PRETRAINING_PASSES * moves
        return updates // 2 if self.settings.model == "table" else updates * (8 + 2 * moves + arena.things)


def episodes_needed(won: Mask) -> int | None:
    """Episodes count from 1, so it is 10 at the least."""
    wins = np.concatenate([[0], won.cumsum()])
    are_enough = wins[_WINDOW:] - wins[:-_WINDOW] >= _WINS
    return int(are_enough.argmax()) + _WINDOW if are_enough.any() else None
