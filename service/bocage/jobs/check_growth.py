"""The part of `check` that is for growth grammars."""

from collections.abc import Callable, Sequence
from itertools import islice

from bocage.core.context import Context
from bocage.core.diagnostics import TOP
from bocage.core.errors import InvalidField, LimitExceeded
from bocage.core.limits import Limits
from bocage.growth.check.analysis import GenerationSize, GrowthAnalysis
from bocage.growth.check.forecast import TOO_MANY, expected_sizes, is_random
from bocage.growth.compile.program import Bound, Program
from bocage.growth.driver import growth_program, iterations_remedy
from bocage.growth.engine import Growth, run
from bocage.growth.kernels.world import World
from bocage.growth.runner import Runner
from bocage.growth.vocabulary import Vocabulary
from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.road_plans import plan_of
from bocage.jobs.schemas.check import CheckAnswer, CheckRequest
from bocage.jobs.schemas.roads import RoadsRequest
from bocage.language.report import Report
from bocage.language.syntax import Kind
from bocage.language.values import plain_number
from bocage.quests.rules.program import DEFAULT_MAX_STEPS
from bocage.roads.grow.street_map import StreetMap
from bocage.roads.grow.vocabulary import ROADS, classes_of, rules_of
from bocage.trees.grow.space import Space
from bocage.trees.grow.vocabulary import TREES
from bocage.trees.grow.volumes import NO_VOLUMES

_EmptyWorld = Callable[[Program, Bound, Limits], World]


def _open_space(program: Program, bound: Bound, limits: Limits) -> World:
    return Space(NO_VOLUMES, NO_VOLUMES, limits)


def _default_map(program: Program, bound: Bound, limits: Limits) -> World:
    classes = classes_of(program)
    plan = plan_of(RoadsRequest(), [one.road_class.name for one in classes], limits)
    return StreetMap(plan, rules_of(program, bound), classes, limits)


_KINDS: dict[Kind, tuple[Vocabulary, _EmptyWorld]] = {"tree": (TREES, _open_space), "roads": (ROADS, _default_map)}
"""Each kind's vocabulary, and an empty world in which to try a grammar of that kind."""

_SEEDS = 8
_MOST_TRIAL_WORK = 60_000_000
"""Shared among the seeds, so that `check` stays quick."""
_MOST_ROWS = 1000

_Sizes = Sequence[tuple[float, float]]


def check_growth(prepared: PreparedRequest[CheckRequest], answer: CheckAnswer, report: Report) -> None:
    request = prepared.request
    of_text: dict[str, object] = {"start": None, "pin": {}, "rules": {}, "max_steps": DEFAULT_MAX_STEPS}
    if given := next((name for name, default in of_text.items() if getattr(request, name) != default), None):
        raise InvalidField.named(given, f"It is for text grammars, and this is read as a {answer['kind']} grammar.")
    vocabulary, empty_world = _KINDS[answer["kind"]]
    program = growth_program(prepared.grammar, vocabulary)
    answer["notation"] = program.notation
    report.supersede(program.warnings)
    bound = program.bind(request.params, request.iterations)

    trials, complete = _try(program, bound, empty_world, prepared.limits, report)
    if forecast := expected_sizes(program, bound):
        wanted = _MOST_ROWS + 1 if bound.iterations is None else bound.iterations + 1
        sizes, exact = list(islice(forecast, min(wanted, _MOST_ROWS + 1))), True
        complete = len(sizes) == wanted or sizes[-1][0] < TOO_MANY
    else:
        sizes, exact = _means(trials, complete), not is_random(program)
    answer["analysis"] = GrowthAnalysis(
        functional=program.functional,
        generations=[
            GenerationSize(generation=number, modules=_tidy(modules), segments=_tidy(segments))
            for number, (modules, segments) in enumerate(sizes[:_MOST_ROWS])
        ],
        exact=exact,
        complete=complete and len(sizes) <= _MOST_ROWS,
    )


def _try(
    program: Program, bound: Bound, empty_world: _EmptyWorld, limits: Limits, report: Report
) -> tuple[list[_Sizes], bool]:
    """The sizes under a few seeds, and whether all grew to the end. It finds the mistakes that show only in growing."""
    trials: list[_Sizes] = []
    work_left = min(_MOST_TRIAL_WORK, limits.max_growth_work)
    for seed in range(_SEEDS if is_random(program) else 1):
        own_limits, growth = limits.model_copy(update={"max_growth_work": work_left}), Growth()
        runner = Runner(program, bound, empty_world(program, bound, own_limits), Context.root(seed, limits=own_limits))
        try:
            run(runner, growth, most_segments=limits.max_segments)
        except LimitExceeded as refusal:
            if refusal.extra["limit"] != "max_growth_work" or work_left == limits.max_growth_work:
                at = program.numbers["iterations"].at if "iterations" in program.numbers else TOP
                hint = "Lower `iterations`." if bound.iterations else "Set `iterations:`, or end the rules with guards."
                remedy = iterations_remedy(refusal) if bound.iterations is None else None
                report.warn(at, "too-large", refusal.detail, hint, remedy)
            elif trials:
                break
            return [*trials, growth.sizes], False
        trials.append(growth.sizes)
        work_left = int(runner.state["work_left"])
    return trials, True


def _means(trials: list[_Sizes], complete: bool) -> list[tuple[float, float]]:
    """A trial that has ended keeps its last size. If the last trial was stopped, nothing is known beyond it."""
    rows = max(map(len, trials)) if complete else len(trials[-1])
    each = ([trial[min(number, len(trial) - 1)] for trial in trials] for number in range(rows))
    return [(sum(one[0] for one in row) / len(row), sum(one[1] for one in row) / len(row)) for row in each]


def _tidy(size: float) -> float:
    return plain_number(round(float(size), 2))
