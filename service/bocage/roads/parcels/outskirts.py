"""How far out a place is. Houses touch in a town's core, stand in gardens beyond it, and thin out toward its edge."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from bocage.geometry.sampling import BoundingBox, bilinear
from bocage.geometry.vectors import Floats, extent
from bocage.roads.inputs.density import SETTLED, UNIFORM
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import BY_GRAMMAR, BY_REQUEST, RoadNetwork

COUNTRY = 1.4
"""Nothing is built further out than this."""

_LEAST_RADIUS, _LEAST_GROWN = 150, 200
_METRES_A_PIXEL, _MOST_PIXELS, _MARGIN = 20, 257, 100
_CORE_DENSITY = 0.6


class Outskirts(NamedTuple):
    """A map that is under 0 in the core, and rises from there to 1 at the town's edge."""

    centres: Floats
    pixels: Floats
    bounds: BoundingBox

    def at(self, points: Floats) -> Floats:
        return np.asarray(bilinear(self.pixels, self.bounds, points[..., 0], points[..., 1]))

    def to_centre(self, points: Floats) -> Floats:
        return np.asarray(KDTree(self.centres).query(points)[0])


def outskirts_of(network: RoadNetwork, starts: Sequence[Floats], site: TownSite) -> Outskirts:
    """By the site's density if it has one, and else by how far the roads reach from each start."""
    ends = _town_roads(network)
    centres = _centres(np.unique(starts, axis=0), ends, network)
    low, high = extent(np.concatenate([network.nodes[:, :2], centres])) + np.array([[-_MARGIN], [_MARGIN]])
    columns, rows = np.minimum((high - low) / _METRES_A_PIXEL, _MOST_PIXELS).astype(int)
    places = np.dstack(np.meshgrid(np.linspace(low[0], high[0], columns), np.linspace(high[1], low[1], rows)))
    bounds = (float(low[0]), float(low[1]), float(high[0]), float(high[1]))
    if site.density is not UNIFORM:
        density = site.density.at(places) / site.density.pixels.max()
        pixels = np.interp(density, [SETTLED / 8, SETTLED, _CORE_DENSITY, 1], [1.1 * COUNTRY, 1, 0, -1])
        return Outskirts(np.array([site.density.densest()]), pixels, bounds)
    tree, radii = KDTree(centres), np.full(len(centres), float(_LEAST_RADIUS))
    reach, nearest = tree.query(ends.reshape(-1, 2))
    np.maximum.at(radii, nearest, 0.85 * reach)
    cores = np.maximum(0.6 * radii - 115, 0.1 * radii)  # A village has hardly any.
    distances, nearest = tree.query(places)
    towns = centres[radii > _LEAST_RADIUS]  # The others are hamlets, which are nobody's centre if there is a town.
    return Outskirts(towns if len(towns) else centres, (distances - cores[nearest]) / (radii - cores)[nearest], bounds)


def _town_roads(network: RoadNetwork) -> Floats:
    """The segments that grew or, with hardly any of those, the ones that were given too."""
    is_own = network.made_by == BY_GRAMMAR
    if network.lengths[is_own].sum() < _LEAST_GROWN:
        is_own |= network.made_by == BY_REQUEST
    return np.asarray(network.segments[is_own])


def _centres(starts: Floats, segments: Floats, network: RoadNetwork) -> Floats:
    """A town that grew from one end, as a single street does, has its centre in the middle of its roads."""
    if len(starts) == 1 and len(segments) and network.degrees[KDTree(network.nodes[:, :2]).query(starts[0])[1]] == 1:
        return np.asarray(segments.mean(axis=(0, 1))[None])
    return starts
