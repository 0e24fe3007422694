"""One level, measured against its targets."""

from bocage.core.limits import Limits
from bocage.jobs.levels.answers import answers
from bocage.jobs.levels.answers import respond as respond
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.levels.evaluate import EvaluateAnswer, EvaluateRequest
from bocage.levels.problems import PROBLEMS


def evaluate_level(request: EvaluateRequest, *, limits: Limits | None = None) -> EvaluateAnswer:
    """The answer that `POST /v1/levels/evaluate` gives. Raises a `BocageError` where that would give an error."""
    answer: EvaluateAnswer = next(answers(prepare(request, limits=limits)))
    return answer


def warm_up() -> None:
    for name, problem in PROBLEMS.items():
        evaluate_level(EvaluateRequest(problem=name, dna=problem.example))
