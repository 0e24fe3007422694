"""Where a long road or a bridge could join networks that have grown apart."""

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from bocage.geometry.vectors import Floats, Whole, as_complex, lengths_of
from bocage.growth.tables import Table
from bocage.roads.grow.linking import LINK
from bocage.roads.network import RoadNetwork

_APPROACH = 150
"""Metres of land that a bridge may pass over at each end."""
_NEAREST, _MOST_OVERLAND = 6, 2000


def crossings(network: RoadNetwork, water: shapely.Geometry, span: float, *, overland: bool) -> Table:
    """Links from one part of the network to another, from the shortest up: over the water, and perhaps `overland`."""
    points, edges = network.nodes[:, :2], network.edges
    graph = coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(len(points), len(points)))
    count, part = connected_components(graph, directed=False)
    if count < 2:
        return np.zeros(0, LINK)
    shapely.prepare(water)
    ashore = np.flatnonzero(shapely.dwithin(water, shapely.points(points), _APPROACH))
    pairs = _pairs(points, ashore, part, span + 2 * _APPROACH)
    pairs = pairs[shapely.intersects(water, shapely.linestrings(points[pairs]))]
    if overland:
        others = _pairs(points, np.arange(len(points)), part, np.inf)[: _MOST_OVERLAND * int(count - 1).bit_length()]
        pairs = np.concatenate([pairs, others[~shapely.intersects(water, shapely.linestrings(points[others]))]])
    links = np.zeros(len(pairs), LINK)
    links["source"], links["to"] = pairs[:, 0], as_complex(points[pairs[:, 1]])
    links["length"] = lengths_of(points[pairs])
    return np.ascontiguousarray(links[links["length"].argsort(kind="stable")])


def _pairs(points: Floats, nodes: Whole, part: Whole, reach: float) -> Whole:
    """Each of the nodes with its nearest in other parts, from the shortest up."""
    found = []
    # Any two parts differ in some bit of their numbers, so a few searches do for any number of parts.
    for bit in range(int(part.max()).bit_length()):
        these, those = (nodes[(part[nodes] >> bit) & 1 == side] for side in (0, 1))
        distances, nearest = KDTree(points[those]).query(points[these], _NEAREST, distance_upper_bound=reach)
        one, rank = np.nonzero(distances < np.inf)
        found.append(np.column_stack([these[one], those[nearest[one, rank]]]))
    pairs = np.unique(np.sort(np.concatenate(found), axis=1), axis=0)
    return np.asarray(pairs[lengths_of(points[pairs]).argsort(kind="stable")])
