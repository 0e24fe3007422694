"""Triangle meshes and their materials. Metres, right-handed, +Y up."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.geometry.colour import WHITE, Colour

Numbers = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Material:
    name: str
    colour: Colour = WHITE
    """A texture takes its place, in the formats that can hold one."""
    texture: bytes | None = None
    """A PNG file."""
    repeats: bool = True
    cut_out: bool = False
    """Whether the texture's transparent pixels are holes."""
    double_sided: bool = False
    invisible: bool = False
    roughness: float = 0.9
    emission: float = 0
    """The share of its colour that it shows with no light on it."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles of one material. Their corners run anticlockwise, seen from outside."""

    positions: Numbers
    """(vertices, 3)"""
    triangles: NDArray[np.integer[Any]]
    """(triangles, 3)"""
    material: Material
    normals: Numbers | None = None
    """Of length 1."""
    uvs: Numbers | None = None
    """(vertices, 2), from the texture's top left corner."""
    second_uvs: Numbers | None = None
    """Two more numbers a vertex, for a shader to read."""
    tints: Numbers | None = None
    """(vertices, 3): linear factors from 0 to 1, which multiply the material's colour."""
