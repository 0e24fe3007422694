"""`POST /v1/terrain`"""

import re
from base64 import b64decode, b64encode
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema, model_validator
from typing_extensions import TypedDict

from bocage.core.diagnostics import Diagnostic
from bocage.jobs.schemas.common import Real, Request, Schema, invalid, shaped_like

FORMATS = {"json": "application/json", "glb": "model/gltf-binary", "obj": "model/obj", "png": "image/png"}

_DATA_URL = re.compile(r"\Adata:[\w/+.-]*;base64,")
_FARTHEST = 1e7


def _file(value: Any) -> bytes:
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    if not isinstance(value, str):
        raise invalid("It must be a PNG file, in base64.")
    try:
        return b64decode("".join(_DATA_URL.sub("", value).split()), validate=True)
    except ValueError:
        raise invalid("It must be a PNG file in base64, and this is not base64, or is cut off.") from None


Png = Annotated[
    bytes,
    PlainValidator(_file),
    PlainSerializer(lambda file: b64encode(file).decode(), when_used="json"),
    WithJsonSchema({"type": "string", "contentEncoding": "base64", "contentMediaType": "image/png"}),
]
"""A file's bytes, or those in base64, bare or as a `data:` URL."""

Metres = Annotated[Real, Field(ge=-_FARTHEST, le=_FARTHEST)]


class TerrainFields(Schema):
    """The ground: a heightmap, where it lies, and how closely its mesh follows it."""

    heightmap: Png = Field(repr=False)
    """A PNG of any kind and shape, in base64. Its top left pixel is the north-west corner."""
    min_height: Metres = 0
    """The height of black, in metres."""
    max_height: Metres = 100
    """The height of white, in metres."""
    cell_size: Real = Field(default=1, ge=0.001, le=100_000)
    """Metres from a pixel to the next."""
    center: Annotated[list[Metres], Field(min_length=2, max_length=2), shaped_like("x", "y")] = Field(default=[0, 0])
    """The x and y of the heightmap's middle."""
    max_error: Real = Field(default=0.5, ge=0, le=_FARTHEST)
    """The most metres by which the mesh may miss a pixel's height. 0 keeps every pixel."""

    @model_validator(mode="after")
    def _white_is_not_below_black(self) -> Self:
        if self.max_height < self.min_height:
            raise invalid(f"It is {self.max_height:g}, which is below `min_height`, {self.min_height:g}.", "max_height")
        return self


class TerrainRequest(TerrainFields, Request):
    """A triangle mesh or a shaded relief, from a PNG heightmap."""

    format: Literal["json", "glb", "obj", "png"] = "json"
    """`png` is a shaded relief, with a pixel for each of the heightmap's."""


class TerrainAnswer(TypedDict):
    """Vertices are [x east, y north, z up]. Triangles index them, and run anticlockwise from above."""

    vertices: list[list[float]]
    triangles: list[list[int]]
    engine: str
    warnings: list[Diagnostic]
