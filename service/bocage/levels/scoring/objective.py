"""Turns metrics into a verdict: whether a level meets its targets, how nearly, and how well it scores."""

from collections.abc import Collection, Iterator
from itertools import compress
from math import inf, isfinite
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, excerpt, listing
from bocage.core.limits import Limits
from bocage.levels.genomes import Genomes
from bocage.levels.problem import Metrics, Problem, Range
from bocage.levels.scoring.difficulty import DifficultyScorer
from bocage.levels.scoring.quantities import Quantity
from bocage.levels.scoring.spec import LevelSpec

Fidelity = Literal["quick", "exact", "fresh"]
"""Estimates, which steer breeding; the true measures; or those, with agents' figures from fresh seeds."""

_DECIMALS = 6
_BEST_INFEASIBLE = 1 - 10.0**-_DECIMALS


class Evaluations(NamedTuple):
    """For each level of a population."""

    feasible: NDArray[np.bool_]
    fitness: NDArray[np.float64]
    """From 0 to 1, and 1 just where the level is feasible."""
    score: NDArray[np.float64]
    """0 without `maximize`, and minus infinity where that has no value."""
    metrics: Metrics


class ScoredLevel(NamedTuple):
    """`missed` and `targets` have each target's text, its value and its bounds. A metric with no value is left out."""

    genes: Genomes
    dna: str
    xsb: str | None
    feasible: bool
    fitness: float
    score: float | None
    metrics: dict[str, float]
    missed: list[dict[str, Any]]
    targets: list[dict[str, Any]]


class CompiledTarget(NamedTuple):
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

    def __init__(self, spec: LevelSpec, problem: Problem, limits: Limits) -> None:
        self.problem, self.difficulty = problem, DifficultyScorer(problem, spec.playtest, spec.playtest_seed, limits)
        self.played: Collection[str] = self.difficulty.named
        """The agents' figures that have been named so far."""
        asked = {text.strip(): wanted for text, wanted in sorted(spec.targets.items())}
        ranges: dict[str, Range | None] = {**problem.targets, **problem.implied_targets(asked)}
        ranges |= {**(problem.presets[spec.preset].targets if spec.preset else {}), **asked}
        quantities = {text: self.quantity(text, f"targets.{excerpt(text)}") for text in ranges}
        self.targets = [CompiledTarget(quantities[text], wanted) for text, wanted in ranges.items() if wanted]
        self.maximize = None if spec.maximize is None else self.quantity(spec.maximize, "maximize")
        self.needs = {name for target in self.targets for name in target.quantity.needs}
        self.needs |= self.maximize.needs if self.maximize else set()

    @property
    def cost(self) -> int:
        """Of judging one level."""
        return self.problem.cost + self.difficulty.cost()

    @property
    def prerequisites(self) -> list[CompiledTarget]:
        """The targets that a level must meet before an agent plays it."""
        return [target for target in self.targets if target.quantity.needs.isdisjoint(self.played)]

    def quantity(self, text: str, field: str) -> Quantity:
        return Quantity(text, self.problem, field, self.difficulty)

    def judge(self, genomes: Genomes, also: Collection[str] = (), fidelity: Fidelity = "quick") -> Evaluations:
        """Measures what the targets and `maximize` name, and `also`. Agents play only what meets the other targets."""
        wanted = self.needs.union(also)
        measure = self.problem.estimate if fidelity == "quick" else self.problem.measure
        metrics = measure(genomes, wanted.difference(self.played))
        if figures := wanted.intersection(self.played):
            _, worthy = _closeness(self.prerequisites, genomes, metrics)
            metrics = metrics | self.difficulty.measure(genomes, figures, worthy, fresh=fidelity == "fresh")
        closeness, feasible = _closeness(self.targets, genomes, metrics)
        fitness = np.where(feasible, 1.0, np.minimum(closeness / max(len(self.targets), 1), _BEST_INFEASIBLE))
        score = self.maximize.values(genomes, metrics) if self.maximize else np.zeros(len(genomes))
        return Evaluations(feasible, fitness, np.where(np.isnan(score), -inf, score), metrics)

    def describe(self, genomes: Genomes, fidelity: Fidelity = "exact") -> Iterator[ScoredLevel]:
        problem, names = self.problem, [*self.problem.metrics, *self.played]
        feasible, fitness, score, metrics = self.judge(genomes, names, fidelity)
        values = [target.quantity.values(genomes, metrics) for target in self.targets]
        with np.errstate(over="ignore"):
            shortfalls = [target.shortfall(column) for target, column in zip(self.targets, values, strict=True)]
        for level, genes in enumerate(genomes):
            readings = [
                {"target": target.quantity.text, "value": _plain(column[level]), **bounds_of(target.range)}
                for target, column in zip(self.targets, values, strict=True)
            ]
            yield ScoredLevel(
                genes=genes,
                dna=problem.genome.write(genes),
                xsb=problem.xsb_of(genes),
                feasible=bool(feasible[level]),
                fitness=round(float(fitness[level]), _DECIMALS),
                score=_plain(score[level]) if self.maximize else None,
                metrics={name: value for name in names if (value := _plain(metrics[name][level])) is not None},
                missed=[*map(dict, compress(readings, (shortfall[level] for shortfall in shortfalls)))],
                targets=readings,
            )

    def unknown_metrics(self, level: ScoredLevel) -> Iterator[Diagnostic]:
        problem = self.problem
        unknown = [name for name in problem.metrics if name in problem.estimated and name not in level.metrics]
        if unknown and level.metrics.get("legal", 1):
            message = f"The search ran out of states, so it is not known whether a target on {listing(unknown)} is met."
            yield diagnostic("warning", "not-known", message, TOP, "Raise `options.search_nodes`.")


def _closeness(
    targets: list[CompiledTarget], genomes: Genomes, metrics: Metrics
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
