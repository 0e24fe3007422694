"""`POST /v1/terrain`"""

import re
from base64 import b64decode, b64encode
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema, model_validator
from typing_extensions import TypedDict

from bocage.core.diagnostics import Diagnostic
from bocage.jobs.schemas.common import Real, Request, Schema, invalid, shaped_like

FORMATS = {"json": "application/json", "glb": "model/gltf-binary", "obj": "model/obj", "png": "image/png"}

_DATA_URL = re.compile(r"\Adata:[\w/+.-]*;base64,")
_FARTHEST = 1e7
NUMBER = get_args(Real)[1]
"""Refuses `true`. Bounds must come before it, or they are left out of the published schema."""


def _file(value: Any) -> bytes:
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    if not isinstance(value, str):
        raise invalid("It must be a file, in base64.")
    try:
        return b64decode("".join(_DATA_URL.sub("", value).split()), validate=True)
    except ValueError:
        raise invalid("It must be a file in base64, and this is not base64, or is cut off.") from None


Raster = Annotated[
    bytes,
    PlainValidator(_file),
    PlainSerializer(lambda file: b64encode(file).decode(), when_used="json"),
    WithJsonSchema({"type": "string", "contentEncoding": "base64", "contentMediaType": "application/octet-stream"}),
]
"""A file's bytes, or those in base64, bare or as a `data:` URL."""

Metres = Annotated[Real, Field(ge=-_FARTHEST, le=_FARTHEST)]

Encoding = Literal["luma", "terrain-rgb", "terrarium", "r8", "r16", "r16-be", "r32", "hgt"]
BLACK, WHITE = 0, 100
"""Their heights, by default."""


class RasterFields(Schema):
    """How to read a file that does not say."""

    encoding: Encoding | None = None
    """How heights are stored, where the file cannot say: a picture's `luma`, a map tile's packing, or a raw type."""
    columns: Annotated[int, Field(ge=1, lt=2**31), NUMBER] | None = None
    """Pixels in a row of a raw file that is not square."""


class TerrainFields(RasterFields):
    """The ground: a heightmap, where it lies, and how closely its mesh follows it."""

    heightmap: Raster = Field(repr=False)
    """A PNG, TIFF, WebP, JPEG, `.asc`, `.r16` or `.hgt`, in base64. Its first pixel is the north-west corner."""
    min_height: Metres = BLACK
    """The height of black, in metres, for a file without heights of its own."""
    max_height: Metres | None = None
    """The height of white, in metres, for a file without heights of its own. By default 100."""
    cell_size: Annotated[float, Field(ge=0.001, le=100_000), NUMBER] | None = None
    """Metres from a pixel to the next. By default the file's own, or 1."""
    latitude: Annotated[float, Field(ge=-90, le=90), NUMBER] | None = None
    """Of the middle of an `.hgt` tile, whose cells narrow toward the poles. The command takes it from the name."""
    center: Annotated[list[Metres], Field(min_length=2, max_length=2), shaped_like("x", "y")] = Field(default=[0, 0])
    """The x and y of the heightmap's middle."""
    max_error: Annotated[float, Field(ge=0, le=_FARTHEST), NUMBER] | None = None
    """The most metres by which the mesh may miss a pixel; 0 keeps them all. By default 0.5, or what suits the file."""

    @property
    def white(self) -> float:
        return WHITE if self.max_height is None else self.max_height

    @model_validator(mode="after")
    def _white_is_not_below_black(self) -> Self:
        if self.white < self.min_height:
            raise invalid(f"It is {self.white:g}, which is below `min_height`, {self.min_height:g}.", "max_height")
        return self


class TerrainRequest(TerrainFields, Request):
    """A triangle mesh or a shaded relief, from a heightmap."""

    format: Literal["json", "glb", "obj", "png"] = "json"
    """`png` is a shaded relief, with a pixel for each of the heightmap's."""


class TerrainAnswer(TypedDict):
    """Vertices are [x east, y north, z up]. Triangles index them, and run anticlockwise from above."""

    vertices: list[list[float]]
    triangles: list[list[int]]
    max_error: float
    engine: str
    warnings: list[Diagnostic]
