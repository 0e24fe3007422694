"""One level, measured against its targets."""

from bocage.core.diagnostics import TOP, diagnostic, listing
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.jobs.level_setup import objective_of
from bocage.jobs.orders import Encoded, Order, prepare, to_json
from bocage.jobs.schemas.evaluate import EvaluateAnswer, EvaluateRequest
from bocage.levels.problems import PROBLEMS


def evaluate_level(request: EvaluateRequest, *, limits: Limits | None = None) -> EvaluateAnswer:
    """The answer that `POST /v1/levels/evaluate` gives. Raises a `BocageError` where that would give an error."""
    objective = objective_of(request, prepare(request, limits=limits).limits, request.dna)
    [level] = objective.describe(objective.problem.genome.read([request.dna]), with_targets=True)
    answer: EvaluateAnswer = level | {"engine": ENGINE, "warnings": []}
    others = {target.quantity.text for target in objective.prerequisites}
    if objective.played and (missed := [miss["target"] for miss in answer["missed"] if miss["target"] in others]):
        message = f"No agent has played the level, since it misses {listing(missed)}."
        answer["warnings"].append(diagnostic("warning", "not-played", message, TOP, "Remove a target with `null`."))
    return answer


def respond(order: Order[EvaluateRequest]) -> Encoded:
    return Encoded(to_json(evaluate_level(order.request, limits=order.limits)))


def warm_up() -> None:
    for name, problem in PROBLEMS.items():
        evaluate_level(EvaluateRequest(problem=name, dna=problem.example))
