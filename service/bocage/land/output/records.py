"""Land's water as plain data, and as GeoJSON."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from bocage.formats.degrees import cut_at_antimeridian, to_degrees
from bocage.geometry.polygons import pieces_of, rings_of
from bocage.land.landscape import Landscape
from bocage.land.results import AreaRecord, LandParts


def parts_of(land: Landscape) -> LandParts:
    return {
        "water": area_records(land.water),
        "rivers": [
            {"id": id, "points": points.round(3).tolist(), "widths": widths.round(2).tolist(), "into": into}
            for id, points, widths, into in land.rivers
        ],
        "lakes": [
            {"id": id, "polygon": area_records(polygon)[0], "level": round(level, 3)}
            for id, polygon, level in land.lakes
        ],
    }


def area_records(areas: Any) -> list[AreaRecord]:
    """One for each single polygon."""
    polygons = pieces_of(areas)[0]
    points, first, owners = rings_of(polygons)
    corners = (points.round(3) + 0.0).tolist()
    records = [AreaRecord(type="Polygon", coordinates=[]) for _ in polygons]
    for (start, end), owner in zip(pairwise(first.tolist()), owners.tolist(), strict=True):
        records[owner]["coordinates"].append(corners[start:end])
    return records


def water_features(land: Landscape, lonlat: Sequence[float]) -> Iterator[dict[str, Any]]:
    """Each feature's `kind` is `sea`, `lake` or `river`."""
    parts = parts_of(land)
    yield from (feature("sea", polygon, {}, lonlat) for polygon in area_records(land.sea))
    for lake in parts["lakes"]:
        yield feature("lake", lake["polygon"], {"id": lake["id"], "level": lake["level"]}, lonlat)
    for river in parts["rivers"]:
        line = {"type": "LineString", "coordinates": river["points"]}
        yield feature("river", line, {"id": river["id"], "into": river["into"], "width": river["widths"][-1]}, lonlat)


def feature(kind: str, geometry: Any, properties: dict[str, Any], lonlat: Sequence[float]) -> dict[str, Any]:
    """A GeoJSON feature in degrees, from a point, a line or a polygon in metres. Heights are kept."""

    def projected(places: Any) -> Any:
        points = np.array(places, float)
        points[..., :2] = to_degrees(points, lonlat)
        return points.tolist()

    places = geometry["coordinates"]
    places = [*map(projected, places)] if geometry["type"] == "Polygon" else projected(places)
    placed = cut_at_antimeridian({"type": geometry["type"], "coordinates": places})
    return {"type": "Feature", "geometry": placed, "properties": {"kind": kind, **properties}}
