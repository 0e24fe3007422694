"""With no field but the file, a mesh is of a usable size and colour; and one that cannot fit is refused early."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import zoom

from bocage import LimitExceeded, TerrainRequest, mesh_terrain
from bocage.jobs.maps.terrain import respond
from bocage.jobs.preparing import prepare
from bocage.terrain import generate
from bocage.terrain.mesh import triangulation
from bocage.terrain.mesh.sizing import fewest_triangles
from tests.support.heightmaps import JACKSBORO, assembled, jacksboro, png_of
from tests.support.meshes import loaded, primitives_of

COAST = png_of(np.tile(np.linspace(0, 65_535, 8), (8, 1)))


def body(file, **fields):
    return respond(prepare(TerrainRequest(heightmap=file, **fields))).body


@pytest.mark.parametrize("depth", [8, 16])
def test_the_bound_is_not_under_the_step_of_an_8_bit_picture_unless_that_is_asked_for(depth):
    file = png_of(np.hypot(*np.mgrid[:99, :99]).astype(int) * (2**depth - 1) // 255, depth)
    usual, asked = (mesh_terrain(TerrainRequest(heightmap=file, max_height=2550, max_error=e)) for e in (None, 0.5))
    assert (usual["max_error"], asked["max_error"]) == (10, 0.5)
    assert len(usual["triangles"]) * 10 < len(asked["triangles"])


def test_rough_ground_gets_the_usual_number_of_triangles_and_is_told_its_bound(monkeypatch):
    monkeypatch.setattr(generate, "_USUAL_TRIANGLES", 3000)
    request = TerrainRequest(heightmap=png_of(jacksboro()[:99, :99]), **JACKSBORO)
    answer = mesh_terrain(request)
    assert 3000 <= len(answer["triangles"]) < 4000
    bounded = mesh_terrain(request.model_copy(update={"max_error": answer["max_error"]}))
    assert 0.8 * 3000 < len(bounded["triangles"]) < len(answer["triangles"])


@pytest.mark.parametrize("format", ["json", "glb", "obj"])
def test_a_mesh_too_large_for_its_format_is_refused_before_it_is_made(format, monkeypatch):
    fields = {"format": format, "max_error": 1, **JACKSBORO}
    small = png_of(jacksboro()[:60, :60])
    assert body(small, limits={"max_output_bytes": len(body(small, **fields))}, **fields)
    monkeypatch.setattr(triangulation, "Delatin", None)
    with pytest.raises(LimitExceeded, match=f"too many for `{format}`.*max_output_bytes"):
        body(png_of(jacksboro()), limits={"max_output_bytes": 2_000_000}, **fields)
    with pytest.raises(LimitExceeded, match="raise `max_error`"):
        body(assembled(4097, 4097, b""), format=format, max_error=0)


@pytest.mark.parametrize("tolerance", [1, 5, 30])
def test_the_forecast_of_triangles_is_low(tolerance):
    heights = zoom(jacksboro()[:150, :150].astype(float), 2)
    assert fewest_triangles(heights, tolerance) < len(triangulation.Delatin(heights, max_error=tolerance).triangles)


def test_the_sea_bed_is_blue_and_the_land_is_not():
    fields = {"min_height": -400, "max_height": 400, "cell_size": 500, "max_error": 0}
    relief = np.asarray(Image.open(io.BytesIO(body(COAST, format="png", **fields))))
    mesh = primitives_of(body(COAST, format="glb", **fields))["terrain", "ground"]
    assert (relief.argmax(axis=2) == 2).tolist() == [[True] * 4 + [False] * 4] * 8
    assert ((mesh["COLOR_0"][:, :3].argmax(axis=1) == 2) >= (mesh["POSITION"][:, 1] < 0)).all()


def test_the_ground_is_not_white_in_a_viewer_that_ignores_the_colours_of_vertices():
    [mesh] = loaded(body(COAST, format="glb"), "glb").geometry.values()
    red, green, blue, _ = mesh.visual.material.baseColorFactor
    assert 200 > red > green > blue
