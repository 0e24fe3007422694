"""Leaves, as flat cards that are lit like parts of one soft crown."""

from typing import NamedTuple

import numpy as np

from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.vectors import Flags, Floats, Whole, cross, norm, scattered
from bocage.trees.appearance import Appearance, Foliage
from bocage.trees.mesh.bounds import box_of
from bocage.trees.mesh.foliage import QUAD, CardArrays, write_cards, write_tints
from bocage.trees.mesh.leaf_shapes import figure_of

_MOST_ENLARGEMENT = 2.5
_RECTANGLE = np.array([(-0.5, 0), (0.5, 0), (0.5, 1), (-0.5, 1)])
_KITE = np.array([(0, 0), (0.5, 0.45), (0, 1), (-0.5, 0.45)])
"""For a card with no texture to cut a leaf out of it."""


class Crown(NamedTuple):
    """A plant's leaves, each with what its place among the others does to it."""

    position: Floats
    direction: Floats
    normal: Floats
    size: Floats
    foliage: Whole
    reach: Floats
    outward: Floats
    """From the middle of the crown, and about 1 long at its surface."""
    tint: Floats
    """(n, 3): darker inside and underneath, and a little different on each leaf."""

    def only(self, chosen: Flags | Whole) -> "Crown":
        if chosen.dtype == bool and chosen.all():
            return self
        index = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Crown._make(column.take(index, axis=0) for column in self)

    def thinned(self, count: int) -> "Crown":
        """So many leaves, evenly chosen, and larger so as to cover about as much."""
        if count >= len(self.size):
            return self
        fewer = self.only(np.sort(np.argsort(scattered(len(self.size)), kind="stable")[:count]))
        return fewer._replace(size=fewer.size * min((len(self.size) / max(count, 1)) ** 0.42, _MOST_ENLARGEMENT))


def crown_of(position: Floats, direction: Floats, normal: Floats, size: Floats, foliage: Whole, reach: Floats) -> Crown:
    if not len(size):
        return Crown(position, direction, normal, size, foliage, reach, position, position)
    outward, tint = direction * (size / 2).repeat(3).reshape(-1, 3) + position, np.empty_like(position)
    low, high = box_of(outward)
    radii = np.maximum((high - low) / 2, max(size.max(), (high - low).max() / 4))
    write_tints(outward, (low + high) / 2, radii, tint)
    return Crown(position, direction, normal, size, foliage, reach, outward, tint)


def triangles_a_leaf(foliage: Foliage) -> int:
    return 4 if foliage.cards == "crossed" else 2


def crossed(crown: Crown) -> Crown:
    """Each leaf twice, the second time rolled by a right angle."""
    both = Crown._make(np.concatenate([column, column]) for column in crown)
    return both._replace(normal=np.concatenate([crown.normal, cross(crown.direction, crown.normal)]))


def card_triangles(position: Floats, length: Floats, normal: Floats, foliage: Whole, appearance: Appearance) -> Floats:
    """(leaves, 4, 3, 3): each leaf's card, and the one across it or else the same again."""
    breadth = np.array([figure_of(one.shape, one.spray).width for one in appearance.foliages])[foliage, None]
    is_crossed = np.array([one.cards == "crossed" for one in appearance.foliages])[foliage, None]
    width = cross(length, normal) * breadth
    widths = np.stack([width, np.where(is_crossed, normal * norm(width)[:, None], width)], axis=1)[:, :, None]
    x, y = _RECTANGLE[QUAD].T[..., None]
    corners: Floats = position[:, None, None] + x * widths + y * length[:, None, None]
    return corners.reshape(-1, 4, 3, 3)


def cards(crown: Crown, foliage: Foliage, material: Material, longest_reach: float) -> Mesh:
    crown = crossed(crown) if foliage.cards == "crossed" else crown
    count, corners = len(crown.size), (_RECTANGLE if material.texture else _KITE).astype(np.float32)
    positions, normals, tints = np.empty((3, 4 * count, 3), np.float32)
    uvs, wind = np.empty((2, 4 * count, 2), np.float32)
    out = CardArrays(positions, normals, tints, uvs, wind, np.empty((count, 6), np.uint32))
    write_cards(crown, longest_reach, corners, float(figure_of(foliage.shape, foliage.spray).width), out)
    return Mesh(positions, out.triangles.reshape(-1, 3), material, normals, uvs, wind, tints)
