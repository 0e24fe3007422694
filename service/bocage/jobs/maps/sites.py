"""Turns a request's polygons, maps and roads into a town's site, and says what is wrong with them."""

from collections.abc import Sequence

import shapely

from bocage.core.diagnostics import Diagnostic, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.maps.coordinates import CoordinateSystem, coordinate_system
from bocage.jobs.maps.features import MapFeature, features_in
from bocage.jobs.maps.rasters import density_of, terrain_under
from bocage.jobs.schemas.roads import RoadsRequest
from bocage.roads.inputs.density import UNIFORM
from bocage.roads.inputs.existing import ExistingRoads, cut_at_banks, join_up
from bocage.roads.inputs.site import EMPTY, USUAL_SIDE, TownSite

_MAIN_ROADS = ("motorway", "trunk", "primary")

Lonlat = tuple[float, float]


def site_of(request: RoadsRequest, classes: Sequence[str], limits: Limits) -> tuple[TownSite, Lonlat, list[Diagnostic]]:
    """The site, where its origin is on the Earth, and the warnings about it."""
    given, warnings = features_in(request, limits)
    crs = coordinate_system(request, given)
    shapes = {name: crs.shapes(some, name) for name, some in given.items()}
    width, height = request.size or (USUAL_SIDE, USUAL_SIDE)
    box = shapely.box(-width / 2, -height / 2, width / 2, height / 2)
    boundary = _union(shapes["boundary"]) if request.boundary else box
    if crs.in_degrees:
        crs.require_near([boundary], box, "boundary")
    for name in ("water", "no_build", "existing"):
        crs.require_near([shape.geometry for shape in shapes[name]], boundary, name)
    site = TownSite(boundary, _union(shapes["water"]), _union(shapes["no_build"]))
    start, existing = _start(request, site, crs), _existing(shapes["existing"], site, classes, limits)
    density = density_of(request.density, site, crs, limits) if request.density else UNIFORM
    terrain = terrain_under(request, site, crs, limits, warnings)
    site = TownSite(site.boundary, site.water, site.no_build, terrain, density, existing, start, request.start.heading)
    return site, crs.lonlat, warnings


def _union(shapes: list[MapFeature]) -> shapely.Geometry:
    """Projecting may have made two sides cross that only just missed each other."""
    if not shapes:
        return EMPTY
    polygons = [shape.geometry for shape in shapes]
    if not shapely.is_valid(polygons).all():
        polygons = list(shapely.make_valid(polygons, method="structure", keep_collapsed=False))
    return shapely.union_all(polygons)


def _start(request: RoadsRequest, site: TownSite, crs: CoordinateSystem) -> tuple[float, float] | None:
    x, y = request.start.x, request.start.y
    if x is None or y is None:
        return None
    start = crs.point(x, y, "start")
    if not shapely.intersects_xy(site.buildable, *start):
        places = (("in the water", site.water), ("on `no_build` ground", site.no_build))
        where = next((name for name, area in places if shapely.intersects_xy(area, *start)), "outside the map")
        raise InvalidField.named("start", f"({x:g}, {y:g}){', in degrees,' * crs.in_degrees} is {where}.")
    return start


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
