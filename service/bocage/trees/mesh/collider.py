"""A plant's collider: a hexagonal prism, which is convex and so cheap for a physics engine."""

import numpy as np

from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.vectors import cross, norm, perpendicular, unit
from bocage.trees.mesh.limbs import Limbs

_SIDES = 6
_FACES = np.array(
    [
        *((side, (side + 1) % 6, 6 + (side + 1) % 6) for side in range(6)),
        *((side, 6 + (side + 1) % 6, 6 + side) for side in range(6)),
        *((0, side + 1, side) for side in range(1, 5)),
        *((6, side, side + 1) for side in range(7, 11)),
    ]
)
COLLIDER_TRIANGLES = len(_FACES)


def collider_of(limbs: Limbs) -> Mesh:
    """A prism round the trunk, for as far as that stays thick and roughly straight."""
    trunk = int(limbs.borne.argmax())
    span = slice(*limbs.first[trunk : trunk + 2])
    points, radii, reach = limbs.points[span], limbs.radii[span], limbs.reach[span]
    straight = norm(points - points[0]) >= 0.985 * (reach - reach[0])
    top = max(int(np.logical_and.accumulate(straight & (radii >= 0.3 * radii[0])).sum()) - 1, 1)
    radius = np.trapezoid(radii[: top + 1], reach[: top + 1]) / (reach[top] - reach[0])
    ends = points[[0, top]]
    axis = unit(ends[1:] - ends[:1])
    across = perpendicular(axis)
    angles = np.arange(_SIDES)[:, None] * 2 * np.pi / _SIDES
    outward = np.tile(across * np.cos(angles) + cross(axis, across) * np.sin(angles), (2, 1))
    corners = ends.repeat(_SIDES, axis=0) + outward * radius / np.cos(np.pi / _SIDES)
    normals = unit(outward + np.repeat([-1, 1], _SIDES)[:, None] * axis)
    return Mesh(corners, _FACES, Material("collider", invisible=True), normals)
