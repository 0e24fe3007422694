"""`POST /v1/levels/evaluate`"""

from typing import Literal, NotRequired

from bocage.core.diagnostics import Diagnostic
from bocage.jobs.schemas.levels.common import DnaRequest, Level, Miss

FORMATS = {"json": "application/json", "jsonl": "application/x-ndjson"}


class EvaluateRequest(DnaRequest):
    """A level's metrics, and the targets that it misses."""

    format: Literal["json", "jsonl"] = "json"
    """`jsonl` answers for every level of a file, with a line for each."""


class Reading(Miss):
    """A target, and the level's value for it. That is null where the expression has none."""


class EvaluateAnswer(Level):
    """`targets` has every target in force, met or not: the problem's for these options, the preset's and your own."""

    targets: list[Reading]
    title: NotRequired[str]
    engine: str
    warnings: list[Diagnostic]
