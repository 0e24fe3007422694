"""Levels that meet their targets, by evolution or by local search."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.levels.evolution.archive import BinnedAxis
from bocage.levels.evolution.planning import RunPlan, plan_for
from bocage.levels.evolution.run import GenerationStats, Run
from bocage.levels.evolution.scored import Scored
from bocage.levels.evolution.setup import setup_for
from bocage.levels.evolution.spec import EvolveSpec, SearchSpec
from bocage.levels.evolution.state import RunState, captured, resume
from bocage.levels.genomes import Genomes
from bocage.levels.problem import Problem
from bocage.levels.scoring.objective import ScoredLevel

Ending = Literal["found", "budget", "scoring", "deadline"]

_HISTORY_BITS = 7
"""A search's history has every step up to 2 to this power, and then ever fewer."""
_FEW_EVALUATIONS = 200


class RunResult(NamedTuple):
    problem: Problem
    levels: list[ScoredLevel]
    """The best first."""
    history: list[GenerationStats]
    stopped: Ending
    state: RunState
    candidates: list[str] | None
    """The DNA that waits for the caller's scores."""
    axes: Sequence[BinnedAxis]
    elites: dict[tuple[int, int], ScoredLevel]
    """By their bins on the two axes."""
    warnings: list[Diagnostic]


def generate(
    spec: EvolveSpec | SearchSpec,
    context: Context,
    report: Callable[[GenerationStats], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
) -> RunResult:
    """`report` is given each entry of the history. Once `should_stop` is true, the result is the best so far."""
    with setup_for(spec, context) as setup:
        plan = plan_for(spec, setup)
        run, progress = plan.run, _Progress(plan.run, report, should_stop)
        waiting = resume(run, spec.state) if spec.state else None
        stopped = _tell(run, waiting, spec.scores or (), progress) if run.by_caller else _breed(plan, progress)
        result = _result(run, stopped, progress)
        return result._replace(warnings=[*setup.warnings, *result.warnings])


@dataclass
class _Progress:
    run: Run
    report: Callable[[GenerationStats], None] | None
    ask_to_stop: Callable[[], bool] | None
    history: list[GenerationStats] = field(default_factory=list)
    is_late: bool = False

    def note(self, population: Scored) -> None:
        self.history.append(self.run.stats(population))
        if self.report:
            self.report(self.history[-1])

    def should_stop(self) -> bool:
        self.is_late = self.is_late or bool(self.ask_to_stop and self.ask_to_stop())
        return self.is_late


def _breed(plan: RunPlan, progress: _Progress) -> Ending:
    run = plan.run
    last_generation = 2**62 if plan.generations is None else max(run.generation - 1, 0) + plan.generations
    last_evaluation = 2**62 if plan.evaluations is None else run.evaluations + plan.evaluations

    def is_over() -> bool:
        is_found = plan.stops_early and not run.judged and run.hall.is_complete
        return is_found or run.generation > last_generation or run.evaluations >= last_evaluation

    while not is_over():
        number = run.generation
        population = run.advance(last_evaluation - run.evaluations, progress.should_stop)
        is_late = not is_over() and progress.should_stop()
        is_listed = plan.evaluations is None or not number % (1 << max(number.bit_length() - _HISTORY_BITS, 0))
        if population and (is_listed or is_late or is_over()):
            progress.note(population)
        if is_late:
            return "deadline"
    return "found" if plan.stops_early and run.hall.is_complete else "budget"


def _tell(run: Run, waiting: Genomes | None, scores: Sequence[float], progress: _Progress) -> Ending:
    """Ends the generation that waited for the caller's scores."""
    if waiting is not None:
        if len(scores) != len(waiting):
            message = f"There are {len(scores):,}, for {len(waiting):,} candidates. Give one for each."
            raise InvalidField.named("scores", message)
        progress.note(run.tell(run.judge(waiting, np.array(scores, np.float64))))
    return "scoring"


def _result(run: Run, stopped: Ending, progress: _Progress) -> RunResult:
    """The levels are measured again, in earnest."""
    objective, problem, difficulty = run.objective, run.objective.problem, run.objective.difficulty
    candidates = run.ask() if run.by_caller else None
    state = captured(run, candidates)
    warnings = []
    if candidates is not None and not run.hall.levels:  # The caller has scored nothing yet, so the targets alone rank.
        run.hall.offer(run.judge(candidates, np.full(len(candidates), -np.inf)), run.confirmed)
    elif not run.hall.levels:
        run.hall.offer(run.judge(run.stand_ins()), lambda level: level)
        message = "Time ran out before the first generation was made, so this is the best of a few random levels."
        warnings.append(diagnostic("warning", "not-begun", message, TOP, "Lower `population`, or the size."))
    is_short = stopped == "budget" and bool(objective.played) and run.evaluations < _FEW_EVALUATIONS

    difficulty.name_idle_agent()
    progress.is_late = False  # From here on, it says whether any plays were left out.
    if not run.by_caller:
        difficulty.should_stop = progress.should_stop
    # A verdict or a cell that rests on a figure must keep to the plays that gave it.
    is_bound = run.axes or len(objective.prerequisites) < len(objective.targets)
    if objective.played and not is_bound and not difficulty.should_stop():
        difficulty.draw_again()

    assert run.hall.levels
    levels = sorted(_described(run, run.hall.levels), key=_merit)[::-1]
    elites = dict(_elites(run))
    warnings += objective.unknown_metrics(levels[0])
    if is_short:
        message = f"Only {run.evaluations:,} levels have been scored, since an agent takes long to play each."
        hint = "Go on from `state`, or lower `playtest.episodes`."
        warnings.append(diagnostic("warning", "few-evaluations", message, TOP, hint))
    dnas = (
        None
        if candidates is None
        else run.breeder.dnas(candidates) or [*map(problem.genome.write, run.breeder.rows(candidates))]
    )
    stopped = "deadline" if progress.is_late else stopped
    return RunResult(problem, levels, progress.history, stopped, state, dnas, run.axes, elites, warnings)


def _described(run: Run, levels: Scored) -> Iterator[ScoredLevel]:
    described = run.objective.describe(run.breeder.rows(levels.genomes), "fresh")
    if dnas := run.breeder.dnas(levels.genomes):
        described = (level._replace(dna=dna) for level, dna in zip(described, dnas, strict=True))
    for level, score in zip(described, levels.score.tolist(), strict=True):
        yield level._replace(score=None if np.isinf(score) else score) if run.by_caller else level


def _merit(level: ScoredLevel) -> tuple[float, float]:
    return level.fitness, -np.inf if level.score is None else level.score


def _elites(run: Run) -> Iterator[tuple[tuple[int, int], ScoredLevel]]:
    if run.axes and run.algorithm_state:
        elites = run.algorithm_state.members.at(np.argsort(run.algorithm_state.members.niche))
        cells = (divmod(niche, run.axes[1].bins) for niche in elites.niche.tolist())
        yield from zip(cells, _described(run, elites), strict=True)
