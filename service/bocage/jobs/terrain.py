"""A heightmap's mesh, or its shaded relief."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PIL import Image

from bocage.core.diagnostics import Diagnostic
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.formats.png import encode_image
from bocage.jobs.heightmaps import doubts_about, heightmap_of, samples_in
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json, warning_headers
from bocage.jobs.schemas.terrain import TerrainAnswer, TerrainFields, TerrainRequest
from bocage.terrain.ground import Ground
from bocage.terrain.meshing import TooManyTriangles, mesh_of, require_room_for_every_pixel
from bocage.terrain.model import model_of
from bocage.terrain.readers.samples import Samples
from bocage.terrain.relief import relief_of

_DECIMALS = 6
_FEWEST_BYTES = {"json": (14, 5, 3), "glb": (36, 6, 0), "obj": (64, 11, 9)}
"""For a vertex; for a triangle; and for a triangle again, with each digit of a vertex's number."""


def mesh_terrain(request: TerrainRequest, *, limits: Limits | None = None) -> TerrainAnswer:
    """The answer that `POST /v1/terrain` gives as JSON. Raises a `BocageError` where that would give an error."""
    ground, warnings = meshed(request, prepare(request, limits=limits).limits)
    return {
        "vertices": ground.vertices.round(_DECIMALS).tolist(),
        "triangles": ground.triangles.tolist(),
        "max_error": round(ground.max_error, _DECIMALS),
        "engine": ENGINE,
        "warnings": warnings,
    }


def respond(prepared: PreparedRequest[TerrainRequest]) -> Encoded:
    return answered(prepared)[0]


def answered(prepared: PreparedRequest[TerrainRequest]) -> tuple[Encoded, list[Diagnostic]]:
    request, limits = prepared.request, prepared.limits
    if request.format == "png":
        samples = samples_in(request.heightmap, request, limits, "heightmap")
        relief, warnings = relief_of(heightmap_of(samples, request)), [*doubts_about(samples, request)]
        return Encoded(encode_image(Image.fromarray(relief)), warning_headers(warnings)), warnings
    ground, warnings = meshed(request, limits, request.format)
    max_error = round(ground.max_error, _DECIMALS)
    if request.format == "json":
        arrays = {"vertices": ground.vertices.round(_DECIMALS), "triangles": ground.triangles.copy(order="C")}
        return Encoded(to_json(arrays | {"max_error": max_error, "engine": ENGINE, "warnings": warnings})), warnings
    body = (encode_glb if request.format == "glb" else encode_obj)(model_of(ground))
    return Encoded(body, {"X-Max-Error": str(max_error)} | warning_headers(warnings)), warnings


def meshed(fields: TerrainFields, limits: Limits, format: str | None = None) -> tuple[Ground, list[Diagnostic]]:
    with room_for_triangles(limits, format) as most:
        samples = samples_to_mesh(fields, limits, "heightmap", most)
        return mesh_of(heightmap_of(samples, fields), fields.max_error, most), [*doubts_about(samples, fields)]


def samples_to_mesh(fields: TerrainFields, limits: Limits, field: str, most: int) -> Samples:
    """A mesh of every pixel is refused by the file's header alone."""
    check = partial(require_room_for_every_pixel, most=most) if fields.max_error == 0 else None
    return samples_in(fields.heightmap, fields, limits, field, check)


@contextmanager
def room_for_triangles(limits: Limits, format: str | None) -> Iterator[int]:
    """Gives the most that a mesh may have, if it is to be written in a format, and words the refusal of more."""
    most = limits.max_triangles
    if format:
        most = bisect_right(
            range(1, min(most, 2**31 - 2) + 1), limits.max_output_bytes, key=partial(_fewest_bytes, format)
        )
    try:
        yield most
    except TooManyTriangles:
        if most == limits.max_triangles:
            raise limits.refusal("max_triangles", "The terrain needs too many triangles; raise `max_error`.") from None
        cause = f"The terrain needs over {most:,} triangles, which are too many for `{format}`; raise `max_error`."
        raise limits.refusal("max_output_bytes", cause) from None


def _fewest_bytes(format: str, triangles: int) -> int:
    (a_vertex, a_triangle, a_digit), vertices = _FEWEST_BYTES[format], triangles / 2
    if format == "glb" and vertices > 65_535:
        a_triangle *= 2
    digits = sum(max(1 - 10**power / vertices, 0) for power in range(10))
    return int(vertices * a_vertex + triangles * (a_triangle + a_digit * digits))
