"""The kinds of level."""

from bocage.core.version import ENGINE
from bocage.jobs.preparing import Encoded, PreparedRequest, to_json
from bocage.jobs.schemas.levels.problems import OptionSummary, ProblemList, ProblemsRequest, ProblemSummary
from bocage.levels.agents.table import agents_for
from bocage.levels.problem import Options, Problem, Setup
from bocage.levels.problems import PROBLEMS
from bocage.levels.scoring.objective import bounds_of
from bocage.levels.scoring.playtester import SHARED_FIGURES


def list_problems() -> ProblemList:
    """The answer that `GET /v1/levels/problems` gives."""
    return {"problems": [_summary(kind(Setup())) for kind in PROBLEMS.values()], "engine": ENGINE}


def respond(prepared: PreparedRequest[ProblemsRequest]) -> Encoded:
    return Encoded(to_json(list_problems()))


def _summary(problem: Problem) -> ProblemSummary:
    return {
        "name": problem.name,
        "description": problem.description,
        "options": _fields_of(problem.options_model),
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
        "symmetries": list(problem.symmetries),
        "solver": problem.has_solver(),
        "agents": {
            name: {
                "description": agent.description,
                "settings": _fields_of(agent.settings_model),
                "figures": {**SHARED_FIGURES, **agent.figures},
            }
            for name, agent in agents_for(problem.name).items()
        },
        "example": problem.example.replace("/", "\n"),
    }


def _fields_of(model: type[Options]) -> dict[str, OptionSummary]:
    return {
        name: {"default": field.get_default(call_default_factory=True), "description": field.description or ""}
        for name, field in model.model_fields.items()
    }
