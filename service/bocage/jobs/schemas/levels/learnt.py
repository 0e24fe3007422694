"""`POST /v1/levels/learn` and `POST /v1/levels/generate`"""

import re
from base64 import b64decode, b64encode
from typing import Annotated, Any, Literal, NotRequired, Self

import orjson
from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import Answer, SeededRequest, Whole, invalid
from bocage.jobs.schemas.levels.common import LevelRequest, Miss, Target
from bocage.jobs.schemas.levels.runs import MOST_LEVELS

FORMATS = {
    "json": "application/json",
    "events": "text/event-stream",
    "text": "text/plain; charset=utf-8",
    "png": "image/png",
    "tmx": "application/xml",
    "tmj": "application/x-tiled+json",
    "ldtk": "application/x-ldtk+json",
    "csv": "text/csv",
}

_IN_BASE64 = re.compile(r"data:[\w/+.-]*;base64,|(?=iVBORw0KGgo|R0lGOD[dl]h|/9j/[4-9]|UklGR.{6}XRUJQ)")
"""A `data:` URL, or the start of a PNG, GIF, JPEG or WebP."""


def _example(value: Any) -> str | bytes:
    if isinstance(value, list) and all(isinstance(row, str) for row in value):
        value = "\n".join(value)
    try:
        if isinstance(value, dict):
            return orjson.dumps(value)
        if isinstance(value, str):
            value.encode()
            start = _IN_BASE64.match(value)
            return b64decode("".join(value[start.end() :].split()), validate=True) if start else value
    except (ValueError, TypeError):
        raise invalid("It is not valid Unicode or JSON, or its base64 is cut off.") from None
    if not isinstance(value, bytes | bytearray):
        raise invalid("It must be a file's text, a list of rows, a map as an object, or a picture in base64.")
    return bytes(value)


def _as_text(file: str | bytes) -> str:
    return file if isinstance(file, str) else f"data:;base64,{b64encode(file).decode()}"


def _listed(given: Any) -> Any:
    return [given] if isinstance(given, str | bytes | dict) else given


def _sides(given: Any) -> Any:
    return [] if given in ("none", ["none"]) else _listed(given)


def _exactly(given: Any) -> Any:
    return {"min": given, "max": given} if isinstance(given, int | float | str) else given


Example = Annotated[
    str | bytes,
    PlainValidator(_example, json_schema_input_type=str | list[str] | dict[str, Any]),
    PlainSerializer(_as_text, when_used="json"),
]
_Examples = Annotated[list[Example], Field(min_length=1, max_length=1000), BeforeValidator(_listed)]
_Side = Literal["left", "right", "top", "bottom"]
_Method = Literal["patterns", "gan"]


class LearningFields(SeededRequest):
    method: _Method = "patterns"
    """`patterns` is overlapping wave function collapse. `gan` is a network, for levels that scroll one way."""
    pattern_size: Annotated[Whole, Field(ge=2, le=5)] | None = None
    """A pattern's side. By default 3; or 2, where the examples are too varied for 3 to do more than copy."""
    symmetry: Literal["left_right", "top_bottom", "both", "all"] | None = None
    """Also learns the examples mirrored. `all` turns them too."""
    anchor: Annotated[list[_Side], Field(max_length=4), BeforeValidator(_sides)] | None = None
    """The sides whose edge must be like the examples', as the ground at the `bottom`. By default it is worked out."""
    wrap: bool | None = None
    """Reads each example as wrapping round at its edges. By default, only where nothing else fills a level."""
    steps: Annotated[Whole, Field(ge=1, le=1_000_000)] | None = None
    """Steps of a GAN's training. By default 4,000, or fewer where the levels are high or have many tiles."""

    @model_validator(mode="after")
    def _suits_the_method(self) -> Self:
        for name, method in (
            ("pattern_size", "patterns"),
            ("anchor", "patterns"),
            ("wrap", "patterns"),
            ("steps", "gan"),
        ):
            if getattr(self, name) is not None and self.method != method:
                raise invalid(f"It is for the `method` `{method}`.", name)
        if self.method == "gan" and self.symmetry == "all":
            raise invalid("A GAN's levels scroll one way, so they cannot be turned.", "symmetry")
        return self


class LearnRequest(LearningFields):
    """A model of the style of some levels."""

    examples: _Examples
    """Files of one kind: text, CSV, Tiled, LDtk, or pictures in base64. Or `meadows`, `crypts` or `islands`."""
    format: Literal["json", "events"] = "json"
    """`events` streams the progress, and then the answer, as server-sent events."""


class GenerateRequest(LearningFields, LevelRequest):
    """New levels in the style of a model, or of examples."""

    problem: str | None = Field(default=None, max_length=100)  # type: ignore[assignment]
    """With a problem's name, each level is changed until it meets the targets, and so is proved playable."""
    model: str | None = Field(default=None, repr=False)
    """A model from `/v1/levels/learn`."""
    examples: _Examples | None = None
    """In place of `model`: files, as `/v1/levels/learn` takes them."""
    width: Annotated[Whole, Field(ge=1, le=2**31)] | None = None
    """Columns. By default, those of `fixed`, or else of a middling example."""
    height: Annotated[Whole, Field(ge=1, le=2**31)] | None = None
    """Rows, likewise."""
    count: Whole = Field(default=1, ge=1, le=MOST_LEVELS)
    """How many levels."""
    fixed: str | None = None
    """What to fill in round: rows in which `free` marks a free cell, or a map in which those are empty."""
    free: str = Field(default="?", pattern=r"^[^\x00-\x1f/]$")
    """The character that marks a free cell in `fixed`."""
    tile_counts: dict[str, Annotated[Target, BeforeValidator(_exactly, json_schema_input_type=Target | int)]] = Field(
        default_factory=dict, max_length=64
    )
    """How many of a tile each level has, by its letter or its number: `{"M": 1, "G": {"min": 5}}`."""
    tile_size: Annotated[Whole, Field(ge=1, le=256)] | None = None
    """A tile's side in the `png`, in pixels."""
    tileset_images: Annotated[list[Example], Field(max_length=64), BeforeValidator(_listed)] | None = None
    """The picture of each of the maps' tilesets, in order and in base64. The `png` is then in the maps' own art."""
    format: Literal["json", "events", "text", "png", "tmx", "tmj", "ldtk", "csv"] = "json"
    """`tmx`, `tmj`, `ldtk` and `csv` are for examples in that format. `events` streams the progress."""

    @model_validator(mode="after")
    def _has_nothing_unused(self) -> Self:
        if (self.model is None) == (self.examples is None):
            raise invalid("Give `examples`, or a `model` that was learnt from some, and not both.", "examples")
        of_learning = LearningFields.model_fields.keys() - SeededRequest.model_fields.keys()
        of_a_problem = LevelRequest.model_fields.keys() - SeededRequest.model_fields.keys()
        needs = {
            "`learn`, and the `model` has been learnt already": (self.model is None, of_learning),
            "a `problem`, and there is none": (self.problem is not None, of_a_problem),
            "`fixed`": (self.fixed is not None, {"free"}),
            "the `format` `png`": (self.format == "png", {"tile_size", "tileset_images"}),
            "a picture without `tileset_images`": (not self.tileset_images, {"tile_size"}),
        }
        for what, (is_met, names) in needs.items():
            for name in () if is_met else sorted(names):
                if getattr(self, name) != GenerateRequest.model_fields[name].get_default(call_default_factory=True):
                    raise invalid(f"It is for {what}.", name)
        if self.format in ("tmx", "tmj") and self.count > 1:
            raise invalid("A Tiled map holds one level. Ask for each with a `key` of its own.", "count")
        return self


class Progress(TypedDict):
    """`done` of `total` steps of training, or levels."""

    stage: Literal["training", "generating"]
    done: int
    total: int
    discriminator_loss: NotRequired[float]
    generator_loss: NotRequired[float]


class FoundTile(TypedDict):
    """`letter` stands for it in DNA. `names` are what `legend` and `tile_counts` may call it, besides that.

    `layers` has its number in each layer of a map, with Tiled's flips. `colour` is its colour in a plain `png`.
    """

    letter: str
    count: int
    colour: str
    names: list[str]
    layers: NotRequired[list[int]]


class LearnAnswer(Answer):
    """Keep `model`, and send it to `generate`, `evolve` or `search`. `formats` are the examples' own, which it writes.

    `width` and `height` are a new level's by default. `tilesets` names the pictures that `tileset_images` takes.
    """

    model: str
    method: _Method
    tiles: list[FoundTile]
    layers: list[str]
    tilesets: list[str]
    formats: list[str]
    width: int
    height: int
    pattern_size: NotRequired[int]
    patterns: NotRequired[int]
    anchor: NotRequired[list[_Side]]
    wrap: NotRequired[bool]


class NewLevel(TypedDict):
    """`divergence` is the tile-pattern Kullback-Leibler divergence from the examples, over windows of 3 x 3.

    `copied` is the longest run of columns, or else the largest square, that stands whole in an example. With a
    `problem`, it has the other fields too, as a level from `evolve` does.
    """

    dna: str
    divergence: float
    copied: int
    xsb: NotRequired[str]
    feasible: NotRequired[bool]
    fitness: NotRequired[float]
    score: NotRequired[float | None]
    metrics: NotRequired[dict[str, float]]
    missed: NotRequired[list[Miss]]


class GenerateAnswer(Answer):
    """`divergence` is that of all the levels together, which is lower than that of any one."""

    levels: list[NewLevel]
    divergence: float
    tiles: list[FoundTile]
