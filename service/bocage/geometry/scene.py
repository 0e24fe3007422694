"""A scene is a tree of nodes. A mesh or a node may stand in it any number of times, and a file then holds it once."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bocage.geometry.axes import y_up
from bocage.geometry.mesh import Mesh, Numbers


class Transform(NamedTuple):
    """It scales, then turns anticlockwise about the vertical, by degrees, and then moves."""

    position: Sequence[float] = (0, 0, 0)
    turn: float = 0
    scale: float = 1

    @classmethod
    def on_map(cls, x: float, y: float, z: float = 0, *, turn: float = 0, scale: float = 1) -> "Transform":
        return cls(y_up(np.array([[x, y, z]], float))[0].tolist(), turn, scale)

    def applied_to(self, mesh: Mesh) -> Mesh:
        if self == IN_PLACE:
            return mesh
        positions = self._turned(mesh.positions) * self.scale + np.asarray(self.position)
        return replace(mesh, positions=positions, normals=None if mesh.normals is None else self._turned(mesh.normals))

    def _turned(self, vectors: Numbers) -> Numbers:
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        return np.asarray(vectors @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]))


IN_PLACE = Transform()


class Copies(NamedTuple):
    """Many places for one node's meshes, each as a `Transform` would give it."""

    positions: Numbers
    turns: Numbers
    scales: Numbers


@dataclass(frozen=True)
class Node:
    name: str
    meshes: Sequence[Mesh] = ()
    children: Sequence["Node"] = ()
    transform: Transform = IN_PLACE
    copies: Copies | None = None
    """Only a GLB can hold them."""

    @property
    def drawn(self) -> tuple[Mesh, ...]:
        """File formats have no place for a mesh without triangles."""
        return tuple(mesh for mesh in self.meshes if len(mesh.triangles))

    def flattened(self) -> Iterator[tuple[str, list[Mesh]]]:
        """Each node's name, and its meshes where they stand in the scene."""
        below = (one for child in self.children for one in child.flattened())
        for name, meshes in ((self.name, self.drawn), *below):
            yield name, [*map(self.transform.applied_to, meshes)]
