"""Land, with its water."""

from dataclasses import dataclass, field
from functools import cached_property

import shapely

from bocage.geometry.polygons import Geometries, pieces_of
from bocage.land.water.rivers import River, banks_of
from bocage.land.water.standing import Lake
from bocage.terrain.heightmap import Heightmap


@dataclass(frozen=True, eq=False)
class Landscape:
    ground: Heightmap
    sea: shapely.Geometry = field(default_factory=shapely.Polygon)
    lakes: list[Lake] = field(default_factory=list)
    rivers: list[River] = field(default_factory=list)
    other_water: shapely.Geometry = field(default_factory=shapely.Polygon)
    """The caller's own, whose levels are not known."""

    @cached_property
    def standing_water(self) -> shapely.Geometry:
        return shapely.union_all([self.sea, *(lake.polygon for lake in self.lakes)], grid_size=0.001)

    @cached_property
    def running_water(self) -> shapely.Geometry:
        banks = shapely.intersection(banks_of(self.rivers), shapely.box(*self.ground.bounds), grid_size=0.001)
        return shapely.MultiPolygon([*pieces_of(shapely.difference(banks, self.standing_water, grid_size=0.001))[0]])

    @cached_property
    def water(self) -> Geometries:
        """Single polygons, which do not overlap: the sea's, the lakes' and the rivers'."""
        return pieces_of([self.sea, *(lake.polygon for lake in self.lakes), self.running_water, self.other_water])[0]
