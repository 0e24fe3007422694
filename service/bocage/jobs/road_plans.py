"""Turns a request's polygons, maps and roads into a plan, and says what is wrong with them."""

from collections.abc import Sequence

import shapely

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.schemas.roads import DEFAULT_SIZE, Density, MultiPolygon, Polygon, RoadsRequest
from bocage.jobs.terrain import ground_of
from bocage.roads.existing import Existing, cut_at_banks, join_up
from bocage.roads.people import EVERYWHERE, People, people_around
from bocage.roads.plan import Plan
from bocage.roads.site import NOWHERE, Site
from bocage.terrain.heightmap import read_heightmap

_LEAST_AREA = 1e-6
_FAULTS = {
    "Self-intersection": "It crosses itself",
    "Ring Self-intersection": "It crosses or touches itself",
    "Hole lies outside shell": "A hole lies outside it",
    "Holes are nested": "One hole lies inside another",
    "Interior is disconnected": "Its holes cut it in two",
}


def plan_of(request: RoadsRequest, class_names: Sequence[str], limits: Limits) -> Plan:
    limits.require("max_corners", _corners(request), "The number of points in the polygons and `existing` roads")
    site = _site(request)
    start = _start(request, site)
    if request.terrain:
        site = site._replace(terrain=ground_of(request.terrain, limits, "terrain.heightmap"))
    people, existing = _people(request.density, site, limits), _existing(request, site, class_names, limits)
    return Plan(site, people, existing, start, request.start.heading, request.max_segments)


def _corners(request: RoadsRequest) -> int:
    areas = filter(None, (request.boundary, *request.water, *request.no_build))
    rings = (ring for area in areas for polygon in _polygons(area) for ring in polygon)
    return sum(map(len, rings)) + sum(len(road["coordinates"]) for road in request.existing)


def _site(request: RoadsRequest) -> Site:
    width, height = request.size or DEFAULT_SIZE
    box = shapely.box(-width / 2, -height / 2, width / 2, height / 2)
    boundary = _shape(request.boundary, "boundary") if request.boundary else box
    site = Site(boundary, _union(request.water, "water"), _union(request.no_build, "no_build"))
    if shapely.area(site.buildable()) < _LEAST_AREA:
        if shapely.area(shapely.difference(boundary, site.water)) < _LEAST_AREA:
            raise InvalidField.named("water", "The map is all water, so there is no land to build on.")
        raise InvalidField.named("no_build", "It covers all of the map's land, so there is none to build on.")
    return site


def _union(areas: Sequence[Polygon | MultiPolygon], field: str) -> shapely.Geometry:
    shapes = [_shape(area, f"{field}.{number}") for number, area in enumerate(areas)]
    return shapely.union_all(shapes) if shapes else NOWHERE


def _shape(area: Polygon | MultiPolygon, field: str) -> shapely.Geometry:
    parts = []
    for polygon in _polygons(area):
        outer, *holes = ([point[:2] for point in (*ring, ring[0])] for ring in polygon)
        parts.append(shapely.Polygon(outer, holes))
        if not shapely.area(shapely.convex_hull(parts[-1])):
            raise InvalidField.named(field, "It encloses no area: all of its corners lie on one line.")
        fault, _, place = str(shapely.is_valid_reason(parts[-1])).partition("[")
        if place:
            cause = _FAULTS.get(fault, "A ring encloses no area")
            raise InvalidField.named(field, f"{cause}, near [{place.replace(' ', ', ')}.")
    return shapely.union_all(parts)


def _polygons(area: Polygon | MultiPolygon) -> list[list[list[list[float]]]]:
    return [area.coordinates] if isinstance(area, Polygon) else area.coordinates


def _start(request: RoadsRequest, site: Site) -> tuple[float, float] | None:
    x, y = request.start.x, request.start.y
    if x is None or y is None:
        return None
    if not shapely.intersects_xy(site.buildable(), x, y):
        places = (("in the water", site.water), ("on `no_build` ground", site.no_build))
        where = next((name for name, area in places if shapely.intersects_xy(area, x, y)), "outside the map")
        raise InvalidField.named("start", f"({x:g}, {y:g}) is {where}.")
    return x, y


def _people(density: Density | None, site: Site, limits: Limits) -> People:
    west, south, east, north = shapely.bounds(site.boundary)
    bounds = west, south, east, north
    if density and density.centers:
        return people_around([(one.x, one.y, one.radius, one.weight) for one in density.centers], bounds)
    if density and density.image is not None:
        return People(read_heightmap(density.image, limits, field="density.image").heights, bounds)
    return EVERYWHERE


def _existing(request: RoadsRequest, site: Site, class_names: Sequence[str], limits: Limits) -> Existing:
    polylines = [[point[:2] for point in road["coordinates"]] for road in request.existing]
    names = [road.get("class", "road") for road in request.existing]
    for number, (points, name) in enumerate(zip(polylines, names, strict=True)):
        if len({(round(x, 2), round(y, 2)) for x, y in points}) < 2:
            raise InvalidField.named(f"existing.{number}", "It has no length: all of its points are in one place.")
        if name not in class_names:
            hint = did_you_mean(name, class_names, f"It has {listing(class_names)}.")
            raise InvalidField.named(f"existing.{number}.class", f"The grammar has no class `{excerpt(name)}`. {hint}")
    existing = cut_at_banks(join_up(polylines, [*map(class_names.index, names)], limits), site.water)
    limits.require("max_roads", len(existing.edges), "The number of edges in the `existing` roads")
    return existing
