"""Low estimates of a town's lots, so that too many are refused before they are cut."""

from collections.abc import Callable

import numpy as np
import shapely

from bocage.core.context import Context
from bocage.core.kernel_random import ArrayRng
from bocage.geometry.polygons import Geometries, inset, pieces_of
from bocage.geometry.vectors import Whole
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork
from bocage.roads.parcels.blocks import faces_of
from bocage.roads.parcels.lots import depth_of

MANY_LOTS = 100_000
"""Fewer are cut, and written, too quickly to be worth foreseeing."""

_LARGEST_CORE = 100
"""In lots. More land than this, with no road to it, is left open."""
_SAMPLE, _SURE = 200, 0.75
_DRAWS, _FEWEST_FACES = 1000, 3000
_LARGEST_DRAWN = 300
"""In lots."""
_STANDARD_ERRORS, _UNSEEN = 5, 0.02


def fewest_lots(network: RoadNetwork, site: TownSite, area: float) -> float:
    """A low estimate that needs no blocks. It holds before the loops too, which only enclose more land."""
    if not len(network.edges):
        return 0
    faces = faces_of(network)
    kerb, land = np.average(network.widths, weights=network.lengths) / 2, site.buildable
    return _fewest(faces, area, lambda some: pieces_of(shapely.intersection(inset(some, kerb), land))[0])


def _fewest(areas: Geometries, area: float, as_blocks: Callable[[Geometries], Geometries] = np.asarray) -> float:
    """From the land that will be cut up, in the largest blocks and a sample of the rest.

    That is a row along each kerb, and the cores that are small.
    """
    areas = areas[np.argsort(-shapely.area(areas), kind="stable")]
    every, land = len(areas) // _SAMPLE + 1, 0.0
    for some, weight in ((areas[:_SAMPLE], 1), (areas[_SAMPLE + every - 1 :: every], every)):
        blocks = as_blocks(some)
        whole, cores = shapely.area(blocks), shapely.area(pieces_of(inset(blocks, depth_of(area)))[0])
        land += weight * (whole[whole > area].sum() - cores[cores > _LARGEST_CORE * area].sum())
    return float(_SURE * land / area)


def lots_by_sample(
    faces: Geometries, area: float, count_lots: Callable[[Geometries], Whole], context: Context
) -> float:
    """A close low estimate, from really cutting faces that are drawn by area. It leaves out the very large ones.

    It is five standard errors under the mean, and less a share for any kind of face that is too rare to be drawn.
    """
    sizes = shapely.area(faces)
    land = np.cumsum(sizes * (sizes < _LARGEST_DRAWN * area))
    if len(faces) < _FEWEST_FACES or land[-1] < MANY_LOTS * area:
        return 0
    places = ArrayRng(context.randomness.below(2**64, b"sample")).random(_DRAWS) * land[-1]
    drawn, which = np.unique(np.searchsorted(land, places, "right"), return_inverse=True)
    densities = (count_lots(faces[drawn]) / sizes[drawn])[which]
    return float(land[-1] * (densities.mean() * (1 - _UNSEEN) - _STANDARD_ERRORS * densities.std() / _DRAWS**0.5))
