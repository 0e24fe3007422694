"""A map has x east, y north and z up. A scene, as in glTF, has y up and north at -z."""

import numpy as np

from bocage.geometry.vectors import Floats


def y_up(points: Floats) -> Floats:
    """A map's (x, y, z) is a scene's (x, z, -y)."""
    return np.column_stack([points[:, 0], points[:, 2], 0 - points[:, 1]])
