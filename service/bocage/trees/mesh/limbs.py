"""Joins a skeleton's segments, end to end, into limbs: polylines with a radius at each point.

Walks up the tree go by pointer doubling, so that a chain of a million segments takes twenty passes over arrays.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bocage.geometry.vectors import Flags, Floats, Whole, dot, firsts, norm
from bocage.trees.skeleton import Segments

_PRECISION = 2e-6
"""Of the plant's size. Shorter lengths are lost in the 32-bit numbers of a mesh."""
_THINNEST = 2e-5
_THINNEST_SUCCESSOR = 0.25
"""A branch that is thinner, beside the one that bears it, is a side shoot and never its continuation."""
_SHARPEST_MITRE = -0.2
"""The cosine of a turn of about 100 degrees."""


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
    def previous(self) -> Whole:
        """The point before each inner one. At either end of a limb, it is the point itself."""
        return np.arange(len(self.points)) - self.inner

    @cached_property
    def steps(self) -> tuple[Floats, Floats]:
        """The direction and length of the step from each point. A limb's last has those of the step to it."""
        steps = np.empty_like(self.points)
        steps[:-1] = self.points[1:] - self.points[:-1]
        steps[self.first[1:] - 1] = steps[self.first[1:] - 2]
        lengths = norm(steps)
        return steps / np.maximum(lengths, 1e-300)[:, None], lengths

    @cached_property
    def turns(self) -> Floats:
        """The cosine of the turn at each point."""
        directions, _ = self.steps
        return dot(directions, directions.take(self.previous, axis=0))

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


def join_segments(segments: Segments, size: float, barks: int) -> tuple[Limbs, Floats, Whole]:
    """The limbs; and for each segment, the reach at its end and a number that those of one limb share.

    `size` is that of the whole plant.
    """
    lengths = norm(segments.end - segments.start)
    parent = segments.parent.astype(np.intp)
    reach = _sum_to_root(lengths, parent)
    real = lengths > size * _PRECISION
    real_reach = reach[real]
    if not real.all():
        parent = _real_parents(parent, real)
        segments, lengths = Segments._make(column[real] for column in segments), lengths[real]
    start_radius, end_radius = (
        np.maximum(np.abs(radii), size * _THINNEST) for radii in (segments.start_radius, segments.end_radius)
    )
    segments = segments._replace(
        start_radius=start_radius, end_radius=end_radius, colour=np.minimum(segments.colour, barks - 1)
    )
    borne = _sum_to_tips(lengths, parent)
    head = _follow(_predecessors(segments, parent, lengths, borne, size))
    limb = np.full(len(real), -1)
    limb[real] = head
    return _without_straight_joints(_chained(segments, head, real_reach, lengths, borne)), reach, limb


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
    returned = np.roll(fewer.steps[1] < fewer.radii * 0.01, 1)
    returned[fewer.first[:-1]] = False
    return fewer.without(returned)


def cut_at_corners(limbs: Limbs) -> Limbs:
    """Ends a limb where a tube could not turn without folding through itself."""
    lengths, turns = limbs.steps[1], np.clip(limbs.turns, _SHARPEST_MITRE, 1)
    overhang = limbs.radii * np.sqrt((1 - turns) / (1 + turns))
    folds = (overhang > 0.45 * np.minimum(lengths, lengths[limbs.previous])) | (turns == _SHARPEST_MITRE)
    return limbs.cut_at(folds & limbs.inner)


def _predecessors(segments: Segments, parent: Whole, lengths: Floats, borne: Floats, size: float) -> Whole:
    """For each segment, the one that it continues, or else itself. The thickest, straightest child continues."""
    child = np.flatnonzero(parent >= 0)
    bearer = parent[child]
    fits = norm(segments.start.take(child, axis=0) - segments.end.take(bearer, axis=0)) <= size * _PRECISION
    fits &= segments.colour[child] == segments.colour[bearer]
    fits &= segments.start_radius[child] >= _THINNEST_SUCCESSOR * segments.end_radius[bearer]
    child, bearer = child[fits], bearer[fits]
    directions = (segments.end - segments.start) / lengths[:, None]
    straightness = dot(directions.take(child, axis=0), directions.take(bearer, axis=0))
    claim = segments.start_radius[child] * (2 + straightness) * (1 + 0.1 * borne[child] / borne[bearer])

    strongest = np.zeros(len(parent))
    np.maximum.at(strongest, bearer, claim)
    wins = claim == strongest[bearer]
    successor = np.full(len(parent), -1)
    np.maximum.at(successor, bearer[wins], child[wins])
    predecessor = np.arange(len(parent))
    predecessor[successor[successor >= 0]] = np.flatnonzero(successor >= 0)
    return predecessor


def _chained(segments: Segments, head: Whole, reach: Floats, lengths: Floats, borne: Floats) -> Limbs:
    # Parents come before their children, so a stable sort leaves each limb in order.
    order = np.argsort(head, kind="stable")
    starts = head[order] == order
    heads, first_segment = order[starts], np.flatnonzero(starts)
    counts = np.diff(first_segment, append=len(order)) + 1
    first, ends = firsts(counts)[:-1], np.arange(len(order)) + np.cumsum(starts)

    total = len(order) + len(heads)
    points, radii, reaches = np.empty((total, 3)), np.empty(total), np.empty(total)
    points[first], points[ends] = segments.start.take(heads, axis=0), segments.end.take(order, axis=0)
    reaches[first], reaches[ends] = (reach - lengths)[heads], reach[order]
    radii[first], radii[ends] = segments.start_radius[heads], segments.end_radius[order]
    radii[ends - 1] = (radii[ends - 1] + segments.start_radius[order]) / 2
    return Limbs(points, radii, reaches, counts, segments.colour[heads].astype(np.intp), borne[heads])


def _without_straight_joints(limbs: Limbs) -> Limbs:
    taper = np.diff(limbs.radii, append=0) / limbs.steps[1]
    return limbs.without(limbs.inner & (limbs.turns > 1 - 1e-12) & (np.abs(taper - taper[limbs.previous]) < 1e-9))


def _real_parents(parent: Whole, real: Flags) -> Whole:
    """The parents of the real segments, numbered among themselves."""
    nearest = _follow(np.where(real | (parent < 0), np.arange(len(parent)), parent))
    number = np.append(np.where(real, np.cumsum(real) - 1, -1)[nearest], -1)
    renumbered: Whole = number[parent[real]]
    return renumbered


def _follow(links: Whole) -> Whole:
    """Where each chain of links ends, at one that points to itself."""
    while not np.array_equal(further := links[links], links):
        links = further
    return links


def _leaps(parent: Whole) -> Iterator[tuple[Whole, Whole]]:
    """The segments that have an ancestor 1, 2, 4... generations back, and those ancestors."""
    ancestor, having = parent.copy(), np.flatnonzero(parent >= 0)
    while len(having):
        above = ancestor[having]
        yield having, above
        ancestor[having] = above = ancestor[above]
        having = having[above >= 0]


def _sum_to_root(values: Floats, parent: Whole) -> Floats:
    sums = values.copy()
    for having, ancestors in _leaps(parent):
        sums[having] += sums[ancestors]
    return sums


def _sum_to_tips(values: Floats, parent: Whole) -> Floats:
    sums = values.copy()
    for having, ancestors in _leaps(parent):
        sums += np.bincount(ancestors, sums[having], len(sums))
    return sums
