"""Foresees how many triangles a mesh will have, so that one that is too large is refused before it is made."""

import numpy as np
from pydelatin import Delatin

from bocage.geometry.vectors import Floats

_PATCH, _MARGIN, _PATCHES_A_SIDE = 25, 3, 8
_SURE = 0.9


def fewest_triangles(heights: Floats, tolerance: float) -> float:
    """A low estimate, from the vertices in a lattice of small patches. 0 for a heightmap that is quick to mesh."""
    rows, columns = heights.shape
    if min(rows, columns) < _PATCH or heights.size < 2 * (_PATCH * _PATCHES_A_SIDE) ** 2:
        return 0
    middles = (np.arange(_PATCHES_A_SIDE) + 0.5) / _PATCHES_A_SIDE
    tops, lefts = ((middles * (size - _PATCH)).astype(int) for size in (rows, columns))
    shares = [_kept(heights[top : top + _PATCH, left : left + _PATCH], tolerance) for top in tops for left in lefts]
    least = np.mean(shares) - 3 * np.std(shares) / _PATCHES_A_SIDE
    return float(2 * heights.size * least * _SURE)


def _kept(patch: Floats, tolerance: float) -> float:
    """The share of its pixels that become vertices, away from its sides, which need more."""
    places = Delatin((patch - patch.min()).astype(np.float32), max_error=tolerance).vertices[:, :2]
    return float(((places >= _MARGIN) & (places < _PATCH - _MARGIN)).all(axis=1).sum() / (_PATCH - 2 * _MARGIN) ** 2)
