"""Has one agent play levels, and sums up how it fared."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.levels.agents.table import AGENTS, agent_named
from bocage.levels.arenas.arena import Arena, Record
from bocage.levels.arenas.table import ARENAS
from bocage.levels.genomes import Genomes
from bocage.levels.problem import Problem, read_options

SHARED_FIGURES = {
    "success_rate": "The share of episodes won: of a learner's last tenth, and of all of any other agent's.",
    "mean_steps": "The mean length of those episodes.",
}

_DECIMALS = 6
_FEWEST_POINTS, _MOST_POINTS, _EPISODES_FOR_A_POINT = 5, 50, 5


class Brief(NamedTuple):
    """What a request says about its agent."""

    key: int
    agent: str | None = None
    episodes: int | None = None
    max_steps: int | None = None
    settings: Mapping[str, Any] = {}
    within: str = ""
    """Where these stand in the request, with its dot."""


class Trial:
    def __init__(self, problem: Problem, brief: Brief, limits: Limits) -> None:
        kind = agent_named(brief.agent, problem.name, f"{brief.within}agent")
        for name in brief.settings:
            if name not in kind.settings_model.model_fields:
                owners = [agent.name for agent in AGENTS.values() if name in agent.settings_model.model_fields]
                message = f"`{kind.name}` has no use for it. It is for {listing(owners)}."
                raise InvalidField.named(brief.within + name, message)
        self.agent = kind(read_options(kind.settings_model, brief.settings, brief.within), limits)
        self._problem, self._brief, self._limits = problem, brief, limits
        limits.require("max_episodes", brief.episodes or 1, "`episodes`")

    def arena_of(self, genes: Genomes) -> Arena:
        return ARENAS[self._problem.name](self._problem, genes, self._brief.max_steps, self._limits)

    def cost(self, arena: Arena) -> int:
        return self.agent.cost(arena, self._episodes(arena))

    def play(self, arena: Arena, key: int | None = None) -> Record:
        episodes = self._episodes(arena)
        self._limits.require("max_episodes", episodes, "The number of episodes")
        self._limits.require("max_play_work", self.cost(arena), f"The work of {episodes:,} episodes")
        return self.agent.play(arena, self._brief.key if key is None else key, episodes)

    def figures(self, record: Record) -> dict[str, float | None]:
        judged = slice(-max(len(record.won) // 10, 1) if self.agent.learns else 0, None)
        own = {name: None if value is None else round(value, _DECIMALS) for name, value in record.figures.items()}
        return {"success_rate": _mean(record.won[judged]), "mean_steps": _mean(record.steps[judged]), **own}

    def _episodes(self, arena: Arena) -> int:
        return self._brief.episodes or self.agent.usual_episodes(arena)


def curve_of(record: Record) -> list[Any]:
    """The episodes in even stretches, each with its last episode's number."""
    episodes = len(record.won)
    points = min(max(episodes // _EPISODES_FOR_A_POINT, _FEWEST_POINTS), _MOST_POINTS, episodes)
    return [
        {"episode": end, "success_rate": _mean(record.won[start:end]), "mean_steps": _mean(record.steps[start:end])}
        for start, end in pairwise(episodes * point // points for point in range(points + 1))
    ]


def _mean(values: Any) -> float:
    return round(float(np.mean(values)), _DECIMALS)
