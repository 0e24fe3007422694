"""A heightmap's mesh, or its shaded relief."""

from PIL import Image

from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.formats.png import encode_image
from bocage.jobs.orders import Encoded, Order, prepare, to_json
from bocage.jobs.schemas.terrain import TerrainAnswer, TerrainFields, TerrainRequest
from bocage.terrain.ground import Ground
from bocage.terrain.heightmap import Heightmap, read_heightmap
from bocage.terrain.meshing import mesh_of
from bocage.terrain.model import model_of
from bocage.terrain.relief import relief_of

_DECIMALS = 6
_FEWEST_BYTES_A_TRIANGLE = {"json": 8, "glb": 6, "obj": 40}


def mesh_terrain(request: TerrainRequest, *, limits: Limits | None = None) -> TerrainAnswer:
    """The answer that `POST /v1/terrain` gives as JSON. Raises a `BocageError` where that would give an error."""
    ground = ground_of(request, prepare(request, limits=limits).limits)
    vertices = ground.vertices.round(_DECIMALS).tolist()
    return {"vertices": vertices, "triangles": ground.triangles.tolist(), "engine": ENGINE, "warnings": []}


def respond(order: Order[TerrainRequest]) -> Encoded:
    request, limits = order.request, order.limits
    if request.format == "png":
        return Encoded(encode_image(Image.fromarray(relief_of(_heightmap_of(request, limits, "heightmap")))))
    ground = ground_of(request, limits)
    if len(ground.triangles) * _FEWEST_BYTES_A_TRIANGLE[request.format] > limits.max_output_bytes:
        raise limits.refusal("max_output_bytes", f"The mesh has {len(ground.triangles):,} triangles.")
    if request.format == "json":
        arrays = {"vertices": ground.vertices.round(_DECIMALS), "triangles": ground.triangles.copy(order="C")}
        return Encoded(to_json(arrays | {"engine": ENGINE, "warnings": []}))
    return Encoded((encode_glb if request.format == "glb" else encode_obj)(model_of(ground)))


def ground_of(fields: TerrainFields, limits: Limits, field: str = "heightmap") -> Ground:
    """`field` is where the PNG stands in the request, for an error to name."""
    return mesh_of(_heightmap_of(fields, limits, field), fields.max_error, limits)


def _heightmap_of(fields: TerrainFields, limits: Limits, field: str) -> Heightmap:
    return read_heightmap(
        fields.heightmap,
        limits,
        field=field,
        min_height=fields.min_height,
        max_height=fields.max_height,
        cell_size=fields.cell_size,
        center=fields.center,
    )
