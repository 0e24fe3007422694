"""Run by Blender's Python: imports each file that is named, and prints what its scene then holds."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np


def described(thing):
    corners = np.array([thing.matrix_world @ vertex.co for vertex in thing.data.vertices])
    nodes = [node for material in thing.data.materials if material.node_tree for node in material.node_tree.nodes]
    return {
        "triangles": sum(len(face.vertices) - 2 for face in thing.data.polygons),
        "bounds": [corners.min(axis=0).tolist(), corners.max(axis=0).tolist()],
        "origin": list(thing.matrix_world.translation),
        "textures": [list(node.image.size) for node in nodes if node.type == "TEX_IMAGE"],
        "colours": len(thing.data.color_attributes),
    }


scenes = {}
for path in map(Path, sys.argv[2:]):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (bpy.ops.import_scene.gltf if path.suffix == ".glb" else bpy.ops.wm.obj_import)(filepath=str(path))
    bpy.context.view_layer.update()
    scenes[path.name] = {thing.name: described(thing) for thing in bpy.context.scene.objects if thing.type == "MESH"}
Path(sys.argv[1]).write_text(json.dumps(scenes))
