"""The one way in for a map's polygons and lines: from a field's GeoJSON to shapely's shapes, as they were given."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import shapely
from pydantic import BaseModel

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, excerpt
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.geometry.polygons import self_crossing
from bocage.jobs.schemas.common import Model, validated
from bocage.jobs.schemas.geojson import LineString, MultiLineString, MultiPolygon, Polygon
from bocage.jobs.schemas.roads import RoadsRequest

_MEMBERS = {"FeatureCollection": "features", "GeometryCollection": "geometries"}
_POINTS, _LINES, _POLYGONS = ("Point", "MultiPoint"), ("LineString", "MultiLineString"), ("Polygon", "MultiPolygon")
_DEEPEST = 8


class MapFeature(NamedTuple):
    geometry: Any
    """GeoJSON as it is found, and then a shape of shapely's."""
    field: str
    """Where it stands in the request."""
    properties: Mapping[str, Any]


def features_in(request: RoadsRequest, limits: Limits) -> tuple[dict[str, list[MapFeature]], list[Diagnostic]]:
    given: dict[str, Mapping[str, Any]] = {"boundary": {"boundary": request.boundary} if request.boundary else {}}
    for name in ("water", "no_build", "existing"):
        given[name] = {f"{name}.{number}": each for number, each in enumerate(getattr(request, name))}
    shapes, corners = {}, 0
    warnings: list[Diagnostic] = []
    for name, documents in given.items():
        found = [one for field, document in documents.items() for one in _geometries(document, field, {})]
        each = [[*(_lines if name == "existing" else _polygons)(one)] for one in found]
        kept = shapes[name] = [shape for some in each for shape in some]
        warnings.extend(_left_out(name, [one for one, some in zip(found, each, strict=True) if not some], kept))
        geometries = [shape.geometry for shape in kept]  # Each ring was given one more point here, to close it.
        corners += int(np.sum(shapely.get_num_coordinates(geometries))) - len(shapely.get_rings(geometries))
    limits.require("max_corners", corners, "The number of points in the polygons and `existing` roads")
    if request.boundary and not shapes["boundary"]:
        raise InvalidField.named("boundary", "It has no polygon in it.")
    return shapes, warnings


def repaired(shape: MapFeature) -> shapely.Geometry:
    """A line, or a polygon if it is clear what that encloses. A ring may touch itself, as shapefiles' rings do."""
    polygon: shapely.Geometry = shape.geometry
    if isinstance(polygon, shapely.LineString) or shapely.is_valid(polygon):
        return polygon
    if not shapely.area(shapely.convex_hull(polygon)):
        raise InvalidField.named(shape.field, "It encloses no area: all of its corners lie on one line.")
    mended = shapely.make_valid(polygon, method="structure", keep_collapsed=False)
    if shapely.area(mended) and np.isclose(shapely.area(mended), shapely.area(polygon), rtol=1e-6, atol=0):
        return mended
    if crossing := self_crossing(polygon):
        x, y = crossing
        raise InvalidField.named(shape.field, f"It crosses itself, near [{x:.9g}, {y:.9g}].")
    raise InvalidField.named(shape.field, "A hole lies outside it, or inside another hole. The outer ring comes first.")


def _geometries(value: Any, field: str, properties: Mapping[str, Any]) -> Iterator[MapFeature]:
    value = dict(value) if isinstance(value, BaseModel) else value
    if value is None:  # A feature may have no place.
        return
    if not isinstance(value, dict) or field.count(".") > _DEEPEST:
        raise InvalidField.named(field, "It must be a GeoJSON geometry or Feature.")
    kind = value.get("type", "LineString" if field.startswith("existing") else None)
    if "3857" in str(value.get("crs")):
        message = "It is in Web Mercator, whose metres are not true ones. Save it in degrees, as EPSG:4326."
        raise InvalidField.named(field, message)
    if kind == "Feature":
        own = value.get("properties")
        yield from _geometries(value.get("geometry"), f"{field}.geometry", own if isinstance(own, dict) else {})
    elif kind in tuple(_MEMBERS):
        name = _MEMBERS[kind]
        if not isinstance(value.get(name), list | tuple):
            raise InvalidField.named(f"{field}.{name}", "It must be a list.")
        for number, member in enumerate(value[name]):
            yield from _geometries(member, f"{field}.{name}.{number}", properties)
    elif kind not in (*_POINTS, *_LINES, *_POLYGONS):
        raise InvalidField.named(f"{field}.type", f"`{excerpt(str(kind))}` is not a type of GeoJSON.")
    elif value.get("coordinates") != []:
        yield MapFeature(value, field, {**properties, "asked": value.get("class")})


def _polygons(found: MapFeature) -> Iterator[MapFeature]:
    """A closed line counts, since that is how OpenStreetMap draws most areas."""
    if found.geometry["type"] == "Polygon":
        polygons = [_checked(Polygon, found).coordinates]
    elif found.geometry["type"] == "MultiPolygon":
        polygons = _checked(MultiPolygon, found).coordinates
    else:
        polygons = [[line] for line in _polylines(found) if len(line) > 3 and line[0] == line[-1]]
    for rings in polygons:
        outer, *holes = ([point[:2] for point in (*ring, ring[0])] for ring in rings)
        yield found._replace(geometry=shapely.Polygon(outer, holes))


def _lines(found: MapFeature) -> Iterator[MapFeature]:
    for line in _polylines(found):
        yield found._replace(geometry=shapely.LineString([point[:2] for point in line]))


def _polylines(found: MapFeature) -> list[list[list[float]]]:
    kind = found.geometry.get("type", "LineString")
    if kind == "LineString":
        return [_checked(LineString, found).coordinates]
    return _checked(MultiLineString, found).coordinates if kind == "MultiLineString" else []


def _checked(model: type[Model], found: MapFeature) -> Model:
    try:
        return validated(model, found.geometry)
    except InvalidField as refusal:
        first = refusal.extra["errors"][0]
        raise InvalidField.named(f"{found.field}.{first['field']}", first["message"]) from None


def _left_out(name: str, others: list[MapFeature], kept: list[MapFeature]) -> Iterator[Diagnostic]:
    """An export from Overpass mixes points, lines and polygons."""
    if not others:
        return
    wanted, first = "line" if name == "existing" else "polygon", others[0]
    hint = "A road is a LineString." if name == "existing" else "Give a line its width first, with a GIS tool's buffer."
    if not kept:
        raise InvalidField.named(first.field, f"It is a {first.geometry['type']}, and `{name}` takes {wanted}s. {hint}")
    message = f"`{name}` has shapes that are not {wanted}s, and are left out: {len(others):,}, from `{first.field}` on."
    yield diagnostic("warning", "shapes-left-out", message, TOP, hint)
