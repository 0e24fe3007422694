"""Triangulates a heightmap within an error bound, by greedy insertion (Garland and Heckbert 1995; pydelatin).

Left alone, that picks a side's vertices by what lies inland, so two tiles would disagree along the side that they
share. Here each side is simplified from its own pixels, and is then stitched to the mesh of the pixels within.
"""

import numpy as np
from pydelatin import Delatin

from bocage.geometry.vectors import Flags, Floats, Whole, cross_2d

_Mesh = tuple[Whole, Whole]
"""Each vertex's row and column, and the triangles."""


def every_pixel(rows: int, columns: int) -> _Mesh:
    north_west = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    corners = np.array([0, columns, columns + 1, 0, columns + 1, 1], np.int32)
    return np.indices((rows, columns), np.int32).reshape(2, -1).T, (north_west + corners).reshape(-1, 3)


def seamless(heights: Floats, base: float, tolerance: float, enough: int) -> tuple[_Mesh, float]:
    """The mesh, and its error inland, which is over the tolerance only if it has `enough` triangles."""
    rim = _rim(heights, tolerance)
    if len(rim) == 4:  # Straight sides are within the bound already, so greedy insertion leaves them alone.
        return _greedy(heights, base, tolerance, enough)
    rows, columns = heights.shape
    if min(rows, columns) == 2:
        along = int(rows == 2)
        near, far = (_in_order(rim, rim[:, 1 - along] == line, along) for line in (0, 1))
        return (rim, _stitched(rim, near, far, along)), 0

    (inner, triangles), error = _greedy(heights[1:-1, 1:-1], base, tolerance, enough)
    pixels = np.concatenate([inner + 1, rim])
    is_inner = np.arange(len(pixels)) < len(inner)
    strips = [triangles]
    for across, size in enumerate(heights.shape):
        for outside, inside in ((0, 1), (size - 1, size - 2)):
            outer = _in_order(pixels, pixels[:, across] == outside, 1 - across)
            within = _in_order(pixels, (pixels[:, across] == inside) & is_inner, 1 - across)
            strips.append(_stitched(pixels, outer, within, 1 - across))
    return (pixels, np.concatenate(strips, dtype=np.int32)), error


def _greedy(heights: Floats, base: float, tolerance: float, enough: int) -> tuple[_Mesh, float]:
    if min(heights.shape) == 1:
        kept = _simplified(heights.ravel(), tolerance)
        pixels = np.column_stack(np.unravel_index(kept, heights.shape)).astype(np.int32)
        return (pixels, np.empty((0, 3), np.int32)), 0
    relative = np.subtract(heights, base, out=np.empty(heights.shape, np.float32))
    mesh = Delatin(relative, max_error=tolerance, max_triangles=min(enough, 2**31 - 1))
    vertices = mesh.vertices
    pixels = np.column_stack([len(heights) - 1 - vertices[:, 1], vertices[:, 0]]).astype(np.int32)
    return (pixels, mesh.triangles.view(np.int32)), mesh.error


def _rim(heights: Floats, tolerance: float) -> Whole:
    """The row and column of each vertex on the four sides."""
    rows, columns = heights.shape
    sides = [row * columns + _simplified(heights[row], tolerance) for row in (0, rows - 1)]
    sides += [_simplified(heights[:, column], tolerance) * columns + column for column in (0, columns - 1)]
    return np.column_stack(np.divmod(np.unique(np.concatenate(sides)), columns)).astype(np.int32)


def _simplified(profile: Floats, tolerance: float) -> Whole:
    """The pixels to keep of a line of them: Douglas and Peucker's, a level of splits at a time."""
    places, kept = np.arange(len(profile)), np.unique([0, len(profile) - 1])
    while True:
        error = np.abs(np.interp(places, kept, profile[kept]) - profile)
        stretch = np.searchsorted(kept, places, "right") - 1
        is_wrong = np.maximum.reduceat(error, kept) > tolerance
        if not is_wrong.any():
            return kept
        # Splits keep away from the ends of a long stretch, so that even a saw needs few levels.
        progress = np.interp(places, kept, np.arange(len(kept))) - stretch
        error[np.abs(progress - 0.5) > 0.45] = -1
        worst = np.flatnonzero(is_wrong[stretch] & (error == np.maximum.reduceat(error, kept)[stretch]))
        kept = np.union1d(kept, worst[np.unique(stretch[worst], return_index=True)[1]])


def _in_order(pixels: Whole, chosen: Flags, along: int) -> Whole:
    vertices = np.flatnonzero(chosen)
    return np.asarray(vertices[np.argsort(pixels[vertices, along])])


def _stitched(pixels: Whole, first: Whole, second: Whole, along: int) -> Whole:
    """The triangles between two parallel lines of vertices: each step along one, with the nearest of the other."""
    steps = [np.column_stack([line[:-1], line[1:]]) for line in (first, second)]
    middles = [pixels[step, along].sum(axis=1) for step in steps]
    apexes = second[np.searchsorted(middles[1], middles[0])], first[np.searchsorted(middles[0], middles[1], "right")]
    triangles = np.column_stack([np.concatenate(steps), np.concatenate(apexes)])
    side, other = (pixels[triangles[:, corner]] - pixels[triangles[:, 0]] for corner in (1, 2))
    is_clockwise = cross_2d(side, other) < 0
    return np.where(is_clockwise[:, None], triangles[:, ::-1], triangles)
