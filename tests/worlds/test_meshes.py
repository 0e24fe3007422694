"""Chunks as GLBs, and baking."""

import base64
import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from typer.testing import CliRunner

import bocage
from bocage.cli import app
from tests.support.meshes import document_of
from tests.support.node import run_node
from tests.worlds.judges import SMALL, ask, chunk_at, export, world

TINY = bocage.WorldsRequest(**world("plant -> bush"), size=[256, 200], chunk_size=128, detail=2)


def on_screen(glb):
    """Its triangles, with every copy's."""
    document = document_of(glb)
    sizes = [
        sum(document["accessors"][part["indices"]]["count"] // 3 for part in mesh["primitives"])
        for mesh in document["meshes"]
    ]
    return sum(sizes[node["mesh"]] for node in document["nodes"] if "mesh" in node)


@pytest.mark.sweeps
@pytest.mark.parametrize("rule", ["oak", "oak : 3 | birch | pine | willow"])
def test_a_wooded_chunk_keeps_to_its_budget(rule):
    for detail, share in ((0, 1), (3, 1 / 20)):
        glb = export(world(f"plant -> {rule}"), chunk=[0, 0], detail=detail, format="glb")
        assert 5000 < on_screen(glb) < 500_000 * share and len(glb) < 10e6 * share


def test_each_plant_stands_where_the_json_says_with_the_mesh_that_its_request_gives():
    fields = {"chunk": [-1, 1], "chunk_size": 64, "detail": 3}
    chunk, glb = ask(world("plant -> bush"), **fields), export(world("plant -> bush"), **fields, format="glb")
    scene, found = trimesh.load(io.BytesIO(glb), "glb", process=False), {}
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        found[tuple((matrix[[0, 2, 1], 3] * (1, -1, 1)).round(3))] = matrix, scene.geometry[name]
    assert len(document_of(glb)["meshes"]) == 4 and len(found) == len(chunk["plants"]) + 1 > 20
    for one in chunk["species"]:
        tree = trimesh.load(io.BytesIO(bocage.export_tree(bocage.TreesRequest(**one["request"]))), "glb", process=False)
        for plant in (plant for plant in chunk["plants"] if plant["variant"] == one["variant"]):
            matrix, mesh = found[plant["x"], plant["y"], plant["z"]]
            assert (mesh.vertices == next(iter(tree.geometry.values())).vertices).all()
            turned = plant["scale"] * np.exp(1j * np.radians(plant["turn"]))
            assert complex(matrix[0, 0], -matrix[2, 0]) == pytest.approx(turned, abs=1e-4)


def test_an_impostor_is_as_large_as_its_tree_and_has_its_shape():
    request = {"library": "pine", "seed": 1, "format": "glb"}
    tree, flat = (
        trimesh.load(io.BytesIO(bocage.export_tree(bocage.TreesRequest(**request, **fields))), "glb")
        for fields in ({}, {"impostor": 64})
    )
    (mesh,) = flat.geometry.values()
    assert len(mesh.faces) == 12 and flat.bounds[1, 1] == pytest.approx(tree.bounds[1, 1], rel=0.06)
    widths = (np.asarray(mesh.visual.material.baseColorTexture.convert("RGBA"))[:, :64, 3] > 128).sum(axis=1)
    assert widths[:10].max() < widths[30:50].max() / 2 and 0 < widths[-3] < 8, "a tip, boughs, and a trunk"


@pytest.mark.node
def test_chunks_and_land_pass_the_khronos_validator():
    plan = ask(SMALL)
    bridge = next(road["points"][0] for road in plan["roads"] if road["bridge"])
    spots = [plan["settlements"][0], plan["sites"][0], dict(zip("xy", bridge, strict=False)), {"x": 1290, "y": -990}]
    files = [
        export(SMALL, chunk=chunk_at(spot), detail=detail, instancing=detail == 1, format="glb")
        for spot in spots
        for detail in (0, 1, 3)
    ]
    files.append(export(world("plant -> rock {prop: true}"), chunk=[0, 0], instancing=True, format="glb"))
    files.append(bocage.export_land(bocage.LandRequest(seed=3, cell_size=40, format="glb")))
    verdicts = run_node("gltf.mjs", {number: base64.b64encode(file).decode() for number, file in enumerate(files)})
    assert [verdict["complaints"] for verdict in verdicts.values()] == [[]] * len(files)
    assert [verdicts[str(number)]["triangles"] for number in (0, 2)] == [on_screen(files[0]), on_screen(files[2])]


def test_a_bake_goes_on_after_an_interruption(tmp_path):
    def interrupt(done, count):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bocage.bake_world(TINY, tmp_path, progress=interrupt)
    assert len([*tmp_path.rglob("*.glb")]) == 4 and not (tmp_path / "tileset.json").exists()
    told, unseeded = [], TINY.model_copy(update={"seed": None})
    with ThreadPoolExecutor(1) as pool:
        tileset = bocage.bake_world(unseeded, tmp_path, executor=pool, progress=lambda *both: told.append(both))
    assert told == [(2, 4), (3, 4), (4, 4)]
    request = TINY.model_copy(update={"chunk": [-1, 0], "detail": 3, "format": "glb"})
    assert (tmp_path / "chunks/3/-1_0.glb").read_bytes() == bocage.export_world(request)
    tiles, seen = [json.loads(tileset.read_text())["root"]], set()
    for tile in tiles:
        box = np.reshape(tile["boundingVolume"]["box"], (4, 3))
        tiles += tile.get("children", [])
        assert all(child["geometricError"] < tile["geometricError"] for child in tile.get("children", []))
        if "content" in tile:
            seen.add(path := tmp_path / tile["content"]["uri"])
            corners = trimesh.load(path).bounds[:, [0, 2, 1]] * (1, -1, 1)
            assert (np.abs(corners - box[0]) <= box[1:].diagonal()).all()
    assert seen == {*tmp_path.rglob("*.glb")}


def test_a_bake_never_writes_over_another_or_over_other_files(tmp_path):
    bocage.bake_world(TINY, tmp_path / "one")
    with pytest.raises(bocage.InvalidField, match="holds another bake, whose `seed` differs"):
        bocage.bake_world(TINY.model_copy(update={"seed": 9}), tmp_path / "one")
    (tmp_path / "tileset.json").write_text("mine")
    with pytest.raises(bocage.InvalidField, match=r"`tileset\.json` that is not of a bake"):
        bocage.bake_world(TINY, tmp_path)


def test_the_command_bakes_and_writes_a_chunk(tmp_path):
    (grammar := tmp_path / "wood.grammar").write_text(TINY.grammar)
    Image.linear_gradient("L").save(ground := tmp_path / "ground.png")
    command = ["world", str(grammar), "--terrain", str(ground), "--size", "256", "--seed", "1", "--detail", "3"]
    for more in (["--bake", tmp_path / "out", "--workers", "1"], ["--chunk", "-1,0", "-o", tmp_path / "one.glb"]):
        assert CliRunner().invoke(app, [*command, *map(str, more)], catch_exceptions=False).exit_code == 0
    assert (tmp_path / "one.glb").read_bytes() == (tmp_path / "out/chunks/3/-1_0.glb").read_bytes()


@pytest.mark.sweeps
def test_the_dask_example_bakes_on_a_local_cluster(tmp_path):
    example = Path(__file__).parents[2] / "examples" / "bake_on_dask.py"
    ran = subprocess.run([sys.executable, example, tmp_path], capture_output=True, text=True, timeout=600)
    assert ran.returncode == 0 and "8 of 8 chunks" in ran.stdout, ran.stderr
    fields = {"size": [2048, 1024], "chunk_size": 512, "detail": 1, "instancing": True, "format": "glb"}
    assert (tmp_path / "chunks/1/1_-1.glb").read_bytes() == export(
        {"library": "shire", "seed": 7}, chunk=[1, -1], **fields
    )
