"""One level, measured against its targets."""

from collections.abc import Iterator

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, listing
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.jobs.levels.files import answers_for, encoded
from bocage.jobs.levels.setup import objective_of, unknown_metrics
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.evaluate import EvaluateAnswer, EvaluateRequest
from bocage.levels.problems import PROBLEMS
from bocage.levels.scoring.objective import Objective


def evaluate_level(request: EvaluateRequest, *, limits: Limits | None = None) -> EvaluateAnswer:
    """The answer that `POST /v1/levels/evaluate` gives. Raises a `BocageError` where that would give an error."""
    answer: EvaluateAnswer = next(answers_for(prepare(request, limits=limits), _answer, only_one=True))
    return answer


def answers(prepared: PreparedRequest[EvaluateRequest]) -> Iterator[EvaluateAnswer]:
    return answers_for(prepared, _answer, only_one=prepared.request.format != "jsonl")


def respond(prepared: PreparedRequest[EvaluateRequest]) -> Encoded:
    return encoded(answers(prepared), prepared.request.format)


def warm_up() -> None:
    for name, problem in PROBLEMS.items():
        evaluate_level(EvaluateRequest(problem=name, dna=problem.example))


def _answer(prepared: PreparedRequest[EvaluateRequest]) -> EvaluateAnswer:
    request = prepared.request
    objective = objective_of(request, prepared.limits, request.dna)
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
