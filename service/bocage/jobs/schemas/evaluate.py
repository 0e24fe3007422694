"""`POST /v1/levels/evaluate`"""

from typing import Literal

from bocage.core.diagnostics import Diagnostic
from bocage.jobs.schemas.levels import DnaRequest, Level, Miss

FORMATS = {"json": "application/json"}


class EvaluateRequest(DnaRequest):
    """A level's metrics, and the targets that it misses."""

    format: Literal["json"] = "json"
    """The only format."""


class Reading(Miss):
    """A target, and the level's value for it. That is null where the expression has none."""


class EvaluateAnswer(Level):
    """`targets` has every target in force, met or not: the problem's for these options, the preset's and your own."""

    targets: list[Reading]
    engine: str
    warnings: list[Diagnostic]
