"""Squares: the ground that a grammar keeps open for a market or a green. Roads may cross one, and lots may not."""

from typing import NamedTuple

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries, as_points, pieces_of, without
from bocage.geometry.vectors import Flags
from bocage.growth.tables import Table
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork

_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
_LEAST_AREA = 25
_BESIDE = 20.0
"""Metres from the middle of a road."""


class Squares(NamedTuple):
    polygons: Geometries
    is_paved: Flags


NO_SQUARES = Squares(np.empty(0, object), np.empty(0, bool))


def squares_of(placed: Table, network: RoadNetwork, site: TownSite) -> Squares:
    """As much of each as is on buildable land beside a road, and in no earlier square."""
    if not len(placed):
        return NO_SQUARES
    whole = np.asarray(
        shapely.polygons(as_points(placed["at"][:, None] + np.outer(placed["heading"] * placed["size"], _CORNERS)))
    )
    later, earlier = shapely.STRtree(whole).query(whole)
    own = without(whole, later[earlier < later], whole[earlier[earlier < later]])
    polygons, square = pieces_of(shapely.intersection(own, site.buildable), _LEAST_AREA)
    kept = np.unique(shapely.STRtree(network.lines[~network.bridge]).query(polygons, "dwithin", _BESIDE)[0])
    return Squares(polygons[kept], placed["is_paved"][square[kept]])
