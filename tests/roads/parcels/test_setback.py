"""The kernel that trims roadways off blocks leaves the same land as GEOS's overlays do."""

import numpy as np
import pytest
import shapely

from bocage.core.context import Context
from bocage.language.library import bundled_library
from bocage.roads.generate import TownSpec, generate
from bocage.roads.inputs.site import TownSite
from bocage.roads.parcels import setback
from tests.support.towns import irregular, network_of

LIBRARY = ["grid", "hillside", "lanes", "metropolis", "organic", "radial", "suburb"]
CORNERS, ROUND = [(0, 0), (200, 0), (200, 200), (0, 200)], [(0, 1), (1, 2), (2, 3), (3, 0)]


def assert_same_land(network, monkeypatch):
    """Gives the blocks, and the share of them that were left to GEOS."""
    faces, left, overlaid = shapely.get_parts(shapely.polygonize(network.lines)), set(), setback._overlaid
    with monkeypatch.context() as patch:
        patch.setattr(setback, "_overlaid", lambda *given: left.update(given[1]) or overlaid(*given))
        trimmed = setback.set_back(faces, network)
    with monkeypatch.context() as patch:
        patch.setattr(setback, "trim", lambda *_: 0)
        expected = setback.set_back(faces, network)
    assert shapely.is_valid(trimmed).all()
    assert shapely.area(shapely.symmetric_difference(trimmed, expected, grid_size=1e-7)).max(initial=0) < 1e-3
    roads = shapely.STRtree(shapely.buffer(network.lines, network.widths / 2 - 0.1))
    assert not roads.query(trimmed, "intersects").size
    return trimmed, len(left) / max(len(faces), 1)


def grown(name, seed, half):
    site = TownSite(shapely.box(-half, -half, half, half))
    return generate(TownSpec(bundled_library().files(name), site, with_blocks=False), Context.root(seed)).network


@pytest.mark.parametrize("jitter", [0, 3])
def test_a_warped_lattice(jitter, monkeypatch):
    assert assert_same_land(irregular(1, jitter=jitter)[0], monkeypatch)[1] < 0.1


@pytest.mark.parametrize("name", ["grid", "metropolis", "radial"])
def test_a_grown_town(name, monkeypatch):
    assert assert_same_land(grown(name, 1, 600), monkeypatch)[1] < 0.1


@pytest.mark.sweeps
@pytest.mark.parametrize("name", LIBRARY)
def test_many_grown_towns(name, monkeypatch):
    for seed in range(10):
        assert_same_land(grown(name, seed, 1000), monkeypatch)


@pytest.mark.parametrize(
    ("inner", "pieces", "holes"),
    [([(60, 100), (140, 100)], 1, 1), ([(10, 100), (140, 100)], 1, 0), ([(10, 100), (190, 100)], 2, 0)],
    ids=["island", "notch", "parted"],
)
def test_a_road_inside_a_block(inner, pieces, holes, monkeypatch):
    (block,), _ = assert_same_land(network_of(CORNERS + inner, [*ROUND, (4, 5)], [0, 0, 0, 0, 2]), monkeypatch)
    parts = shapely.get_parts(block)
    assert (len(parts), shapely.get_num_interior_rings(parts).sum()) == (pieces, holes)


def test_a_straight_kerb_has_no_corners_along_it(monkeypatch):
    network = network_of([*CORNERS, (90, 0)], [(0, 4), (4, 1), *ROUND[1:]], [2, 2, 0, 0, 0])
    (block,), _ = assert_same_land(network, monkeypatch)
    assert len(block.exterior.coords) == 5
    assert block.bounds == pytest.approx((4.01, 9.01, 195.99, 195.99))


def test_a_block_among_very_many_roads_is_left_to_geos(monkeypatch):
    turns = np.arange(100) * np.pi / 50
    points, edges = 500 * np.column_stack([np.cos(turns), np.sin(turns)]), [(at, (at + 1) % 100) for at in range(100)]
    assert assert_same_land(network_of(points, edges, [0] + [2] * 99), monkeypatch)[1] == 1
