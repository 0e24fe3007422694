"""The measures of a street network, after Boeing, "Urban spatial order" (2019).

They are taken on the undirected graph, with the nodes of degree 2 merged away.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from bocage.core.streams import Randomness
from bocage.geometry.vectors import Floats, Whole
from bocage.roads.analysis.chains import UNPAIRED, chains_of, pairs_at_bends
from bocage.roads.network import RoadNetwork
from bocage.roads.results import Metrics

_BEARING_BINS = 36
_SHORTEST_TRIP, _LONGEST_TRIP = 250, 1000
_ORIGINS, _ORIGINS_AT_ONCE = 64, 16
_DECIMALS = 6


def measure(network: RoadNetwork, randomness: Randomness) -> Metrics:
    """`randomness` picks the trips that the route factor is taken over."""
    places, ends, lengths = _simplified(network)
    nodes, edges = len(places), len(ends)
    degrees = np.bincount(ends.ravel(), minlength=1)
    chords = places[ends[:, 1]] - places[ends[:, 0]]
    direct, total = np.hypot(*chords.T).sum(), lengths.sum()
    graph = _shortest_links(len(places), ends, lengths)
    components = int(connected_components(graph, directed=False, return_labels=False)) if nodes else 0
    loops = edges - nodes + components
    return {
        "orientation_order": _orientation_order(chords[chords.any(axis=1)]),
        "circuity": _rounded(total / direct) if direct else None,
        "mean_degree": _rounded(degrees.mean()),
        "dead_ends": _rounded((degrees == 1).mean()),
        "four_ways": _rounded((degrees == 4).mean()),
        "median_length": _rounded(np.median(lengths)) if edges else 0.0,
        "total_length": _rounded(total),
        "loops": loops,
        "components": components,
        "meshedness": _rounded(loops / max(2 * nodes - 5, 1)),
        "route_factor": _route_factor(graph, places, randomness) if nodes else None,
    }


def _simplified(network: RoadNetwork) -> tuple[Floats, Whole, Floats]:
    """The nodes that are left, and each edge's ends and length. A ring with no junction on it keeps one node."""
    leaves, pairs = network.edges.ravel(), pairs_at_bends(network.edges)
    partner = np.full(len(leaves), UNPAIRED)
    partner[pairs] = pairs[:, ::-1]
    chains = chains_of(partner)
    ends = leaves[np.column_stack([chains.halves[chains.first[:-1]], chains.halves[chains.first[1:] - 1] ^ 1])]
    kept, renumbered = np.unique(ends, return_inverse=True)
    lengths = np.bincount(chains.of_edge, network.lengths).astype(float)
    return network.nodes[kept, :2], renumbered.reshape(-1, 2), lengths


def _shortest_links(size: int, ends: Whole, lengths: Floats) -> csr_array:
    """Both ways. A sparse matrix would add up two streets between the same nodes, so only the shorter is kept."""
    by_length = np.argsort(lengths, kind="stable")
    ends = ends[by_length]
    links, shortest = np.unique((ends * size + ends[:, ::-1]).ravel(), return_index=True)
    return csr_array((lengths[by_length[shortest // 2]], np.divmod(links, max(size, 1))), shape=(size, size))


def _orientation_order(chords: Floats) -> float | None:
    """1 for a perfect grid, and 0 where the streets point every way alike."""
    if not len(chords):
        return None
    bins = np.floor(np.arctan2(*chords.T) / (2 * np.pi) * _BEARING_BINS + 0.5).astype(int)
    counts = np.bincount(np.concatenate([bins, bins + _BEARING_BINS // 2]) % _BEARING_BINS)
    shares = counts[counts > 0] / counts.sum()
    entropy = -(shares * np.log(shares)).sum()
    return _rounded(1 - ((entropy - np.log(4)) / np.log(_BEARING_BINS / 4)) ** 2)


def _route_factor(graph: csr_array, places: Floats, randomness: Randomness) -> float | None:
    """The mean of the way by road over the straight distance, from some nodes to all that are a short trip away."""
    drawn = {word % len(places) for word in islice(randomness.words(b"route factor"), _ORIGINS)}
    total, trips = 0.0, 0
    east, north = places.T.copy()
    for origin, nearby in _searches(graph, range(len(places)) if len(places) <= _ORIGINS else sorted(drawn)):
        straight = np.sqrt(np.square(east - east[origin]) + np.square(north - north[origin]))
        goals = np.flatnonzero((straight >= _SHORTEST_TRIP) & (straight <= _LONGEST_TRIP))
        by_road = nearby[goals]
        if np.isinf(by_road).any():
            by_road = dijkstra(graph, indices=origin)[goals]
        factors = (by_road / straight[goals])[np.isfinite(by_road)]
        total, trips = total + factors.sum(), trips + len(factors)
    return _rounded(total / trips) if trips else None


def _searches(graph: csr_array, origins: Sequence[int]) -> Iterator[tuple[int, Floats]]:
    """The ways by road from each, as far as most trips go. A call costs as much as a search, and a row much memory."""
    for start in range(0, len(origins), _ORIGINS_AT_ONCE):
        some = origins[start : start + _ORIGINS_AT_ONCE]
        yield from zip(some, dijkstra(graph, indices=some, limit=2.5 * _LONGEST_TRIP), strict=True)


def _rounded(value: float | np.floating) -> float:
    return round(float(value), _DECIMALS)
