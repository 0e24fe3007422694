"""Finds the land that growth did not reach, though it should be built on: an island, a far bank, another town."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from bocage.geometry.polygons import pieces_of
from bocage.geometry.vectors import Flags, Floats
from bocage.roads.grow.street_map import StreetMap
from bocage.roads.inputs.density import SETTLED, UNIFORM
from bocage.roads.inputs.site import TownSite

_NECK = 60
"""Metres. Land that is joined by less than this is as good as an island."""
_LEAST_AREA = 30_000
_SPACING, _MOST_A_SIDE = 40, 400
_SERVED = 150
"""Metres from a node, within which land counts as built on."""
_BUILT = 0.25


def district_starts(street_map: StreetMap, *, is_bounded: bool) -> Iterator[Floats]:
    """A point in each district that is still empty when its turn comes, from the largest down.

    `is_bounded` says that `iterations` ended the first run.
    """
    districts = _districts(street_map.site)
    if not districts or not _would_go_on(street_map, districts):
        return
    if is_bounded and all(_is_empty(places, street_map.points).mean() > 1 - _BUILT for places, _ in districts):
        return
    for places, centrality in sorted(districts, key=lambda district: -len(district[0])):
        if (is_empty := _is_empty(places, street_map.points)).mean() > 1 - _BUILT:
            yield places[is_empty][centrality[is_empty].argmax()]


def _is_empty(places: Floats, nodes: Floats) -> Flags:
    """Nodes on the other side of a river do not count."""
    nodes = nodes[((nodes >= places.min(axis=0) - _SERVED) & (nodes <= places.max(axis=0) + _SERVED)).all(axis=1)]
    nodes = nodes[KDTree(places).query(nodes, distance_upper_bound=_NECK + _SPACING)[0] < np.inf]
    return np.asarray(KDTree(nodes).query(places, distance_upper_bound=_SERVED)[0] == np.inf)


def _districts(site: TownSite) -> list[tuple[Floats, Floats]]:
    """Each stretch of land where people live: a lattice of points on it, and how good a middle each would be."""
    parts = pieces_of(shapely.buffer(site.buildable, -_NECK / 2, quad_segs=2))[0]
    if len(parts) < 2 and site.density is UNIFORM:
        return []
    districts = []
    for part in parts:
        west, south, east, north = shapely.bounds(part)
        spacing = max(_SPACING, max(east - west, north - south) / _MOST_A_SIDE)
        x, y = np.meshgrid(
            *(np.arange(a - spacing / 2, b + spacing, spacing) for a, b in [(west, east), (south, north)])
        )
        places = np.dstack([x, y])
        density = site.density.at(places)
        shapely.prepare(part)
        is_settled = shapely.contains_xy(part, x, y) & (density >= SETTLED * site.density.pixels.max())
        labels, centrality = ndimage.label(is_settled)[0], ndimage.distance_transform_edt(is_settled) * density
        for number, box in enumerate(ndimage.find_objects(labels), 1):
            if (within := labels[box] == number).sum() * spacing**2 >= _LEAST_AREA:
                districts.append((places[box][within], centrality[box][within]))
    return districts if len(parts) > 1 or len(districts) > 1 else []


def _would_go_on(street_map: StreetMap, districts: list[tuple[Floats, Floats]]) -> bool:
    """A single road, or a village that ends of its own accord far from any shore, is not to be copied about."""
    nodes, places = street_map.points, np.concatenate([places for places, _ in districts])
    if not (street_map.nodes["degree"] > 2).any():
        had_room = len(nodes) and KDTree(places).query(nodes)[0].min() < _NECK
        return not had_room
    shores = shapely.boundary(street_map.site.buildable)
    return street_map.site.density is not UNIFORM or bool(shapely.dwithin(shores, shapely.multipoints(nodes), _SERVED))
