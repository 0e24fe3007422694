"""All that a request adds to a road grammar."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from bocage.core.diagnostics import Diagnostic
from bocage.geometry.vectors import Floats
from bocage.roads.inputs.existing import NO_ROADS, Existing
from bocage.roads.inputs.people import EVERYWHERE, People
from bocage.roads.inputs.site import Site

_INSETS = (15.0, 5.0, 0.5)
"""Metres from the edge of the land at which to start, from the best to the least that will do."""
_DESERTED = 0.1


class Plan(NamedTuple):
    site: Site
    people: People = EVERYWHERE
    existing: Existing = NO_ROADS
    start: tuple[float, float] | None = None
    heading: float | None = None
    """Degrees anticlockwise from north, if the request says."""
    max_segments: int | None = None
    """Growth ends when it has added so many edges."""
    lonlat: tuple[float, float] = (0, 0)
    warnings: Sequence[Diagnostic] = ()

    def starting_point(self, clearance: float) -> Floats:
        """By default the middle or, where an existing road leaves no room there, the nearest point of that road."""
        if self.start:
            return np.array(self.start, float)
        point = self._middle()
        if len(self.existing.edges):
            roads = shapely.multilinestrings(self.existing.nodes[self.existing.edges])
            if shapely.distance(roads, point) < clearance:
                return np.asarray(shapely.get_coordinates(shapely.shortest_line(roads, point))[0])
        return np.asarray(shapely.get_coordinates(point)[0])

    def heights_at(self, points: Floats) -> Floats:
        return self.site.terrain.heights_at(points) if self.site.terrain else np.zeros(len(points))

    def _middle(self) -> shapely.Geometry:
        """The point with room for a road that is nearest the middle or, if that is deserted, the most people."""
        land, middle = self.site.buildable(), shapely.centroid(shapely.envelope(self.site.boundary))
        if self.people.at(shapely.get_coordinates(middle))[0] < _DESERTED * self.people.pixels.max():
            middle = shapely.Point(self.people.densest())
        if shapely.contains(land, middle) and shapely.distance(shapely.boundary(land), middle) >= _INSETS[0]:
            return middle
        inner = (shapely.buffer(land, -inset, quad_segs=2) for inset in _INSETS)
        roomy = next((one for one in inner if not one.is_empty), land)
        return shapely.get_point(shapely.shortest_line(roomy, middle), 0)
