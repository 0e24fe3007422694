"""Blender's own importers find in our GLBs and OBJs what the JSON describes. Its axes are a map's, with z up."""

import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import bocage
from bocage.jobs.preparing import prepare
from bocage.jobs.table import TERRAIN
from tests.support.meshes import triangles_in
from tests.worlds.judges import ask, export, world

pytestmark = pytest.mark.engines

BLENDER_PYTHON = Path(sys.prefix, "blender", "bin", "python")
SPECIES = [one["name"] for one in bocage.list_grammars()["grammars"] if one["kind"] == "tree"]
TOWN = {"library": "grid", "seed": 1, "size": [900, 600], "lots": {"enabled": True}}
WOOD = world("plant -> oak | pine") | {"chunk": [-2, 1], "chunk_size": 64}


def ramp(format):
    """40 m from west to east and 20 m from south to north, and 100 m high in its north-west corner alone."""
    heights, file = np.zeros((21, 41), np.uint8), io.BytesIO()
    heights[0, 0] = 255
    Image.fromarray(heights).save(file, "png")
    return TERRAIN.respond(prepare(bocage.TerrainRequest(heightmap=file.getvalue(), cell_size=1, format=format))).body


@pytest.fixture(scope="module")
def files():
    def tree(name, format, **fields):
        return bocage.export_tree(bocage.TreesRequest(library=name, seed=1, format=format, **fields))

    made = {f"{name}.{format}": tree(name, format) for name in SPECIES for format in ("glb", "obj")}
    made |= {f"ramp.{format}": ramp(format) for format in ("glb", "obj")}
    town = bocage.export_roads(bocage.RoadsRequest(format="glb", **TOWN))
    village = bocage.export_roads(bocage.RoadsRequest(format="glb", library="lanes", seed=1, buildings={}))
    made["land.glb"] = bocage.export_land(bocage.LandRequest(seed=3, cell_size=40, format="glb"))
    made |= {f"chunk {asked}.glb": export(WOOD, format="glb", instancing=asked) for asked in (False, True)}
    return made | {"levels.glb": tree("oak", "glb", lods=3), "town.glb": town, "village.glb": village}


@pytest.fixture(scope="module")
def scenes(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("blender")
    for name, file in files.items():
        (folder / name).write_bytes(file)
    script = Path(__file__).with_name("open_in_blender.py")
    ran = subprocess.run([BLENDER_PYTHON, "-I", script, "scenes.json", *files], cwd=folder, capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    return json.loads((folder / "scenes.json").read_text())


@pytest.mark.parametrize("format", ["glb", "obj"])
@pytest.mark.parametrize("name", SPECIES)
def test_a_tree_is_whole_and_upright_with_its_colours(scenes, files, name, format):
    seen = scenes[f"{name}.{format}"]["tree_LOD0"]
    top = bocage.grow_tree(bocage.TreesRequest(library=name, seed=1))["bounds"]["max"][1]
    assert seen["triangles"] == triangles_in(files[f"{name}.glb"], "LOD0")
    assert seen["bounds"][1][2] == pytest.approx(top, rel=0.1)
    assert seen["colours"] == 1
    assert format == "obj" or (len(seen["textures"]) >= 2 and np.min(seen["textures"]) >= 32)


def test_of_three_levels_of_detail_one_is_seen(scenes):
    heights = [np.ptp(scenes["levels.glb"][f"tree_LOD{level}"]["bounds"], axis=0)[2] for level in range(3)]
    assert heights[0] > 10 and max(heights[1:]) < 0.01


@pytest.mark.parametrize("format", ["glb", "obj"])
def test_terrain_has_its_size_and_its_heights(scenes, format):
    [ground] = scenes[f"ramp.{format}"].values()
    assert np.allclose(ground["bounds"], [[-20, -10, 0], [20, 10, 100]], atol=1e-3)


def test_a_town_lies_where_its_map_has_it(scenes, files):
    town = scenes["town.glb"].values()
    corners = np.concatenate([part["bounds"] for part in town])
    assert sum(part["triangles"] for part in town) == triangles_in(files["town.glb"])
    nodes = np.array([[node["x"], node["y"], 0] for node in bocage.grow_roads(bocage.RoadsRequest(**TOWN))["nodes"]])
    assert np.allclose([corners.min(axis=0), corners.max(axis=0)], [nodes.min(axis=0), nodes.max(axis=0)], atol=15)


def test_a_village_has_its_buildings_with_their_textures(scenes, files):
    village = scenes["village.glb"]
    assert sum(part["triangles"] for part in village.values()) == triangles_in(files["village.glb"])
    assert len(village["buildings"]["textures"]) > 10 and village["buildings"]["bounds"][1][2] > 15


def test_land_has_its_sea_at_zero(scenes):
    assert np.array(scenes["land.glb"]["sea"]["bounds"])[:, 2].tolist() == [0, 0]
    assert scenes["land.glb"]["terrain"]["bounds"][1][2] == pytest.approx(220, abs=0.5)


@pytest.mark.parametrize("instancing", [False, True])
def test_a_chunk_has_its_trees_in_their_places(scenes, instancing):
    seen = scenes[f"chunk {instancing}.glb"]
    assert np.array(seen["terrain"]["bounds"])[:, :2].tolist() == [[-128, 64], [-64, 128]]
    roots = sorted(thing["origin"] for name, thing in seen.items() if name != "terrain")
    expected = sorted([plant["x"], plant["y"], plant["z"]] for plant in ask(WOOD)["plants"])
    assert len(roots) > 20 and np.array(roots) == pytest.approx(np.array(expected), abs=0.002)
