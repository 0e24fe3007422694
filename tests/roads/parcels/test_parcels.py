"""Streets, blocks and lots, on networks made without a grammar."""

import numpy as np
import pytest
import shapely

from bocage import LimitExceeded, RoadsRequest, export_roads
from bocage.roads.analysis.streets import streets_of
from bocage.roads.parcels.estimating import fewest_lots
from bocage.roads.parcels.lots import INTERIOR
from tests.support.towns import irregular, lots_in, network_of, parts_of, ring, town

SQUARE = ring((0, 0), (208, 0), (208, 208), (0, 208))


def test_a_street_goes_straight_on_while_its_class_does():
    points = [(0, 0), (100, 0), (200, 10), (200, 50), (100, 100), (300, 10)]
    streets = streets_of(network_of(points, [(1, 0), (1, 2), (1, 3), (1, 4), (2, 5)], [0, 0, 0, 0, 2])).of_edge
    assert streets[0] == streets[1]
    assert len(set(streets)) == 4


def test_a_ring_road_is_one_closed_street():
    circle = ring(*[(200 * np.cos(turn), 200 * np.sin(turn)) for turn in np.arange(20) * np.pi / 10])
    assert [street["nodes"] for street in parts_of(town(circle))["streets"]] == [[*range(20), 0]]


def test_a_200_m_block_is_cut_into_oblongs_that_front_a_street_or_are_marked_interior():
    parts = parts_of(town(SQUARE))
    (block,) = (shapely.geometry.shape(each["polygon"]) for each in parts["blocks"])
    lots = [shapely.geometry.shape(lot["polygon"]) for lot in parts["lots"]]
    assert block.area == pytest.approx(200**2, rel=1e-3)
    assert shapely.area(lots).sum() == pytest.approx(block.area, rel=1e-3)
    for lot, record in zip(lots, parts["lots"], strict=True):
        assert lot.area == pytest.approx(400, rel=0.15)
        assert lot.area == pytest.approx(lot.envelope.area, rel=1e-3)
        assert record["interior"] == (record["street"] is None) == (lot.distance(block.exterior) > 1)


@pytest.mark.parametrize("seed", range(8))
def test_lots_fill_their_blocks_and_overlap_nothing(seed):
    network, site = irregular(seed, jitter=seed)
    area = (400, 150, 1500)[seed % 3]
    built = town(network, site, area)
    lots, block, edge, blocks = built.lots.polygons, built.lots.block, built.lots.edge, built.blocks.polygons
    lines = shapely.linestrings(network.segments)
    roads = shapely.buffer(lines, network.widths / 2)
    assert shapely.is_valid(lots).all()
    assert shapely.area(lots).sum() > 0.7 * shapely.area(blocks).sum()
    assert np.median(shapely.area(lots)) == pytest.approx(area, rel=0.15)
    assert shapely.covers(shapely.buffer(blocks, 1e-6)[block], lots).all()

    one, other = shapely.STRtree(shrunk := shapely.buffer(lots, -1e-6)).query(shrunk, "intersects")
    assert (one == other).all()
    assert not shapely.STRtree(blocks).query(roads, "intersects").size
    assert not shapely.STRtree(shrunk).query([site.water, site.no_build], "intersects").size

    fronts = edge != INTERIOR
    assert (shapely.distance(lots[fronts], lines[edge[fronts]]) < network.widths[edge[fronts]] / 2 + 0.11).all()
    assert not shapely.STRtree(lots[~fronts]).query(roads[~network.bridge], "dwithin", 0.05).size


@pytest.mark.parametrize("side", [5, 16, 30, 1900])
@pytest.mark.parametrize("area", [100, 1e6])
def test_a_block_of_any_size_has_only_sound_lots(side, area):
    built = town(ring((-950, -950), (side - 950, -950), (side - 950, side - 950), (-950, side - 950)), lot_area=area)
    assert bool(len(built.lots.block)) == (area < (side - 8) ** 2 * 5 and side > 8)
    assert shapely.is_valid(built.lots.polygons).all()


@pytest.mark.parametrize("most", [5, 90])
def test_too_many_lots_are_refused(most):
    with pytest.raises(LimitExceeded, match=r"lots\.area.*max_lots"):
        lots_in(town(SQUARE).blocks, SQUARE, 400, max_lots=most)


def test_lots_are_never_refused_when_they_would_fit():
    built = town(*irregular(2))
    count = len(built.lots.block)
    assert len(lots_in(built.blocks, built.network, 400, max_lots=count).block) == count
    assert count / 3 < fewest_lots(built.network, built.site, 400) < count
    with pytest.raises(LimitExceeded, match="max_lots"):
        lots_in(built.blocks, built.network, 400, max_lots=count - 1)


@pytest.mark.parametrize(
    ("limit", "format"), [("max_lots", "json"), ("max_triangles", "glb"), ("max_output_bytes", "osm")]
)
def test_far_too_many_lots_are_refused_before_the_loops(limit, format, monkeypatch):
    monkeypatch.setattr("bocage.roads.generate.close_loops", None)
    limits = {limit: 200_000 if format == "osm" else 1000}
    with pytest.raises(LimitExceeded, match=rf"lots\.area.*{limit}"):
        export_roads(RoadsRequest(library="grid", seed=1, size=[1500, 1500], lots={}, format=format, limits=limits))
