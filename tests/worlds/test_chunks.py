"""The four properties of chunks."""

import io
import json
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.spatial import KDTree
from shapely.geometry import shape

from bocage.core.cache import CACHE
from bocage.worlds.chunks.scatter import NEAREST, scatter
from tests.worlds.judges import SMALL, ask, check_chunk, check_plan, chunk_at, export

SIZES = st.sampled_from([64, 128, 256])


@cache
def the_plan():
    return ask(SMALL)


@pytest.fixture
def plan():
    return the_plan()


def points_about(plan):
    """Mostly in and round a settlement, where there is most to go wrong."""
    things, offsets = st.sampled_from([*plan["settlements"] * 3, *plan["sites"]]), st.integers(-150, 150)
    return st.builds(lambda at, x, y: {"x": at["x"] + x, "y": at["y"] + y}, things, offsets, offsets)


def things_of(chunk):
    return {thing["id"]: thing for thing in (*chunk["plants"], *chunk["buildings"])}


def empty_the_caches():
    capacity, CACHE.capacity = CACHE.capacity, 0
    CACHE.put("nothing", None, 0)
    CACHE.capacity = capacity


def test_the_plan_and_the_settlements_are_sound(plan):
    check_plan(plan)
    for settlement in plan["settlements"]:
        check_chunk(chunk := ask(SMALL, chunk=chunk_at(settlement)))
        assert chunk["buildings"] and chunk["plants"] and chunk["hedges"]


@settings(max_examples=12)
@given(st.data(), SIZES, st.integers(0, 3))
def test_a_chunk_is_its_four_quarters_at_any_detail(data, size, detail):
    i, j = chunk_at(data.draw(points_about(the_plan())), 2 * size)
    world = SMALL | {"detail": detail, "chunk_size": size}
    whole = ask(SMALL, chunk=[i, j], chunk_size=2 * size)
    indices = data.draw(st.permutations([(2 * i + a, 2 * j + b) for a in (0, 1) for b in (0, 1)]))
    on_the_map = [
        index
        for index in indices
        if -1300 / size - 1 < index[0] < 1300 / size and -1000 / size - 1 < index[1] < 1000 / size
    ]
    quarters = [ask(world, chunk=index) for index in on_the_map]
    assert sum(len(things_of(quarter)) for quarter in quarters) == len(things_of(whole))
    assert {id: thing for quarter in quarters for id, thing in things_of(quarter).items()} == things_of(whole)
    for quarter in quarters:
        west, south, east, north = quarter["bounds"]
        assert all(west <= one["x"] <= east and south <= one["y"] <= north for one in things_of(quarter).values())
        row, column, count = (whole["bounds"][3] - north) // 2, (west - whole["bounds"][0]) // 2, size // 2 + 1
        finest = np.array(whole["heights"])[row : row + count, column : column + count]
        assert (np.array(quarter["heights"]) == finest[:: 2**detail, :: 2**detail]).all()
        assert shapely.box(west, south, east, north).buffer(0.001).covers(_shapes(quarter)).all()
    for name in ("roads", "parcels", "water", "hedges"):
        sizes = [sum(one.area or one.length for one in _shapes(chunk, name)) for chunk in (whole, *quarters)]
        assert sum(sizes[1:]) == pytest.approx(sizes[0], abs=2)


def _shapes(chunk, *names):
    each = {
        "roads": [shapely.LineString(road["points"]) for road in chunk["roads"]],
        "parcels": [shape(parcel["polygon"]) for parcel in chunk["parcels"]],
        "water": [*map(shape, chunk["water"])],
        "hedges": [*map(shapely.LineString, chunk["hedges"])],
    }
    return [one for name in names or each for one in each[name]]


@pytest.mark.sweeps
def test_another_process_and_an_empty_cache_give_the_same_bytes_in_any_order(plan):
    asked = [
        SMALL | {"chunk": chunk_at(thing), "format": format, "reroll": {"settlement/0/building/3": 1}}
        for thing in (*plan["settlements"], *plan["sites"], *plan["places"][:3])
        for format in ("json", "glb")
    ]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        elsewhere = [*pool.map(export, asked[::-1])][::-1]
    assert [*map(export, asked)] == elsewhere
    for request, body in [*zip(asked, elsewhere, strict=True)][:6]:
        empty_the_caches()
        assert CACHE.size == 0 and export(request) == body


def test_a_settlement_made_again_changes_nothing_beyond_its_radius_but_its_people(plan):
    place, again = plan["settlements"][1], SMALL | {"reroll": {"settlement/1": 1}}
    other = ask(again)
    assert {name for name in plan if plan[name] != other[name]} == {"people", "quests", "rules"}
    for name, id in (("people", "id"), ("quests", "slot")):
        kept = [[one for one in answer[name] if not one[id].startswith("settlement/1/")] for answer in (plan, other)]
        assert kept[0] == kept[1] != []
    before, after = (ask(world, chunk=chunk_at(place, 512), chunk_size=512) for world in (SMALL, again))
    assert before["buildings"] != after["buildings"]

    def beyond(x, y):
        return np.hypot(x - place["x"], y - place["y"]) > place["radius"]

    outside = [[one for one in things_of(chunk).values() if beyond(one["x"], one["y"])] for chunk in (before, after)]
    assert outside[0] == outside[1] != []
    west, south, east, north = before["bounds"]
    is_far = beyond(*np.meshgrid(np.linspace(west, east, 257), np.linspace(north, south, 257)))
    assert (np.array(before["heights"]) == after["heights"])[is_far].all()


@settings(max_examples=3)
@given(st.data())
def test_a_building_made_again_changes_only_its_own_lot(data):
    index = chunk_at(the_plan()["settlements"][0], 512)
    before = ask(SMALL, chunk=index, chunk_size=512)
    id = data.draw(st.sampled_from([one["id"] for one in before["buildings"]]))
    after = ask(SMALL, chunk=index, chunk_size=512, reroll={id: data.draw(st.integers(1, 9))})
    garden = shapely.union_all(
        [shape(one["polygon"]) for one in before["parcels"] if one["id"] == id.replace("building", "garden")]
    )
    old, new = things_of(before), things_of(after)
    assert old[id] != new.get(id)
    for changed in (key for key in old.keys() | new.keys() if old.get(key) != new.get(key) and key != id):
        thing = old.get(changed) or new[changed]
        assert changed.startswith("plant") and shapely.intersects_xy(garden, thing["x"], thing["y"])
    assert before["parcels"] == after["parcels"]
    check_chunk(after)


def test_a_quest_or_a_site_is_made_again_alone(plan):
    quest = plan["quests"][1]
    by_slot, by_id = (ask(SMALL, reroll={id: 1, "site/0": 1}) for id in (quest["slot"], quest["id"]))
    assert by_slot == by_id
    assert [one["slot"] for one, other in zip(plan["quests"], by_id["quests"], strict=True) if one != other] == [
        quest["slot"]
    ]
    assert by_id["sites"][0]["dungeon"] != plan["sites"][0]["dungeon"] and by_id["people"] == plan["people"]


def test_the_files_of_heights_and_covers_agree_with_the_json(plan, client):
    index, ranges = chunk_at(plan["settlements"][0]), set()
    for fields in ({"chunk": index}, {"chunk": [0, -1], "detail": 2}):
        answer = client.post("/v1/worlds", json=SMALL | fields | {"format": "r16"})
        ranges.add(span := tuple(float(answer.headers[f"X-{end}-Height"]) for end in ("Min", "Max")))
        heights = span[0] + np.frombuffer(answer.content, "<u2") / 65535 * (span[1] - span[0])
        assert heights == pytest.approx(np.ravel(ask(SMALL, **fields)["heights"]), abs=0.005)
    assert len(ranges) == 1
    answer, chunk = client.post("/v1/worlds", json=SMALL | {"chunk": index, "format": "cover"}), ask(SMALL, chunk=index)
    covers = np.array(json.loads(answer.headers["X-Covers"]))[np.asarray(Image.open(io.BytesIO(answer.content)))]
    x, y = np.meshgrid(chunk["bounds"][0] + np.arange(129) * 2, chunk["bounds"][3] - np.arange(129) * 2)
    for parcel in (parcel for parcel in chunk["parcels"] if parcel["cover"] != "green"):
        assert (covers[shapely.contains_xy(shape(parcel["polygon"]).buffer(-6), x, y)] == parcel["cover"]).all()


def test_scattered_points_keep_apart_and_have_no_seams():
    points, hashes = scatter(7, (-300, -200, 300, 400), 10)
    assert KDTree(points).query(points, 2)[0][:, 1].min() >= NEAREST * 10
    assert len(points) == pytest.approx(600 * 600 / 10**2, rel=0.15)
    halves = [scatter(7, box, 10)[1] for box in ((-300, -200, 13.7, 400), (13.7, -200, 300, 400))]
    assert sorted(np.concatenate(halves)) == sorted(hashes)
