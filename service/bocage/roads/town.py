"""A road network, with all that a game builds on."""

from collections.abc import Sequence
from typing import NamedTuple

from bocage.core.diagnostics import Diagnostic
from bocage.core.limits import Limits
from bocage.geometry.polygons import Geometries
from bocage.geometry.scene import Node
from bocage.roads.analysis.chains import Chains
from bocage.roads.inputs.site import TownSite
from bocage.roads.mesh.model import model_of
from bocage.roads.network import RoadNetwork
from bocage.roads.parcels.lots import Subdivision
from bocage.roads.results import Stopped


class Town(NamedTuple):
    site: TownSite
    before_loops: RoadNetwork
    network: RoadNetwork
    streets: Chains
    blocks: Geometries
    lots: Subdivision
    stopped: Stopped = "finished"
    warnings: Sequence[Diagnostic] = ()

    def scene(self, limits: Limits, *, with_ground: bool = False) -> Node:
        """`with_ground` adds the terrain, or a plain, and the water."""
        return model_of(self.network, self.lots, self.site, limits, with_ground=with_ground)
