"""What the routes under `/v1/levels` share."""

from typing import Annotated, Any, NotRequired, Self

from pydantic import BeforeValidator, Field, model_validator
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import Real, Request, Schema, Whole, invalid
from bocage.jobs.schemas.levels.agents import Examination


class Target(Schema):
    """The values that a metric may take. Both ends are inside."""

    min: Real | None = None
    max: Real | None = None

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.min is None and self.max is None:
            raise invalid("Give `min`, `max` or both. To remove a target, give `null`.")
        if self.min is not None and self.max is not None and self.max < self.min:
            raise invalid(f"It is {self.max:g}, which is below `min`, {self.min:g}.", "max")
        return self


def _range_or_null(given: Any) -> Any:
    if given == "null":  # A query string has no other way to say it.
        return None
    if isinstance(given, int | float | str | list):
        raise invalid('It must be an object with `min`, `max` or both, as in `{"min": 30, "max": 40}`.')
    return given


class ProblemRequest(Request):
    problem: str = Field(max_length=100)
    """A problem's name, from `/v1/levels/problems`."""
    options: dict[str, Any] = Field(default_factory=dict)
    """The problem's options, such as `width` and `height`. Given DNA sets the size."""
    legend: dict[str, str] = Field(default_factory=dict)
    """The game's own tile characters, each with its role: `{"W": "wall"}`. Several may share a role.

    For a Tiled or LDtk map, a key is a tile's number, a range such as `9-16`, a class, or `*` for all the others.
    """
    preset: str | None = Field(default=None, max_length=100)
    """The name of a set of targets and options that the problem offers. `targets` and `options` are laid over it."""


class FileRequest(ProblemRequest):
    level: Annotated[Whole, Field(ge=1)] | None = None
    """Which level, counted from 1, where `dna` is a file that has several."""


class LevelRequest(ProblemRequest):
    targets: dict[str, Annotated[Target | None, BeforeValidator(_range_or_null)]] = Field(
        default_factory=dict, max_length=64
    )
    """A range for each metric or expression. Each replaces that default whole, and `null` removes it."""
    maximize: str | None = None
    """An expression over the metrics, to raise among the levels that meet the targets."""
    playtest: Examination | None = None
    """The agent whose figures, such as `success_rate`, the targets and `maximize` name; and its settings."""


class Miss(TypedDict):
    """A target that a level misses. `value` is null where the expression has none."""

    target: str
    value: float | None
    min: NotRequired[float]
    max: NotRequired[float]


class Level(TypedDict):
    """`fitness` runs from 0 to 1, and is 1 just when every target is met. `score` is the value of `maximize`.

    A metric that is not known is left out. `xsb` is a Sokoban puzzle inside a closed wall, as other programs need it.
    """

    dna: str
    xsb: NotRequired[str]
    feasible: bool
    fitness: float
    score: float | None
    metrics: dict[str, float]
    missed: list[Miss]


class DnaRequest(FileRequest, LevelRequest):
    dna: str
    """The level, a file of levels, or a Tiled or LDtk map. Rows are joined by new lines, or by `/` if it is no tile."""
