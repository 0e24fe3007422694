"""The kernels that light a crown's leaves, and write their cards."""

import math
from typing import Any, NamedTuple

import numpy as np

from bocage.core.kernels import inlined, kernel
from bocage.geometry.space import blend, cross, dot, length_of, row, scaled, set_row, unit
from bocage.geometry.vectors import Floats

QUAD = np.array([0, 1, 2, 0, 2, 3], np.uint32)


class CardArrays(NamedTuple):
    """Those of vertices have every card's first corner, then every second, and so on."""

    positions: Any
    normals: Any
    tints: Any
    uvs: Any
    wind: Any
    triangles: Any


@kernel
def write_tints(outward: Floats, middle: Floats, radii: Floats, tint: Floats) -> None:
    """`outward` comes as each leaf's middle, and is left measured from the crown's, in the crown's radii."""
    deepest = 0.0
    for leaf in range(len(tint)):
        for axis in range(3):
            outward[leaf, axis] = (outward[leaf, axis] - middle[axis]) / radii[axis]
        deepest = max(deepest, length_of(row(outward, leaf)))
    for leaf in range(len(tint)):
        exposure = 0.3 + 0.6 * length_of(row(outward, leaf)) / deepest + 0.2 * outward[leaf, 1]
        exposure = min(max(exposure, 0.3), 0.9) if deepest > 0.5 else 0.9
        light = exposure + 0.2 * _scattered(leaf, 0.7548776662466927) - 0.1
        warmth = 0.16 * _scattered(leaf, 0.5698402909980532)
        set_row(tint, leaf, (light * (0.84 + warmth), light, light * (1 - warmth)))


@inlined
def _scattered(number: int, stride: float) -> Any:
    """As `vectors.scattered`."""
    return number * stride - np.floor(number * stride)


@kernel
def write_cards(crown: Any, longest_reach: float, corners: Any, breadth: float, out: CardArrays) -> None:
    """`corners` are (across, along), for a card that is 1 by 1."""
    count = len(crown.size)
    for leaf in range(count):
        # Engines reverse the normal on the back of a card, so each is turned to face out of the crown.
        skyward = unit(blend(row(crown.outward, leaf), 1.0, (0.0, 1.0, 0.0), 0.7))
        facing = scaled(row(crown.normal, leaf), math.copysign(1.0, dot(row(crown.normal, leaf), skyward)))
        length = scaled(row(crown.direction, leaf), crown.size[leaf])
        width, normal = scaled(cross(length, facing), breadth), unit(blend(facing, 0.55, skyward, 1.0))
        for corner in range(4):
            vertex, x, y = corner * count + leaf, corners[corner, 0], corners[corner, 1]
            for axis in range(3):
                stalk = np.float32(crown.position[leaf, axis])
                out.positions[vertex, axis] = stalk + x * np.float32(width[axis]) + y * np.float32(length[axis])
            set_row(out.normals, vertex, normal)
            set_row(out.tints, vertex, row(crown.tint, leaf))
            out.uvs[vertex, 0], out.uvs[vertex, 1] = 0.5 + x, 1.0 - y
            out.wind[vertex, 0], out.wind[vertex, 1] = crown.reach[leaf] / longest_reach, y
        for corner in range(6):
            out.triangles[leaf, corner] = leaf + QUAD[corner] * count
