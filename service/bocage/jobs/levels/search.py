"""Levels, by local search."""

from collections.abc import Callable

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.levels import runs
from bocage.jobs.levels.run_setup import Stock, is_scored_by_caller
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.runs import Moment, RunAnswer, SearchRequest
from bocage.language.library import Library
from bocage.levels.evolution.algorithm import Algorithm
from bocage.levels.evolution.breeders import GeneBreeder
from bocage.levels.evolution.local_search import Anneal, Gradient, HillClimb
from bocage.levels.evolution.run import Run
from bocage.levels.genomes import Reals

_USUAL_EVALUATIONS = 1_000_000
_EVALUATIONS_WORTH_A_STEP = 16
"""With fewer neighbours than this, a step costs more than its evaluations do."""
_TRIES_FOR_EACH_GENE, _FEWEST_TRIES, _MOST_TRIES = 100, 500, 10_000
_GRADIENT_PATIENCE = 8


def search_levels(
    request: SearchRequest,
    *,
    library: Library | None = None,
    limits: Limits | None = None,
    progress: Callable[[Moment], None] | None = None,
) -> RunAnswer:
    """The answer that `POST /v1/levels/search` gives. `progress` is called with each entry of the history."""
    prepared = prepare(request, library, limits)
    prepared.report = progress
    return answer_to(prepared)


def answer_to(prepared: PreparedRequest[SearchRequest]) -> RunAnswer:
    return runs.answer_to(prepared, _plan)


def respond(prepared: PreparedRequest[SearchRequest]) -> Encoded:
    return runs.encoded(answer_to(prepared))


def _plan(prepared: PreparedRequest[SearchRequest], stock: Stock) -> runs.Plan:
    request, by_caller = prepared.request, is_scored_by_caller(prepared.request, stock.objective)
    algorithm = _algorithm(request, stock)
    stock.require_room(prepared, max(algorithm.brood, request.count), "The number of levels in one step")
    usual = _USUAL_EVALUATIONS * min(algorithm.brood, _EVALUATIONS_WORTH_A_STEP) // _EVALUATIONS_WORTH_A_STEP
    evaluations = request.max_evaluations or min(usual, stock.affordable, prepared.limits.max_evaluations)
    prepared.limits.require("max_evaluations", evaluations, "`max_evaluations`")
    run = Run(algorithm, stock.objective, stock.key, request.count, start=stock.start, by_caller=by_caller)
    return runs.Plan(run, evaluations=evaluations)


def _algorithm(request: SearchRequest, stock: Stock) -> Algorithm:
    breeder, problem = stock.breeder, stock.objective.problem
    if request.algorithm == "anneal":
        return Anneal(breeder, request.neighbours, request.patience)
    if request.algorithm == "hill_climb":
        tries = min(max(_TRIES_FOR_EACH_GENE * problem.genome.length, _FEWEST_TRIES), _MOST_TRIES)
        return HillClimb(breeder, request.neighbours, request.patience or tries // request.neighbours + 1)
    if isinstance(breeder, GeneBreeder) and isinstance(problem.genome, Reals):
        return Gradient(breeder, problem.genome, request.patience or _GRADIENT_PATIENCE)
    message = f"`gradient` needs real-valued genes, and this `{problem.name}` has none."
    raise InvalidField.named("algorithm", f"{message} These suit it: `hill_climb`, `anneal`.")
