import numpy as np
import pytest

from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.scene import Node
from tests.support.meshes import assert_engines_accept, document_of, loaded, primitives_of

RED = Material("red paint", (255, 0, 0))
CORNERS = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], float)
FACES = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
OUTWARD = (CORNERS - 0.25) / np.linalg.norm(CORNERS - 0.25, axis=1)[:, None]

MIXED = Node(
    "scene",
    children=[
        Node("bare", [Mesh(CORNERS, FACES, RED)]),
        Node("lit", [Mesh(CORNERS * 2, FACES, RED, normals=OUTWARD, tints=CORNERS)]),
        Node("mapped", [Mesh(CORNERS * 3, FACES, RED, uvs=CORNERS[:, :2])]),
        Node('full\n"é"', [Mesh(CORNERS * 4, FACES, RED, OUTWARD, CORNERS[:, :2], CORNERS[:, 1:], CORNERS)]),
        Node("hollow", [Mesh(CORNERS, FACES[:0], RED)]),
    ],
)


def strip(vertices):
    index = np.arange(vertices)
    positions = np.column_stack([index // 2, index % 2, 0 * index]).astype(float)
    return Node("strip", [Mesh(positions, index[:-2, None] + np.arange(3), RED)])


@pytest.mark.parametrize(("encode", "format"), [(encode_glb, "glb"), (encode_obj, "obj")])
def test_meshes_with_any_mix_of_attributes_load_in_trimesh(encode, format):
    scene = loaded(encode(MIXED), format)
    assert sum(mesh.volume for mesh in scene.geometry.values()) == pytest.approx((1 + 8 + 27 + 64) / 6)


@pytest.mark.parametrize(("vertices", "component"), [(65_535, 5123), (65_536, 5125)])
def test_indices_widen_just_when_they_must(vertices, component):
    glb = encode_glb(strip(vertices))
    assert document_of(glb)["accessors"][-1]["componentType"] == component
    assert primitives_of(glb)["strip", "red paint"]["triangles"].max() == vertices - 1


def test_a_material_is_written_once_and_in_linear_light():
    grey = Material("grey", (128, 128, 128))
    (material,) = document_of(encode_glb(Node("two", [Mesh(CORNERS, FACES, grey)] * 2)))["materials"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([0.2159] * 3 + [1], abs=1e-4)


def test_obj_counts_each_list_on_its_own_and_keeps_names_to_one_word():
    lines = encode_obj(MIXED).decode().splitlines()
    assert [line for line in lines if line.startswith("o ")] == ["o bare", "o lit", "o mapped", "o full__é_"]
    first_faces = [line for line in lines if line.startswith("f ")][::4]
    assert first_faces == ["f 1 3 2", "f 5//1 7//3 6//2", "f 9/1 11/3 10/2", "f 13/5/5 15/7/7 14/6/6"]


def test_obj_leaves_out_what_is_invisible():
    assert b"\nf " not in encode_obj(Node("collider", [Mesh(CORNERS, FACES, Material("none", invisible=True))]))


@pytest.mark.node
def test_engines_accept_them():
    nodes = {"mixed": MIXED, "empty": Node("empty"), "short": strip(65_535), "long": strip(65_536)}
    assert_engines_accept({name: encode_glb(node) for name, node in nodes.items()})
