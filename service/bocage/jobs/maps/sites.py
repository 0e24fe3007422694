"""Turns a request's polygons, maps and roads into a town's site, and says what is wrong with them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from bocage.core.diagnostics import Diagnostic, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.maps.coordinates import CoordinateSystem, coordinate_system
from bocage.jobs.maps.features import MapFeature, features_in
from bocage.jobs.maps.land import context_of, mesh_error, spec_of
from bocage.jobs.maps.rasters import density_of, terrain_under
from bocage.jobs.maps.terrain import meshing_context
from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.schemas.land import Land
from bocage.jobs.schemas.roads import RoadsRequest
from bocage.land.generate import LandSpec
from bocage.land.generate import generate as generate_land
from bocage.land.landscape import Landscape
from bocage.roads.grow.starting import gentle_start
from bocage.roads.inputs.density import UNIFORM
from bocage.roads.inputs.existing import ExistingRoads, cut_at_banks, join_up
from bocage.roads.inputs.site import EMPTY, USUAL_SIDE, TownSite
from bocage.terrain.generate import TerrainSpec
from bocage.terrain.generate import generate as generate_terrain
from bocage.terrain.mesh.surface import TerrainMesh

_SHORTEST_LAND, _LONGEST_LAND, _MOST_OBLONG = 100, 100_000, 8
_MAIN_ROADS = ("motorway", "trunk", "primary")

Lonlat = tuple[float, float]


class Locality(NamedTuple):
    site: TownSite
    lonlat: Lonlat
    """Where its origin is on the Earth."""
    places: list[tuple[float, float]]
    """To connect."""
    land: Landscape | None
    warnings: list[Diagnostic]


def locality_of(prepared: PreparedRequest[RoadsRequest], classes: Sequence[str]) -> Locality:
    request, limits = prepared.request, prepared.limits
    given, warnings = features_in(request, limits)
    crs = coordinate_system(request, given)
    shapes = {name: crs.shapes(some, name) for name, some in given.items()}
    width, height = request.size or (request.land.size or LandSpec.size if request.land else (USUAL_SIDE, USUAL_SIDE))
    box = shapely.box(-width / 2, -height / 2, width / 2, height / 2)
    boundary = _union(shapes["boundary"]) if request.boundary else box
    if crs.in_degrees:
        crs.require_near([boundary], box, "boundary")
    for name in ("water", "no_build", "existing"):
        crs.require_near([shape.geometry for shape in shapes[name]], boundary, name)
    land = _land(request.land, boundary, prepared) if request.land else None
    site = TownSite(
        boundary,
        shapely.union_all(land.water) if land and len(land.water) else _union(shapes["water"]),
        _union(shapes["no_build"]),
    )
    x, y = request.start.x, request.start.y
    start = None if x is None or y is None else _on_land(x, y, "start", site, crs)
    places = [_on_land(x, y, f"connect.{number}", site, crs) for number, (x, y) in enumerate(request.connect or ())]
    if len(set(places)) == 1:
        raise InvalidField.named("connect", "Its places are all the same one.")
    existing = _existing(shapes["existing"], site, classes, limits)
    density = density_of(request.density, site, crs, limits) if request.density else UNIFORM
    if land and not (start or places or request.existing or request.density):
        start = gentle_start(land.ground, site)
    terrain = _mesh_of(land, limits) if land else terrain_under(request, site, crs, limits, warnings)
    site = TownSite(site.boundary, site.water, site.no_build, terrain, density, existing, start, request.start.heading)
    return Locality(site, crs.lonlat, places, land, warnings)


def _land(fields: Land, boundary: shapely.Geometry, prepared: PreparedRequest[RoadsRequest]) -> Landscape:
    """With no size of its own, it is just large enough for the map."""
    width, height = (2 * np.abs(shapely.bounds(boundary)).reshape(2, 2).max(axis=0)).tolist()
    name = "boundary" if prepared.request.boundary else "size"
    if fields.size and (width > fields.size[0] or height > fields.size[1]):
        raise InvalidField.named(
            name, f"The map reaches off the `land`, which would need a size of {width:g} by {height:g}."
        )
    if max(width, height) > _LONGEST_LAND:
        raise InvalidField.named(
            name, f"The map reaches off any `land`, which ends {_LONGEST_LAND // 2:,} m from the origin."
        )
    least = max(width / _MOST_OBLONG, height / _MOST_OBLONG, _SHORTEST_LAND)
    usual = LandSpec(size=(max(width, least), max(height, least)))
    spec = spec_of(fields, prepared.limits, "land.", usual)
    if (
        not (fields.size or fields.relief)
        and (share := math.sqrt(math.prod(usual.size) / math.prod(LandSpec.size))) < 1
    ):
        spec = replace(spec, relief=max(spec.shape.relief * share, 1))  # Small land would be too steep for a town.
    return generate_land(spec, context_of(fields, prepared))


def _mesh_of(land: Landscape, limits: Limits) -> TerrainMesh:
    with meshing_context(limits, None) as context:
        return generate_terrain(TerrainSpec(land.ground, mesh_error(land.ground)), context)


def _union(shapes: list[MapFeature]) -> shapely.Geometry:
    """Projecting may have made two sides cross that only just missed each other."""
    if not shapes:
        return EMPTY
    polygons = [shape.geometry for shape in shapes]
    if not shapely.is_valid(polygons).all():
        polygons = list(shapely.make_valid(polygons, method="structure", keep_collapsed=False))
    return shapely.union_all(polygons)


def _on_land(x: float, y: float, field: str, site: TownSite, crs: CoordinateSystem) -> tuple[float, float]:
    point = crs.point(x, y, field)
    if not shapely.intersects_xy(site.buildable, *point):
        places = (("in the water", site.water), ("on `no_build` ground", site.no_build))
        where = next((name for name, area in places if shapely.intersects_xy(area, *point)), "outside the map")
        raise InvalidField.named(field, f"({x:g}, {y:g}){', in degrees,' * crs.in_degrees} is {where}.")
    return point


def _existing(roads: list[MapFeature], site: TownSite, class_names: Sequence[str], limits: Limits) -> ExistingRoads:
    for road in roads:
        if len({(round(x, 2), round(y, 2)) for x, y in shapely.get_coordinates(road.geometry).tolist()}) < 2:
            raise InvalidField.named(road.field, "It has no length: all of its points are in one place.")
    lines, classes = [road.geometry for road in roads], [_class_of(road, class_names) for road in roads]
    existing = cut_at_banks(join_up(lines, classes, limits), site.water)
    limits.require("max_roads", len(existing.edges), "The number of edges in the `existing` roads")
    return existing


def _class_of(road: MapFeature, names: Sequence[str]) -> str:
    """A geometry's own `class` must be the grammar's. A feature's properties may be another tool's."""
    if (asked := road.properties["asked"]) is not None and asked not in names:
        hint = did_you_mean(str(asked), names, f"It has {listing(names)}.")
        raise InvalidField.named(f"{road.field}.class", f"The grammar has no class `{excerpt(str(asked))}`. {hint}")
    told = [road.properties.get(name) for name in ("asked", "class", "highway")]
    usual = "highway" if any(name in _MAIN_ROADS for name in told) else "road"
    return next((str(name) for name in told if name in names), usual)
