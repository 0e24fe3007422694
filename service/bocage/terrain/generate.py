"""A heightmap's triangle mesh, within an error bound. Metres, x east, y north, z up."""

from dataclasses import dataclass

from bocage.core.context import Context
from bocage.core.limits import Limits
from bocage.terrain.heightmap import Heightmap
from bocage.terrain.mesh.sizing import fewest_triangles
from bocage.terrain.mesh.surface import TerrainMesh
from bocage.terrain.mesh.triangulation import every_pixel, seamless

_SINGLE_PRECISION = 5e-7
"""pydelatin measures errors in 32 bits, and may be out by this share of the heights."""
_ON_EARTH = (0, 10_000)
"""The span for a file with its own heights. It is not taken from them, since tiles must agree on it."""
_USUAL_ERROR = 0.5
_USUAL_TRIANGLES = 1_000_000
"""What an engine can draw, and every format can hold."""


@dataclass(frozen=True)
class TerrainSpec:
    heightmap: Heightmap
    max_error: float | None = None
    """No pixel is further above or below the mesh. With 0, every pixel is a vertex. By default it is half a metre, or
    the file's step so as not to trace its terraces, or what the usual number of triangles can reach."""


def generate(spec: TerrainSpec, context: Context) -> TerrainMesh:
    """`max_triangles` never changes the mesh: past it, the mesh is refused."""
    heights, most = spec.heightmap.heights, context.limits.max_triangles
    if spec.max_error == 0:
        require_room_for_every_pixel(len(heights), heights.shape[1], context.limits)
        return TerrainMesh(spec.heightmap, *every_pixel(*heights.shape), max_error=0)
    low, high = spec.heightmap.span or _ON_EARTH
    bound, rounding = spec.max_error or max(_USUAL_ERROR, spec.heightmap.step), (high - low) * _SINGLE_PRECISION
    tolerance, enough = max(bound - rounding, 0), most + 1 if spec.max_error else min(most + 1, _USUAL_TRIANGLES)
    if most < min(enough, 2 * heights.size):
        _require_room(fewest_triangles(heights, tolerance), context.limits)
    (pixels, triangles), error = seamless(heights, low, tolerance, enough)
    _require_room(len(triangles), context.limits)
    reached = error + rounding if len(triangles) >= enough else 0
    return TerrainMesh(spec.heightmap, pixels, triangles, max(bound, reached))


def require_room_for_every_pixel(rows: int, columns: int, limits: Limits) -> None:
    _require_room(2 * (rows - 1) * (columns - 1), limits)


def _require_room(triangles: float, limits: Limits) -> None:
    if triangles > limits.max_triangles:
        raise limits.refusal("max_triangles", "The terrain needs too many triangles; raise `max_error`.")
