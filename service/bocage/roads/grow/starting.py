"""Where the turtle starts and which way it faces, so that the roads that are there already do not stifle it."""

import math

import numpy as np
import shapely

from bocage.geometry.vectors import Floats
from bocage.roads.inputs.plan import Plan

_NORTHERLY = math.sin(math.radians(30))
"""A little over the sharpest angle of a junction, as a first road may wander."""
_FROM_A_JUNCTION = 100.0


def start_of(plan: Plan, clearance: float) -> tuple[Floats, float]:
    """A point, and degrees anticlockwise from north. What the request gives is kept."""
    point = plan.starting_point(clearance)
    if plan.heading is not None or not len(plan.existing.edges):
        return point, plan.heading or 0
    segments = plan.existing.nodes[plan.existing.edges]
    distances = shapely.distance(np.asarray(shapely.linestrings(segments)), shapely.Point(point))
    spans = segments[:, 1] - segments[:, 0]
    lengths = np.hypot(*spans.T)
    near = distances < max(clearance, 1)
    in_the_way = np.flatnonzero(near & (np.abs(spans[:, 0]) < _NORTHERLY * lengths))
    if not len(in_the_way):
        return point, 0
    road = in_the_way[np.argmin(distances[in_the_way])]
    along = spans[road] / lengths[road]
    is_crowded = (np.abs(spans[near] @ (-along[1], along[0])) > _NORTHERLY * lengths[near]).any()
    if is_crowded and not plan.start:
        road = in_the_way[np.argmax(lengths[in_the_way])]
        along, point = spans[road] / lengths[road], _part_way(segments[road], point, plan)
    return point, _across(along, point, plan)


def _part_way(segment: Floats, point: Floats, plan: Plan) -> Floats:
    """From the end that is nearer the point, unless that leads off the land."""
    near, far = segment[np.argsort(np.hypot(*(segment - point).T))]
    moved = near + (far - near) * min(0.5, _FROM_A_JUNCTION / math.dist(near, far))
    return np.asarray(moved) if shapely.intersects_xy(plan.site.buildable(), *moved) else point


def _across(along: Floats, point: Floats, plan: Plan) -> float:
    """Toward the side that has the middle of the land, or else the east."""
    eastward = np.array([along[1], -along[0]]) * np.sign(along[1])
    inward = shapely.get_coordinates(shapely.centroid(plan.site.buildable()))[0] - point
    x, y = -eastward if eastward @ inward < -1 else eastward
    return math.degrees(math.atan2(-x, y))
