"""Too many lots are foreseen from a sample, and a town that fits is never refused."""

import orjson
import pytest

from bocage import LimitExceeded, RoadsRequest, export_roads
from bocage.roads import generate
from bocage.roads.parcels import estimating

LIBRARY = ["grid", "hillside", "metropolis", "organic", "radial", "suburb"]


@pytest.fixture
def small_towns_too(monkeypatch):
    monkeypatch.setattr(estimating, "MANY_LOTS", 0)
    monkeypatch.setattr(estimating, "_FEWEST_FACES", 1)
    monkeypatch.setattr("bocage.jobs.maps.roads.MANY_LOTS", 0)


def town(library="grid", seed=1, side=1200, **fields):
    return export_roads(RoadsRequest(library=library, seed=seed, size=[side, side], **fields))


def test_a_town_a_little_past_max_lots_is_refused_before_its_blocks_are_all_made(small_towns_too, monkeypatch):
    count = len(orjson.loads(whole := town(lots={}))["lots"])
    assert town(lots={}, limits={"max_lots": count}) == whole
    monkeypatch.setattr(generate, "depth_of", None)
    with pytest.raises(LimitExceeded, match="max_lots"):
        town(lots={"roadside": True}, limits={"max_lots": int(0.9 * count)})


@pytest.mark.parametrize("format", ["json", "geojson", "osm"])
def test_too_large_an_answer_is_refused_before_it_is_written(format, small_towns_too, monkeypatch):
    fields = {"side": 800, "buildings": {}, "format": format}
    whole = town(**fields)
    assert town(**fields, limits={"max_output_bytes": len(whole)}) == whole
    monkeypatch.setattr(generate, "names_of", None)
    with pytest.raises(LimitExceeded, match=r"lots .*are too many.*max_output_bytes"):
        town(**fields, limits={"max_output_bytes": len(whole) // 2})


@pytest.mark.sweeps
@pytest.mark.parametrize("library", LIBRARY)
def test_the_estimate_is_never_too_high(library, small_towns_too, monkeypatch):
    found = []
    monkeypatch.setattr(generate, "require_room", lambda lots, _: found.append(lots))
    for seed, fields in enumerate([{"lots": {}}, {"lots": {"area": 200}}, {"lots": {"area": 4000}}, {"buildings": {}}]):
        count = len(orjson.loads(town(library, seed, 2500, **fields))["lots"])
        assert found.pop() <= count
