"""Each format, read back by another program, has what the JSON has."""

import io
import json
import os
import subprocess
from functools import cache
from xml.etree.ElementTree import fromstring

import jsonschema
import networkx as nx
import numpy as np
import pytest
import pytiled_parser
from PIL import Image
from typer.testing import CliRunner

from bocage.cli import app
from tests.dungeons.missions import dungeon, exported
from tests.support.corpus import corpus

NAME = '<b>"Tom" & \x01'
MISSION = (
    f"room(gate, name = {json.dumps(NAME)}, depth = deep) mark(hub) key(small) lock(small) room(cell, light = 2) "
    'put(enemy, rat {level: 2, loot: [a, b]}, 2) key(red) one_way() room(pit, light = dim, shape = cave) put("2 urns") '
    "secret() link(hub) back(hub) lock(red) room(tomb) put(boss, lich {level: 7.5}) exit()"
)


@cache
def answer():
    return dungeon(MISSION)


def floor():
    return np.array([list(row) for row in answer()["tiles"]]) == "."


def everything():
    """The layer, the type, the column and the row."""
    listed = [(name, name[:-1], one) for name in ("rooms", "doors") for one in answer()[name]]
    listed += [("objects", one["type"], one) for one in answer()["objects"]]
    return [(layer, type, one["x"], one["y"]) for layer, type, one in listed]


@pytest.mark.parametrize("format", ["tmx", "tmj"])
def test_a_tiled_map_has_the_tiles_and_typed_objects(tmp_path, format):
    (path := tmp_path / f"floor.{format}").write_bytes(exported(format, mission=MISSION))
    tiles, *layers = pytiled_parser.parse_map(path).layers
    assert ((np.array(tiles.data) == 3) == floor()).all()
    objects = [(layer.name, one) for layer in layers for one in layer.tiled_objects]
    assert [(name, one.class_, one.coordinates.x / 16, one.coordinates.y / 16) for name, one in objects] == everything()
    assert len({one.id for _, one in objects}) == len(objects)
    assert objects[0][1].name == NAME.replace("\x01", "\ufffd" if format == "tmx" else "\x01")
    assert objects[0][1].properties == {"id": 0, "kind": "gate", "depth": 0, "args.depth": "deep"}
    assert [one.properties.get("lock") for one in layers[1].tiled_objects] == ["small", None, None, "red"]
    assert [one.properties["secret"] for one in layers[1].tiled_objects] == [False, False, True, False]


def test_an_ldtk_project_has_the_tiles_and_the_entities():
    project = json.loads(exported("ldtk", mission=MISSION))
    *layers, grid = project["levels"][0]["layerInstances"]
    assert ((np.reshape(grid["intGridCsv"], (grid["__cHei"], grid["__cWid"])) == 2) == floor()).all()
    entities = [(layer["__identifier"], one) for layer in layers[::-1] for one in layer["entityInstances"]]
    listed = [(name, one["__identifier"].replace("_2_", "2 "), *one["__grid"]) for name, one in entities]
    assert listed == everything()
    defined = {one["uid"]: one for one in project["defs"]["entities"]}
    for _, one in entities:
        assert [field["defUid"] for field in one["fieldInstances"]] == [
            field["uid"] for field in defined[one["defUid"]]["fieldDefs"]
        ]
    assert len({one["iid"] for _, one in entities}) == len(entities)


def test_an_ldtk_project_meets_the_schema():
    schema = json.loads(corpus("data", "ldtk", "schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft7Validator(schema).validate(json.loads(exported("ldtk", mission=MISSION)))


def test_graphml_has_the_rooms_and_the_doors():
    graph = nx.read_graphml(io.BytesIO(exported("graphml", mission=MISSION)), node_type=int)
    doors = {(door["from"], door["to"]): (door["lock"], bool(door["one_way"])) for door in answer()["doors"]}
    assert {(*ends,): (data.get("lock"), data["one_way"]) for *ends, data in graph.edges(data=True)} == doors
    assert [graph.nodes[room].get("light") for room in graph] == [None, "2", "dim", None]


def test_text_is_the_tiles_with_a_letter_for_each_door_and_thing():
    rows = exported("text", mission=MISSION).decode().splitlines()
    assert "".join(rows[one["y"]][one["x"]] for one in answer()["objects"]) == "@Keer*&X"
    assert "".join(rows[door["y"]][door["x"]] for door in answer()["doors"]) in [f"D{way}?R" for way in "^v<>"]
    assert "·" in exported("text", mission=MISSION, solution=True).decode()


def test_a_picture_shows_floor_as_light_and_a_lock_in_the_colour_of_its_key():
    pixels = np.asarray(Image.open(io.BytesIO(exported("png", mission=MISSION, tile_size=20))), int)
    middles = pixels[30:-20:20, 30:-20:20]
    is_bare = np.ones_like(floor())
    for one in (*answer()["objects"], *answer()["doors"]):
        is_bare[one["y"] - 1 : one["y"] + 2, one["x"] - 1 : one["x"] + 2] = False
    assert ((middles.sum(axis=2) > 700) == floor())[is_bare].all()
    [key], door = (one for one in answer()["objects"] if one["name"] == "red"), answer()["doors"][-1]
    for one in (key, door):
        tile = pixels[20 * one["y"] + 20 :, 20 * one["x"] + 20 :][:20, :20]
        assert ((tile[..., 0] > 200) & (tile[..., 1] < 80)).sum() > 80


def test_an_svg_has_the_names_as_text_and_the_solution_on_request():
    plain, labelled = exported("svg", mission=MISSION), exported("svg", mission=MISSION, labels=True)
    assert fromstring(labelled).findall("{*}text")[0].text.startswith('<b>"Tom"')
    assert len(plain) < len(exported("svg", mission=MISSION, solution=True))


def test_the_command_reads_a_mission_and_a_template_and_puts_the_tileset_beside_a_map(tmp_path):
    (tmp_path / "cell.txt").write_text("#+#\n#.#\n#.#\n#+#")
    words = ["dungeons", "-", "--seed", "1", "--template", f"b={tmp_path / 'cell.txt'}", "--max-size", "40x30"]
    result = CliRunner().invoke(
        app, [*words, "-o", str(tmp_path / "floor.tmj")], input="room(a) room(b) room(c) exit()"
    )
    assert result.exit_code == 0, result.output
    tiled = json.loads((tmp_path / "floor.tmj").read_text())
    assert (tiled["layers"][1]["objects"][1]["width"], tiled["layers"][1]["objects"][1]["height"]) == (16, 32)
    assert Image.open(tmp_path / tiled["tilesets"][0]["image"]).size == (48, 16)


def test_it_is_served_by_name_and_from_a_body(client):
    served = client.get("/v1/dungeons/crypt?seed=1&params.size=1&max_size=70,70").json()
    assert served == dungeon(library="crypt", params={"size": 1}, max_size=[70, 70])
    assert client.post("/v1/dungeons?seed=1", content=served["mission"]).json()["tiles"] == served["tiles"]


@pytest.mark.engines
@pytest.mark.parametrize("format", ["tmx", "tmj"])
def test_tiled_renders_it(tmp_path, format):
    path, picture = tmp_path / f"floor.{format}", tmp_path / "floor.png"
    assert CliRunner().invoke(app, ["dungeons", "-", "--seed", "1", "-o", str(path)], input=MISSION).exit_code == 0
    command = ["tmxrasterizer", "--no-smoothing", "--show-layer", "level", path, picture]
    subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True, timeout=60)
    assert ((np.asarray(Image.open(picture).convert("L"))[8::16, 8::16] > 200) == floor()).all()
