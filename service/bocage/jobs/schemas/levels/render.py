"""`POST /v1/levels/render`"""

from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import Whole
from bocage.jobs.schemas.levels.solve import SolvingRequest

FORMATS = {
    "png": "image/png",
    "svg": "image/svg+xml",
    "text": "text/plain; charset=utf-8",
    "tmj": "application/json",
    "tmx": "application/xml",
    "tileset": "image/png",
}


class RenderRequest(SolvingRequest):
    """A level as a picture, as text, or as a map for Tiled."""

    solution: bool = False
    """Draws the solution on the level, if it has one. The header `X-Solution` has the solver's status."""
    tile_size: Annotated[Whole, Field(ge=2, le=256)] | None = None
    """A tile's side in pixels: 32, or less in the picture of a large level."""
    tileset: str | None = Field(default=None, min_length=1, max_length=255, pattern=r"^[^\x00-\x1f\x7f\ufffe\uffff]+$")
    """The picture that a Tiled map names: by default `PROBLEM-tiles.png`."""
    format: Literal["png", "svg", "text", "tmj", "tmx", "tileset"] = "png"
    """`tmj` and `tmx` are Tiled maps, and `tileset` is the PNG that they name."""


class TiledDocument(TypedDict):
    """`tmj`: a map in Tiled's JSON format."""

    type: str
    version: str
    tiledversion: str
    orientation: str
    renderorder: str
    width: int
    height: int
    tilewidth: int
    tileheight: int
    infinite: bool
    nextlayerid: int
    nextobjectid: int
    tilesets: list[dict[str, Any]]
    layers: list[dict[str, Any]]
