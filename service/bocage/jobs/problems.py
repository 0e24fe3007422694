"""The kinds of level."""

from bocage.core.version import ENGINE
from bocage.jobs.orders import Encoded, Order, to_json
from bocage.jobs.schemas.problems import ProblemList, ProblemsRequest, ProblemSummary
from bocage.levels.objective import bounds_of
from bocage.levels.problem import Problem, Setup
from bocage.levels.problems import PROBLEMS


def list_problems() -> ProblemList:
    """The answer that `GET /v1/levels/problems` gives."""
    return {"problems": [_summary(kind(Setup())) for kind in PROBLEMS.values()], "engine": ENGINE}


def respond(order: Order[ProblemsRequest]) -> Encoded:
    return Encoded(to_json(list_problems()))


def _summary(problem: Problem) -> ProblemSummary:
    return {
        "name": problem.name,
        "description": problem.description,
        "options": {
            name: {"default": field.default, "description": field.description or ""}
            for name, field in problem.options_model.model_fields.items()
        },
        "tiles": {tile.letter: tile.role for tile in problem.tiles},
        "metrics": dict(problem.metrics),
        "targets": {text: bounds_of(wanted) for text, wanted in problem.targets.items()},
        "presets": {
            name: {
                "description": preset.description,
                "options": dict(preset.options),
                "targets": {text: bounds_of(wanted) if wanted else None for text, wanted in preset.targets.items()},
            }
            for name, preset in problem.presets.items()
        },
        "axes": [axis.metric for axis in problem.axes],
        "solver": problem.has_solver(),
        "example": problem.example.replace("/", "\n"),
    }
