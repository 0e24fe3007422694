"""What a run is to find, and how. A field means what it does in a request, and None is a default that suits the DNA."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bocage.levels.evolution.state import RunState
from bocage.levels.learning.model import Model
from bocage.levels.scoring.spec import LevelSpec
from bocage.quests.loading import TextSpec


class AxisSpec(NamedTuple):
    metric: str
    min: float | None = None
    max: float | None = None
    bins: int = 12


@dataclass(frozen=True, kw_only=True)
class RunSpec(LevelSpec):
    count: int = 1
    stop_early: bool | None = None
    fixed: str | None = None
    free: str = "?"
    symmetry: Literal["left_right", "top_bottom", "both"] | None = None
    mutation: str | None = None
    patience: int | None = None
    grammar: TextSpec | None = None
    model: Model | None = None
    scoring: Literal["problem", "caller"] | None = None
    scores: Sequence[float] | None = None
    state: RunState | None = None


@dataclass(frozen=True, kw_only=True)
class EvolveSpec(RunSpec):
    algorithm: Literal["genetic", "steady_state", "map_elites"] = "genetic"
    population: int | None = None
    generations: int | None = None
    elites: int | None = None
    offspring: int | None = None
    selection: Literal["tournament", "roulette", "rank", "uniform"] | None = None
    tournament_size: int | None = None
    crossover: str | None = None
    crossover_rate: float | None = None
    mutation_rate: float = 1
    axes: Sequence[AxisSpec] = ()


@dataclass(frozen=True, kw_only=True)
class SearchSpec(RunSpec):
    algorithm: Literal["hill_climb", "anneal", "gradient"] = "anneal"
    dna: str | None = None
    level: int | None = None
    max_evaluations: int | None = None
    neighbours: int = 32
