"""A road network, with all that a game builds on."""

from typing import NamedTuple

import numpy as np

from bocage.core.limits import Limits
from bocage.roads.analysis.chains import Chains
from bocage.roads.analysis.streets import streets_of
from bocage.roads.inputs.site import Site
from bocage.roads.network import Network
from bocage.roads.parcels.blocks import blocks_of
from bocage.roads.parcels.lots import NO_LOTS, Lots, lots_of
from bocage.roads.polygons import Geometries


class Town(NamedTuple):
    site: Site
    network: Network
    streets: Chains
    blocks: Geometries
    lots: Lots


def town_of(network: Network, site: Site, limits: Limits, *, lot_area: float | None, with_blocks: bool = True) -> Town:
    """With no `lot_area` there are no lots. `with_blocks=False` spares the work, for a format that shows neither.

    The nodes keep their heights: `site.terrain.heights_at(nodes)` gives those that lie on the terrain's mesh.
    """
    blocks = blocks_of(network, site) if with_blocks else np.empty(0, object)
    lots = lots_of(blocks, network, lot_area, limits) if lot_area and len(blocks) else NO_LOTS
    return Town(site, network, streets_of(network), blocks, lots)
