"""A plant's collider: a hexagonal prism, which is convex and so cheap for a physics engine."""

import numpy as np

from bocage.geometry.mesh import Material, Mesh
from bocage.trees.mesh.limbs import Limbs
from bocage.trees.mesh.sweeping import write_prism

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
_UNSEEN = Material("collider", invisible=True)


def collider_of(limbs: Limbs) -> Mesh:
    """A prism round the trunk, for as far as that stays thick and roughly straight."""
    trunk = int(limbs.borne.argmax())
    span = slice(*limbs.first[trunk : trunk + 2])
    corners, normals = np.empty((2, 2 * _SIDES, 3))
    write_prism(limbs.points[span], limbs.radii[span], limbs.reach[span], corners, normals)
    return Mesh(corners, _FACES, _UNSEEN, normals)
