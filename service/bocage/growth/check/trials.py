"""Grows a grammar under a few seeds, to size its generations and to find the mistakes that show only in growing."""

from collections.abc import Callable, Sequence
from itertools import islice

from bocage.core.context import Context
from bocage.core.errors import LimitExceeded
from bocage.core.limits import Limits
from bocage.growth.check.analysis import GenerationSize, GrowthAnalysis
from bocage.growth.check.forecast import TOO_MANY, expected_sizes, is_random
from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.engine.generations import run
from bocage.growth.engine.outcome import Growth
from bocage.growth.kernels.world import World
from bocage.growth.runner import Runner
from bocage.language.values import plain_number

EmptyWorld = Callable[[GrowthProgram, BoundProgram, Limits], World]

_SEEDS = 8
_MOST_TRIAL_WORK = 60_000_000
"""Shared among the seeds, so that `check` stays quick."""
_MOST_ROWS = 1000

_Sizes = Sequence[tuple[float, float]]


def analyse(
    program: GrowthProgram, bound: BoundProgram, empty_world: EmptyWorld, limits: Limits
) -> tuple[GrowthAnalysis, LimitExceeded | None]:
    """With the refusal that a trial met, if a request would meet it too."""
    trials, complete, refusal = _try(program, bound, empty_world, limits)
    if forecast := expected_sizes(program, bound):
        wanted = _MOST_ROWS + 1 if bound.iterations is None else bound.iterations + 1
        sizes, exact = list(islice(forecast, min(wanted, _MOST_ROWS + 1))), True
        complete = len(sizes) == wanted or sizes[-1][0] < TOO_MANY
    else:
        sizes, exact = _means(trials, complete), not is_random(program)
    rows = [
        GenerationSize(generation=number, modules=_tidy(modules), segments=_tidy(segments))
        for number, (modules, segments) in enumerate(sizes[:_MOST_ROWS])
    ]
    complete = complete and len(sizes) <= _MOST_ROWS
    return GrowthAnalysis(functional=program.functional, generations=rows, exact=exact, complete=complete), refusal


def _try(
    program: GrowthProgram, bound: BoundProgram, empty_world: EmptyWorld, limits: Limits
) -> tuple[list[_Sizes], bool, LimitExceeded | None]:
    """The sizes under each seed, whether all grew to the end, and the refusal."""
    trials: list[_Sizes] = []
    work_left = min(_MOST_TRIAL_WORK, limits.max_growth_work)
    for seed in range(_SEEDS if is_random(program) else 1):
        own_limits, growth = limits.model_copy(update={"max_growth_work": work_left}), Growth()
        runner = Runner(program, bound, empty_world(program, bound, own_limits), Context.root(seed, limits=own_limits))
        try:
            run(runner, growth, most_segments=limits.max_segments)
        except LimitExceeded as refusal:
            is_real = refusal.extra["limit"] != "max_growth_work" or work_left == limits.max_growth_work
            if trials and not is_real:
                break
            return [*trials, growth.sizes], False, refusal if is_real else None
        trials.append(growth.sizes)
        work_left = int(runner.state["work_left"])
    return trials, True, None


def _means(trials: list[_Sizes], complete: bool) -> list[tuple[float, float]]:
    """A trial that has ended keeps its last size. If the last trial was stopped, nothing is known beyond it."""
    rows = max(map(len, trials)) if complete else len(trials[-1])
    each = ([trial[min(number, len(trial) - 1)] for trial in trials] for number in range(rows))
    return [(sum(one[0] for one in row) / len(row), sum(one[1] for one in row) / len(row)) for row in each]


def _tidy(size: float) -> float:
    return plain_number(round(float(size), 2))
