"""What a level is to be."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bocage.core.limits import Limits
from bocage.levels.problem import Problem, Range, Setup
from bocage.levels.problems import make_problem
from bocage.levels.scoring.playtester import AgentSpec


@dataclass(frozen=True)
class LevelSpec:
    """Its fields mean what those of a request do."""

    problem: str
    options: Mapping[str, object] = field(default_factory=dict)
    legend: Mapping[str, str] = field(default_factory=dict)
    preset: str | None = None
    targets: Mapping[str, Range | None] = field(default_factory=dict)
    maximize: str | None = None
    playtest: AgentSpec | None = None
    playtest_seed: int = 0
    """Every level is played with it, whatever the context, so that its figures depend on its DNA alone."""

    def setup(self, limits: Limits, sample: str | None = None, field: str = "dna", key: int = 0) -> Setup:
        return Setup(self.options, self.legend, limits, sample, field, self.preset, key)

    def problem_for(self, limits: Limits, sample: str | None = None, field: str = "dna", key: int = 0) -> Problem:
        """`sample` is DNA or a template, which sets the size, and `field` is what an error in it names."""
        return make_problem(self.problem, self.setup(limits, sample, field, key))
