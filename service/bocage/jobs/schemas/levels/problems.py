"""`GET /v1/levels/problems`"""

from typing import Any

from typing_extensions import TypedDict

from bocage.jobs.schemas.common import Request

FORMATS = {"json": "application/json"}


class ProblemsRequest(Request):
    """Each kind of level, with its options, tiles, metrics, default targets, presets and an example."""


class OptionSummary(TypedDict):
    default: Any
    description: str


class PresetSummary(TypedDict):
    description: str
    options: dict[str, Any]
    targets: dict[str, dict[str, float | None] | None]


class AgentSummary(TypedDict):
    """`settings` are fields of `playtest`. `figures` are in its answer, and targets can name them."""

    description: str
    settings: dict[str, OptionSummary]
    figures: dict[str, str]


class ProblemSummary(TypedDict):
    """`tiles` has each letter's role, and `targets` are those of the default size. The first agent is the default."""

    name: str
    description: str
    options: dict[str, OptionSummary]
    tiles: dict[str, str]
    metrics: dict[str, str]
    targets: dict[str, dict[str, float | None]]
    presets: dict[str, PresetSummary]
    axes: list[str]
    symmetries: list[str]
    solver: bool
    agents: dict[str, AgentSummary]
    example: str


class ProblemList(TypedDict):
    problems: list[ProblemSummary]
    engine: str
