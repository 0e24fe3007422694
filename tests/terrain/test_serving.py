"""The route, the command and the function."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import bocage
from bocage.cli import app
from tests.support.heightmaps import assembled, jacksboro, png_of
from tests.support.meshes import loaded
from tests.support.server import problem

PNG = png_of(jacksboro()[:30, :40])
BASE64 = base64.b64encode(PNG).decode()
FIELDS = {"max_height": 9000, "cell_size": 5}


def test_every_way_to_give_a_heightmap_has_the_same_answer(client):
    expected = bocage.mesh_terrain(bocage.TerrainRequest(heightmap=PNG, **FIELDS))
    for body in [
        {"content": PNG},
        {"files": {"heightmap": PNG}},
        {"files": {"heightmap": (None, BASE64)}},
        {"json": {"heightmap": BASE64}},
        {"json": {"heightmap": f"data:image/png;base64,{BASE64}"}},
    ]:
        assert client.post("/v1/terrain", params=FIELDS, **body).json() == expected


@pytest.mark.parametrize("format", ["json", "glb", "obj", "png"])
def test_the_command_writes_the_bytes_that_the_service_gives(client, format):
    ran = CliRunner().invoke(app, ["terrain", "-", "--max-height", "9000", "--center", "-5,7", "-f", format], input=PNG)
    answer = client.post(f"/v1/terrain?max_height=9000&center=-5,7&format={format}", content=PNG)
    assert (ran.exit_code, ran.stdout_bytes) == (0, answer.content)


@pytest.mark.parametrize("format", ["glb", "obj"])
def test_a_mesh_file_has_y_up_and_north_at_minus_z(client, format):
    answer = client.post(f"/v1/terrain?format={format}", content=png_of([[65535, 0, 0], [0, 0, 0]]))
    mesh = loaded(answer.content, format).to_mesh()
    assert mesh.vertices[mesh.vertices[:, 1].argmax()].tolist() == [-1, 100, -0.5]
    assert (mesh.face_normals[:, 1] > 0).all()


def test_a_relief_is_lit_from_the_north_west(client):
    cone = 60_000 - 2000 * np.hypot(*np.mgrid[-20:21, -20:21])
    answer = client.post("/v1/terrain?cell_size=5", content=png_of(cone), headers={"Accept": "image/png"})
    relief = Image.open(io.BytesIO(answer.content)).convert("L")
    assert relief.size == (41, 41)
    assert relief.getpixel((10, 10)) > 1.5 * relief.getpixel((30, 30))


@pytest.mark.parametrize(
    ("body", "slug", "cause"),
    [
        ({"content": PNG[:-40]}, "invalid-field", "cut off"),
        ({"content": b"GIF89a"}, "invalid-field", "not a PNG"),
        ({"content": assembled(60_000, 60_000, b"\0")}, "limit-exceeded", "max_pixels"),
        ({}, "invalid-field", "`heightmap`"),
        ({"json": {"heightmap": "hills.png"}}, "invalid-field", "not base64"),
        ({"json": {"heightmap": BASE64, "min_height": 200}}, "invalid-field", "below `min_height`"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, body, slug, cause):
    assert cause in problem(client.post("/v1/terrain", **body), 422, slug)["detail"]
