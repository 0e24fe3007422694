"""A mesh covers its heightmap, holds its bound and meets its neighbours. matplotlib is the judge of its heights."""

import numpy as np
import pytest
from matplotlib.tri import LinearTriInterpolator, Triangulation
from pydelatin import Delatin

from bocage import LimitExceeded
from bocage.geometry.vectors import cross_2d
from bocage.jobs.maps.terrain import mesh_terrain
from bocage.jobs.schemas.terrain import TerrainRequest
from tests.support.heightmaps import JACKSBORO, ground_of, jacksboro, png_of


def meshed(samples, **fields):
    answer = mesh_terrain(TerrainRequest(heightmap=png_of(samples), **fields))
    return np.array(answer["vertices"]), np.array(answer["triangles"])


def surface(vertices, triangles):
    return LinearTriInterpolator(Triangulation(*vertices.T[:2], triangles), vertices[:, 2])


def doubled_areas(corners):
    return cross_2d(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def assert_faithful(samples, max_error):
    vertices, triangles = meshed(samples, max_error=max_error, **JACKSBORO)
    rows, columns = samples.shape
    areas = doubled_areas(vertices[triangles]) / 2
    assert areas.min() > 0
    assert areas.sum() == (rows - 1) * (columns - 1) * 30**2
    x, y = np.meshgrid((np.arange(columns) - (columns - 1) / 2) * 30, ((rows - 1) / 2 - np.arange(rows)) * 30)
    assert np.abs(surface(vertices, triangles)(x, y).filled(np.inf) - samples).max() <= max_error + 1e-6
    return len(triangles)


@pytest.mark.parametrize("max_error", [20, 5])
def test_real_terrain_holds_its_bound_at_every_pixel_with_few_triangles(max_error):
    # Whole metres make many errors exactly the bound. Those are refined, for fear of rounding, so the peer's are too.
    peer = Delatin(jacksboro().astype(np.float32), max_error=max_error - 0.05)
    assert assert_faithful(jacksboro(), max_error) < len(peer.triangles) * 1.03


@pytest.mark.parametrize("shape", [(2, 2), (2, 9), (9, 2), (3, 3), (3, 12), (12, 3), (4, 4), (17, 40)])
def test_any_shape_holds_its_bound(shape):
    for seed, max_error in enumerate([0, 0.001, 10, 30, 60, 200]):
        assert_faithful(np.random.default_rng(seed).integers(100, size=shape), max_error)


def test_sixteen_bits_are_kept_and_a_line_of_pixels_is_a_strip():
    vertices, triangles = meshed([[0, 1000, 65535]], max_height=1, max_error=0)
    assert vertices[:, 2] == pytest.approx([0, 0.01526, 1] * 2, abs=1e-5)
    assert len(triangles) == 4


@pytest.mark.parametrize("max_error", [0, 1])
def test_a_bright_corner_is_not_mirrored(max_error):
    vertices, _ = meshed([[65535, 0, 0], [0, 0, 0]], cell_size=10, center=[100, 200], max_error=max_error)
    assert vertices[vertices[:, 2] > 0].tolist() == [[90, 205, 100]]


def test_a_plain_is_two_triangles_unless_every_pixel_is_asked_for():
    assert [len(meshed(np.zeros((9, 9)), max_error=error)[1]) for error in (0.1, 0)] == [2, 128]


@pytest.mark.parametrize("max_error", [3, 20, 80])
@pytest.mark.parametrize("axis", [0, 1])
def test_two_tiles_that_share_an_edge_leave_no_crack(axis, max_error):
    heights = jacksboro()
    tiles = [heights[:65, :65], heights[:65, 64:129] if axis == 0 else heights[64:129, :65]]
    centers = [[-960, 0], [960, 0]] if axis == 0 else [[0, 960], [0, -960]]
    seams = []
    for tile, center in zip(tiles, centers, strict=True):
        vertices, _ = meshed(tile, center=center, max_error=max_error, **JACKSBORO)
        seams.append(sorted(vertices[vertices[:, axis] == 0].tolist()))
    assert seams[0] == seams[1]
    assert 2 <= len(seams[0]) < 65


@pytest.mark.parametrize("max_error", [0, 1])
def test_too_many_triangles_are_refused(max_error):
    with pytest.raises(LimitExceeded, match=r"raise `max_error`.*max_triangles"):
        meshed(jacksboro(), max_error=max_error, limits={"max_triangles": 1000}, **JACKSBORO)


@pytest.fixture(scope="module")
def ground():
    return ground_of(TerrainRequest(heightmap=png_of(jacksboro()[:81, :81]), max_error=10, **JACKSBORO))


def test_heights_are_those_of_the_mesh_and_go_on_level_beyond_it(ground):
    points = np.concatenate([np.random.default_rng(0).uniform(-1500, 1500, (30_000, 2)), ground.vertices[:, :2]])
    expected = surface(ground.vertices, ground.triangles)(*points.clip(-1200, 1200).T).filled(np.nan)
    assert np.allclose(ground.heights_at(points), expected)


def test_triangles_cut_along_the_creases_lie_flat_on_the_mesh(ground):
    random = np.random.default_rng(0)
    triangles = random.uniform(-1300, 1300, (200, 1, 2)) + random.uniform(-90, 90, (200, 3, 2))
    pieces = ground.cut(triangles)
    assert np.abs(doubled_areas(pieces)).sum() == pytest.approx(np.abs(doubled_areas(triangles)).sum())
    within = pieces[np.abs(pieces.mean(axis=1)).max(axis=1) < 1200]
    assert np.allclose(ground.heights_at(within).mean(axis=1), ground.heights_at(within.mean(axis=1)))
