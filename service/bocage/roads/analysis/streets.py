"""Streets: chains of edges of one class that go nearly straight on ("strokes"; Thomson and Richardson 1999)."""

import numpy as np

from bocage.geometry.vectors import Whole, ragged_range
from bocage.roads.analysis.chains import UNPAIRED, Chains, chains_of
from bocage.roads.network import RoadNetwork

_SHARPEST_AT_A_JUNCTION, _SHARPEST_BEND = np.radians([35, 65])


def streets_of(network: RoadNetwork) -> Chains:
    """At each node, the straightest pair of edges is joined first."""
    one, other = _continuations(network)
    partner = np.full(network.edges.size, UNPAIRED)
    while len(one):
        rank = np.arange(len(one))
        best = np.full(len(partner), len(one))
        np.minimum.at(best, one, rank)
        np.minimum.at(best, other, rank)
        is_mutual = (best[one] == rank) & (best[other] == rank)
        partner[one[is_mutual]], partner[other[is_mutual]] = other[is_mutual], one[is_mutual]
        is_free = (partner[one] == UNPAIRED) & (partner[other] == UNPAIRED)
        one, other = one[is_free], other[is_free]
    return chains_of(partner)


def _continuations(network: RoadNetwork) -> tuple[Whole, Whole]:
    """The pairs of halves that a street could run through, the straightest first."""
    leaves, degrees = network.edges.ravel(), network.degrees
    by_node = np.argsort(leaves, kind="stable")
    node, rank = ragged_range(degrees)
    place, later = ragged_range(degrees[node] - rank - 1)
    one, other = by_node[place], by_node[place + later + 1]

    east, north = (network.nodes[network.edges[:, ::-1].ravel(), :2] - network.nodes[leaves, :2]).T
    heading = np.arctan2(north, east)
    turn = np.abs(np.abs(heading[one] - heading[other]) - np.pi)
    sharpest = np.where(degrees[leaves[one]] == 2, _SHARPEST_BEND, _SHARPEST_AT_A_JUNCTION)
    allowed = np.flatnonzero((turn <= sharpest) & (network.road_class[one // 2] == network.road_class[other // 2]))
    allowed = allowed[np.argsort(turn[allowed], kind="stable")]
    return one[allowed], other[allowed]
