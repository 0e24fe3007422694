"""The problem and the objective that a request about levels names."""

from bocage.core.limits import Limits
from bocage.jobs.schemas.levels import LevelRequest
from bocage.levels.objective import Objective
from bocage.levels.problem import Range, Setup
from bocage.levels.problems import make_problem


def objective_of(request: LevelRequest, limits: Limits, sample: str | None = None, field: str = "dna") -> Objective:
    """`sample` is DNA or a template, which sets the size, and `field` is where it stands in the request."""
    setup = Setup(request.options, request.legend, limits, sample, field, request.preset)
    targets = {text: Range(wanted.min, wanted.max) if wanted else None for text, wanted in request.targets.items()}
    return Objective(make_problem(request.problem, setup), targets, request.maximize, request.preset)
