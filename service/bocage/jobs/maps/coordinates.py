"""Brings a request's places into the map's metres, and notices those that are in other units than it says."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from bocage.core.errors import InvalidField
from bocage.formats.degrees import METRES_A_DEGREE, to_metres
from bocage.geometry.vectors import Flags, Floats
from bocage.jobs.maps.features import MapFeature, repaired
from bocage.jobs.schemas.roads import RoadsRequest

_FAR = 100_000
_STRAIGHT = 0.02
"""Degrees over which a line that is straight in degrees is straight on the map too, to about 10 cm."""
_MOST_PIECES = 500
_IN_DEGREES = "If they are longitudes and latitudes, give `units: degrees`."


class CoordinateSystem(NamedTuple):
    in_degrees: bool
    lonlat: tuple[float, float]
    """Of the map's origin."""

    def point(self, x: float, y: float, field: str) -> tuple[float, float]:
        place = np.array([x, y], float)
        if self.in_degrees:
            _require_degrees(place[None], field)
            place = to_metres(place, self.lonlat)
        elif place.all() and self._is_by_the_origin(place):
            raise InvalidField.named(field, f"({x:g}, {y:g}) is beside `lonlat`, but it is in metres. {_IN_DEGREES}")
        return float(place[0]), float(place[1])

    def shapes(self, shapes: list[MapFeature], field: str) -> list[MapFeature]:
        shapes = [shape._replace(geometry=self._unwrapped(shape.geometry)) for shape in shapes]
        # Judged before they are projected, so that an error names a place as it was given.
        shapes = [shape._replace(geometry=repaired(shape)) for shape in shapes]
        geometries = np.array([shape.geometry for shape in shapes], object)
        if not self.in_degrees:
            if shapes and self._look_like_degrees(geometries):
                message = f"Its shapes are of the size of degrees, and the map is in metres. {_IN_DEGREES}"
                raise InvalidField.named(field, message)
            return shapes
        _require_degrees(shapely.get_coordinates(geometries), field)
        longest = max(_STRAIGHT, shapely.length(geometries).sum() / _MOST_PIECES)
        projected = shapely.transform(shapely.segmentize(geometries, longest), partial(to_metres, origin=self.lonlat))
        return [shape._replace(geometry=one) for shape, one in zip(shapes, projected, strict=True)]

    def require_near(self, geometries: Sequence[shapely.Geometry], boundary: shapely.Geometry, field: str) -> None:
        if not len(geometries) or (away := shapely.distance(shapely.envelope(boundary), geometries).min()) < _FAR:
            return
        hint = "Give a `boundary` in the same coordinates, or save all in degrees and give `units: degrees`."
        if self.in_degrees:
            hint = "A position is a longitude and then a latitude, and so is `lonlat`."
        raise InvalidField.named(field, f"All of it is {away / 1000:,.0f} km or more off the map. {hint}")

    def _unwrapped(self, geometry: shapely.Geometry) -> shapely.Geometry:
        """A small shape that is drawn across the antimeridian, in one piece."""
        longitudes = shapely.get_coordinates(geometry)[:, 0]
        if not (self.in_degrees and np.ptp(longitudes) > 180 and 0 < np.ptp(longitudes % 360) < 10):
            return geometry
        return shapely.transform(geometry, lambda at: np.column_stack([at[:, 0] % 360, at[:, 1]]))

    def _look_like_degrees(self, geometries: Floats) -> bool:
        bounds, points = shapely.bounds(geometries), shapely.get_coordinates(geometries)
        extent = (bounds[:, 2:] - bounds[:, :2]).max()
        is_small = 0 < extent < 1 or (extent < 10 and self._is_by_the_origin(points.mean(axis=0), extent))
        return bool(is_small and _are_degrees(points).all())

    def _is_by_the_origin(self, place: Floats, reach: float = 0.5) -> bool:
        return any(self.lonlat) and bool((np.abs(place - self.lonlat) < reach).all())


def coordinate_system(request: RoadsRequest, shapes: dict[str, list[MapFeature]]) -> CoordinateSystem:
    """In degrees and with no `lonlat`, the origin is the middle of the boundary, or else of all the other places."""
    crs = CoordinateSystem(request.units == "degrees", (request.lonlat[0], request.lonlat[1]))
    if not crs.in_degrees or any(crs.lonlat):
        return crs
    chosen = shapes["boundary"] or [shape for some in shapes.values() for shape in some]
    points = shapely.get_coordinates([shape.geometry for shape in chosen])
    if not len(points):
        raise InvalidField.named("lonlat", "With `units: degrees` and no shapes, it must say where the map is.")
    _require_degrees(points, chosen[0].field.partition(".")[0])
    points[:, 0] = (points[:, 0] - points[0, 0] + 180) % 360 - 180 + points[0, 0]
    longitude, latitude = ((points.min(axis=0) + points.max(axis=0)) / 2).round(6).tolist()
    if max(abs(longitude), abs(latitude)) * METRES_A_DEGREE < _FAR:  # Then [0, 0] is meant.
        return crs
    return CoordinateSystem(True, (round((longitude + 180) % 360 - 180, 6), latitude))


def _are_degrees(points: Floats) -> Flags:
    return np.asarray((np.abs(points) <= (360, 90)).all(axis=1))


def _require_degrees(points: Floats, field: str) -> None:
    if len(others := points[~_are_degrees(points)]):
        x, y = others[0]
        raise InvalidField.named(field, f"[{x:.9g}, {y:.9g}] is not a longitude and a latitude, as `units` says it is.")
