"""The table of agents. A new one is a file here, and a line below."""

from typing import Any, TypeAlias

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.levels.agents.agent import Agent
from bocage.levels.agents.entropic import Entropic
from bocage.levels.agents.gunner import Gunner
from bocage.levels.agents.planner import Planner
from bocage.levels.agents.q_learning import QLearning
from bocage.levels.agents.random import RandomAgent
from bocage.levels.agents.self_play import SelfPlay
from bocage.levels.arenas.table import ARENAS

Kind: TypeAlias = type[Agent[Any, Any]]

_ALL: list[Kind] = [
    QLearning,
    Planner,
    SelfPlay,
    Entropic,
    Gunner,
    RandomAgent,
]
AGENTS = {agent.name: agent for agent in _ALL}


def agents_for(problem: str) -> dict[str, Kind]:
    """Those that suit a problem. The first is its default."""
    return {name: agent for name, agent in AGENTS.items() if issubclass(ARENAS.get(problem, object), agent.plays)}


def agent_named(name: str | None, problem: str, field: str) -> Kind:
    suited = agents_for(problem)
    if not suited:
        message = f"No agent plays `{problem}`. These problems can be played: {listing(ARENAS, most=30)}."
        raise InvalidField.named(field, message)
    if name is None:
        return next(iter(suited.values()))
    if name in suited:
        return suited[name]
    if name in AGENTS:
        raise InvalidField.named(field, f"`{name}` does not play `{problem}`. These do: {listing(suited)}.")
    hint = f"{did_you_mean(name, suited)} These play `{problem}`: {listing(suited)}.".strip()
    raise InvalidField.named(field, f"There is no agent `{excerpt(name)}`. {hint}")
