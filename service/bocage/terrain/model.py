"""A terrain's mesh as a game engine takes it."""

import numpy as np

from bocage.formats.colour import to_linear
from bocage.formats.mesh import Material, Mesh, Node
from bocage.terrain.ground import Ground
from bocage.terrain.heightmap import Floats
from bocage.terrain.relief import tints

_GROUND = Material("ground", roughness=1)
_SHADES = to_linear(tints(np.arange(256.0), (0, 255))).astype(np.float32)


def model_of(ground: Ground) -> Node:
    """Tinted by height. Its UVs stretch a picture of the whole heightmap over it."""
    heightmap = ground.heightmap
    low, high = heightmap.span
    shade = np.clip((ground.vertices[:, 2] - low) * (255 / ((high - low) or 1)), 0, 255).astype(np.uint8)
    uvs = (ground.pixels[:, ::-1] + 0.5) / heightmap.heights.shape[::-1]
    mesh = Mesh(y_up(ground.vertices), ground.triangles, _GROUND, y_up(_normals(ground)), uvs, tints=_SHADES[shade])
    return Node("terrain", [mesh])


def y_up(points: Floats) -> Floats:
    """A map's (x, y, z) is (x, z, -y) in a mesh file."""
    return np.column_stack([points[:, 0], points[:, 2], 0 - points[:, 1]])


def _normals(ground: Ground) -> Floats:
    """From the pixels round each vertex, which keeps in the shading some of the detail that the mesh has lost."""
    heights, (row, column) = ground.heightmap.heights, ground.pixels.T
    north, south = np.maximum(row - 1, 0), np.minimum(row + 1, heights.shape[0] - 1)
    west, east = np.maximum(column - 1, 0), np.minimum(column + 1, heights.shape[1] - 1)
    x = (heights[row, west] - heights[row, east]) / (east - west)
    y = (heights[south, column] - heights[north, column]) / (south - north)
    z = np.full(len(row), float(ground.heightmap.cell_size))
    return np.asarray(np.column_stack([x, y, z]) / np.sqrt(x * x + y * y + z * z)[:, None])
