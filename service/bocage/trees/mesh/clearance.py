"""Keeps a plant's leaves and meshes clear of the volumes. Growth tests only axes and stalks."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bocage.core.context import Budget
from bocage.geometry.mesh import Mesh
from bocage.geometry.vectors import Flags, Floats, Whole
from bocage.growth.tables import STATE, Halted, Table
from bocage.trees.appearance import Appearance
from bocage.trees.grow.volumes import NO_VOLUMES, Volumes
from bocage.trees.mesh import clipping
from bocage.trees.mesh.cards import card_triangles
from bocage.trees.skeleton import Leaves, Skeleton

_TRIES = (1, 0.7, -1, 0.45, -0.6, 0.25, -0.3)
"""What a leaf's length is multiplied by, until it fits. Turned about, it keeps the crown as dense beside a wall."""
_CLEARANCE = 2e-6
"""Of the largest coordinate, so that it outlasts a mesh's 32-bit numbers."""


class Fit(NamedTuple):
    kept: Flags
    direction: Floats
    size: Floats


class Clearance:
    def __init__(self, obstacles: Volumes, inside: Volumes, budget: Budget) -> None:
        self._obstacles, self._inside, self._budget = obstacles, inside, budget
        self._states = np.zeros(1, STATE)

    def __bool__(self) -> bool:
        return bool(len(self._obstacles.shapes) or len(self._inside.shapes))

    def skeleton(self, grown: Skeleton, appearance: Appearance) -> Skeleton:
        if not self:
            return grown
        leaves = grown.leaves
        foliage = np.minimum(leaves.colour, len(appearance.foliages) - 1).astype(np.intp)
        fit = self.fit(leaves.position, leaves.direction, leaves.normal, leaves.size, foliage, appearance)
        fitted = leaves._replace(direction=fit.direction, size=fit.size)
        return grown._replace(leaves=Leaves._make(column[fit.kept] for column in fitted))

    def fit(
        self, position: Floats, direction: Floats, normal: Floats, size: Floats, foliage: Whole, appearance: Appearance
    ) -> Fit:
        """A leaf whose card does not fit is made smaller or turned about, and else left out."""
        factors, left = np.zeros(len(size)), np.arange(len(size))
        for factor in _TRIES:
            length = direction[left] * (size[left] * factor)[:, None]
            corners = card_triangles(position[left], length, normal[left], foliage[left], appearance)
            strays = self._strays(corners.reshape(-1, 3, 3), self._inside).reshape(corners.shape[:2]).any(axis=1)
            factors[left[~strays]], left = factor, left[strays]
        return Fit(factors != 0, direction * np.sign(factors)[:, None], size * np.abs(factors))

    def mesh(self, mesh: Mesh) -> Mesh:
        """Wood is flattened against an obstacle, and a triangle that still cuts one of its corners is left out."""
        if not len(self._obstacles.shapes):
            return mesh
        positions = np.array(mesh.positions, np.float32)
        clearance = _CLEARANCE * float(np.abs(positions).max(initial=0))
        self._run(clipping.push_out, self._obstacles, positions, clearance, self._states)
        strays = self._strays(positions[mesh.triangles], NO_VOLUMES)
        return replace(mesh, positions=positions, triangles=mesh.triangles[~strays])

    def _strays(self, corners: Table, inside: Volumes) -> Flags:
        strays = np.empty(len(corners), bool)
        corners = np.ascontiguousarray(corners, float)
        self._run(clipping.mark_strays, self._obstacles, inside, corners, self._states, strays)
        return strays

    def _run(self, kernel: Callable[..., None], *arguments: object) -> None:
        self._states["work_left"] = self._budget.growth_work_left
        try:
            kernel(*arguments)
        except Halted:
            cause = "The volumes take too long to keep clear of."
            raise self._budget.limits.refusal("max_growth_work", cause) from None
        self._budget.growth_work_left = int(self._states["work_left"][0])
