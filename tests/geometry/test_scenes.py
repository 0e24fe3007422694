"""A scene's nodes place their meshes alike in every format. trimesh is the judge."""

import io

import numpy as np
import pytest
import trimesh

from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.scene import Node, Transform
from tests.support.meshes import document_of

ARROW = Node("arrow", [Mesh(np.array([[0.0, 0, 0], [2, 0, 0], [0, 1, 0]]), np.array([[0, 1, 2]]), Material("paint"))])
"""It points east."""
FORMATS = {"glb": encode_glb, "obj": encode_obj}


def corners(scene, format):
    mesh = trimesh.load_scene(io.BytesIO(FORMATS[format](scene)), file_type=format).to_mesh()
    return np.unique(mesh.vertices.round(4), axis=0)


@pytest.mark.parametrize("format", FORMATS)
def test_a_node_is_scaled_then_turned_anticlockwise_then_moved_on_the_map(format):
    scene = Node("placed", children=[ARROW], transform=Transform.on_map(10, 20, 3, turn=90, scale=2))
    assert corners(scene, format).tolist() == [[10, 3, -24], [10, 3, -20], [10, 5, -20]]


def test_nested_nodes_stand_in_the_same_places_in_both_formats_and_a_glb_holds_their_mesh_once():
    row = Node("row", children=[Node(f"a{n}", ARROW.meshes, (), Transform((5 * n, 0, 1), 40 * n, 0.5)) for n in (1, 2)])
    scene = Node("field", children=[row, Node("far", children=[row], transform=Transform((3, 7, -9), -115, 3))])
    assert len(corners(scene, "glb")) == 12
    assert corners(scene, "glb") == pytest.approx(corners(scene, "obj"), abs=2e-4)
    assert len(document_of(encode_glb(scene))["meshes"]) == 1
