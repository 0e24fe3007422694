"""Turns a request's polygons, maps and roads into a plan, and says what is wrong with them."""

from collections.abc import Sequence

import shapely

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.road_rasters import ground_under, people_of
from bocage.jobs.road_shapes import Shape, shapes_in
from bocage.jobs.road_units import Frame, frame_of
from bocage.jobs.schemas.roads import DEFAULT_SIZE, RoadsRequest
from bocage.roads.inputs.existing import Existing, cut_at_banks, join_up
from bocage.roads.inputs.people import EVERYWHERE
from bocage.roads.inputs.plan import Plan
from bocage.roads.inputs.site import NOWHERE, Site

_LEAST_AREA = 1e-6
_MAIN_ROADS = ("motorway", "trunk", "primary")


def plan_of(request: RoadsRequest, class_names: Sequence[str], limits: Limits) -> Plan:
    given, warnings = shapes_in(request, limits)
    frame = frame_of(request, given)
    shapes = {name: frame.shapes(some, name) for name, some in given.items()}
    site = _site(request, shapes, frame)
    start, existing = _start(request, site, frame), _existing(shapes["existing"], site, class_names, limits)
    people = people_of(request.density, site.boundary, frame, limits) if request.density else EVERYWHERE
    plan = Plan(site, people, existing, start, request.start.heading, request.max_segments, frame.lonlat, warnings)
    if not request.terrain:
        return plan
    ground, doubts = ground_under(request, request.terrain, site.boundary, frame, limits)
    return plan._replace(site=site._replace(terrain=ground), warnings=warnings + doubts)


def _site(request: RoadsRequest, shapes: dict[str, list[Shape]], frame: Frame) -> Site:
    width, height = request.size or DEFAULT_SIZE
    box = shapely.box(-width / 2, -height / 2, width / 2, height / 2)
    boundary = _union(shapes["boundary"]) if request.boundary else box
    if frame.in_degrees:
        frame.require_near([boundary], box, "boundary")
    for name in ("water", "no_build", "existing"):
        frame.require_near([shape.geometry for shape in shapes[name]], boundary, name)
    site = Site(boundary, _union(shapes["water"]), _union(shapes["no_build"]))
    if shapely.area(site.buildable()) < _LEAST_AREA:
        if shapely.area(shapely.difference(boundary, site.water)) < _LEAST_AREA:
            raise InvalidField.named("water", "The map is all water, so there is no land to build on.")
        raise InvalidField.named("no_build", "It covers all of the map's land, so there is none to build on.")
    return site


def _union(shapes: list[Shape]) -> shapely.Geometry:
    """Projecting may have made two sides cross that only just missed each other."""
    if not shapes:
        return NOWHERE
    polygons = [shape.geometry for shape in shapes]
    if not shapely.is_valid(polygons).all():
        polygons = list(shapely.make_valid(polygons, method="structure", keep_collapsed=False))
    return shapely.union_all(polygons)


def _start(request: RoadsRequest, site: Site, frame: Frame) -> tuple[float, float] | None:
    x, y = request.start.x, request.start.y
    if x is None or y is None:
        return None
    start = frame.point(x, y, "start")
    if not shapely.intersects_xy(site.buildable(), *start):
        places = (("in the water", site.water), ("on `no_build` ground", site.no_build))
        where = next((name for name, area in places if shapely.intersects_xy(area, *start)), "outside the map")
        raise InvalidField.named("start", f"({x:g}, {y:g}){', in degrees,' * frame.in_degrees} is {where}.")
    return start


def _existing(roads: list[Shape], site: Site, class_names: Sequence[str], limits: Limits) -> Existing:
    polylines = [shapely.get_coordinates(road.geometry).tolist() for road in roads]
    for road, points in zip(roads, polylines, strict=True):
        if len({(round(x, 2), round(y, 2)) for x, y in points}) < 2:
            raise InvalidField.named(road.field, "It has no length: all of its points are in one place.")
    classes = [class_names.index(_class_of(road, class_names)) for road in roads]
    existing = cut_at_banks(join_up(polylines, classes, limits), site.water)
    limits.require("max_roads", len(existing.edges), "The number of edges in the `existing` roads")
    return existing


def _class_of(road: Shape, names: Sequence[str]) -> str:
    """A geometry's own `class` must be the grammar's. A feature's properties may be another tool's."""
    if (asked := road.properties["asked"]) is not None and asked not in names:
        hint = did_you_mean(str(asked), names, f"It has {listing(names)}.")
        raise InvalidField.named(f"{road.field}.class", f"The grammar has no class `{excerpt(str(asked))}`. {hint}")
    told = [road.properties.get(name) for name in ("asked", "class", "highway")]
    usual = "highway" if any(name in _MAIN_ROADS for name in told) else "road"
    return next((str(name) for name in told if name in names), usual)
