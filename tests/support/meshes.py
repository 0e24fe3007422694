"""Skeletons made without the growth engine, and outside judges of the meshes made of them."""

import base64
import io
import json
import struct

import numpy as np
import trimesh

from bocage.core.limits import DEFAULT_LIMITS
from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.trees.appearance import Appearance
from bocage.trees.mesh.model import model_of
from bocage.trees.mesh.plant import plant_of
from bocage.trees.output.picture import picture_of
from bocage.trees.skeleton import Leaves, Polygons, Segments, Skeleton
from tests.support.node import run_node


def skeleton_of(segments=(), leaves=(), polygons=()):
    """Each segment or leaf is a row of its fields, but for the colour."""

    def columns(rows, vectors, numbers):
        listed = list(zip(*rows, strict=True)) or [()] * 5
        floats = [np.array(column, float).reshape(-1, 3) for column in listed[:vectors]]
        floats += [np.array(column, float) for column in listed[vectors : vectors + numbers]]
        return *floats, np.array(listed[-1], np.int32), np.zeros(len(rows), np.int32)

    corners = np.array([corner for polygon in polygons for corner in polygon], float).reshape(-1, 3)
    first = np.cumsum([0, *map(len, polygons)], dtype=np.int32)
    none = np.zeros(len(polygons), np.int32)
    return Skeleton(
        Segments(*columns(segments, 2, 2)), Leaves(*columns(leaves, 3, 1)), Polygons(corners, first, none - 1, none)
    )


def chain(points, radius=0.05):
    return skeleton_of([(points[i], points[i + 1], radius, radius, i - 1) for i in range(len(points) - 1)])


def random_tree(seed, count=200, unruly=False):
    """An unruly one has gaps, about-turns, and segments of no length or no width."""
    random = np.random.default_rng(seed)
    segments, leaves = [((0, 0, 0), (0, 1, 0), 0.1, 0.09, -1)], []
    for index in range(1, count):
        parent = index - 1 if random.random() < 0.7 else int(random.integers(index))
        before, start, _, radius, _ = segments[parent]
        heading = np.subtract(start, before) + random.normal(0, 0.12, 3)
        heading /= np.linalg.norm(heading)
        radius *= 1 if parent == index - 1 else 0.6
        oddity = random.integers(12) if unruly else None
        start = start + heading * (oddity == 0)
        end = {1: start, 2: before}.get(oddity, start + heading * random.uniform(0.05, 0.6))
        segments.append((start, end, radius, 0 if oddity == 3 else radius * 0.93, parent))
        normal = np.cross(heading, random.normal(size=3))
        leaves.append((end, heading, normal / np.linalg.norm(normal), 0 if oddity == 4 else 0.3, index))
    return skeleton_of(segments, leaves)


def exported(skeleton, format="glb", appearance=None, lods=1, max_triangles=None, limits=DEFAULT_LIMITS):
    plant = plant_of(skeleton, appearance or Appearance())
    if format in ("svg", "png"):
        return {"svg": encode_svg, "png": encode_png}[format](picture_of(plant, "tree"))
    scene = model_of(plant, limits, lods, max_triangles, textured=format == "glb", clearance=None)
    return {"glb": encode_glb, "obj": encode_obj}[format](scene)


def document_of(glb):
    (length,) = struct.unpack_from("<I", glb, 12)
    return json.loads(glb[20 : 20 + length])


def primitives_of(glb):
    """Each primitive's arrays, by its node's name and its material's."""
    document = document_of(glb)
    binary = 28 + struct.unpack_from("<I", glb, 12)[0]

    def read(index):
        accessor = document["accessors"][index]
        kind = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        view = document["bufferViews"][accessor["bufferView"]]
        start = binary + view["byteOffset"]
        return np.frombuffer(glb[start : start + view["byteLength"]], kind).reshape(accessor["count"], -1)

    return {
        (mesh["name"], document["materials"][primitive["material"]]["name"]): {
            "triangles": read(primitive["indices"]).reshape(-1, 3).astype(int),
            **{name: read(index) for name, index in primitive["attributes"].items()},
        }
        for mesh in document.get("meshes", [])
        for primitive in mesh["primitives"]
    }


def triangles_in(glb, node=""):
    return sum(len(arrays["triangles"]) for (name, _), arrays in primitives_of(glb).items() if name.endswith(node))


def loaded(file, format="glb"):
    return trimesh.load_scene(io.BytesIO(file), file_type=format, process=False)


def assert_closed_and_outward(arrays):
    """Every edge is run along as often one way as the other, and each face looks the way that its normals do."""
    positions, triangles = arrays["POSITION"].astype(float), arrays["triangles"]
    _, welded = np.unique(np.ascontiguousarray(positions + 0.0).view("V24").ravel(), return_inverse=True)
    starts, ends = welded[triangles].ravel(), np.roll(welded[triangles], 1, axis=1).ravel()
    assert np.array_equal(np.sort(starts * len(welded) + ends), np.sort(ends * len(welded) + starts))

    mesh = trimesh.Trimesh(positions, triangles, process=False)
    assert mesh.volume > 0
    assert ((mesh.triangles_cross * arrays["NORMAL"][triangles].sum(axis=1)).sum(axis=1) > 0).all()


def assert_sound(glb):
    for (_, material), arrays in primitives_of(glb).items():
        assert all(np.isfinite(values).all() for values in arrays.values())
        assert np.allclose(np.linalg.norm(arrays["NORMAL"], axis=1), 1, atol=1e-4)
        if material.startswith(("bark", "collider")):
            assert_closed_and_outward(arrays)


def assert_engines_accept(glbs):
    """The Khronos validator has no error or warning, and three.js finds every triangle."""
    verdicts = run_node("gltf.mjs", {name: base64.b64encode(glb).decode() for name, glb in glbs.items()})
    assert verdicts == {name: {"complaints": [], "triangles": triangles_in(glb)} for name, glb in glbs.items()}
