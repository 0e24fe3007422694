"""One level, measured against its targets."""

from collections.abc import Iterator

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, listing
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.jobs.level_files import answers_for, encoded
from bocage.jobs.level_setup import objective_of, unknown_metrics
from bocage.jobs.orders import Encoded, Order, prepare
from bocage.jobs.schemas.evaluate import EvaluateAnswer, EvaluateRequest
from bocage.levels.objective import Objective
from bocage.levels.problems import PROBLEMS


def evaluate_level(request: EvaluateRequest, *, limits: Limits | None = None) -> EvaluateAnswer:
    """The answer that `POST /v1/levels/evaluate` gives. Raises a `BocageError` where that would give an error."""
    answer: EvaluateAnswer = next(answers_for(prepare(request, limits=limits), _answer, only_one=True))
    return answer


def answers(order: Order[EvaluateRequest]) -> Iterator[EvaluateAnswer]:
    return answers_for(order, _answer, only_one=order.request.format != "jsonl")


def respond(order: Order[EvaluateRequest]) -> Encoded:
    return encoded(answers(order), order.request.format)


def warm_up() -> None:
    for name, problem in PROBLEMS.items():
        evaluate_level(EvaluateRequest(problem=name, dna=problem.example))


def _answer(order: Order[EvaluateRequest]) -> EvaluateAnswer:
    request = order.request
    objective = objective_of(request, order.limits, request.dna)
    objective.name_idle_agent()
    [level] = objective.describe(objective.problem.genome.read([request.dna]), with_targets=True)
    answer: EvaluateAnswer = level | {"engine": ENGINE, "warnings": []}
    answer["warnings"] += [*unknown_metrics(objective.problem, answer), *_not_played(objective, answer)]
    return answer


def _not_played(objective: Objective, answer: EvaluateAnswer) -> Iterator[Diagnostic]:
    others = {target.quantity.text for target in objective.prerequisites}
    if objective.played and (missed := [miss["target"] for miss in answer["missed"] if miss["target"] in others]):
        message = f"No agent has played the level, since it misses {listing(missed)}."
        yield diagnostic("warning", "not-played", message, TOP, "Remove a target with `null`.")
