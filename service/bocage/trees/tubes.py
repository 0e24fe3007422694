"""Sweeps limbs into closed, tapering tubes, with mitred joints."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.formats.mesh import Material, Mesh
from bocage.trees.limbs import Limbs
from bocage.trees.skeleton import Floats
from bocage.trees.vectors import Whole, cross, dot, perpendicular, unit

_FEWEST_SIDES = 3
_MOST_SIDES = 12
_BARK_TILE = 0.8
"""About how many metres of a thick trunk's girth the texture covers."""
_MOST_TILES = 6

Singles = NDArray[np.float32]


class _Rings(NamedTuple):
    """A vertex at the angle a is at `centre + cos(a) * across + sin(a) * along`, and its normal is made likewise."""

    centre: Singles
    across: Singles
    along: Singles
    normal_centre: Singles
    normal_across: Singles
    normal_along: Singles
    direction: Singles
    tiles: Singles
    """How many times the texture goes round."""
    height: Singles
    """How many times it has repeated along the limb."""
    sway: Singles


class _Buffers(NamedTuple):
    positions: Singles
    normals: Singles
    uvs: Singles
    wind: Singles


def sides_of(limbs: Limbs, size: float, roundness: float = 1) -> Whole:
    """A polygon strays from its circle by radius / sides², so this keeps the error even over the plant."""
    sides = np.rint(70 * np.sqrt(limbs.thickest / size)).clip(max=_MOST_SIDES)
    return np.asarray(np.rint(sides * roundness).clip(min=_FEWEST_SIDES), np.intp)


def triangles_of(limbs: Limbs, sides: Whole) -> Whole:
    return 2 * sides * (limbs.counts - 1) + 2 * (sides - 2)


def sweep(limbs: Limbs, sides: Whole, material: Material, longest_reach: float) -> Mesh:
    rings = _rings(limbs, longest_reach)
    vertices = int((limbs.counts * (sides + 1) + 2 * sides).sum())
    buffers = _Buffers(*(np.zeros((vertices, width), np.float32) for width in (3, 3, 2, 2)))
    triangles, done = [], 0
    for count in np.flatnonzero(np.bincount(sides)).tolist():
        chosen = sides == count
        index = np.flatnonzero(chosen[limbs.owner])
        some = _Rings(*(column.take(index, axis=0) for column in rings))
        last = np.cumsum(limbs.counts[chosen]) - 1
        ends = np.concatenate([last - limbs.counts[chosen] + 1, last])
        walls = _claim(buffers, done, count + 1, len(index))
        _fill_walls(walls, some)
        triangles.append(_wall_triangles(count, last) + np.uint32(done))
        done += (count + 1) * len(index)
        _fill_caps(_claim(buffers, done, count, len(ends)), walls, some, ends)
        triangles.append(_cap_triangles(count, len(last)) + np.uint32(done))
        done += count * len(ends)
    return Mesh(buffers.positions, np.concatenate(triangles), material, buffers.normals, buffers.uvs, buffers.wind)


def _rings(limbs: Limbs, longest_reach: float) -> _Rings:
    direction, lengths = limbs.steps
    arriving = np.where(limbs.inner[:, None], np.roll(direction, 1, axis=0), direction)
    tangent = unit(direction + arriving)
    across, along = _untwisted_axes(limbs, direction, arriving)
    slope = np.diff(limbs.radii, append=0) / lengths
    slope[limbs.first[1:] - 1] = slope[limbs.first[1:] - 2]
    slope = np.where(limbs.inner, (slope + np.roll(slope, 1)) / 2, slope)
    lean, upright = dot(direction, tangent), 1 / np.hypot(1, slope)

    def mitred(axis: Floats) -> Floats:
        return (axis - direction * (dot(axis, tangent) / lean)[:, None]) * limbs.radii[:, None]

    def turned(axis: Floats) -> Floats:
        return (axis - (direction + tangent) * (dot(axis, tangent) / (1 + lean))[:, None]) * upright[:, None]

    shape = limbs.points, mitred(across), mitred(along)
    shading = tangent * (-slope * upright)[:, None], turned(across), turned(along)
    columns = *shape, *shading, direction, *_bark_mapping(limbs), limbs.reach / longest_reach
    return _Rings(*(column.astype(np.float32) for column in columns))


def _untwisted_axes(limbs: Limbs, direction: Floats, arriving: Floats) -> tuple[Floats, Floats]:
    """Parallel transport: take any axes for each step, measure the twist at each joint, and undo its running sum."""
    across = perpendicular(direction)
    along = cross(direction, across)
    carried = np.roll(across, 1, axis=0)
    carried -= (arriving + direction) * (dot(carried, direction) / (1 + limbs.turns))[:, None]
    twist = np.cumsum(np.arctan2(dot(carried, along), dot(carried, across)) * limbs.inner)
    cos, sin = np.cos(twist)[:, None], np.sin(twist)[:, None]
    return across * cos + along * sin, along * cos - across * sin


def _bark_mapping(limbs: Limbs) -> tuple[Floats, Floats]:
    """The texture keeps its proportions, so its grain is finer on thinner wood."""
    tiles = np.rint(2 * np.pi * limbs.thickest / _BARK_TILE).clip(1, _MOST_TILES)[limbs.owner]
    girth = np.pi * np.maximum(limbs.radii + np.roll(limbs.radii, -1), 0.6 * limbs.thickest[limbs.owner])
    rises = limbs.steps[1] * tiles / girth
    height = np.cumsum(rises) - rises
    return tiles, height - np.floor(height[limbs.first[:-1]])[limbs.owner]


def _claim(buffers: _Buffers, start: int, sides: int, rings: int) -> _Buffers:
    """A part of the buffers, as (side, ring, component): each side is then one long run, which numpy fills fastest."""
    return _Buffers(*(buffer[start : start + sides * rings].reshape(sides, rings, -1) for buffer in buffers))


def _fill_walls(walls: _Buffers, rings: _Rings) -> None:
    """The last side repeats the first, at the texture's seam."""
    sides = len(walls.positions) - 1
    side = np.arange(sides + 1)
    angles = (side % sides * 2 * np.pi / sides)[:, None, None]
    cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
    np.add(rings.across * cos + rings.along * sin, rings.centre, out=walls.positions)
    np.add(rings.normal_across * cos + rings.normal_along * sin, rings.normal_centre, out=walls.normals)
    walls.uvs[..., 0] = (side / sides)[:, None] * rings.tiles
    walls.uvs[..., 1] = -rings.height
    walls.wind[..., 0] = rings.sway


def _fill_caps(caps: _Buffers, walls: _Buffers, rings: _Rings, ends: Whole) -> None:
    """`ends` has the first ring of every limb, and then the last of every limb."""
    sides = len(caps.positions)
    angles = np.arange(sides) * 2 * np.pi / sides
    caps.positions[:] = walls.positions[:-1].take(ends, axis=1)
    caps.normals[:] = rings.direction.take(ends, axis=0)
    caps.normals[:, : len(ends) // 2] *= -1
    caps.uvs[..., 0] = 0.5 + np.cos(angles)[:, None] / (2 * np.pi)
    caps.uvs[..., 1] = 0.5 + np.sin(angles)[:, None] / (2 * np.pi)
    caps.wind[..., 0] = rings.sway[ends]


def _wall_triangles(sides: int, last: Whole) -> NDArray[np.uint32]:
    rings = int(last[-1]) + 1
    quad = np.array([0, rings, rings + 1, 0, rings + 1, 1])
    band = (np.arange(sides)[:, None] * rings + quad).ravel().astype(np.uint32)
    lower: NDArray[np.uint32] = np.delete(np.arange(rings, dtype=np.uint32), last)
    return np.reshape(lower[:, None] + band, (-1, 3))


def _cap_triangles(sides: int, limbs: int) -> NDArray[np.uint32]:
    fan = np.array([(0, side, side + 1) for side in range(1, sides - 1)]) * 2 * limbs
    both = np.concatenate([fan[:, ::-1], fan + limbs]).ravel().astype(np.uint32)
    return np.reshape(np.arange(limbs, dtype=np.uint32)[:, None] + both, (-1, 3))
