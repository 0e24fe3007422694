"""A road network, with all that a game builds on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bocage.core.diagnostics import Diagnostic
from bocage.core.limits import Limits
from bocage.geometry.scene import Node
from bocage.geometry.vectors import Floats
from bocage.roads.analysis.chains import Chains
from bocage.roads.buildings.tables import NO_BUILDINGS, Buildings
from bocage.roads.inputs.site import TownSite
from bocage.roads.mesh.houses import building_meshes, require_room_for
from bocage.roads.mesh.model import lots_node, road_nodes, surroundings
from bocage.roads.network import RoadClass, RoadNetwork
from bocage.roads.parcels.blocks import NO_BLOCKS, Blocks
from bocage.roads.parcels.lots import NO_LOTS, Subdivision
from bocage.roads.parcels.squares import NO_SQUARES, Squares
from bocage.roads.results import Stopped


class Town(NamedTuple):
    site: TownSite
    before_loops: RoadNetwork
    network: RoadNetwork
    streets: Chains
    squares: Squares = NO_SQUARES
    names: Sequence[str] = ()
    """By street."""
    blocks: Blocks = NO_BLOCKS
    lots: Subdivision = NO_LOTS
    buildings: Buildings = NO_BUILDINGS
    stopped: Stopped = "finished"
    warnings: Sequence[Diagnostic] = ()

    def street_lines(self) -> list[tuple[Floats, RoadClass]]:
        """By street, its (n, 3) points and its class."""
        network, first = self.network, self.streets.first
        lines = np.split(network.nodes[self.streets.nodes(network)], (first + np.arange(len(first)))[1:-1])
        return [
            (line, network.classes[kind])
            for line, kind in zip(lines, network.road_class[self.streets.edges[first[:-1]]], strict=False)
        ]

    def scene(self, limits: Limits, *, with_ground: bool | Sequence[Node] = False, plain: bool = False) -> Node:
        """`with_ground` adds the ground and the water, or these nodes as those. `plain` buildings are only boxes."""
        require_room_for(self.buildings, limits, plain=plain)
        nodes = [*road_nodes(self.network, self.squares, self.site, is_rustic=len(self.buildings.table) > 0)]
        if len(self.buildings.table):
            nodes.append(Node("buildings", building_meshes(self.buildings, self.site.heights_at, plain=plain)))
        elif len(self.lots.table):
            nodes.append(lots_node(self.lots, self.site))
        nodes += surroundings(self.site) if with_ground is True else with_ground or ()
        total = sum(len(mesh.triangles) for node in nodes for mesh in node.meshes)
        limits.require("max_triangles", total, "The number of triangles")
        return Node("roads", children=nodes)
