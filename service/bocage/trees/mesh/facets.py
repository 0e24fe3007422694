"""The polygons that a turtle draws between `{` and `}`, cut into triangles."""

from typing import NamedTuple

import numpy as np
import shapely

from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.vectors import Flags, Floats, Whole, cross, dot, firsts, norm, perpendicular, scattered, unit
from bocage.trees.skeleton import Polygons

_MOST_CORNERS_CUT = 2_000
"""Cutting up a concave polygon takes time by the square of its corners. A larger one is left as a fan."""


class Facets(NamedTuple):
    corners: Floats
    counts: Whole
    """Three or more."""
    foliage: Whole
    reach: Floats

    @property
    def triangle_count(self) -> int:
        return len(self.corners) - 2 * len(self.counts)

    @property
    def owner(self) -> Whole:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def only(self, chosen: Flags) -> "Facets":
        return Facets(self.corners[chosen[self.owner]], self.counts[chosen], self.foliage[chosen], self.reach[chosen])

    def thinned(self, triangles: int) -> "Facets":
        order = np.argsort(scattered(len(self.counts)), kind="stable")
        chosen = np.empty(len(order), bool)
        chosen[order] = np.cumsum(self.counts[order] - 2) <= triangles
        return self.only(chosen)

    def normals(self) -> Floats:
        fans, owner = _fans(self.counts)
        areas = _areas(self.corners, fans)
        total: Floats = np.stack([np.bincount(owner, axis, len(self.counts)) for axis in areas.T], axis=1, dtype=float)
        return np.where(norm(total)[:, None] > 1e-100, unit(total), (0, 0, 1))


def facets_of(polygons: Polygons, foliages: int, reach: Floats) -> Facets:
    counts = np.diff(polygons.first_corner).astype(np.intp)
    facets = Facets(polygons.corners, counts, np.minimum(polygons.colour, foliages - 1).astype(np.intp), reach)
    return facets.only(counts >= 3) if len(counts) else facets


def facet_mesh(facets: Facets, material: Material, longest_reach: float) -> Mesh:
    normals, owner = facets.normals(), facets.owner
    triangles, triangle_owner = _fans(facets.counts)
    inside_out = dot(_areas(facets.corners, triangles), normals[triangle_owner]) < 0
    concave = np.bincount(triangle_owner, inside_out, len(normals)).astype(bool) & (facets.counts <= _MOST_CORNERS_CUT)
    if concave.any():
        better, mended = _cut_up(facets, normals, concave)
        triangles = np.concatenate([triangles[~mended[triangle_owner]], better])

    areas = _areas(facets.corners, triangles)
    triangles = np.where((dot(areas, normals[owner[triangles[:, 0]]]) < 0)[:, None], triangles[:, ::-1], triangles)
    wind = np.column_stack([facets.reach[owner] / longest_reach, np.zeros(len(owner))])
    return Mesh(facets.corners, triangles[norm(areas) > 0], material, normals[owner], np.zeros_like(wind), wind)


def _fans(counts: Whole) -> tuple[Whole, Whole]:
    owner = np.repeat(np.arange(len(counts)), counts - 2)
    second = np.arange(len(owner)) + 2 * owner + 1
    return np.stack([firsts(counts)[owner], second, second + 1], axis=1), owner


def _areas(corners: Floats, triangles: Whole) -> Floats:
    first, second, third = corners[triangles.T]
    return cross(second - first, third - first)


def _cut_up(facets: Facets, normals: Floats, chosen: Flags) -> tuple[Whole, Flags]:
    """Triangles for the chosen polygons, and which those cover: one that crosses itself has no inside."""
    index = np.flatnonzero(chosen[facets.owner])
    corners, normal = facets.corners[index], normals[facets.owner[index]]
    across = perpendicular(normal)
    # Each corner's number rides through shapely as its z.
    flat = np.column_stack([dot(corners, across), dot(corners, cross(normal, across)), index])
    rings = shapely.linearrings(flat, indices=np.repeat(np.arange(chosen.sum()), facets.counts[chosen]))
    outlines = np.asarray(shapely.polygons(rings))
    mended = chosen.copy()
    mended[chosen] = valid = shapely.is_valid(outlines)
    cut = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outlines[valid]), include_z=True)
    return cut[:, 2].reshape(-1, 4)[:, :3].astype(np.intp), mended
