"""`worlds`: a world's plan or one of its chunks, in each format."""

import json
import math
from dataclasses import replace
from typing import Any, cast

import orjson

from bocage.core.limits import Limits
from bocage.formats.glb import encode_glb
from bocage.formats.png import encode_image, encode_png
from bocage.formats.svg import encode_svg
from bocage.jobs.maps.land import heights_file
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.land import Land
from bocage.jobs.schemas.worlds import WorldsAnswer, WorldsRequest
from bocage.jobs.worlds.convert import world_of
from bocage.language.library import Library
from bocage.worlds.chunk import Chunk
from bocage.worlds.generate import chunk_box, whole_of
from bocage.worlds.output.ground import cover_map
from bocage.worlds.output.map import map_of
from bocage.worlds.output.model import model_of
from bocage.worlds.output.records import chunk_features, chunk_parts, plan_features, plan_parts

_LEVELLING = 20
"""Metres that levelling may add to the land's range of heights."""


def generate_world(
    request: WorldsRequest, *, library: Library | None = None, limits: Limits | None = None
) -> WorldsAnswer:
    """The answer that `POST /v1/worlds` gives as JSON. Raises a `BocageError` where that would give an error."""
    body = export_world(request.model_copy(update={"format": "json"}), library=library, limits=limits)
    return cast(WorldsAnswer, orjson.loads(body))


def export_world(request: WorldsRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/worlds` gives, in the request's `format`. Give a `seed` to get the same world again."""
    return respond(prepare(request, library, limits)).body


def respond(prepared: PreparedRequest[WorldsRequest]) -> Encoded:
    request, (world, warnings) = prepared.request, world_of(prepared)
    box = world.plan.bounds
    if request.chunk:
        box = chunk_box(box, (request.chunk[0], request.chunk[1]), request.chunk_size)
    chunk, headers = Chunk(world, box, request.detail) if request.chunk else whole_of(world, request.detail), {}
    match request.format:
        case "json":
            body = to_json((chunk_parts(chunk) if request.chunk else plan_parts(world)) | prepared.provenance(warnings))
        case "geojson":
            features = chunk_features(chunk, request.lonlat) if request.chunk else plan_features(world, request.lonlat)
            body = to_json({"type": "FeatureCollection", "features": [*features]})
        case "png" | "svg":
            drawing = map_of(world, box)
            body = encode_png(drawing, oversampling=2) if request.format == "png" else encode_svg(drawing)
        case "glb":
            body = encode_glb(model_of(chunk), instancing=request.instancing)
        case "cover":
            picture, names = cover_map(chunk)
            body, headers = encode_image(picture), {"X-Covers": json.dumps(names).replace("\x7f", "\\u007f")}
        case _:
            heights = world.plan.land.ground.heights
            span = math.floor(heights.min()) - _LEVELLING, math.ceil(heights.max()) + _LEVELLING
            file = heights_file(replace(chunk.ground(), span=span), request.format)
            body, headers = file.body, file.headers
    return Encoded.of(body, warnings, headers, has_them=request.format == "json")


def warm_up() -> None:
    grammar = "kind: world\nrelief: 3\nall -> settle(radius = 60) site()\nplant -> fern : 1 + noise(9)"
    view: dict[str, Any] = {"chunk": [0, 0], "chunk_size": 64, "detail": 3, "format": "glb"}
    export_world(WorldsRequest(grammar=grammar, seed=1, size=[1000, 300], land=Land(shape="hills", rivers=0), **view))
