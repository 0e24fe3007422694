"""The land that a town stands on, and what is there already."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from bocage.core.errors import InvalidField
from bocage.geometry.vectors import Floats
from bocage.roads.inputs.density import UNIFORM, DensityMap
from bocage.roads.inputs.existing import NO_ROADS, ExistingRoads
from bocage.terrain.mesh.surface import TerrainMesh

EMPTY = shapely.Polygon()
USUAL_SIDE = 3000
_SQUARE = shapely.box(-USUAL_SIDE / 2, -USUAL_SIDE / 2, USUAL_SIDE / 2, USUAL_SIDE / 2)
_LEAST_AREA = 1e-6


@dataclass(frozen=True, eq=False)
class TownSite:
    """Each area is a valid Polygon or MultiPolygon, in metres."""

    boundary: shapely.Geometry = _SQUARE
    water: shapely.Geometry = EMPTY
    no_build: shapely.Geometry = EMPTY
    terrain: TerrainMesh | None = None
    density: DensityMap = UNIFORM
    existing: ExistingRoads = NO_ROADS
    start: tuple[float, float] | None = None
    heading: float | None = None
    """Degrees anticlockwise from north."""

    def __post_init__(self) -> None:
        if shapely.area(self.buildable) < _LEAST_AREA:
            if shapely.area(shapely.difference(self.boundary, self.water)) < _LEAST_AREA:
                raise InvalidField.named("water", "The map is all water, so there is no land to build on.")
            raise InvalidField.named("no_build", "It covers all of the map's land, so there is none to build on.")

    @cached_property
    def buildable(self) -> shapely.Geometry:
        return shapely.difference(shapely.difference(self.boundary, self.water), self.no_build)

    def heights_at(self, points: Floats) -> Floats:
        return self.terrain.heights_at(points) if self.terrain else np.zeros(points.shape[:-1])


OPEN_LAND = TownSite()
