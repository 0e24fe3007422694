"""The reference tables of the manual. Each function takes the words that follow its name in a page's marker."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic_core import PydanticUndefined

from bocage.core.limits import setting
from bocage.jobs.schemas.common import GrammarRequest, SeededRequest
from bocage.jobs.table import JOBS
from bocage.levels.agents.table import AGENTS
from bocage.levels.problems import PROBLEMS
from bocage.runtime.settings import ServiceLimits, Settings

_REQUESTS = {job.name: job.request for job in JOBS}


def settings() -> str:
    return _of_model("Variable", Settings, ServiceLimits.model_fields, setting)


def limits() -> str:
    return _of_model("Limit", ServiceLimits)


def fields(job: str, *listed: str) -> str:
    """Without the fields that every job has, or that the `listed` jobs have."""
    others: list[type[BaseModel]] = [SeededRequest, GrammarRequest, *(_REQUESTS[name] for name in listed)]
    own = {"algorithm", "format"}
    return _of_model("Field", _REQUESTS[job], {name for other in others for name in other.model_fields} - own)


def options(problem: str) -> str:
    return _of_model("Option", PROBLEMS[problem].options_model)


def agent(name: str) -> str:
    return _of_model("Setting", AGENTS[name].settings_model)


def metrics(*problems: str) -> str:
    owners = defaultdict(list)
    for problem in problems:
        for metric in PROBLEMS[problem].metrics.items():
            owners[metric].append(f"`{problem}`")
    if len(problems) == 1:
        return _markdown(("Metric", "Meaning"), ((f"`{name}`", meaning) for name, meaning in owners))
    rows = ((f"`{name}`", ", ".join(of), meaning) for (name, meaning), of in owners.items())
    return _markdown(("Metric", "Of", "Meaning"), rows)


def presets() -> str:
    rows = (
        (f"`{problem.name}`", f"`{name}`", preset.description)
        for problem in PROBLEMS.values()
        for name, preset in problem.presets.items()
    )
    return _markdown(("Problem", "`preset`", "Gives"), rows)


_ALL: list[Callable[..., str]] = [settings, limits, fields, options, agent, metrics, presets]
TABLES = {table.__name__: table for table in _ALL}


def _of_model(title: str, model: type[BaseModel], less: Iterable[str] = (), spell: Callable[[str], str] = str) -> str:
    rows = (
        (f"`{spell(field.alias or name)}`", _shown(field.default), " ".join((field.description or "").split()))
        for name, field in model.model_fields.items()
        if name not in less
    )
    return _markdown((title, "Default", "Meaning"), rows)


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *others = (f"| {' | '.join(row)} |\n" for row in (header, *rows))
    return first + "|---" * len(header) + "|\n" + "".join(others)


def _shown(default: Any) -> str:
    if default is PydanticUndefined or default in (None, "", [], (), {}):
        return ""
    return f"{default:,}" if type(default) in (int, float) else f"`{json.dumps(default).strip(chr(34))}`"
