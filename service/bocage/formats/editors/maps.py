"""What a map from any editor is read as."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from bocage.core.diagnostics import excerpt

Layers: TypeAlias = NDArray[np.uint32]
"""(layers, rows, columns), the lowest layer first. 0 is no tile, and the four highest bits are Tiled's flips."""

FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29
UNFLIPPED = (1 << 28) - 1
"""The bits that are a tile's number."""
MOST_LAYERS = 64

Part = TypeVar("Part", bound=BaseModel)


class MapError(ValueError):
    """Says what is wrong with a file, and where. The caller knows which field it came in."""


class Tileset(NamedTuple):
    name: str
    first: int
    """The number that its first tile has in the map."""
    tile: tuple[int, int]
    """The width and height of a tile, in pixels."""
    gaps: tuple[int, int] | None = None
    """The margin round its picture and the spacing between its tiles, unless another file has them."""
    picture: str = ""
    """The name of its picture, with no folder and no extension."""
    transparent: str = ""
    """A colour of the picture, in hexadecimal, that is not drawn."""


class MapObject(NamedTuple):
    """A Tiled object or an LDtk entity, and the cell that its middle is in."""

    name: str
    kind: str
    column: int
    row: int


class EditorMap(NamedTuple):
    cells: Layers
    layers: Sequence[str]
    """Their names."""
    labels: Sequence[Mapping[int, Sequence[str]]]
    """For each layer, what the file calls a tile: its `letter` property, its class, or an IntGrid value's name."""
    tilesets: Sequence[Tileset] = ()
    objects: Sequence[MapObject] = ()
    title: str = ""
    orientation: str = "orthogonal"
    cell_size: tuple[int, int] = (1, 1)
    """In pixels."""
    opacities: Sequence[float] = ()
    """Of a Tiled map's layers. A hidden one has 0."""
    from_zero: Collection[int] = ()
    """The layers whose tiles the editor counts from 0, as LDtk does. Here they count from 1."""
    left_out: Sequence[str] = ()
    """The names of layers on a grid of another size."""


def parsed_json(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise MapError(f"Line {error.lineno:,}, column {error.colno:,}: It is not valid JSON: {error.msg}.") from None


def written_json(document: Any) -> str:
    try:
        return orjson.dumps(document).decode()
    except orjson.JSONEncodeError:
        raise MapError("It is nested too deeply.") from None


def checked(part: type[Part], given: Any, editor: str) -> Part:
    try:
        return part.model_validate(given)
    except ValidationError as refusal:
        error = refusal.errors(include_url=False, include_input=False)[0]
    place = excerpt(".".join(map(str, error["loc"]))) or "the top"
    raise MapError(f"It is not as {editor} saves it, at `{place}`: {error['msg'].partition(' or instance')[0]}.")


def require_size(width: int, height: int, layers: int, most_cells: int) -> None:
    """Before any room is taken, as a few bytes can describe a vast map."""
    if width * height > most_cells:
        raise MapError(f"It is {width:,} x {height:,}, and a level may have {most_cells:,} cells (`max_cells`).")
    if layers > MOST_LAYERS:
        raise MapError(f"It has {layers:,} layers of tiles, and may have {MOST_LAYERS}.")
