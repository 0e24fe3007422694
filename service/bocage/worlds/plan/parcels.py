"""Cuts the country into parcels, square to its roads and rivers, and finds the hedges between them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from bocage.core.context import Context
from bocage.core.kernel_random import ArrayRng
from bocage.geometry.noise import fractal_noise
from bocage.geometry.polygons import Geometries, as_points, pieces_of, rings_of, segments_of
from bocage.geometry.vectors import Flags, Floats, Whole, as_complex, firsts, ragged_range
from bocage.placement.drawing import Ids, draw
from bocage.placement.rules import PlacementRule
from bocage.worlds.covers import Cover
from bocage.worlds.plan.readings import Surroundings

SMALLEST_FIELD, LARGEST_FIELD = 5_000, 30_000
"""Square metres."""
_SCRAP, _REFINEMENTS = 40, 3
_GUIDED_AREA, _GUIDED_WITHIN = 600_000, 260
_METRES_A_BEND = 28


@dataclass(frozen=True, eq=False)
class Parcels:
    polygons: Geometries
    middles: Floats
    """A point well inside each."""
    cover: Whole
    """An index into the world's covers."""

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.polygons)


def parcels_of(
    open_land: shapely.Geometry,
    guides: Geometries,
    rule: PlacementRule | None,
    covers: list[Cover],
    around: Surroundings,
    context: Context,
) -> Parcels:
    """`guides` are the lines that parcels line up with. A scrap that is too small for a field draws without those."""
    cutter, is_hedged = _Cutter(segments_of(guides), context), np.array([cover.is_hedged for cover in covers])
    polygons = cutter.subdivided(pieces_of(open_land, _SCRAP)[0])
    if rule is None:
        return Parcels(polygons, _middles(polygons), np.zeros(len(polygons), np.intp))

    def drawn_at(points: Floats, ids: Ids, without: Collection[str] = ()) -> Whole:
        return draw(rule, around.read(rule.reads, points), ids, context, without) % len(covers)

    ids, middles = np.arange(len(polygons), dtype=np.uint64), _middles(polygons)
    drawn = drawn_at(middles, ids)
    is_scrap = is_hedged[drawn] & (shapely.area(polygons) < SMALLEST_FIELD)
    drawn[is_scrap] = drawn_at(middles[is_scrap], ids[is_scrap], {cover.name for cover in covers if cover.is_hedged})
    # Open country has no straight edges. Where the same draw gives another cover within a parcel, it is cut finer.
    done, looks = [], np.array([covers.index(cover) for cover in covers])
    for _ in range(_REFINEMENTS):
        corners, owner = shapely.get_coordinates(shapely.simplify(polygons, 15), return_index=True)
        corners, owner = (one[~is_hedged[drawn][owner]] for one in (corners, owner))
        there = drawn_at(0.85 * corners + 0.15 * middles[owner], ids[owner])
        is_mixed = np.isin(np.arange(len(ids)), owner[(looks[there] != looks[drawn][owner]) & ~is_hedged[there]])
        done.append((polygons[~is_mixed], middles[~is_mixed], drawn[~is_mixed]))
        polygons, parent = cutter.halved(polygons[is_mixed])
        ids, before, middles = ids[is_mixed][parent], drawn[is_mixed][parent], _middles(polygons)
        drawn = drawn_at(middles, ids)
        drawn = np.where(is_hedged[drawn], before, drawn)
    return Parcels(*map(np.concatenate, zip(*done, (polygons, middles, drawn), strict=True)))


def hedges_of(parcels: Parcels, is_hedged: Flags, bare: shapely.Geometry) -> Floats:
    """(n, 2, 2): the sides of hedged parcels, each once, but for those along what is `bare`."""
    points, first, _ = rings_of(parcels.polygons[is_hedged])
    starts = np.setdiff1d(np.arange(len(points)), first[1:] - 1)
    sides = np.stack([points[starts], points[starts + 1]], axis=1)
    along = as_complex(sides[:, 1] - sides[:, 0])
    sides, along = sides[abs(along) > 0.01], along[abs(along) > 0.01]
    outside = as_points(as_complex(sides.mean(axis=1)) - 0.5j * along / abs(along))
    side, neighbour = parcels.tree.query(shapely.points(outside), "intersects")
    is_shared = np.isin(np.arange(len(sides)), side[is_hedged[neighbour]])
    shapely.prepare(bare)
    # Two parcels go opposite ways along the side that they share.
    return np.asarray(sides[~(is_shared & (np.angle(along) <= 0)) & ~shapely.intersects_xy(bare, outside)])


class _Cutter:
    def __init__(self, guides: Floats, context: Context) -> None:
        self._guides, self._tree = guides, shapely.STRtree(np.asarray(shapely.linestrings(guides)))
        self._rng = ArrayRng(context.randomness.below(2**64, b"parcels"))
        self._key = context.randomness.below(2**64, b"bends")

    def subdivided(self, pieces: Geometries) -> Geometries:
        done = [np.empty(0, object)]
        while len(pieces):
            is_done = shapely.area(pieces) < self._rng.uniform(2.6 * SMALLEST_FIELD, LARGEST_FIELD, len(pieces))
            done.append(pieces[is_done])
            pieces = self.halved(pieces[~is_done])[0]
        return np.concatenate(done)

    def halved(self, pieces: Geometries) -> tuple[Geometries, Whole]:
        """The parts, and the piece that each is of."""
        if not len(pieces):
            return pieces, np.empty(0, np.intp)
        halves = _halves(pieces, _directions(pieces, self._guides, self._tree), self._rng, self._key)
        parts, origin = pieces_of(
            np.append(shapely.intersection(pieces, halves), shapely.difference(pieces, halves)), _SCRAP
        )
        return parts, origin % len(pieces)


def _middles(polygons: Geometries) -> Floats:
    return np.asarray(shapely.get_coordinates(shapely.point_on_surface(polygons)))


def _directions(pieces: Geometries, guides: Floats, tree: shapely.STRtree) -> Floats:
    """As complex numbers of length 1: along the nearest guide, or else along each piece's own box."""
    boxes = shapely.get_coordinates(shapely.oriented_envelope(pieces)).reshape(-1, 5, 2)
    sides, small = boxes[:, 1] - boxes[:, 0], np.flatnonzero(shapely.area(pieces) < _GUIDED_AREA)
    middles = shapely.points(boxes[small, :4].mean(axis=1))
    piece, guide = tree.query_nearest(middles, max_distance=_GUIDED_WITHIN, all_matches=False)
    sides[small[piece]] = guides[guide, 1] - guides[guide, 0]
    return np.asarray(as_complex(sides) / np.hypot(*sides.T))


def _halves(pieces: Geometries, along: Floats, rng: ArrayRng, key: int) -> Geometries:
    """For each piece, all that lies on one side of a gently bent line across its length."""
    points, owner = shapely.get_coordinates(pieces, return_index=True)
    starts = firsts(np.bincount(owner))[:-1]

    def extents(along: Floats) -> tuple[Floats, Floats]:
        local = as_points(as_complex(points) / along[owner])
        return np.minimum.reduceat(local, starts), np.maximum.reduceat(local, starts)

    length, breadth = np.diff(extents(along), axis=0)[0].T
    along = along * np.where(length * rng.uniform(0.8, 1.25, len(pieces)) > breadth, 1, 1j)
    along *= np.exp(1j * rng.uniform(-0.09, 0.09, len(pieces)))
    (west, south), (east, north) = (corner.T for corner in extents(along))
    counts = ((north - south) / _METRES_A_BEND).astype(int) + 4
    piece, rank = ragged_range(counts)
    part = (rank - 1).clip(0, counts[piece] - 3) / (counts[piece] - 3)
    cut = west + (east - west) * rng.uniform(0.4, 0.6, len(pieces))
    line = (cut[piece] + 1j * ((south - 1)[piece] + (north - south + 2)[piece] * part)) * along[piece]
    bends = 5 * fractal_noise(key, line.real, line.imag, 190, 1)
    bends += (north - south).clip(0, 2500)[piece] * 0.05 * fractal_noise(key ^ 1, line.real, line.imag, 1100, 2)
    is_corner = (rank == 0) | (rank == counts[piece] - 1)
    line += along[piece] * np.where(is_corner, (2 * west - east - cut)[piece], bends)
    return np.asarray(shapely.polygons(shapely.linearrings(as_points(line), indices=piece)))
