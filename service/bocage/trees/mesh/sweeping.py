"""The kernels that write the vertices and triangles of tubes, and the corners of a collider.

There is a ring at each point, then one to cap the start of each limb, and then one to cap each end. A wall's ring
repeats its first vertex, at the texture's seam.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bocage.core.kernels import helper, inlined, kernel
from bocage.geometry.space import Vector, blend, cross, dot, length_of, minus, row, scaled, set_row, unit
from bocage.geometry.vectors import Floats, Whole

MOST_SIDES = 12
_BARK_TILE = 0.8
"""About how many metres of a thick trunk's girth the texture covers."""
_MOST_TILES = 6.0
_CAP_RADIUS = np.float32(0.5 / np.pi)
"""On the texture."""

# By the number of sides, and the side.
_SIDES, _SIDE = np.indices((MOST_SIDES + 1, MOST_SIDES + 1))
_SHARE = (_SIDE / np.maximum(_SIDES, 1)).astype(np.float32)
_COS, _SIN = np.cos(2 * np.pi * (_SHARE % 1)), np.sin(2 * np.pi * (_SHARE % 1))


class Tubes(NamedTuple):
    points: Floats
    radii: Floats
    sway: Floats
    first: Whole
    sides: Whole
    thickest: Floats


class Vertices(NamedTuple):
    positions: Any
    normals: Any
    uvs: Any
    wind: Any


@kernel
def write_walls(tubes: Tubes, out: Vertices) -> None:
    """Rings follow by parallel transport: take any axes for each step, and undo the running sum of their twists."""
    points, radii = tubes.points, tubes.radii
    vertex, height, cos, sin = 0, 0.0, 1.0, 0.0
    for limb in range(len(tubes.sides)):
        first, last, sides = tubes.first[limb], tubes.first[limb + 1] - 1, tubes.sides[limb]
        tiles = min(max(np.rint(2 * np.pi * tubes.thickest[limb] / _BARK_TILE), 1.0), _MOST_TILES)
        whole_tiles = np.floor(height)
        arriving, slope_before = (0.0, 0.0, 0.0), 0.0
        for at in range(first, last + 1):
            start = min(at, last - 1)
            step = minus(row(points, start + 1), row(points, start))
            direction, slope = unit(step), (radii[start + 1] - radii[start]) / length_of(step)
            across = _perpendicular(direction)
            along = cross(direction, across)
            if first < at < last:
                carried = _turned(_perpendicular(arriving), arriving, direction)
                x, y = dot(carried, across), dot(carried, along)
                cos, sin, _ = unit((cos * x - sin * y, sin * x + cos * y, 0.0))
            else:
                arriving, slope_before = direction, slope
            across, along = blend(across, cos, along, sin), blend(along, cos, across, -sin)

            tangent, rise = unit(blend(direction, 1.0, arriving, 1.0)), (slope + slope_before) / 2
            lean, upright = dot(direction, tangent), 1 / math.sqrt(1 + rise * rise)
            wide = scaled(minus(across, scaled(direction, dot(across, tangent) / lean)), radii[at])
            deep = scaled(minus(along, scaled(direction, dot(along, tangent) / lean)), radii[at])
            _ring(out.positions, vertex, sides, row(points, at), wide, deep)
            wide = scaled(_turned(across, direction, tangent), upright)
            deep = scaled(_turned(along, direction, tangent), upright)
            _ring(out.normals, vertex, sides, scaled(tangent, -rise * upright), wide, deep)
            for side in range(sides + 1):
                out.uvs[vertex, 0], out.uvs[vertex, 1] = _SHARE[sides, side] * tiles, whole_tiles - height
                out.wind[vertex, 0] = tubes.sway[at]
                vertex += 1

            # The texture keeps its proportions, however thick the limb is.
            girth = np.pi * max(radii[at] + radii[min(at + 1, len(radii) - 1)], 0.6 * tubes.thickest[limb])
            height += length_of(step) * tiles / girth
            arriving, slope_before = direction, slope


@kernel
def write_caps_and_triangles(tubes: Tubes, out: Vertices, triangles: Any, cap_vertices: int) -> None:
    """`cap_vertices` is how many the caps at the limbs' starts have. Those at their ends have as many."""
    fans = cap_vertices - 2 * len(tubes.sides)
    wall, cap, band, fan = 0, len(out.positions) - 2 * cap_vertices, 0, len(triangles) - 2 * fans
    for limb in range(len(tubes.sides)):
        first, last, sides = tubes.first[limb], tubes.first[limb + 1] - 1, tubes.sides[limb]
        for end in range(2):
            ring, hub = wall + end * (last - first) * (sides + 1), cap + end * cap_vertices
            at, inward = (last, last - 1) if end else (first, first + 1)
            normal = unit(minus(row(tubes.points, at), row(tubes.points, inward)))
            for side in range(sides):
                for axis in range(3):
                    out.positions[hub + side, axis] = out.positions[ring + side, axis]
                set_row(out.normals, hub + side, normal)
                out.uvs[hub + side, 0] = _CAP_RADIUS * _COS[sides, side] + 0.5
                out.uvs[hub + side, 1] = _CAP_RADIUS * _SIN[sides, side] + 0.5
                out.wind[hub + side, 0] = tubes.sway[at]
            for rim in range(hub + 1, hub + sides - 1):
                corners = (hub, rim, rim + 1) if end else (rim + 1, rim, hub)
                _set_triangle(triangles, fan + end * fans + rim - hub - 1, corners)
        for _ in range(first, last):
            for here in range(wall, wall + sides):
                above = here + sides + 1
                _set_triangle(triangles, band, (here, here + 1, above + 1))
                _set_triangle(triangles, band + 1, (here, above + 1, above))
                band += 2
            wall += sides + 1
        wall, cap, fan = wall + sides + 1, cap + sides, fan + sides - 2


@kernel
def write_prism(points: Floats, radii: Floats, reach: Floats, corners: Floats, normals: Floats) -> None:
    """Round one limb, for as far as that stays thick and roughly straight. Its sides touch the mean radius."""
    top, area, sides = 1, 0.0, len(corners) // 2
    for at in range(1, len(points)):
        chord = length_of(minus(row(points, at), row(points, 0)))
        holds = chord >= 0.985 * (reach[at] - reach[0]) and radii[at] >= 0.3 * radii[0]
        if holds or at == 1:
            top, area = at, area + (radii[at - 1] + radii[at]) / 2 * (reach[at] - reach[at - 1])
        if not holds:
            break
    radius = area / (reach[top] - reach[0]) / math.cos(np.pi / sides)
    axis = unit(minus(row(points, top), row(points, 0)))
    across = _perpendicular(axis)
    for corner in range(2 * sides):
        angle, is_top = corner % sides * 2 * np.pi / sides, corner >= sides
        outward = blend(across, math.cos(angle), cross(axis, across), math.sin(angle))
        set_row(corners, corner, blend(row(points, top * is_top), 1.0, outward, radius))
        set_row(normals, corner, unit(blend(outward, 1.0, axis, 1.0 if is_top else -1.0)))


@inlined
def _set_triangle(triangles: Any, index: int, corners: tuple[int, int, int]) -> None:
    triangles[index, 0], triangles[index, 1], triangles[index, 2] = corners[0], corners[1], corners[2]


@helper
def _ring(out: Any, vertex: int, sides: int, centre: Vector, across: Vector, along: Vector) -> None:
    for axis in range(3):
        a, b, c = np.float32(across[axis]), np.float32(along[axis]), np.float32(centre[axis])
        for side in range(sides + 1):
            out[vertex + side, axis] = a * _COS[sides, side] + b * _SIN[sides, side] + c


@helper
def _turned(axis: Vector, old: Vector, new: Vector) -> Vector:
    """An axis at right angles to one direction, after the least turn that takes that to another."""
    return minus(axis, scaled(blend(old, 1.0, new, 1.0), dot(axis, new) / (1 + dot(old, new))))


@helper
def _perpendicular(direction: Vector) -> Vector:
    """As `vectors.perpendicular`."""
    x, y, z = direction
    sign = math.copysign(1.0, z)
    scale = -x / (sign + z)
    return 1 + sign * x * scale, sign * y * scale, -sign * x
