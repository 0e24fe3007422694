"""The box round some points. numpy takes a pass and a call for each of its six sides."""

import numpy as np

from bocage.core.kernels import kernel
from bocage.geometry.vectors import Floats


def box_of(*places: Floats) -> Floats:
    """The lowest and highest corners of these (n, 3) arrays."""
    box = np.array([[np.inf] * 3, [-np.inf] * 3])
    for points in places:
        _widen(box, points)
    return box


@kernel
def _widen(box: Floats, points: Floats) -> None:
    for point in range(len(points)):
        for axis in range(3):
            if points[point, axis] < box[0, axis]:
                box[0, axis] = points[point, axis]
            if points[point, axis] > box[1, axis]:
                box[1, axis] = points[point, axis]
