"""`POST /v1/levels/evaluate`"""

from typing import Literal

from bocage.core.diagnostics import Diagnostic
from bocage.jobs.schemas.levels import DnaRequest, Level

FORMATS = {"json": "application/json"}


class EvaluateRequest(DnaRequest):
    """A level's metrics, and the targets that it misses."""

    format: Literal["json"] = "json"
    """The only format."""


class EvaluateAnswer(Level):
    engine: str
    warnings: list[Diagnostic]
