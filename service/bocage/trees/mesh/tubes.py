"""Sweeps limbs into closed, tapering tubes, with mitred joints."""

import numpy as np

from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.vectors import Whole
from bocage.trees.mesh.limbs import Limbs
from bocage.trees.mesh.sweeping import MOST_SIDES, Tubes, Vertices, write_caps_and_triangles, write_walls

_FEWEST_SIDES = 3


def sides_of(limbs: Limbs, size: float, roundness: float = 1) -> Whole:
    """A polygon strays from its circle by radius / sides², so this keeps the error even over the plant."""
    sides = np.rint(70 * np.sqrt(limbs.thickest / size)).clip(max=MOST_SIDES)
    return np.asarray(np.rint(sides * roundness).clip(min=_FEWEST_SIDES), np.intp)


def triangles_of(limbs: Limbs, sides: Whole) -> Whole:
    return 2 * sides * (limbs.counts - 1) + 2 * (sides - 2)


def sweep(limbs: Limbs, sides: Whole, material: Material, longest_reach: float) -> Mesh:
    cap_vertices = int(sides.sum())
    count = int((sides + 1) @ limbs.counts) + 2 * cap_vertices
    out = Vertices(*np.empty((2, count, 3), np.float32), *np.zeros((2, count, 2), np.float32))
    triangles = np.empty((triangles_of(limbs, sides).sum(), 3), np.uint32)
    tubes = Tubes(limbs.points, limbs.radii, limbs.reach / longest_reach, limbs.first, sides, limbs.thickest)
    write_walls(tubes, out)
    write_caps_and_triangles(tubes, out, triangles, cap_vertices)
    return Mesh(out.positions, triangles, material, out.normals, out.uvs, out.wind)
