"""`POST /v1/levels/solve`"""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from bocage.core.diagnostics import Diagnostic
from bocage.jobs.schemas.common import Whole
from bocage.jobs.schemas.levels.agents import Seed
from bocage.jobs.schemas.levels.common import DnaRequest

FORMATS = {"json": "application/json", "jsonl": "application/x-ndjson"}


class SolvingRequest(DnaRequest):
    max_nodes: Annotated[Whole, Field(ge=1)] | None = None
    """The most states to search for a solution: a million by default, or fewer where they are costly."""
    seed: Seed = 0
    """For a solver that draws at random, as that of `siege` does."""


class SolveRequest(SolvingRequest):
    """The moves that win a level, or a proof that none do."""

    format: Literal["json", "jsonl"] = "json"
    """`jsonl` answers for every level of a file, with a line for each."""


class Shot(TypedDict):
    """A move of `siege`."""

    angle: float
    speed: float
    boost: float


class SolveAnswer(TypedDict):
    """`unsolvable` is proved, and `unknown` is out of budget. A platformer's moves are `[right, down]` steps.

    A two-player level adds its `value` for the side to move, the `best_move`, and the `depth` of the deepest finished
    search. A siege adds `targets_left` and, where no volley won, the `best_attempt`.
    """

    status: Literal["solved", "unsolvable", "unknown"]
    moves: str | list[list[int]] | list[Shot] | None
    length: int | None
    optimal: bool
    nodes: int
    value: NotRequired[int | None]
    best_move: NotRequired[list[int] | None]
    depth: NotRequired[int]
    targets_left: NotRequired[int]
    best_attempt: NotRequired[list[Shot]]
    title: NotRequired[str]
    engine: str
    warnings: list[Diagnostic]
