"""The land that a town stands on."""

from typing import NamedTuple

import shapely

from bocage.terrain.ground import Ground

NOWHERE = shapely.Polygon()


class Site(NamedTuple):
    """Each area is a valid Polygon or MultiPolygon, in metres."""

    boundary: shapely.Geometry
    water: shapely.Geometry = NOWHERE
    no_build: shapely.Geometry = NOWHERE
    terrain: Ground | None = None

    def buildable(self) -> shapely.Geometry:
        return shapely.difference(shapely.difference(self.boundary, self.water), self.no_build)
