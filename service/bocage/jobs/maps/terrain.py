"""`terrain`: from the request to a `TerrainSpec`, and from the mesh to each format."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from PIL import Image

from bocage.core.context import Context
from bocage.core.diagnostics import Diagnostic
from bocage.core.errors import LimitExceeded
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.formats.png import encode_image
from bocage.jobs.maps.heightmaps import heightmap_of, samples_in, size_warnings
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.terrain import TerrainAnswer, TerrainFields, TerrainRequest
from bocage.terrain.generate import TerrainSpec, generate
from bocage.terrain.mesh.surface import TerrainMesh
from bocage.terrain.output.model import model_of
from bocage.terrain.output.relief import relief_of

_DECIMALS = 6
_FEWEST_BYTES = {"json": (14, 5, 3), "glb": (36, 6, 0), "obj": (64, 11, 9)}
"""For a vertex; for a triangle; and for a triangle again, with each digit of a vertex's number."""


def mesh_terrain(request: TerrainRequest, *, limits: Limits | None = None) -> TerrainAnswer:
    """The answer that `POST /v1/terrain` gives as JSON. Raises a `BocageError` where that would give an error."""
    mesh, warnings = meshed(request, prepare(request, limits=limits).limits)
    answer = _answer(mesh, warnings)
    return cast(TerrainAnswer, answer | {name: answer[name].tolist() for name in ("vertices", "triangles")})


def respond(prepared: PreparedRequest[TerrainRequest]) -> Encoded:
    request, limits = prepared.request, prepared.limits
    if request.format == "png":
        samples = samples_in(request.heightmap, request, limits, "heightmap")
        relief = Image.fromarray(relief_of(heightmap_of(samples, request)))
        return Encoded.of(encode_image(relief), [*size_warnings(samples, request)])
    mesh, warnings = meshed(request, limits, request.format)
    if request.format == "json":
        return Encoded.of(to_json(_answer(mesh, warnings)), warnings, has_them=True)
    body = (encode_glb if request.format == "glb" else encode_obj)(model_of(mesh))
    return Encoded.of(body, warnings, {"X-Max-Error": str(round(mesh.max_error, _DECIMALS))})


def meshed(fields: TerrainFields, limits: Limits, format: str | None = None) -> tuple[TerrainMesh, list[Diagnostic]]:
    with meshing_context(limits, format) as context:
        samples = samples_in(fields.heightmap, fields, context.limits, "heightmap", every_pixel=fields.max_error == 0)
        spec = TerrainSpec(heightmap_of(samples, fields), fields.max_error)
        return generate(spec, context), [*size_warnings(samples, fields)]


@contextmanager
def meshing_context(limits: Limits, format: str | None) -> Iterator[Context]:
    """Its `max_triangles` is lowered to what can be written in the format, and a refusal then says so."""
    most = limits.max_triangles
    if format:
        counts = range(1, min(most, 2**31 - 2) + 1)
        most = bisect_right(counts, limits.max_output_bytes, key=partial(_fewest_bytes, format))
    try:
        yield Context.root(0, limits=limits.model_copy(update={"max_triangles": most}))
    except LimitExceeded as refusal:
        if refusal.extra["limit"] != "max_triangles" or most == limits.max_triangles:
            raise
        cause = f"The terrain needs over {most:,} triangles, which are too many for `{format}`; raise `max_error`."
        raise limits.refusal("max_output_bytes", cause) from None


def _answer(mesh: TerrainMesh, warnings: list[Diagnostic]) -> dict[str, Any]:
    arrays = {"vertices": mesh.vertices.round(_DECIMALS), "triangles": mesh.triangles.copy(order="C")}
    return arrays | {"max_error": round(mesh.max_error, _DECIMALS), "engine": ENGINE, "warnings": warnings}


def _fewest_bytes(format: str, triangles: int) -> int:
    (a_vertex, a_triangle, a_digit), vertices = _FEWEST_BYTES[format], triangles / 2
    if format == "glb" and vertices > 65_535:
        a_triangle *= 2
    digits = sum(max(1 - 10**power / vertices, 0) for power in range(10))
    return int(vertices * a_vertex + triangles * (a_triangle + a_digit * digits))
