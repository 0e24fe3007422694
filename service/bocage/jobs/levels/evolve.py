"""Levels, by a genetic algorithm."""

from collections.abc import Callable

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.levels import runs
from bocage.jobs.levels.run_setup import Stock, is_scored_by_caller
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.runs import Axis, EvolveRequest, Moment, RunAnswer
from bocage.language.library import Library
from bocage.levels.evolution.algorithm import Algorithm
from bocage.levels.evolution.archive import Scale, cells_in, usual_range
from bocage.levels.evolution.genetic import Generational, MapElites, SteadyState, selection_named
from bocage.levels.evolution.run import Run, samples_of
from bocage.levels.problems import PROBLEMS

_EVALUATIONS_TO_FIND, _EVALUATIONS_TO_IMPROVE = 400_000, 50_000
_MOST_GENERATIONS_BY_DEFAULT = 20_000
_FEWEST_GENERATIONS, _SMALLEST_POPULATION = 8, 4
_LEVELS_FOR_EACH_ELITE = 50
_PATIENCE = 20_000
"""In children."""


def evolve_levels(
    request: EvolveRequest,
    *,
    library: Library | None = None,
    limits: Limits | None = None,
    progress: Callable[[Moment], None] | None = None,
) -> RunAnswer:
    """The answer that `POST /v1/levels/evolve` gives. `progress` is called with each entry of the history."""
    prepared = prepare(request, library, limits)
    prepared.report = progress
    return answer_to(prepared)


def answer_to(prepared: PreparedRequest[EvolveRequest]) -> RunAnswer:
    return runs.answer_to(prepared, _plan)


def respond(prepared: PreparedRequest[EvolveRequest]) -> Encoded:
    return runs.encoded(answer_to(prepared))


def warm_up() -> None:
    """Breeds each problem once, so that no request compiles a kernel."""
    for name, problem in PROBLEMS.items():
        if not problem.scored_by_caller:
            evolve_levels(
                EvolveRequest(problem=name, seed=0, population=2, generations=1, stop_early=False, crossover_rate=1)
            )


def _plan(prepared: PreparedRequest[EvolveRequest], stock: Stock) -> runs.Plan:
    request, by_caller = prepared.request, is_scored_by_caller(prepared.request, stock.objective)
    stock.require_room(prepared, request.population, "`population`")
    scales = _scales(request, stock) if request.algorithm == "map_elites" else []
    algorithm = _algorithm(request, stock, cells_in(scales))
    stock.require_room(prepared, algorithm.brood, "`offspring`")
    stock.require_room(prepared, max(algorithm.most_members, request.count), "The number of levels to keep")

    generations = request.generations
    if generations is None:
        stops_early = request.stops_early and request.maximize is None
        usual = _EVALUATIONS_TO_FIND if stops_early else _EVALUATIONS_TO_IMPROVE
        allowed = min(usual, stock.affordable, max(prepared.limits.max_evaluations - algorithm.founders, 0))
        generations = min(allowed // algorithm.brood, _MOST_GENERATIONS_BY_DEFAULT)
    evaluations = algorithm.founders + (0 if by_caller else generations * algorithm.brood)
    prepared.limits.require("max_evaluations", evaluations, "The number of levels to score")
    run = Run(algorithm, stock.objective, stock.key, request.count, scales=scales, by_caller=by_caller)
    return runs.Plan(run, generations=generations)


def _algorithm(request: EvolveRequest, stock: Stock, cells: int) -> Algorithm:
    population, elites = _population(request, stock), request.elites
    if elites is None:
        elites = max(population // _LEVELS_FOR_EACH_ELITE, 1)
    kind, selection, brood, most_members = {
        "genetic": (Generational, "tournament", population - elites, population),
        "steady_state": (SteadyState, "roulette", request.offspring or max(population // 4, 1), population),
        "map_elites": (MapElites, "uniform", request.offspring or population, cells),
    }[request.algorithm]
    return kind(
        breeder=stock.breeder,
        founders=population,
        brood=brood,
        most_members=most_members,
        select=selection_named(
            request.selection or selection, request.tournament_size or stock.breeder.tournament_size
        ),
        crossover_rate=stock.breeder.crossover_rate if request.crossover_rate is None else request.crossover_rate,
        mutation_rate=request.mutation_rate,
        patience=request.patience or max(min(_PATIENCE, stock.affordable // 5) // brood, 50),
    )


def _population(request: EvolveRequest, stock: Stock) -> int:
    """Where agents play each level, the usual population could use up the whole budget before it has bred."""
    if not stock.objective.played or request.model_fields_set & {"population", "elites"}:
        return request.population
    # A state keeps its population, even where a later release reckons the cost differently.
    stored = 0 if request.algorithm == "map_elites" else stock.members
    return min(max(stock.affordable // _FEWEST_GENERATIONS, _SMALLEST_POPULATION, stored), request.population)


def _scales(request: EvolveRequest, stock: Stock) -> list[Scale]:
    problem = stock.objective.problem
    axes = request.axes or [Axis(metric=axis.metric) for axis in problem.axes]
    if not axes:
        message = f'`map_elites` needs `axes`, such as `count("x")`, since `{problem.name}` has none of its own.'
        raise InvalidField.named("algorithm", f"{message} These suit it as it is: `genetic`, `steady_state`.")
    samples = stock.breeder.rows(samples_of(stock.breeder, stock.key))
    scales = []
    for number, axis in enumerate(axes):
        quantity = stock.objective.quantity(axis.metric, f"axes.{number}")
        low, high = usual_range(quantity, stock.objective, samples)
        low, high = low if axis.min is None else axis.min, high if axis.max is None else axis.max
        if high <= low:
            raise InvalidField.named(f"axes.{number}", f"It runs from {low:g} to {high:g}. Give a `max` above `min`.")
        scales.append(Scale(quantity, low, high, axis.bins))
    return scales
