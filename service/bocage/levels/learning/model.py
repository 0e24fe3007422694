"""What has been learnt, and the string in which a client keeps it: `bocagemodel1.`, deflated JSON, and a checksum.

It holds the examples, since results are measured against them, and patterns are quick to find again. It is only data.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.levels.files.editor_maps import MOST_TILES, format_of, maps_in
from bocage.levels.files.palette import PaletteTile, Tiles
from bocage.levels.learning.gan.network import Floats
from bocage.levels.learning.gan.training import generator_layers
from bocage.levels.learning.inputs.examples import Examples, Source
from bocage.levels.learning.inputs.text import code_points
from bocage.levels.learning.wfc.patterns import Patterns, Side
from bocage.levels.learning.windows import Hashes, WindowCounts, all_hashes, scrolling_of
from bocage.levels.tokens import TokenFormat

Symmetry = Literal["left_right", "top_bottom", "both", "all"]

LARGEST_PATTERN = 5
LARGE_WINDOW = 5
"""A level is a copy if nearly all of its windows of this size stand in an example."""

_FORMAT = TokenFormat("model", "bocagemodel", "1", most_bytes=16 << 20, effort=6)
_MOST_VALUES = 1_000_000
_QUICK = Field(fail_fast=True)


@dataclass(frozen=True, eq=False)
class Model:
    examples: Examples
    symmetry: Symmetry | None = None
    pattern_size: int = 3
    wrap: bool = False
    anchors: Sequence[Side] = ()
    are_anchors_given: bool = False
    weights: Floats | None = None
    """A GAN's generator. Without one, the method is `patterns`."""

    @cached_property
    def levels(self) -> list[Tiles]:
        """The examples, and their images under `symmetry`."""
        levels = [*self.examples.levels]
        if self.symmetry in ("left_right", "both", "all"):
            levels += [level[:, ::-1] for level in levels]
        if self.symmetry in ("top_bottom", "both", "all"):
            levels += [level[::-1] for level in levels]
        return levels + [level.T for level in levels if self.symmetry == "all"]

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns(self.levels, self.pattern_size, self.wrap)

    @cached_property
    def windows(self) -> WindowCounts:
        return WindowCounts(self.levels)

    @cached_property
    def large_windows(self) -> Hashes:
        return np.unique(all_hashes(self.levels, LARGE_WINDOW, LARGE_WINDOW))

    @cached_property
    def tile_counts(self) -> NDArray[np.intp]:
        cells = np.concatenate([level.ravel() for level in self.examples.levels])
        return np.bincount(cells, minlength=len(self.examples.palette))

    @cached_property
    def is_tall(self) -> bool:
        return scrolling_of(self.examples.levels) == "up"

    @property
    def breadth(self) -> int:
        """The one height that a GAN makes, or the one width of its tall levels."""
        return int(max(level.shape[self.is_tall] for level in self.examples.levels))

    @property
    def usual_shape(self) -> tuple[int, int]:
        """That of the example of middling area."""
        levels = sorted(self.examples.levels, key=np.size)
        height, width = levels[len(levels) // 2].shape
        if self.weights is None:
            return height, width
        return (height, self.breadth) if self.is_tall else (self.breadth, width)


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Tile(_Part):
    letter: str = Field(min_length=1, max_length=1)
    values: Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], _QUICK]
    names: Annotated[list[Annotated[list[str], _QUICK]], _QUICK]


class _Stored(_Part):
    source: Source
    tiles: Annotated[list[_Tile], _QUICK, Field(min_length=1, max_length=MOST_TILES)]
    layers: Annotated[list[str], _QUICK]
    templates: dict[str, str] = Field(max_length=2)
    levels: Annotated[list[str], _QUICK, Field(min_length=1)]
    symmetry: Symmetry | None
    pattern_size: int = Field(ge=2, le=LARGEST_PATTERN)
    wrap: bool
    anchors: list[Side] = Field(max_length=4)
    are_anchors_given: bool
    weights: str | None
    """Little-endian floats of 16 bits, in base64."""


def encode(model: Model) -> str:
    examples = model.examples
    stored = _Stored(
        source=examples.source,
        tiles=[
            _Tile(letter=letter, values=[*values], names=[*map(list, names)])
            for letter, values, names in examples.palette
        ],
        layers=[*examples.layers],
        templates=dict(examples.templates),
        levels=[*map(examples.written, examples.levels)],
        symmetry=model.symmetry,
        pattern_size=model.pattern_size,
        wrap=model.wrap,
        anchors=[*model.anchors],
        are_anchors_given=model.are_anchors_given,
        weights=None if model.weights is None else b64encode(model.weights.astype("<f2").tobytes()).decode(),
    )
    return _FORMAT.encode(stored.model_dump_json().encode())


def decode(text: str, limits: Limits) -> Model:
    try:
        written = _FORMAT.decode(text)
        _check(sum(map(written.count, b",[{")) <= _MOST_VALUES)  # Each takes far more memory than its text.
        stored = _Stored.model_validate(orjson.loads(written))
        weights = None if stored.weights is None else np.frombuffer(b64decode(stored.weights), "<f2")
        settings = stored.symmetry, stored.pattern_size, stored.wrap, stored.anchors, stored.are_anchors_given
        model = Model(_examples_in(stored, limits), *settings, weights)
        if weights is not None:
            size = sum(layer.size for layer in generator_layers(model.breadth * len(stored.tiles)))
            _check(len(weights) == size and np.isfinite(weights).all())
    except ValueError:
        raise InvalidField.named("model", "It is damaged: it does not hold what `learn` gives.") from None
    return model


def _examples_in(stored: _Stored, limits: Limits) -> Examples:
    palette = [PaletteTile(tile.letter, tile.values, tile.names) for tile in stored.tiles]
    examples = Examples((), palette, stored.source, stored.layers, stored.templates)
    _check(examples.letters.isprintable() and len(set(examples.letters)) == len(palette))
    _check(all(len(tile.values) == len(tile.names) == len(stored.layers) for tile in palette))
    _check(bool(stored.layers) == (stored.source != "text") and all(any(tile.names) for tile in palette if tile.names))
    formats = {"tiled": {"tmx", "tmj"}, "ldtk": {"ldtk"}}.get(stored.source, set())
    _check(bool(stored.templates) == bool(formats) and formats.issuperset(stored.templates))
    for format, template in stored.templates.items():
        _check(format_of(template) == format)
        [blank] = maps_in(template, limits, "model")
        _check(format == "ldtk" or len(blank.layers) == len(stored.layers))

    cells = sum(len(level) - level.count("\n") for level in stored.levels)
    limits.require("max_example_cells", cells, "The number of cells in the model's examples")
    levels = [examples.tiles_of(np.array([*map(code_points, level.split("\n"))])) for level in stored.levels]
    _check(all(min(level.shape) >= stored.pattern_size and level.min() >= 0 for level in levels))
    _check(len(np.unique(np.concatenate([level.ravel() for level in levels]))) == len(palette))
    return examples._replace(levels=levels)


def _check(holds: object) -> None:
    if not holds:
        raise ValueError
