"""The kernels that join a skeleton's segments into limbs, and find where a limb bends too sharply for a tube."""

import math
from typing import Any, NamedTuple

import numpy as np

from bocage.core.kernels import helper, kernel
from bocage.geometry.space import dot, length_of, minus, row, set_row, unit
from bocage.geometry.vectors import Flags, Floats, Whole, norm
from bocage.trees.skeleton import Segments

_PRECISION = 2e-6
"""Of the plant's size. Shorter lengths are lost in the 32-bit numbers of a mesh."""
_THINNEST = 2e-5
_THINNEST_SUCCESSOR = 0.25
"""A branch that is thinner, beside the one that bears it, is a side shoot and never its continuation."""
_SHARPEST_MITRE = -0.2
"""The cosine of a turn of about 100 degrees."""

_LINK = np.dtype(
    [
        ("length", float),  # 0 for a segment that is too short to count.
        ("borne", float),  # Its length, and that of all that grows from it.
        ("start_radius", float),
        ("end_radius", float),
        ("strongest_claim", float),
        ("bark", np.intp),
        ("bearer", np.intp),  # Its nearest ancestor that counts, or -1.
        ("successor", np.intp),  # The child that continues it, or 0, which is no segment's child.
        ("far_parent", np.intp),  # These three are for `_sum_lengths`.
        ("far_bearer", np.intp),
        ("arriving", float),
    ]
)


class Chains(NamedTuple):
    """The fields of `Limbs`."""

    points: Floats
    radii: Floats
    reach: Floats
    counts: Whole
    bark: Whole
    borne: Floats


def chains_of(segments: Segments, size: float, barks: int) -> tuple[Chains, Floats, Whole]:
    """The limbs; and for each segment, the reach at its end and the number of its limb, or -1.

    `size` is that of the whole plant. Those two arrays end with one more entry, for what grows from no segment.
    """
    count = len(segments.parent)
    links, reach, limb = np.zeros(count, _LINK), np.zeros(count + 1), np.full(count + 1, -1)
    reach[:-1] = norm(segments.end - segments.start)
    _link(segments, size, barks, links, reach)
    per_limb = np.empty(count, np.intp), np.empty(count, np.intp), np.empty(count)
    room = Chains(np.empty((2 * count, 3)), np.empty(2 * count), np.empty(2 * count), *per_limb)
    limbs, points = _chain(segments, links, reach, limb, room)
    return Chains._make([*(one[:points] for one in room[:3]), *(one[:limbs] for one in room[3:])]), reach, limb


@kernel
def _link(segments: Segments, size: float, barks: int, links: Any, reach: Floats) -> None:
    """Of the children that start where a segment ends, the thickest and straightest continues it.

    `reach` comes as the segments' lengths.
    """
    start, end = segments.start, segments.end
    for at in range(len(links)):
        link, parent = links[at], segments.parent[at]
        link.length = link.borne = reach[at] if reach[at] > size * _PRECISION else 0.0
        link.bearer = parent if parent < 0 or links[parent].length else links[parent].bearer
        link.far_parent, link.far_bearer = parent, link.bearer
        link.start_radius = max(abs(segments.start_radius[at]), size * _THINNEST)
        link.end_radius = max(abs(segments.end_radius[at]), size * _THINNEST)
        link.bark = min(segments.colour[at], barks - 1)
    _sum_lengths(links, reach)
    for at in range(len(links)):
        link = links[at]
        if link.bearer < 0 or not link.length:
            continue
        bearer, joint = links[link.bearer], row(end, link.bearer)
        if link.bark != bearer.bark or link.start_radius < _THINNEST_SUCCESSOR * bearer.end_radius:
            continue
        if length_of(minus(row(start, at), joint)) <= size * _PRECISION:
            straightness = dot(unit(minus(row(end, at), row(start, at))), unit(minus(joint, row(start, link.bearer))))
            claim = link.start_radius * (2 + straightness) * (1 + 0.1 * link.borne / bearer.borne)
            if claim >= bearer.strongest_claim:
                bearer.strongest_claim, bearer.successor = claim, at


@helper
def _sum_lengths(links: Any, reach: Floats) -> None:
    """Toward the root and toward the tips, by pointer doubling.

    The order of these sums settles which of two equal twigs a budget keeps, so another would change a seed's mesh.
    """
    goes_on = True
    while goes_on:
        goes_on = False
        for link in links:
            if link.far_bearer >= 0:
                links[link.far_bearer].arriving += link.borne
        for at in range(len(links) - 1, -1, -1):
            link = links[at]
            link.borne, link.arriving = link.borne + link.arriving, 0.0
            if link.far_bearer >= 0:
                link.far_bearer = links[link.far_bearer].far_bearer
            if link.far_parent >= 0:
                reach[at] += reach[link.far_parent]
                link.far_parent = links[link.far_parent].far_parent
                goes_on |= link.far_parent >= 0


@kernel
def _chain(segments: Segments, links: Any, reach: Floats, limb: Whole, out: Chains) -> tuple[int, int]:
    """Gives how many limbs and points it wrote. Parents come before their children, so a limb's head is met first."""
    limbs = points = 0
    for head in range(len(links)):
        if limb[head] >= 0 or not links[head].length:
            continue
        first, at = points, head
        set_row(out.points, first, row(segments.start, head))
        out.radii[first], out.reach[first] = links[head].start_radius, reach[head] - links[head].length
        while at or points == first:
            out.radii[points] = (out.radii[points] + links[at].start_radius) / 2
            points += 1
            set_row(out.points, points, row(segments.end, at))
            out.radii[points], out.reach[points], limb[at] = links[at].end_radius, reach[at], limbs
            at = links[at].successor
        points = _drop_straight_joints(out.points, out.radii, out.reach, first, points)
        out.counts[limbs], out.bark[limbs], out.borne[limbs] = points - first, links[head].bark, links[head].borne
        limbs += 1
    return limbs, points


@helper
def _drop_straight_joints(points: Floats, radii: Floats, reach: Floats, first: int, last: int) -> int:
    """Closes up one limb's points, and gives where they then end."""
    kept, arriving, taper_before = first, (0.0, 0.0, 0.0), 0.0
    for at in range(first, last + 1):
        if at < last:
            step = minus(row(points, at + 1), row(points, at))
            direction, taper = unit(step), (radii[at + 1] - radii[at]) / length_of(step)
            is_straight = dot(direction, arriving) > 1 - 1e-12 and abs(taper - taper_before) < 1e-9
            arriving, taper_before = direction, taper
            if is_straight:
                continue
        set_row(points, kept, row(points, at))
        radii[kept], reach[kept] = radii[at], reach[at]
        kept += 1
    return kept


@kernel
def mark_folds(points: Floats, radii: Floats, first: Whole, folds: Flags) -> None:
    """The points at which a tube could not turn without folding through itself."""
    for limb in range(len(first) - 1):
        for at in range(first[limb] + 1, first[limb + 1] - 1):
            before, after = minus(row(points, at), row(points, at - 1)), minus(row(points, at + 1), row(points, at))
            turn = min(dot(unit(before), unit(after)), 1.0)
            overhang = radii[at] * math.sqrt((1 - turn) / (1 + turn))
            folds[at] = turn <= _SHARPEST_MITRE or overhang > 0.45 * min(length_of(before), length_of(after))
