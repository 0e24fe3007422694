"""`POST /v1/land`"""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from bocage.core.streams import MAX_SEED
from bocage.jobs.schemas.common import Answer, Real, Schema, SeededRequest, invalid, shaped_like
from bocage.jobs.schemas.terrain import NUMBER, Raster
from bocage.land.results import LandMetrics, LandParts, ShapeName

FORMATS = {
    "json": "application/json",
    "png": "image/png",
    "heightmap": "image/png",
    "r16": "application/octet-stream",
    "glb": "model/gltf-binary",
    "geojson": "application/geo+json",
}
_MOST_OBLONG = 8

Side = Annotated[float, Field(ge=100, le=100_000), NUMBER]
Size = Annotated[list[Side], Field(min_length=2, max_length=2), shaped_like("width", "height")]
Lonlat = Annotated[list[Real], Field(min_length=2, max_length=2), shaped_like("longitude", "latitude")]


def require_on_earth(lonlat: list[float]) -> None:
    if abs(lonlat[0]) > 180 or abs(lonlat[1]) > 89:
        raise invalid("It is a longitude from -180 to 180, and then a latitude from -89 to 89.", "lonlat")


def require_broad(size: list[float] | None) -> None:
    if size and max(size) > _MOST_OBLONG * min(size):
        raise invalid(f"One side may be {_MOST_OBLONG} times the other at most.", "size")


class LandFields(Schema):
    """What land to make. Metres, x east, y north, z up."""

    size: Size | None = None
    """`[width, height]`, centred on the origin; 6,000 by 6,000 by default."""
    cell_size: Annotated[float, Field(ge=0.01, le=10_000), NUMBER] | None = None
    """Metres between heights; by default the longer side over 512. It does not change the land's form."""
    shape: ShapeName | None = None
    """`coast` by default."""
    relief: Annotated[float, Field(ge=1, le=20_000), NUMBER] | None = None
    """Metres from the sea, which is at 0, to the highest point. By default it suits the shape and the size."""
    sketch: Raster | None = Field(default=None, repr=False)
    """A small picture in base64, in place of `shape`: blue, or under 20% of white, is sea, and brighter is higher."""
    rivers: Annotated[float, Field(ge=0, le=8), NUMBER] | None = None
    """More or fewer rivers than the usual 1."""

    @model_validator(mode="after")
    def _has_one_outline(self) -> Self:
        if self.shape and self.sketch is not None:
            raise invalid("Give `shape` or `sketch`, and not both.", "sketch")
        require_broad(self.size)
        return self


class Land(LandFields):
    """Land to stand on, as `/v1/land` would make it."""

    seed: Annotated[int, Field(ge=0, le=MAX_SEED), NUMBER] | None = None
    """With this, the land stays while the request's own seed and key change. By default it has those."""
    key: str | None = Field(default=None, max_length=4096)
    """Any text, mixed into the land's seed."""


class LandRequest(LandFields, SeededRequest):
    """Land that rivers have shaped, with its rivers, lakes and sea. Metres, x east, y north, z up."""

    lonlat: Lonlat = Field(default_factory=lambda: [0.0, 0.0])
    """`[longitude, latitude]` of the origin, for `geojson`."""
    format: Literal["json", "png", "heightmap", "r16", "glb", "geojson"] = "json"
    """`png` is a relief map. `heightmap` is a 16-bit PNG and `r16` is little-endian, both from the north-west."""

    @model_validator(mode="after")
    def _is_on_earth(self) -> Self:
        require_on_earth(self.lonlat)
        return self


class LandTerrain(TypedDict):
    """Ready to post to `/v1/terrain`, or as the `terrain` of `/v1/roads`."""

    heightmap: str
    """A 16-bit PNG, in base64."""
    min_height: float
    max_height: float
    cell_size: float


class LandAnswer(LandParts, Answer):
    """The ground, and its water."""

    terrain: LandTerrain
    metrics: LandMetrics
