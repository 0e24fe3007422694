"""`POST /v1/dungeons`"""

from typing import Annotated, Any, Literal, Self

import orjson
from pydantic import Field, PlainValidator, model_validator
from typing_extensions import TypedDict

from bocage.dungeons.mission.dna import is_dna
from bocage.jobs.schemas.common import Answer, SeededRequest, Whole, invalid, shaped_like
from bocage.jobs.schemas.quests import TextRequest

FORMATS = {
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "text": "text/plain; charset=utf-8",
    "tmx": "application/xml",
    "tmj": "application/x-tiled+json",
    "tileset": "image/png",
    "ldtk": "application/x-ldtk+json",
    "graphml": "application/graphml+xml",
}

_GRAMMAR = ("grammar", "library", "grammar_sha256")
_OF_A_GRAMMAR = ("params", "start", "pin", "rules", "max_steps")
_READ_BY = {
    "solution": ("json", "png", "svg", "text", "tmx", "tmj"),
    "labels": ("png", "svg"),
    "tile_size": ("png", "svg", "tmx", "tmj", "tileset", "ldtk"),
    "tileset": ("tmx", "tmj"),
}
_MOST_TEMPLATES = 200


def _is_rows(value: Any) -> bool:
    is_text = isinstance(value, list) and all(isinstance(row, str) for row in value)
    return is_text and not any(mark in row for row in value for mark in "\r\n/<{")


def _templates(value: Any) -> list[str]:
    """One template or several, each as text."""
    texts = []
    for one in value if isinstance(value, list) and not _is_rows(value) else [value]:
        try:
            texts.append(
                "\n".join(one) if _is_rows(one) else orjson.dumps(one).decode() if isinstance(one, dict) else one
            )
            texts[-1].encode()
        except (AttributeError, UnicodeEncodeError, orjson.JSONEncodeError):
            raise invalid("A template is text, a list of rows, or a Tiled map.") from None
    if len(texts) > _MOST_TEMPLATES:
        raise invalid(f"A kind of room may have {_MOST_TEMPLATES} templates.")
    return texts


_One = str | list[str] | dict[str, Any]
Templates = Annotated[Any, PlainValidator(_templates, json_schema_input_type=_One | list[_One])]
_Side = Annotated[Whole, Field(ge=1, le=1_000_000)]


class DungeonsRequest(TextRequest, SeededRequest):
    """A dungeon's floor plan, from a dungeon grammar or from a mission. It cannot strand a player."""

    mission: str | None = None
    """The `mission` of an earlier answer, edited or not, in place of a grammar."""
    style: Literal["rooms", "caves"] | None = None
    """The default shapes, in place of the `style` that the grammar or the mission begins with."""
    max_size: Annotated[list[_Side], Field(min_length=2, max_length=2), shaped_like("width", "height")] | None = None
    """The largest map, in tiles. Rooms are made smaller if they must be."""
    templates: dict[str, Templates] = Field(default_factory=dict)
    """Your own rooms by `kind`, one or a list: rows of `.`, `#` and `+` for a possible doorway; or Tiled maps."""
    solution: bool = False
    """Draws the solution, in a picture, text or a Tiled map. JSON always has it."""
    labels: bool = False
    """Writes the rooms' names on a picture."""
    tile_size: Annotated[Whole, Field(ge=2, le=256)] | None = None
    """A tile's side in pixels: 16, or less in the picture of a large dungeon."""
    tileset: str | None = Field(default=None, min_length=1, max_length=255, pattern=r"^[^\x00-\x1f\x7f\ufffe\uffff]+$")
    """The picture that a Tiled map names: by default `floor-tiles.png`."""
    format: Literal["json", "png", "svg", "text", "tmx", "tmj", "tileset", "ldtk", "graphml"] = "json"
    """`tmx` and `tmj` are Tiled maps, and `tileset` is the PNG that they name. `graphml` is the graph of rooms."""

    @model_validator(mode="after")
    def _every_field_has_an_effect(self) -> Self:
        is_in_the_body = isinstance(self.grammar, str) and is_dna(self.grammar)
        unread = (*_GRAMMAR, *_OF_A_GRAMMAR) if self.mission is not None else _OF_A_GRAMMAR * is_in_the_body
        for name in unread:
            if getattr(self, name) != type(self).model_fields[name].get_default(call_default_factory=True):
                raise invalid("A mission takes the place of a grammar, so this would have no effect.", name)
        for name, formats in _READ_BY.items():
            if getattr(self, name) and self.format not in formats:
                raise invalid(f"It has no effect on `{self.format}`. It is for {', '.join(formats)}.", name)
        return self


class DungeonRoom(TypedDict):
    """Its box is that of its floor. `depth` counts doors from the start, and `args` has its other arguments."""

    id: int
    kind: str
    name: str
    x: int
    y: int
    width: int
    height: int
    depth: int
    args: dict[str, Any]


DungeonDoor = TypedDict(
    "DungeonDoor",
    {
        "from": int,
        "to": int,
        "x": int,
        "y": int,
        "lock": str | None,
        "one_way": Literal["u", "d", "l", "r"] | None,
        "secret": bool,
    },
)
DungeonDoor.__doc__ = (
    "A floor tile in the wall of the room `from`. `one_way` is the only move that enters or leaves it."
)


class DungeonObject(TypedDict):
    """`type` is `start`, `exit`, `key`, or as given to `put`."""

    type: str
    name: str
    x: int
    y: int
    room: int
    tags: dict[str, Any]


class DungeonSolution(TypedDict):
    """A winning walk from the start, as `udlr`, and the rooms that it passes through."""

    moves: str
    rooms: list[int]


class DungeonMetrics(TypedDict):
    """`route` counts doors. `danger` has a number for each room of the solution. The four shares are from 0 to 1."""

    rooms: int
    cycles: int
    dead_ends: int
    locks: int
    route: int
    backtracking: float
    optional: float
    corridor_share: float
    fill: float
    danger: list[float]
    danger_total: float
    danger_rise: float


class DungeonsAnswer(Answer):
    """In `tiles`, `.` is floor, `#` wall and a space rock. x runs right and y down, from 0."""

    mission: str
    tiles: list[str]
    rooms: list[DungeonRoom]
    doors: list[DungeonDoor]
    objects: list[DungeonObject]
    solution: DungeonSolution
    metrics: DungeonMetrics
    grammar_sha256: str | None
