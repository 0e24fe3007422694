"""Levels, by a genetic algorithm."""

from collections.abc import Callable
from dataclasses import replace

from bocage.core.limits import Limits
from bocage.jobs.levels.runs import answer_to
from bocage.jobs.levels.runs import respond as respond
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.levels.runs import EvolveRequest, Moment, RunAnswer
from bocage.language.library import Library
from bocage.levels.problems import PROBLEMS


def evolve_levels(
    request: EvolveRequest,
    *,
    library: Library | None = None,
    limits: Limits | None = None,
    progress: Callable[[Moment], None] | None = None,
) -> RunAnswer:
    """The answer that `POST /v1/levels/evolve` gives. `progress` is called with each entry of the history."""
    return answer_to(replace(prepare(request, library, limits), report=progress))


def warm_up() -> None:
    """Breeds each problem once, so that no request compiles a kernel."""
    for name, problem in PROBLEMS.items():
        if not problem.scored_by_caller:
            evolve_levels(
                EvolveRequest(problem=name, seed=0, population=2, generations=1, stop_early=False, crossover_rate=1)
            )
