"""Lays a request's terrain and its density on the map."""

from dataclasses import replace

import numpy as np
import shapely

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.degrees import to_metres
from bocage.jobs.maps.coordinates import CoordinateSystem
from bocage.jobs.maps.heightmaps import heightmap_of, samples_in, size_warnings
from bocage.jobs.maps.terrain import meshing_context
from bocage.jobs.schemas.roads import Density, RoadsRequest
from bocage.jobs.schemas.terrain import TerrainFields
from bocage.roads.inputs.density import LEAST_DENSITY, DensityMap, density_around
from bocage.roads.inputs.site import TownSite
from bocage.terrain.generate import TerrainSpec, generate
from bocage.terrain.heightmap import Heightmap
from bocage.terrain.mesh.surface import TerrainMesh
from bocage.terrain.readers.samples import Georeference

_FIELD = "terrain.heightmap"
_GENTLE, _RUN = 0.1, 20
"""A slope that a road can climb, and the metres over which its grade is judged."""


def terrain_under(
    request: RoadsRequest, site: TownSite, crs: CoordinateSystem, limits: Limits, warnings: list[Diagnostic]
) -> TerrainMesh | None:
    if not (fields := request.terrain):
        return None
    with meshing_context(limits, "glb" if request.format == "glb" and request.with_ground else None) as context:
        samples = samples_in(fields.heightmap, fields, context.limits, _FIELD, every_pixel=fields.max_error == 0)
        own = samples.georeference
        if samples.is_hgt and fields.latitude is None and fields.cell_size is None and any(crs.lonlat):
            fields = fields.model_copy(update={"latitude": crs.lonlat[1]})
        heightmap = _placed(heightmap_of(samples, fields, _FIELD), fields, own, site, crs)
        if not shapely.intersects(shapely.box(*heightmap.bounds), site.boundary):
            (x, y), (middle_x, middle_y) = heightmap.center, _middle(site)
            message = f"The terrain lies about ({x:.0f}, {y:.0f}), off the map about ({middle_x:.0f}, {middle_y:.0f})."
            raise InvalidField.named("terrain.center", f"{message} Both are in metres from `lonlat`.")
        warnings += size_warnings(samples, fields)
        if heightmap.span and not (own or fields.cell_size or any(fields.center)) and fields.max_height is None:
            heightmap = _lowered(heightmap, heightmap.span, warnings)
        return generate(TerrainSpec(heightmap, fields.max_error), context)


def _lowered(heightmap: Heightmap, span: tuple[float, float], warnings: list[Diagnostic]) -> Heightmap:
    """Nobody chose either of its scales, so white is lowered until roads can be laid on nearly all of it."""
    heights, cell = heightmap.heights, heightmap.cell[0]
    stride = max(min(round(_RUN / cell), min(heights.shape) - 1), 1)
    slopes = np.hypot(*np.gradient(heights[::stride, ::stride], stride * cell))
    usual, steep = np.quantile(slopes, [0.5, 0.95]).tolist()
    if (usual if heightmap.cell == (1, 1) else steep) <= _GENTLE * 1.01:  # A metre a pixel may well be meant.
        return heightmap
    (low, high), share = span, _GENTLE / steep
    high = low + (high - low) * share
    message = f"The terrain has cells of {cell:.3g} m, and white at {high:.3g} m, so that it can be built on."
    hint = "To choose, give `terrain.max_height` or `terrain.cell_size`."
    warnings.append(diagnostic("warning", "terrain-fitted", message, TOP, hint))
    return replace(heightmap, heights=low + (heights - low) * share, span=(low, high), step=heightmap.step * share)


def _placed(
    heightmap: Heightmap, fields: TerrainFields, own: Georeference | None, site: TownSite, crs: CoordinateSystem
) -> Heightmap:
    """Where the request says; or else where the file says; or else under the whole map."""
    if any(fields.center):
        return replace(heightmap, center=crs.point(fields.center[0], fields.center[1], "terrain.center"))
    if fields.cell_size:
        return heightmap
    if own and own.center and own.in_degrees and any(crs.lonlat):
        x, y = to_metres(np.array(own.center), crs.lonlat).tolist()
        return replace(heightmap, center=(x, y))
    if own:
        there = replace(heightmap, center=own.center) if own.center and not own.in_degrees else None
        is_there = there and shapely.intersects(shapely.box(*there.bounds), site.boundary)
        return there if there and is_there else replace(heightmap, center=_middle(site))
    if shapely.covers(shapely.box(*heightmap.bounds), site.boundary):
        return heightmap
    (west, south, east, north), (rows, columns) = shapely.bounds(site.boundary).tolist(), heightmap.heights.shape
    cell = max((east - west) / (columns - 1), (north - south) / (rows - 1), 1)
    return replace(heightmap, cell=(cell, cell), center=_middle(site))


def _middle(site: TownSite) -> tuple[float, float]:
    west, south, east, north = shapely.bounds(site.boundary).tolist()
    return (west + east) / 2, (south + north) / 2


def density_of(density: Density, site: TownSite, crs: CoordinateSystem, limits: Limits) -> DensityMap:
    bounds = tuple(shapely.bounds(site.boundary))
    if density.image is None:
        field, centres = "density.centers", enumerate(density.centers or ())
        placed = [(*crs.point(one.x, one.y, f"{field}.{n}"), one.radius, one.weight) for n, one in centres]
        laid = density_around(placed, bounds)
    else:
        field = "density.image"
        pixels = np.nan_to_num(samples_in(density.image, density, limits, field).values, copy=False)
        pixels /= max(pixels.max(), 1)
        laid = DensityMap(pixels.clip(0, None, out=pixels), bounds)
    if laid.pixels.max() < LEAST_DENSITY:
        message = f"Nobody lives on the map: the density is at most {laid.pixels.max():.2g}, where a city's is 1."
        raise InvalidField.named(field, message)
    return laid
