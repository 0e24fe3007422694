"""The roads that are there before growth, made planar."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from bocage.core.limits import Limits
from bocage.geometry.polygons import enters, segments_of
from bocage.geometry.vectors import Floats, Whole
from bocage.roads.network import BY_REQUEST

_PRECISION = 0.001
_TOUCH = 0.02
_AT_ONCE = 200
_ABUTMENT = 20.0
"""Metres from a bank to the end of its bridge, as for a grown one."""


class ExistingRoads(NamedTuple):
    nodes: Floats
    """(n, 2)"""
    edges: Whole
    """(m, 2)"""
    class_names: Sequence[str]
    made_by: Whole | int = BY_REQUEST

    @property
    def segments(self) -> Floats:
        return self.nodes[self.edges]


NO_ROADS = ExistingRoads(np.empty((0, 2)), np.empty((0, 2), int), ())


def join_up(
    lines: Sequence[shapely.Geometry], classes: Sequence[str], limits: Limits, made_by: ArrayLike = BY_REQUEST
) -> ExistingRoads:
    """Puts a node wherever they cross or touch. A stretch that is given twice is kept once, in its first class."""
    if not lines:
        return NO_ROADS
    each = [*map(segments_of, lines)]
    given = shapely.STRtree(np.asarray(shapely.linestrings(np.concatenate(each))))
    pieces = segments_of(shapely.union_all(_bent_to_touch(given, limits), grid_size=_PRECISION))
    if not len(pieces):
        return NO_ROADS
    nodes, edges = np.unique(pieces.reshape(-1, 2), axis=0, return_inverse=True)
    piece, source = given.query(shapely.points(pieces.mean(axis=1)), "dwithin", 2 * _TOUCH)
    first_source = np.full(len(pieces), len(given.geometries) - 1)
    np.minimum.at(first_source, piece, source)
    line = np.repeat(range(len(lines)), [*map(len, each)])[first_source]
    return ExistingRoads(
        nodes, edges.reshape(-1, 2), np.array(classes)[line].tolist(), np.broadcast_to(made_by, len(lines))[line]
    )


def cut_at_banks(roads: ExistingRoads, water: shapely.Geometry) -> ExistingRoads:
    """Gives each crossing of water an edge of its own, so that the rest of a long road is no bridge."""
    if not len(roads.edges) or shapely.is_empty(water):
        return roads
    lines = np.asarray(shapely.linestrings(roads.segments))
    is_wet, names = enters(lines, water), np.array(roads.class_names)
    nodes, edges, classes = [*roads.nodes], [*roads.edges[~is_wet]], [*names[~is_wet]]
    for line, (source, target), kind in zip(lines[is_wet], roads.edges[is_wet], names[is_wet], strict=True):
        cuts = shapely.get_coordinates(shapely.line_interpolate_point(line, _bridge_ends(line, water)))
        chain = [source, *range(len(nodes), len(nodes) + len(cuts)), target]
        nodes += [*cuts]
        edges += pairwise(chain)
        classes += [kind] * (len(cuts) + 1)
    return ExistingRoads(np.array(nodes), np.array(edges), classes)


def _bridge_ends(line: shapely.Geometry, water: shapely.Geometry) -> Floats:
    """As distances along the line. A scrap of dry road stays a part of its bridge."""
    wet = shapely.points(segments_of(shapely.intersection(line, water)).reshape(-1, 2))
    spans = np.sort(shapely.line_locate_point([line], wet).reshape(-1, 2), axis=1)
    spans = spans[np.argsort(spans[:, 0])] + (-_ABUTMENT, _ABUTMENT)
    dry = np.concatenate([[0], spans.ravel(), [shapely.length(line)]]).reshape(-1, 2)
    ends = dry[dry[:, 1] - dry[:, 0] >= _ABUTMENT].ravel()
    return np.asarray(ends[(ends > 0) & (ends < shapely.length(line))])


def _bent_to_touch(given: shapely.STRtree, limits: Limits) -> list[shapely.Geometry]:
    """Each segment, led through the ends of any others that lie on it to within rounding."""
    bent, meetings = [], 0
    for first in range(0, len(given.geometries), _AT_ONCE):
        lines = given.geometries[first : first + _AT_ONCE]
        line, other = given.query(lines, "dwithin", _TOUCH)
        meetings += len(line) - len(lines)
        limits.require("max_roads", meetings // 2, "The number of places where the `existing` roads meet")
        ends = shapely.multipoints(shapely.get_coordinates(given.geometries[other]), indices=line.repeat(2))
        bent += list(shapely.snap(lines, ends, _TOUCH))
    return bent
