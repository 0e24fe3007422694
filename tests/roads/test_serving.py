"""The route, the command and `check`."""

import json
import struct
import subprocess
import sys
from base64 import b64encode

import pytest
from pydantic import TypeAdapter
from typer.testing import CliRunner

import bocage
from bocage.cli import app
from bocage.jobs.schemas.roads import FORMATS
from tests.support.heightmaps import assembled, png_of
from tests.support.roads import box
from tests.support.server import problem

SMALL = {"library": "grid", "seed": 3, "size": [900, 900]}
HILL = png_of([[0, 0, 0], [0, 9000, 0], [0, 0, 0]])


def polygon(*corners):
    return {"type": "Polygon", "coordinates": [list(corners)]}


def terrain(png):
    return {"terrain": {"heightmap": b64encode(png).decode()}}


def test_every_way_of_asking_gives_the_same_bytes(client):
    body = bocage.export_roads(bocage.RoadsRequest(**SMALL))
    source = client.get("/v1/grammars/grid").json()["source"]
    assert client.post("/v1/roads", json=SMALL).content == body
    assert client.post("/v1/roads?seed=3&size=900,900", content=source).content == body
    assert client.get("/v1/roads/grid?seed=3&size=900,900").content == body
    assert CliRunner().invoke(app, ["roads", "grid", "--seed", "3", "--size", "900"]).stdout_bytes == body


def test_the_answer_is_as_its_schema_says(client):
    answer = client.get("/v1/roads/organic?seed=3&size=500,500&lots.area=900&loops.detour=2").json()
    assert TypeAdapter(bocage.RoadsAnswer).validate_python(answer) == answer
    assert answer["lots"] and {edge["made_by"] for edge in answer["edges"]} == {"grammar", "loops"}


@pytest.mark.parametrize("format", list(FORMATS)[1:])
def test_a_file_has_its_type_and_says_why_growth_ended(client, format):
    answer = client.post("/v1/roads", json=SMALL | {"format": format, "max_segments": 40})
    assert answer.headers["content-type"] == FORMATS[format]
    assert (answer.headers["x-seed"], answer.headers["x-stopped"]) == ("3", "max_segments")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"boundary": polygon([0, 0], [99, 99], [99, 0], [0, 99])}, "`boundary`: It crosses itself, near [49.5, 49.5]"),
        ({"no_build": [box(5, 5, 9, 9), polygon([0, 0], [1, 1], [2, 2])]}, "`no_build.1`: It encloses no area"),
        ({"water": [[[0, 0], [9, 9], [9, 0]]]}, "`water.0`: It must be a GeoJSON Polygon"),
        ({"water": [box(-2000, -2000, 2000, 2000)]}, "The map is all water"),
        ({"no_build": [box(-2000, -2000, 2000, 2000)]}, "`no_build`: It covers all"),
        ({"size": [9, 9], "boundary": box(0, 0, 9, 9)}, "not both"),
        ({"start": {"x": 9000, "y": 0}}, "outside the map"),
        ({"start": {"x": 0, "y": 0}, "water": [box(-9, -9, 9, 9)]}, "in the water"),
        ({"existing": [[[1, 1], [1, 1]]]}, "no length"),
        ({"existing": [{"coordinates": [[0, 0], [9, 9]], "class": "avenu"}]}, "`avenue`"),
        ({"loops": {"detour": 0.5}}, "`loops.detour`"),
        ({"lonlat": [48, 122]}, "`lonlat`"),
        ({"density": {"image": "AAAA"}}, "`density.image`: It is not a PNG"),
        (terrain(HILL[:-20]), "`terrain.heightmap`: The PNG is cut off"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, fields, cause):
    assert cause in problem(client.post("/v1/roads", json={"library": "grid"} | fields), 422, "invalid-field")["detail"]


def test_a_small_png_that_claims_a_huge_size_is_refused(client):
    answer = client.post("/v1/roads", json=SMALL | terrain(assembled(60_000, 60_000, struct.pack("9x"))))
    assert problem(answer, 422, "limit-exceeded")["limit"] == "max_pixels"


def test_the_command_reads_a_heightmap_and_writes_a_file(tmp_path):
    (tmp_path / "hill.png").write_bytes(HILL)
    flags = ["--terrain", tmp_path / "hill.png", "--set", "terrain.cell_size=300", "--size", "600x500", "--no-loops"]
    ran = CliRunner().invoke(
        app, ["roads", "hillside", "--seed", "1", "-o", str(tmp_path / "a.json"), *map(str, flags)]
    )
    assert ran.exit_code == 0, ran.output
    assert max(node["z"] for node in json.loads((tmp_path / "a.json").read_text())["nodes"]) > 10


@pytest.mark.parametrize(
    ("line", "code", "column"),
    [
        ("class lane {widht: 4}", "bad-class", 13),
        ("class lane {width: 0}", "bad-class", 13),
        ("class lane {through: 3}", "bad-class", 13),
        ("class face {width: 4}", "bad-class", 7),
        ("class two words", "bad-class", 7),
        ("snap: -1", "bad-setting", 7),
        ("loops: 0.5", "bad-setting", 8),
        ("clearance: wide", "unknown-name", 12),
        ("snapp: 3", "unknown-setting", 1),
        ("A -> road(slope(1, 2))", "wrong-arguments", 11),
    ],
)
def test_check_points_at_a_mistake(line, code, column):
    answer = bocage.check_grammar(bocage.CheckRequest(grammar=f"kind: roads\n{line}\naxiom: road +road A"))
    assert [(found["code"], found["line"], found["column"]) for found in answer["diagnostics"]] == [(code, 2, column)]


def test_check_gives_the_size_by_generation():
    answer = bocage.check_grammar(bocage.CheckRequest(grammar="let gap = 5\nsnap: gap\nA -> road(400) +(1) A"))
    assert (answer["valid"], answer["kind"]) == (True, "roads")
    assert [row["segments"] for row in answer["analysis"]["generations"]] == [0, 1, 2, 3, 3]


def test_the_schemas_load_no_numba():
    code = "import sys, bocage.api.app; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
