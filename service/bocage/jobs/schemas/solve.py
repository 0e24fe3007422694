"""`POST /v1/levels/solve`"""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from bocage.core.diagnostics import Diagnostic
from bocage.jobs.schemas.common import Whole
from bocage.jobs.schemas.levels import DnaRequest

FORMATS = {"json": "application/json"}


class SolvingRequest(DnaRequest):
    max_nodes: Annotated[Whole, Field(ge=1)] | None = None
    """The most states to search for a solution: a million by default."""


class SolveRequest(SolvingRequest):
    """The moves that win a level, or a proof that none do."""

    format: Literal["json"] = "json"
    """The only format."""


class SolveAnswer(TypedDict):
    """`unsolvable` is proved, and `unknown` is out of budget. A platformer's moves are `[right, down]` steps."""

    status: Literal["solved", "unsolvable", "unknown"]
    moves: str | list[list[int]] | None
    length: int | None
    optimal: bool
    nodes: int
    engine: str
    warnings: list[Diagnostic]
