"""Lays a request's terrain and its density on the map."""

from dataclasses import replace

import numpy as np
import shapely

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.degrees import to_metres
from bocage.jobs.heightmaps import doubts_about, heightmap_of, samples_in
from bocage.jobs.road_units import Frame
from bocage.jobs.schemas.roads import Density, RoadsRequest
from bocage.jobs.schemas.terrain import TerrainFields
from bocage.jobs.terrain import room_for_triangles, samples_to_mesh
from bocage.roads.inputs.people import FEWEST, People, people_around
from bocage.terrain.ground import Ground
from bocage.terrain.heightmap import Heightmap
from bocage.terrain.meshing import mesh_of
from bocage.terrain.readers.samples import Georeference

_FIELD = "terrain.heightmap"
_GENTLE, _RUN = 0.1, 20
"""A slope that a road can climb, and the metres over which its grade is judged."""


def ground_under(
    request: RoadsRequest, fields: TerrainFields, boundary: shapely.Geometry, frame: Frame, limits: Limits
) -> tuple[Ground, list[Diagnostic]]:
    with room_for_triangles(limits, "glb" if request.format == "glb" and request.with_ground else None) as most:
        samples = samples_to_mesh(fields, limits, _FIELD, most)
        own = samples.georeference
        if own and own.center is None and fields.latitude is None and fields.cell_size is None and any(frame.lonlat):
            fields = fields.model_copy(update={"latitude": frame.lonlat[1]})
        heightmap = _placed(heightmap_of(samples, fields, _FIELD), fields, own, boundary, frame)
        if not shapely.intersects(shapely.box(*heightmap.bounds), boundary):
            (x, y), (middle_x, middle_y) = heightmap.center, _middle(boundary)
            message = f"The terrain lies about ({x:.0f}, {y:.0f}), off the map about ({middle_x:.0f}, {middle_y:.0f})."
            raise InvalidField.named("terrain.center", f"{message} Both are in metres from `lonlat`.")
        warnings = [*doubts_about(samples, fields)]
        if heightmap.span and not (own or fields.cell_size or any(fields.center)) and fields.max_height is None:
            heightmap = _gentle(heightmap, heightmap.span, warnings)
        return mesh_of(heightmap, fields.max_error, most), warnings


def _gentle(heightmap: Heightmap, span: tuple[float, float], warnings: list[Diagnostic]) -> Heightmap:
    """Nobody chose either of its scales, so white is lowered until roads can be laid on nearly all of it."""
    stride = max(min(round(_RUN / heightmap.cell[0]), min(heightmap.heights.shape) - 1), 1)
    slopes = np.hypot(*np.gradient(heightmap.heights[::stride, ::stride], stride * heightmap.cell[0]))
    usual, steep = np.quantile(slopes, [0.5, 0.95]).tolist()
    if (usual if heightmap.cell == (1, 1) else steep) <= _GENTLE * 1.01:  # A metre a pixel may well be meant.
        return heightmap
    (low, high), share = span, _GENTLE / steep
    high = low + (high - low) * share
    message = (
        f"The terrain has cells of {heightmap.cell[0]:.3g} m, and white at {high:.3g} m, so that it can be built on."
    )
    hint = "To choose, give `terrain.max_height` or `terrain.cell_size`."
    warnings.append(diagnostic("warning", "terrain-fitted", message, TOP, hint))
    return replace(
        heightmap, heights=low + (heightmap.heights - low) * share, span=(low, high), step=heightmap.step * share
    )


def _placed(
    heightmap: Heightmap, fields: TerrainFields, own: Georeference | None, boundary: shapely.Geometry, frame: Frame
) -> Heightmap:
    """Where the request says; or else where the file says; or else under the whole map."""
    if any(fields.center):
        return replace(heightmap, center=frame.point(fields.center[0], fields.center[1], "terrain.center"))
    if fields.cell_size:
        return heightmap
    if own and own.center and own.in_degrees and any(frame.lonlat):
        x, y = to_metres(np.array(own.center), frame.lonlat).tolist()
        return replace(heightmap, center=(x, y))
    if own:
        there = replace(heightmap, center=own.center) if own.center and not own.in_degrees else None
        is_there = there and shapely.intersects(shapely.box(*there.bounds), boundary)
        return there if there and is_there else replace(heightmap, center=_middle(boundary))
    if shapely.covers(shapely.box(*heightmap.bounds), boundary):
        return heightmap
    (west, south, east, north), (rows, columns) = shapely.bounds(boundary).tolist(), heightmap.heights.shape
    cell = max((east - west) / (columns - 1), (north - south) / (rows - 1), 1)
    return replace(heightmap, cell=(cell, cell), center=_middle(boundary))


def _middle(boundary: shapely.Geometry) -> tuple[float, float]:
    west, south, east, north = shapely.bounds(boundary).tolist()
    return (west + east) / 2, (south + north) / 2


def people_of(density: Density, boundary: shapely.Geometry, frame: Frame, limits: Limits) -> People:
    west, south, east, north = shapely.bounds(boundary)
    bounds = west, south, east, north
    if density.image is None:
        field, centres = "density.centers", enumerate(density.centers or ())
        placed = [(*frame.point(one.x, one.y, f"{field}.{n}"), one.radius, one.weight) for n, one in centres]
        people = people_around(placed, bounds)
    else:
        field = "density.image"
        pixels = np.nan_to_num(samples_in(density.image, density, limits, field).values, copy=False)
        pixels /= max(pixels.max(), 1)
        people = People(pixels.clip(0, None, out=pixels), bounds)
    if people.pixels.max() < FEWEST:
        message = f"Nobody lives on the map: the density is at most {people.pixels.max():.2g}, where a city's is 1."
        raise InvalidField.named(field, message)
    return people
