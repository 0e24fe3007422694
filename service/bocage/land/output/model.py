"""Land as a game engine takes it."""

import numpy as np
import shapely

from bocage.geometry.axes import y_up
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.polygons import triangles_of
from bocage.geometry.scene import Node
from bocage.geometry.vectors import UP, Floats
from bocage.land.landscape import Landscape
from bocage.terrain.mesh.surface import TerrainMesh
from bocage.terrain.output import model as terrain

WATER = Material("water", (84, 138, 172), roughness=0.25)
_RIVER_LIFT = 0.2
"""A river lies on the mesh, and not at its own height, where the mesh's error could hide it."""


def model_of(land: Landscape, ground: TerrainMesh) -> Node:
    levels = [("sea", land.sea, 0.0), *land.lakes]
    water = [Node(name, [water_mesh(triangles_of(area), level)]) for name, area, level in levels if shapely.area(area)]
    if land.rivers:
        corners = ground.cut(triangles_of(land.running_water))
        water.append(Node("rivers", [water_mesh(corners, ground.heights_at(corners) + _RIVER_LIFT)]))
    return Node("land", children=[terrain.model_of(ground), Node("water", children=water)])


def water_mesh(corners: Floats, heights: Floats | float) -> Mesh:
    """From (n, 3, 2) corners."""
    points = np.dstack([corners, np.broadcast_to(heights, corners.shape[:2])]).reshape(-1, 3)
    return Mesh(y_up(points), np.arange(len(points)).reshape(-1, 3), WATER, np.tile(UP, (len(points), 1)))
