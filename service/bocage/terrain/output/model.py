"""A terrain's mesh as a game engine takes it."""

import numpy as np

from bocage.geometry.axes import y_up
from bocage.geometry.colour import to_linear
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.scene import Node
from bocage.geometry.vectors import Floats
from bocage.terrain.mesh.surface import TerrainMesh
from bocage.terrain.output.relief import tints

_EARTH, _SEA_BED = (200, 190, 156), (112, 160, 200)
"""Many viewers ignore the colours of vertices, so the material has a colour, and they only darken it."""


def model_of(terrain: TerrainMesh) -> Node:
    """Tinted by height. Its UVs stretch a picture of the whole heightmap over it."""
    heightmap, heights = terrain.heightmap, terrain.vertices[:, 2]
    material = Material("ground", _SEA_BED if heights.max() < 0 else _EARTH, roughness=1)
    colours = tints(heights, heightmap.span)
    colours /= np.maximum((colours / material.colour).max(axis=1, keepdims=True), 1)  # Keeps the hue.
    shades = to_linear(colours) / to_linear(material.colour)
    uvs = (terrain.pixels[:, ::-1] + 0.5) / heightmap.heights.shape[::-1]
    mesh = Mesh(y_up(terrain.vertices), terrain.triangles, material, y_up(_normals(terrain)), uvs, tints=shades)
    return Node("terrain", [mesh])


def _normals(terrain: TerrainMesh) -> Floats:
    """From the pixels round each vertex, which keeps in the shading some of the detail that the mesh has lost."""
    heights, (row, column) = terrain.heightmap.heights, terrain.pixels.T
    north, south = np.maximum(row - 1, 0), np.minimum(row + 1, heights.shape[0] - 1)
    west, east = np.maximum(column - 1, 0), np.minimum(column + 1, heights.shape[1] - 1)
    x = (heights[row, west] - heights[row, east]) / ((east - west) * terrain.heightmap.cell[0])
    y = (heights[south, column] - heights[north, column]) / ((south - north) * terrain.heightmap.cell[1])
    return np.asarray(np.column_stack([x, y, np.ones(len(row))]) / np.sqrt(x * x + y * y + 1)[:, None])
