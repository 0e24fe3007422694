"""The moves that win a level."""

from bocage.core.limits import Limits
from bocage.jobs.levels.answers import answers
from bocage.jobs.levels.answers import respond as respond
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.levels.solve import SolveAnswer, SolveRequest
from bocage.levels.problems import PROBLEMS


def solve_level(request: SolveRequest, *, limits: Limits | None = None) -> SolveAnswer:
    """The answer that `POST /v1/levels/solve` gives. Raises a `BocageError` where that would give an error."""
    answer: SolveAnswer = next(answers(prepare(request, limits=limits)))
    return answer


def warm_up() -> None:
    """Each solver takes a few steps, so that no request compiles a kernel."""
    for name, problem in PROBLEMS.items():
        if problem.has_solver():
            solve_level(SolveRequest(problem=name, dna=problem.example, max_nodes=1))
