"""Gathers flat quads, many at a time, into a mesh for each material. A point on the map is a complex number."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bocage.geometry.axes import y_up
from bocage.geometry.convex import Corners
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.vectors import Floats, cross, norm, unit

_HALVES = np.array([[0, 1, 2], [0, 2, 3]])
_METRES_A_TEXTURE = 3.0


class Paint(NamedTuple):
    materials: Sequence[Material]
    which: Any = 0
    """For each quad, an index into them."""
    tints: Any = 1.0
    """For each quad, three linear factors."""


class Quads:
    def __init__(self) -> None:
        self._parts: defaultdict[Material, list[Floats]] = defaultdict(list)

    def add(
        self,
        points: Sequence[Corners],
        heights: Sequence[ArrayLike],
        paint: Paint,
        repeats: tuple[Any, Any] | None = None,
    ) -> None:
        """Four corners, anticlockwise from the bottom left as seen from outside. A triangle repeats its last.

        The texture fits so many times along and up each quad or, without `repeats`, keeps its own size.
        """
        vertices = np.empty((len(points[0]), 4, 8))
        for corner, (point, height) in enumerate(zip(points, heights, strict=True)):
            vertices[:, corner, 0], vertices[:, corner, 1], vertices[:, corner, 2] = point.real, point.imag, height
        if repeats:
            vertices[..., 3], vertices[..., 4] = np.outer(repeats[0], (0, 1, 1, 0)), np.outer(repeats[1], (1, 1, 0, 0))
        else:
            vertices[..., 3:5] = _flattened(vertices[..., :3]) / _METRES_A_TEXTURE
        vertices[..., 5:] = np.reshape(paint.tints, (-1, 1, 3)) if np.ndim(paint.tints) else paint.tints
        which = np.broadcast_to(paint.which, len(vertices))
        for number in np.unique(which):
            self._parts[paint.materials[number]].append(vertices[which == number])

    def add_upright(
        self, start: Corners, end: Corners, low: Any, high: Any, paint: Paint, repeats: tuple[Any, Any] | None = None
    ) -> None:
        """It faces to the right of the way from `start` to `end`."""
        self.add([start, end, end, start], [low, low, high, high], paint, repeats)

    def add_box(self, middle: Corners, along: Corners, across: Corners, low: Any, high: Any, paint: Paint) -> None:
        """It has no bottom. `along` and `across` lead from its middle to two sides, in anticlockwise order."""
        corners = [middle - along - across, middle + along - across, middle + along + across, middle - along + across]
        for side in range(4):
            self.add_upright(corners[side - 1], corners[side], low, high, paint)
        self.add(corners, [high] * 4, paint)

    def meshes(self) -> list[Mesh]:
        """It lets go of the quads as it goes, since a town has many."""
        return [_mesh(np.concatenate(self._parts.pop(material)), material) for material in list(self._parts)]


def _normals(corners: Floats) -> Floats:
    return cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])


def _flattened(corners: Floats) -> Floats:
    """Metres along each quad's first side, and down from it."""
    along = unit(corners[:, 1] - corners[:, 0])
    down = unit(cross(along, _normals(corners)))
    return np.asarray((corners - corners[:, :1]) @ np.stack([along, down], axis=2))


def _mesh(vertices: Floats, material: Material) -> Mesh:
    normals = _normals(vertices[..., :3])
    vertices, normals = vertices[norm(normals) > 1e-4], normals[norm(normals) > 1e-4]
    triangles = 4 * np.arange(len(vertices))[:, None, None] + _HALVES
    is_whole = np.column_stack([np.ones(len(vertices), bool), (vertices[:, 2, :3] != vertices[:, 3, :3]).any(axis=1)])
    flat = vertices.reshape(-1, 8)
    uvs = flat[:, 3:5].astype(np.float32) if material.texture else None
    facing = y_up(unit(normals)).astype(np.float32).repeat(4, axis=0)
    return Mesh(y_up(flat), triangles[is_whole], material, facing, uvs, tints=flat[:, 5:].astype(np.float32))
