"""Between a map in metres, and longitude and latitude."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import shapely

from bocage.geometry.vectors import Floats

_EARTH_RADIUS = 6_371_009
"""The mean radius, on which OSMnx measures too."""
_DECIMALS = 9
METRES_A_DEGREE = _EARTH_RADIUS * np.pi / 180


def to_degrees(points: Floats, origin: Sequence[float]) -> Floats:
    """The map is an azimuthal equidistant projection about the origin, so it holds at any latitude."""
    east, north = points[..., 0] / _EARTH_RADIUS, points[..., 1] / _EARTH_RADIUS
    arc, latitude = np.hypot(east, north), np.radians(origin[1])
    east, north, up = east * np.sinc(arc / np.pi), north * np.sinc(arc / np.pi), np.cos(arc)
    outward = up * np.cos(latitude) - north * np.sin(latitude)
    polar = up * np.sin(latitude) + north * np.cos(latitude)
    longitudes = (origin[0] + np.degrees(np.arctan2(east, outward)) + 180) % 360 - 180
    latitudes = np.degrees(np.arctan2(polar, np.hypot(east, outward)))
    return np.asarray(np.stack([longitudes, latitudes], axis=-1).round(_DECIMALS) + 0.0)


def to_metres(lonlats: Floats, origin: Sequence[float]) -> Floats:
    """The inverse of `to_degrees`."""
    turn, latitudes, latitude = (
        np.radians(lonlats[..., 0] - origin[0]),
        np.radians(lonlats[..., 1]),
        np.radians(origin[1]),
    )
    east, outward, polar = np.cos(latitudes) * np.sin(turn), np.cos(latitudes) * np.cos(turn), np.sin(latitudes)
    north = polar * np.cos(latitude) - outward * np.sin(latitude)
    arc = np.arctan2(np.hypot(east, north), outward * np.cos(latitude) + polar * np.sin(latitude))
    bearing = np.arctan2(east, north)
    return np.asarray(np.stack([np.sin(bearing), np.cos(bearing)], axis=-1) * (arc * _EARTH_RADIUS)[..., None])


def cut_at_antimeridian(geometry: dict[str, Any]) -> dict[str, Any]:
    """A GeoJSON line or polygon, in parts if it lies astride, lest it be drawn round the world (RFC 7946, 3.1.9)."""
    shape = shapely.geometry.shape(geometry)
    if shape.bounds[2] - shape.bounds[0] <= 180:
        return geometry

    def moved(shape: shapely.Geometry, move: Callable[[Any], Any]) -> shapely.Geometry:
        return shapely.transform(
            shape, lambda at: np.column_stack([move(at[:, 0]), at[:, 1:]]), include_z=bool(shapely.has_z(shape))
        )

    whole = shapely.make_valid(moved(shape, lambda x: x % 360))
    west, east = (shapely.intersection(whole, shapely.box(x, -90, x + 180, 90)) for x in (0, 180))
    parts = shapely.get_parts(
        [moved(west, lambda x: x.round(_DECIMALS)), moved(east, lambda x: (x - 360).round(_DECIMALS))]
    )
    parts = shapely.orient_polygons([part for part in parts if part.geom_type == shape.geom_type and not part.is_empty])
    coordinates = [shapely.geometry.mapping(part)["coordinates"] for part in parts]
    return {"type": f"Multi{shape.geom_type}", "coordinates": coordinates}
