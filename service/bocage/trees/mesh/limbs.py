"""Limbs: polylines with a radius at each point, which are a skeleton's segments joined end to end."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bocage.geometry.vectors import Flags, Floats, Whole, firsts, norm
from bocage.trees.mesh.joining import mark_folds


@dataclass(frozen=True)
class Limbs:
    points: Floats
    radii: Floats
    reach: Floats
    """For each point, the distance from the root along the wood."""
    counts: Whole
    """The points in each limb: two or more."""
    bark: Whole
    borne: Floats
    """The length of each limb and of all that grows from it. No limb has more than the one that bears it."""

    @cached_property
    def first(self) -> Whole:
        return firsts(self.counts)

    @cached_property
    def owner(self) -> Whole:
        """The limb of each point."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @cached_property
    def inner(self) -> Flags:
        inner = np.ones(len(self.points), bool)
        inner[self.first[:-1]] = inner[self.first[1:] - 1] = False
        return inner

    @cached_property
    def thickest(self) -> Floats:
        return np.maximum.reduceat(self.radii, self.first[:-1])

    def only(self, chosen: Flags) -> "Limbs":
        if chosen.all():
            return self
        fewer = self._of_points(np.flatnonzero(chosen[self.owner]), self.counts[chosen])
        return replace(fewer, bark=self.bark[chosen], borne=self.borne[chosen])

    def without(self, dropped: Flags) -> "Limbs":
        """Without these points, and without any limb that is left with just one."""
        if not dropped.any():
            return self
        kept = np.flatnonzero(~dropped)
        fewer = self._of_points(kept, np.bincount(self.owner[kept], minlength=len(self.counts)))
        return fewer.only(fewer.counts > 1)

    def cut_at(self, cuts: Flags) -> "Limbs":
        """Each of these inner points ends one limb and starts the next."""
        if not cuts.any():
            return self
        source = np.repeat(np.arange(len(cuts)), 1 + cuts)
        starts = np.diff(self.owner[source], prepend=-1).astype(bool) | (np.diff(source, prepend=-1) == 0)
        first = np.flatnonzero(starts)
        was = self.owner[source[first]]
        pieces = self._of_points(source, np.diff(first, append=len(source)))
        passed = pieces.reach[first] - self.reach[self.first[was]]
        return replace(pieces, bark=self.bark[was], borne=self.borne[was] - passed)

    def _of_points(self, index: Whole, counts: Whole) -> "Limbs":
        points = self.points.take(index, axis=0)
        return replace(self, points=points, radii=self.radii[index], reach=self.reach[index], counts=counts)


def simplified(limbs: Limbs, tolerance: float) -> Limbs:
    """Drops the points that lie within about `tolerance` of a chord.

    The chords are those of repeated halving, and not Douglas and Peucker's, so that all are measured in one pass.
    """
    if not tolerance:
        return limbs
    inner = np.flatnonzero(limbs.inner)
    owner = limbs.owner[inner]
    rank = inner - limbs.first[owner]
    span = rank & -rank
    before, after = inner - span, np.minimum(inner + span, limbs.first[owner + 1] - 1)
    along = (limbs.reach[inner] - limbs.reach[before]) / (limbs.reach[after] - limbs.reach[before])
    points, radii = limbs.points, limbs.radii
    error = norm(points[before] + (points[after] - points[before]) * along[:, None] - points[inner])
    error += np.abs(radii[before] + (radii[after] - radii[before]) * along - radii[inner])
    dropped = np.zeros(len(points), bool)
    dropped[inner] = error < tolerance
    fewer = limbs.without(dropped)
    # A loop that is cut short comes back to the point where it began.
    returned = np.zeros(len(fewer.points), bool)
    returned[1:] = norm(np.diff(fewer.points, axis=0)) < fewer.radii[:-1] * 0.01
    returned[fewer.first[:-1]] = False
    return fewer.without(returned)


def cut_at_corners(limbs: Limbs) -> Limbs:
    """Ends a limb where a tube could not turn without folding through itself."""
    folds = np.zeros(len(limbs.points), bool)
    mark_folds(limbs.points, limbs.radii, limbs.first, folds)
    return limbs.cut_at(folds)
