"""Turns metrics into a verdict: whether a level meets its targets, how nearly, and how well it scores."""

from collections.abc import Collection, Mapping
from itertools import compress
from math import inf, isfinite
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import excerpt
from bocage.levels.genomes import Genomes
from bocage.levels.problem import Metrics, Problem, Range
from bocage.levels.scoring.difficulty import Examiner
from bocage.levels.scoring.quantities import Quantity

Rigour = Literal["quick", "exact", "fresh"]
"""Estimates, which steer breeding; the true measures; or those, with agents' figures from fresh seeds."""

_DECIMALS = 6
_BEST_INFEASIBLE = 1 - 10.0**-_DECIMALS


class Verdicts(NamedTuple):
    """For each level of a population."""

    feasible: NDArray[np.bool_]
    fitness: NDArray[np.float64]
    """From 0 to 1, and 1 just where the level is feasible."""
    score: NDArray[np.float64]
    """0 without `maximize`, and minus infinity where that has no value."""
    metrics: Metrics


class Target(NamedTuple):
    quantity: Quantity
    range: Range

    def shortfall(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """How far outside the range each value is, in halves of the bound that it misses. NaN is endlessly far."""
        low, high = self.range
        under = 0.0 if low is None else np.maximum(low - values, 0) / (abs(low) / 2 or 1)
        over = 0.0 if high is None else np.maximum(values - high, 0) / (abs(high) / 2 or 1)
        return np.where(np.isnan(values), inf, under + over)


class Objective:
    """A problem's own targets, then a preset's, then the request's: each replaces one of the same name."""

    def __init__(
        self,
        problem: Problem,
        targets: Mapping[str, Range | None] | None = None,
        maximize: str | None = None,
        preset: str | None = None,
        examiner: Examiner | None = None,
    ) -> None:
        self.problem, self.examiner = problem, examiner
        asked = {text.strip(): wanted for text, wanted in sorted((targets or {}).items())}
        ranges: dict[str, Range | None] = {**problem.targets, **problem.implied_targets(asked)}
        ranges |= {**(problem.presets[preset].targets if preset else {}), **asked}
        quantities = {text: self.quantity(text, f"targets.{excerpt(text)}") for text in ranges}
        self.targets = [Target(quantities[text], wanted) for text, wanted in ranges.items() if wanted is not None]
        self.maximize = None if maximize is None else self.quantity(maximize, "maximize")
        self.needs = {name for target in self.targets for name in target.quantity.needs}
        self.needs |= self.maximize.needs if self.maximize else set()

    @property
    def cost(self) -> int:
        """Of judging one level."""
        return self.problem.cost + (self.examiner.cost() if self.examiner else 0)

    @property
    def played(self) -> Collection[str]:
        """The agents' figures that have been named."""
        return self.examiner.named if self.examiner else ()

    @property
    def prerequisites(self) -> list[Target]:
        """The targets that a level must meet before an agent plays it."""
        return [target for target in self.targets if target.quantity.needs.isdisjoint(self.played)]

    def quantity(self, text: str, field: str) -> Quantity:
        return Quantity(text, self.problem, field, self.examiner)

    @property
    def is_estimated(self) -> bool:
        """Whether the quick verdicts that steer breeding may differ from those of an answer."""
        return not self.needs.isdisjoint({*self.problem.estimated, *self.played})

    def name_idle_agent(self) -> None:
        if self.examiner:
            self.examiner.name_idle_agent()

    def measure(self, genomes: Genomes, also: Collection[str] = (), rigour: Rigour = "quick") -> Metrics:
        """What the targets and `maximize` name, and `also`. Agents play only the levels that meet the other targets."""
        wanted = self.needs.union(also)
        measure = self.problem.estimate if rigour == "quick" else self.problem.measure
        metrics = measure(genomes, wanted.difference(self.played))
        if self.examiner and (figures := wanted.intersection(self.played)):
            _, worthy = _closeness(self.prerequisites, genomes, metrics)
            metrics = metrics | self.examiner.measure(genomes, figures, worthy, fresh=rigour == "fresh")
        return metrics

    def judge(self, genomes: Genomes, also: Collection[str] = (), rigour: Rigour = "quick") -> Verdicts:
        metrics = self.measure(genomes, also, rigour)
        closeness, feasible = _closeness(self.targets, genomes, metrics)
        fitness = np.where(feasible, 1.0, np.minimum(closeness / max(len(self.targets), 1), _BEST_INFEASIBLE))
        score = self.maximize.values(genomes, metrics) if self.maximize else np.zeros(len(genomes))
        return Verdicts(feasible, fitness, np.where(np.isnan(score), -inf, score), metrics)

    def describe(self, genomes: Genomes, rigour: Rigour = "exact", *, with_targets: bool = False) -> list[Any]:
        """Each level as an answer has it: its metrics, the targets that it misses and, if asked, all the targets."""
        verdicts = self.judge(genomes, [*self.problem.metrics, *self.played], rigour)
        values = [target.quantity.values(genomes, verdicts.metrics) for target in self.targets]
        with np.errstate(over="ignore"):
            shortfalls = [target.shortfall(column) for target, column in zip(self.targets, values, strict=True)]

        def readings(level: int) -> list[dict[str, Any]]:
            return [
                {"target": target.quantity.text, "value": _plain(column[level]), **bounds_of(target.range)}
                for target, column in zip(self.targets, values, strict=True)
            ]

        return [
            {
                "dna": self.problem.genome.write(genes),
                **({"xsb": xsb} if (xsb := self.problem.xsb_of(genes)) else {}),
                "feasible": bool(verdicts.feasible[level]),
                "fitness": round(float(verdicts.fitness[level]), _DECIMALS),
                "score": _plain(verdicts.score[level]) if self.maximize else None,
                "metrics": self._metrics_of(verdicts.metrics, level),
                "missed": [*compress(readings(level), (shortfall[level] for shortfall in shortfalls))],
                **({"targets": readings(level)} if with_targets else {}),
            }
            for level, genes in enumerate(genomes)
        ]

    def _metrics_of(self, metrics: Metrics, level: int) -> dict[str, float]:
        """One that has no value is left out."""
        values = {name: _plain(metrics[name][level]) for name in (*self.problem.metrics, *self.played)}
        return {name: value for name, value in values.items() if value is not None}


def _closeness(
    targets: list[Target], genomes: Genomes, metrics: Metrics
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """For each level: a sum, to which each target adds 1 at most; and whether it meets them all."""
    closeness, feasible = np.zeros(len(genomes)), np.ones(len(genomes), np.bool_)
    with np.errstate(over="ignore"):
        for target in targets:
            shortfall = target.shortfall(target.quantity.values(genomes, metrics))
            closeness += 1 / (1 + shortfall)
            feasible &= shortfall == 0
    return closeness, feasible


def bounds_of(wanted: Range) -> dict[str, float | None]:
    return {end: _plain(bound) for end, bound in wanted._asdict().items() if bound is not None}


def _plain(number: float) -> float | None:
    if not isfinite(number := float(number)):
        return None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
