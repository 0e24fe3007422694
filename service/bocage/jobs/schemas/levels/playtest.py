"""`POST /v1/levels/playtest`"""

from typing import Any, Literal, NotRequired, Self

from pydantic import model_validator
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import Answer, SeededRequest, invalid
from bocage.jobs.schemas.levels.agents import AgentFields
from bocage.jobs.schemas.levels.common import FileRequest

FORMATS = {
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "png": "image/png",
    "svg": "image/svg+xml",
    "gif": "image/gif",
}


class PlaytestRequest(AgentFields, SeededRequest, FileRequest):
    """An agent plays a level, and says how it fared."""

    dna: str
    """The level, or a file of levels."""
    demonstrations: list[Any] | None = None
    """Recorded plays, each written as `solve` writes its `moves`. A learner trains on them first."""
    picture: Literal["curve", "heatmap", "failures", "replay"] | None = None
    """What an image shows. By default a `gif` has the replay, and the others a learner's curve or else the heat map."""
    format: Literal["json", "jsonl", "png", "svg", "gif"] = "json"
    """`jsonl` has a line for every level of a file. `png` and `svg` are still pictures, and `gif` is the replay."""

    @model_validator(mode="after")
    def _picture_suits_format(self) -> Self:
        suited = ("gif",) if self.picture == "replay" else ("png", "svg")
        if self.picture and self.format not in suited:
            raise invalid(f"`{self.picture}` needs the `format` `{'` or `'.join(suited)}`.", "picture")
        return self


class CurvePoint(TypedDict):
    """A stretch of episodes, which ends at number `episode`."""

    episode: int
    success_rate: float
    mean_steps: float


class Replay(TypedDict):
    """One episode. `moves` are written as `solve` writes them, and `trail` has the x and y of each place."""

    won: bool
    moves: str | list[Any]
    trail: list[list[float]]


class Fairness(TypedDict):
    """The shares of a two-player level's games that ended in each way."""

    first_wins: float
    second_wins: float
    draws: float
    unfinished: float


class PositionValue(TypedDict):
    """`position` is DNA. Its `value` runs from 0 to 1, for the side to move."""

    position: str
    value: float
    visits: int


class Standing(TypedDict):
    """A row of a tournament's table. `against` has the points that it took from each other player."""

    name: str
    episodes: int
    wins: int
    draws: int
    losses: int
    points: float
    against: dict[str, float]


class Tournament(TypedDict):
    """The winners of the `heats` train on, and then meet everyone in the `final`. The best come first."""

    champion: str
    heats: list[Standing]
    final: list[Standing]


class PlaytestAnswer(Answer):
    """`heatmap` counts the visits to each place, row by row, and `failures` the lost episodes that ended there.

    Where places are not tiles, `bounds` has the left, top, right and bottom of those two. The other optional fields are
    the figures and tables of single agents.
    """

    agent: str
    episodes: int
    success_rate: float
    mean_steps: float
    curve: list[CurvePoint]
    replay: Replay
    heatmap: list[list[int]]
    failures: list[list[int]]
    title: NotRequired[str]
    bounds: NotRequired[list[float]]
    episodes_needed: NotRequired[int | None]
    positions_needed: NotRequired[float | None]
    first_player_share: NotRequired[float | None]
    draw_rate: NotRequired[float]
    positions: NotRequired[int]
    fairness: NotRequired[Fairness]
    values: NotRequired[list[PositionValue]]
    tournament: NotRequired[Tournament]
    lap_time: NotRequired[float | None]
    best_lap_time: NotRequired[float | None]
    mean_speed: NotRequired[float]
    progress: NotRequired[float]
    crash_rate: NotRequired[float]
    simulations_needed: NotRequired[float | None]
    targets_left: NotRequired[float]
