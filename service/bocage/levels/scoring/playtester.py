"""Has one agent play levels, and sums up how it fared."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.streams import Randomness
from bocage.levels.agents.table import AGENTS, agent_named
from bocage.levels.arenas.arena import Arena, PlayResult
from bocage.levels.arenas.table import ARENAS
from bocage.levels.genomes import Genomes
from bocage.levels.problem import Problem, read_options

SHARED_FIGURES = {
    "success_rate": "The share of episodes won: of a learner's last tenth, and of all of any other agent's.",
    "mean_steps": "The mean length of those episodes.",
}

_DECIMALS = 6
_FEWEST_POINTS, _MOST_POINTS, _EPISODES_FOR_A_POINT = 5, 50, 5


class AgentSpec(NamedTuple):
    """Who plays, and how. What is None is the problem's or the agent's default."""

    agent: str | None = None
    episodes: int | None = None
    max_steps: int | None = None
    settings: Mapping[str, Any] = {}


def playtest_key(randomness: Randomness) -> int:
    return randomness.below(2**64, b"playtest")


class Playtester:
    def __init__(self, problem: Problem, spec: AgentSpec, limits: Limits, within: str = "") -> None:
        """`within` is where the spec stands in a request, with its dot."""
        kind = agent_named(spec.agent, problem.name, f"{within}agent")
        for name in spec.settings:
            if name not in kind.settings_model.model_fields:
                owners = [agent.name for agent in AGENTS.values() if name in agent.settings_model.model_fields]
                message = f"`{kind.name}` has no use for it. It is for {listing(owners)}."
                raise InvalidField.named(within + name, message)
        self.agent = kind(read_options(kind.settings_model, spec.settings, within), limits)
        self._problem, self._spec, self._limits = problem, spec, limits
        limits.require("max_episodes", spec.episodes or 1, "`episodes`")

    def arena_of(self, genes: Genomes) -> Arena:
        return ARENAS[self._problem.name](self._problem, genes, self._spec.max_steps, self._limits)

    def cost(self, arena: Arena) -> int:
        return self.agent.cost(arena, self._episodes(arena))

    def play(self, arena: Arena, key: int) -> PlayResult:
        episodes = self._episodes(arena)
        self._limits.require("max_episodes", episodes, "The number of episodes")
        self._limits.require("max_play_work", self.cost(arena), f"The work of {episodes:,} episodes")
        return self.agent.play(arena, key, episodes)

    def figures(self, result: PlayResult) -> dict[str, float | None]:
        judged = slice(-max(len(result.won) // 10, 1) if self.agent.learns else 0, None)
        own = {name: None if value is None else round(value, _DECIMALS) for name, value in result.figures.items()}
        return {"success_rate": _mean(result.won[judged]), "mean_steps": _mean(result.steps[judged]), **own}

    def _episodes(self, arena: Arena) -> int:
        return self._spec.episodes or self.agent.usual_episodes(arena)


def curve_of(result: PlayResult) -> list[Any]:
    """The episodes in even stretches, each with its last episode's number."""
    episodes = len(result.won)
    points = min(max(episodes // _EPISODES_FOR_A_POINT, _FEWEST_POINTS), _MOST_POINTS, episodes)
    return [
        {"episode": end, "success_rate": _mean(result.won[start:end]), "mean_steps": _mean(result.steps[start:end])}
        for start, end in pairwise(episodes * point // points for point in range(points + 1))
    ]


def _mean(values: Any) -> float:
    return round(float(np.mean(values)), _DECIMALS)
