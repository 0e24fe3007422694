"""Where the turtle starts and which way it faces, so that the roads that are there already do not block it."""

import math

import numpy as np
import shapely
from scipy import ndimage

from bocage.geometry.vectors import Floats, lengths_of
from bocage.roads.inputs.site import TownSite
from bocage.terrain.heightmap import Heightmap

_NORTHERLY = math.sin(math.radians(30))
"""A little over the sharpest angle of a junction, as a first road may wander."""
_FROM_A_JUNCTION = 100.0
_INSETS = (15.0, 5.0, 0.5)
"""Metres from the edge of the land at which to start, from the best to the least that will do."""
_DESERTED = 0.1
_SAMPLES, _SURROUNDINGS = 129, 70
_AS_BAD_AS_WATER, _SLOPE_WORTH_THE_EDGE = 0.25, 0.06


def start_of(site: TownSite, start: tuple[float, float] | None, clearance: float) -> tuple[Floats, float]:
    """A point, and degrees anticlockwise from north. A start or a heading that is given is kept."""
    point = np.array(start, float) if start else _default_start(site, clearance)
    if site.heading is not None or not len(site.existing.edges):
        return point, site.heading or 0
    segments = site.existing.segments
    distances = shapely.distance(np.asarray(shapely.linestrings(segments)), shapely.Point(point))
    spans, lengths = segments[:, 1] - segments[:, 0], lengths_of(segments)
    near = distances < max(clearance, 1)
    in_the_way = np.flatnonzero(near & (np.abs(spans[:, 0]) < _NORTHERLY * lengths))
    if not len(in_the_way):
        return point, 0
    road = in_the_way[np.argmin(distances[in_the_way])]
    along = spans[road] / lengths[road]
    is_crowded = (np.abs(spans[near] @ (-along[1], along[0])) > _NORTHERLY * lengths[near]).any()
    if is_crowded and not start:
        road = in_the_way[np.argmax(lengths[in_the_way])]
        along, point = spans[road] / lengths[road], _part_way(segments[road], point, site)
    return point, _across(along, point, site)


def gentle_start(ground: Heightmap, site: TownSite) -> tuple[float, float] | None:
    """A dry place with gentle ground all round it, as near the middle as that allows."""
    west, south, east, north = shapely.bounds(site.boundary).tolist()
    x, y = np.linspace(west, east, _SAMPLES), np.linspace(south, north, _SAMPLES)
    places, steps = np.dstack(np.meshgrid(x, y)), (y[1] - y[0], x[1] - x[0])
    shapely.prepare(site.buildable)
    is_dry = shapely.contains_xy(site.buildable, places[..., 0], places[..., 1])
    slopes = np.where(is_dry, np.hypot(*np.gradient(ground.at(places), *steps)), _AS_BAD_AS_WATER)
    costs = ndimage.gaussian_filter(slopes, _SURROUNDINGS / np.array(steps), mode="constant", cval=_AS_BAD_AS_WATER)
    costs += _SLOPE_WORTH_THE_EDGE * np.hypot(*np.meshgrid(*[np.linspace(-1, 1, _SAMPLES)] * 2))
    best = np.asarray(shapely.points(places[is_dry][np.argsort(costs[is_dry], kind="stable")[:_SAMPLES]]))
    roomy = best[~shapely.dwithin(shapely.boundary(site.buildable), best, _INSETS[0])]
    return (round(roomy[0].x, 3), round(roomy[0].y, 3)) if len(roomy) else None


def _default_start(site: TownSite, clearance: float) -> Floats:
    """The middle or, where an existing road leaves no room there, the nearest point of that road."""
    point = _middle(site)
    if len(site.existing.edges):
        roads = shapely.multilinestrings(site.existing.segments)
        if shapely.distance(roads, point) < clearance:
            return np.asarray(shapely.get_coordinates(shapely.shortest_line(roads, point))[0])
    return np.asarray(shapely.get_coordinates(point)[0])


def _middle(site: TownSite) -> shapely.Geometry:
    """The point with room for a road that is nearest the middle or, if that is deserted, the most people."""
    land, middle = site.buildable, shapely.centroid(shapely.envelope(site.boundary))
    if site.density.at(shapely.get_coordinates(middle))[0] < _DESERTED * site.density.pixels.max():
        middle = shapely.Point(site.density.densest())
    if shapely.contains(land, middle) and shapely.distance(shapely.boundary(land), middle) >= _INSETS[0]:
        return middle
    inner = (shapely.buffer(land, -inset, quad_segs=2) for inset in _INSETS)
    roomy = next((one for one in inner if not one.is_empty), land)
    return shapely.get_point(shapely.shortest_line(roomy, middle), 0)


def _part_way(segment: Floats, point: Floats, site: TownSite) -> Floats:
    """From the end that is nearer the point, unless that leads off the land."""
    near, far = segment[np.argsort(np.hypot(*(segment - point).T))]
    moved = near + (far - near) * min(0.5, _FROM_A_JUNCTION / math.dist(near, far))
    return np.asarray(moved) if shapely.intersects_xy(site.buildable, *moved) else point


def _across(along: Floats, point: Floats, site: TownSite) -> float:
    """Toward the side that has the middle of the land, or else the east."""
    eastward = np.array([along[1], -along[0]]) * np.sign(along[1])
    inward = shapely.get_coordinates(shapely.centroid(site.buildable))[0] - point
    x, y = -eastward if eastward @ inward < -1 else eastward
    return math.degrees(math.atan2(-x, y))
