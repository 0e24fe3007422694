"""Sweeps limbs into closed, tapering tubes, with mitred joints."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.vectors import Floats, Whole, cross, dot, firsts, perpendicular, unit
from bocage.trees.mesh.limbs import Limbs

_FEWEST_SIDES = 3
_MOST_SIDES = 12
_BARK_TILE = 0.8
"""About how many metres of a thick trunk's girth the texture covers."""
_MOST_TILES = 6

# One row for each number of sides. A ring's last vertex repeats its first, at the texture's seam.
_SIDES, _SIDE = np.indices((_MOST_SIDES + 1, _MOST_SIDES + 1))
_SHARE = (_SIDE / np.maximum(_SIDES, 1)).astype(np.float32).ravel()
_COS, _SIN = np.cos(2 * np.pi * (_SHARE % 1)), np.sin(2 * np.pi * (_SHARE % 1))


class _Rings(NamedTuple):
    """Each has three terms (c, a, b), and the vertex at an angle gets `c + a * cos(angle) + b * sin(angle)`."""

    position: Floats
    """(term, ring, axis)"""
    normal: Floats
    uv: Floats


def sides_of(limbs: Limbs, size: float, roundness: float = 1) -> Whole:
    """A polygon strays from its circle by radius / sides², so this keeps the error even over the plant."""
    sides = np.rint(70 * np.sqrt(limbs.thickest / size)).clip(max=_MOST_SIDES)
    return np.asarray(np.rint(sides * roundness).clip(min=_FEWEST_SIDES), np.intp)


def triangles_of(limbs: Limbs, sides: Whole) -> Whole:
    return 2 * sides * (limbs.counts - 1) + 2 * (sides - 2)


def sweep(limbs: Limbs, sides: Whole, material: Material, longest_reach: float) -> Mesh:
    """There is a ring at each point, then one to cap the start of each limb, and then one to cap each end."""
    ends = np.concatenate([limbs.first[:-1], limbs.first[1:] - 1])
    tiles, height = _bark_mapping(limbs)
    walls = _walls(limbs, height)
    point = np.concatenate([np.arange(len(limbs.points)), ends])
    ring_sides = sides[limbs.owner[point]]
    counts = ring_sides.copy()
    counts[: len(limbs.points)] += 1
    first = firsts(counts)
    entry = np.arange(first[-1]) + np.repeat(ring_sides * (_MOST_SIDES + 1) - first[:-1], counts)
    cos, sin = _COS[entry], _SIN[entry]

    def round_rings(*parts: Floats) -> NDArray[np.float32]:
        terms = np.concatenate(parts, axis=1, dtype=np.float32)
        values = np.empty((len(entry), terms.shape[2]), np.float32)
        # One axis at a time, since numpy is slow over rows of three.
        for axis in range(terms.shape[2]):
            centre, across, along = np.repeat(terms[..., axis], counts, axis=1)
            values[:, axis] = across * cos + along * sin + centre
        return values

    positions, normals, uvs = map(round_rings, walls, _caps(limbs, walls, ends))
    seamed = first[len(limbs.points)]
    uvs[:seamed, 0] = _SHARE[entry[:seamed]] * np.repeat(tiles, counts[: len(limbs.points)])
    wind = np.zeros_like(uvs)
    wind[:, 0] = np.repeat(limbs.reach[point] / longest_reach, counts)
    return Mesh(positions, _triangles(limbs, ring_sides, first), material, normals, uvs, wind)


def _walls(limbs: Limbs, height: Floats) -> _Rings:
    direction, lengths = limbs.steps
    arriving = direction.take(limbs.previous, axis=0)
    tangent = unit(direction + arriving)
    across, along = _untwisted_axes(limbs, direction, arriving)
    slope = np.diff(limbs.radii, append=0) / lengths
    slope[limbs.first[1:] - 1] = slope[limbs.first[1:] - 2]
    slope = (slope + slope[limbs.previous]) / 2
    lean, upright = dot(direction, tangent), 1 / np.hypot(1, slope)

    def mitred(axis: Floats) -> Floats:
        return (axis - direction * (dot(axis, tangent) / lean)[:, None]) * limbs.radii[:, None]

    def turned(axis: Floats) -> Floats:
        return (axis - (direction + tangent) * (dot(axis, tangent) / (1 + lean))[:, None]) * upright[:, None]

    uv = np.zeros((3, len(height), 2))
    uv[0, :, 1] = -height
    position = np.array([limbs.points, mitred(across), mitred(along)])
    return _Rings(position, np.array([tangent * (-slope * upright)[:, None], turned(across), turned(along)]), uv)


def _caps(limbs: Limbs, walls: _Rings, ends: Whole) -> _Rings:
    normal = np.zeros((3, len(ends), 3))
    normal[0] = limbs.steps[0].take(ends, axis=0)
    normal[0, : len(limbs.counts)] *= -1
    disc = np.array([(0.5, 0.5), (0.5 / np.pi, 0), (0, 0.5 / np.pi)])
    return _Rings(walls.position.take(ends, axis=1), normal, np.repeat(disc[:, None], len(ends), axis=1))


def _untwisted_axes(limbs: Limbs, direction: Floats, arriving: Floats) -> tuple[Floats, Floats]:
    """Parallel transport: take any axes for each step, measure the twist at each joint, and undo its running sum."""
    across = perpendicular(direction)
    along = cross(direction, across)
    carried = across.take(limbs.previous, axis=0)
    carried -= (arriving + direction) * (dot(carried, direction) / (1 + limbs.turns))[:, None]
    twist = np.cumsum(np.arctan2(dot(carried, along), dot(carried, across)) * limbs.inner)
    cos, sin = np.cos(twist)[:, None], np.sin(twist)[:, None]
    return across * cos + along * sin, along * cos - across * sin


def _bark_mapping(limbs: Limbs) -> tuple[Floats, Floats]:
    """How many times the texture goes round, and has repeated along the limb. It keeps its proportions."""
    tiles = np.rint(2 * np.pi * limbs.thickest / _BARK_TILE).clip(1, _MOST_TILES)[limbs.owner]
    girth = np.pi * np.maximum(limbs.radii + np.append(limbs.radii[1:], 0), 0.6 * limbs.thickest[limbs.owner])
    rises = limbs.steps[1] * tiles / girth
    height = np.cumsum(rises) - rises
    return tiles, height - np.floor(height[limbs.first[:-1]])[limbs.owner]


def _triangles(limbs: Limbs, sides: Whole, first: Whole) -> NDArray[np.uint32]:
    """`sides` and `first`, which is the first vertex, are given for each ring."""
    walls = len(limbs.points)
    bands = sides[:walls].copy()
    bands[limbs.first[1:] - 1] = 0
    here = _runs(first[:walls], bands)
    above = here + np.repeat(bands + 1, bands)
    quads = np.array([here, here + 1, above + 1, here, above + 1, above], np.uint32).T

    hub, rim = np.repeat(first[walls:-1], sides[walls:] - 2), _runs(first[walls:-1] + 1, sides[walls:] - 2)
    fans = np.array([hub, rim, rim + 1], np.uint32).T
    starts, ends = fans[: len(fans) // 2], fans[len(fans) // 2 :]
    return np.concatenate([quads.reshape(-1, 3), starts[:, ::-1], ends])


def _runs(starts: Whole, lengths: Whole) -> Whole:
    """So many whole numbers from each start."""
    before = firsts(lengths)
    return np.arange(before[-1]) + np.repeat(starts - before[:-1], lengths)
