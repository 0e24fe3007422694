"""The moves that win a level."""

from collections.abc import Iterator
from typing import Any

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.streams import Randomness
from bocage.core.version import ENGINE
from bocage.jobs.levels.files import answers_for, encoded
from bocage.jobs.levels.setup import objective_of, problem_of
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.solve import SolveAnswer, SolveRequest, SolvingRequest
from bocage.levels.problem import Problem, Solution
from bocage.levels.problems import PROBLEMS


def solve_level(request: SolveRequest, *, limits: Limits | None = None) -> SolveAnswer:
    """The answer that `POST /v1/levels/solve` gives. Raises a `BocageError` where that would give an error."""
    answer: SolveAnswer = next(answers_for(prepare(request, limits=limits), _answer, only_one=True))
    return answer


def answers(prepared: PreparedRequest[SolveRequest]) -> Iterator[SolveAnswer]:
    return answers_for(prepared, _answer, only_one=prepared.request.format != "jsonl")


def _answer(prepared: PreparedRequest[SolveRequest]) -> SolveAnswer:
    request, limits = prepared.request, prepared.limits
    solution = solution_of(request, solver_of(request, limits), limits, "problem")
    extra: Any = solution.extra
    answer: SolveAnswer = {
        "status": solution.status,
        "moves": solution.moves,
        "length": None if solution.moves is None else len(solution.moves),
        "optimal": solution.status == "solved" and solution.optimal,
        "nodes": solution.nodes,
        "engine": ENGINE,
        "warnings": [],
    }
    answer.update(extra)
    return answer


def respond(prepared: PreparedRequest[SolveRequest]) -> Encoded:
    return encoded(answers(prepared), prepared.request.format)


def warm_up() -> None:
    """Each solver takes a few steps, so that no request compiles a kernel."""
    for name, problem in PROBLEMS.items():
        if problem.has_solver():
            solve_level(SolveRequest(problem=name, dna=problem.example, max_nodes=1))


def solver_of(request: SolvingRequest, limits: Limits) -> Problem:
    key = Randomness(request.seed, "").below(2**64, b"solve")
    if not (request.targets or request.maximize is not None or request.playtest):
        return problem_of(request, limits, request.dna, key=key)
    # A solver has no use for those, but a slip in them is still refused.
    return objective_of(request, limits, request.dna, key=key).problem


def solution_of(request: SolvingRequest, problem: Problem, limits: Limits, field: str) -> Solution:
    """`field` is what to blame if the problem has no solver."""
    if not problem.has_solver():
        solvable = listing((name for name, kind in PROBLEMS.items() if kind.has_solver()), most=30)
        raise InvalidField.named(field, f"`{problem.name}` has no solver. These have one: {solvable}.")
    max_nodes = request.max_nodes or min(problem.usual_nodes, limits.max_nodes)
    limits.require("max_nodes", max_nodes, "`max_nodes`")
    return problem.solve(problem.genome.read([request.dna])[0], max_nodes)
