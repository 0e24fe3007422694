"""Lots: each row of a block is cut at right angles to its street, into oblongs of about the area asked for."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from bocage.core.limits import Limits
from bocage.geometry.polygons import Geometries, inset, pieces_of, placed
from bocage.geometry.vectors import Floats, Whole, ragged_range
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork
from bocage.roads.parcels.frontages import KerbIndex, Parcels, lay_out

INTERIOR = -1

_ASPECT = 2
"""A lot's depth over its width."""
_SMALLEST, _SMALLEST_AT_AN_END = 0.2, 0.55
"""As shares of the area asked for. A smaller scrap is left as a verge; a smaller end lot joins its neighbour."""
_LARGEST_CORE = 100
"""In lots. More land than this, with no road to it, is left open."""
_ON_THE_KERB = 0.1
_BLOCKS_AT_ONCE = 1000
_SAMPLE, _SURE = 200, 0.85


class Subdivision(NamedTuple):
    """In the order of their blocks."""

    polygons: Geometries
    block: Whole
    edge: Whole
    """The edge that each fronts, or `INTERIOR`."""


NO_LOTS = Subdivision(np.empty(0, object), np.empty(0, int), np.empty(0, int))


def lots_of(blocks: Geometries, network: RoadNetwork, area: float, limits: Limits) -> Subdivision:
    """`area` is in square metres."""
    require_room(_fewest(blocks, area), limits)
    kerbs, batches, total = KerbIndex(network), [NO_LOTS], 0
    for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
        lots = _subdivided(blocks[start : start + _BLOCKS_AT_ONCE], kerbs, area)
        batches.append(lots._replace(block=lots.block + start))
        require_room(total := total + len(lots.block), limits)
    return Subdivision(*map(np.concatenate, zip(*batches, strict=True)))


def fewest_lots(network: RoadNetwork, site: TownSite, area: float) -> float:
    """A low estimate that needs no blocks. It holds before the loops too, which only enclose more land."""
    if not len(network.edges):
        return 0
    faces = shapely.get_parts(shapely.polygonize(network.lines))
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
        whole, cores = shapely.area(blocks), shapely.area(pieces_of(inset(blocks, np.sqrt(area * _ASPECT)))[0])
        land += weight * (whole[whole > area].sum() - cores[cores > _LARGEST_CORE * area].sum())
    return float(_SURE * land / area)


def require_room(lots: float, limits: Limits) -> None:
    if lots > limits.max_lots:
        raise limits.refusal("max_lots", "The town has too many lots; raise `lots.area`, or turn `lots` off.")


def _subdivided(blocks: Geometries, kerbs: KerbIndex, area: float) -> Subdivision:
    rows, cores = lay_out(blocks, kerbs, np.sqrt(area * _ASPECT))
    small = shapely.area(cores.polygons) <= _LARGEST_CORE * area
    cores = Parcels(cores.polygons[small], cores.block[small], cores.frames[small])
    rows = Parcels(*map(np.concatenate, zip(rows, _rows_in(cores, np.sqrt(area * _ASPECT)), strict=True)))
    polygons, row, doors = _cut(rows, area)
    order = np.argsort(rows.block[row], kind="stable")
    return Subdivision(polygons[order], rows.block[row[order]], kerbs.beside(polygons, _ON_THE_KERB, doors)[order])


def _rows_in(cores: Parcels, depth: float) -> Parcels:
    low, high = _extents(cores)
    counts = np.maximum((high - low)[:, 1] / depth + 0.5, 1).astype(int)
    core, rank = ragged_range(counts)
    step = (high - low)[core, 1] / counts[core]
    near, far = low[core, 1] + step * rank, low[core, 1] + step * (rank + 1)
    bands = _oblongs(cores.frames[core], low[core, 0] - 1, high[core, 0] + 1, near + 0.001, far - 0.001)
    rows, band = pieces_of(shapely.intersection(cores.polygons[core], bands))
    return Parcels(rows, cores.block[core[band]], cores.frames[core[band]])


def _cut(rows: Parcels, area: float) -> tuple[Geometries, Whole, Geometries]:
    """The lots, the row of each, and the point on the street that each faces."""
    low, high = _extents(rows)
    (lengths, depths), areas = (high - low).T, shapely.area(rows.polygons)
    is_oblong = areas > lengths * depths * (1 - 1e-9)

    def between(row: Whole, start: Floats, end: Floats) -> Geometries:
        spare = ~is_oblong[row]
        lots = _oblongs(rows.frames[row], start, end, low[row, 1] - spare, high[row, 1] + spare)
        lots[spare] = shapely.intersection(rows.polygons[row[spare]], lots[spare])
        return lots

    counts = np.maximum(areas / area + 0.5, 1).astype(int)
    row, rank = ragged_range(counts)
    start, end = (low[row, 0] + lengths[row] * (rank + side) / counts[row] for side in (0, 1))
    lots = between(row, start, end)

    before = np.append(0, shapely.area(lots).cumsum()[:-1])[: len(row)]
    before -= before[np.arange(len(row)) - rank]
    firsts = np.flatnonzero((rank == 0) | (np.minimum(before, areas[row] - before) > _SMALLEST_AT_AN_END * area))
    lasts = np.append(firsts[1:], len(row))[: len(firsts)] - 1
    lots, row, start, end, is_joined = lots[firsts], row[firsts], start[firsts], end[lasts], lasts > firsts
    lots[is_joined] = between(row[is_joined], start[is_joined], end[is_joined])

    doors = rows.frames[row, 2] + rows.frames[row, 0] * ((start + end) / 2)[:, None]
    lots, kept = pieces_of(lots, _SMALLEST * area)
    is_solid = shapely.area(lots) / shapely.length(lots) > np.sqrt(area) / 14
    return lots[is_solid], row[kept[is_solid]], np.asarray(shapely.points(doors[kept[is_solid]]))


def _extents(parcels: Parcels) -> tuple[Floats, Floats]:
    """The least and the greatest coordinates of each, in its own frame."""
    points, parcel = shapely.get_coordinates(parcels.polygons, return_index=True)
    frames = parcels.frames[parcel]
    local = (frames[:, :2] * (points - frames[:, 2])[:, None]).sum(axis=2)
    first = np.searchsorted(parcel, np.arange(len(parcels.block)))
    return np.minimum.reduceat(local, first), np.maximum.reduceat(local, first)


def _oblongs(frames: Floats, start: Floats, end: Floats, near: Floats, far: Floats) -> Geometries:
    return placed(frames, [start, end, end, start], [near, near, far, far])
