import json
import re

import pytest

import bocage
from tests.playground.canvases import difference, seen, share_of
from tests.playground.driver import state_of

pytestmark = pytest.mark.browser

VALE = """kind: world
include "names"
include "buildings"
shape: hills
quests: village
start: vale
vale -> settle(kind = village, name = town_name, roads = lanes, radius = 120, x = -250, y = 200) keep
keep -> site(kind = ruin, name = "Old Keep", x = 300, y = -300, dungeon = crypt)
cover -> pasture
plant : cover == "hedge" -> bush
"""
SIZE = 1200


def plan(**fields):
    return bocage.generate_world(bocage.WorldsRequest(grammar=VALE, seed=3, size=[SIZE, SIZE], **fields))


@pytest.fixture
def world(playground):
    playground.page.set_viewport_size({"width": 1060, "height": 440})
    return playground.open_with("world", source=VALE, seed=3, options={"size": SIZE})


def titles(world):
    return world.stage.locator("h4").all_inner_texts()


def click_on(world, place):
    canvas = world.stage.locator(".map canvas")
    box = canvas.bounding_box()
    scale = (min(box["width"], box["height"]) - 28) / SIZE
    canvas.click(position={"x": box["width"] / 2 + place["x"] * scale, "y": box["height"] / 2 - place["y"] * scale})


def arrived(world):
    world.stage.locator(".viewer .pane-corner", has_text=re.compile(r"[1-9]\d* chunks?$")).wait_for(timeout=120_000)
    return seen(world)


def test_the_page_opens_on_the_shire_and_lists_only_whole_worlds(playground):
    playground.page.route("**/v1/worlds", lambda route: route.fulfill(status=422, json={"detail": "Not now."}))
    assert playground.open().value("Name") == "shire"
    playground.drafts()
    playground.page.locator(".tile", has_text="isles").wait_for()
    assert playground.page.locator(".tile strong").all_inner_texts()[2:] == ["shire", "highlands", "isles"]
    playground.page.locator(".tile .refusal").nth(2).wait_for()
    playground.excuse("422")


def test_a_click_shows_what_is_at_a_place(world):
    answer = plan()
    [village], [ruin] = answer["settlements"], answer["sites"]
    with world.page.expect_request("**/v1/dungeons") as asked:
        click_on(world, ruin)
    assert asked.value.post_data_json == ruin["dungeon"] | {"format": "png"}
    world.stage.get_by_role("img", name="The dungeon of Old Keep").click()
    assert world.page.get_by_role("dialog").get_by_role("img").is_visible()

    click_on(world.press("Close"), village)
    page = world.stage.locator(".gazetteer").inner_text()
    assert titles(world) == [quest["fields"]["title"] for quest in answer["quests"]] != []
    assert all(person["name"] in page for person in answer["people"])
    assert all(quest["fields"]["offer"] in page for quest in answer["quests"])

    place = answer["quests"][0]["picks"]["place"][0]["text"]
    world.stage.get_by_role("button", name=place, exact=True).first.click()
    assert world.stage.locator("h2").inner_text().startswith(place)
    assert answer["quests"][0]["fields"]["title"] in titles(world)


def test_a_reroll_is_in_exports_and_links_and_is_undone(world):
    first = plan()
    quest, village = first["quests"][0], first["settlements"][0]
    before = world.stage.inner_text()
    world.press(f"Re-roll {quest['fields']['title']}").settle()
    assert state_of(world.link())["options"]["reroll"] == {quest["slot"]: 1}
    assert json.loads(world.download("JSON plan"))["quests"] == plan(reroll={quest["slot"]: 1})["quests"]
    assert world.stage.inner_text() != before
    assert world.press("Undo").settle().stage.inner_text() == before

    world.press(f"Re-roll {village['name']}").settle()
    assert plan(reroll={village["id"]: 1})["people"][0]["name"] in world.stage.inner_text()
    world.write(re.sub("vale -> .*", "vale -> keep", VALE)).excuse("422")
    assert not world.press("Forget the re-rolls").settle().is_stale


def test_a_flight_gets_finer_chunks_nearer_and_more_as_it_goes(world):
    asked = []
    world.page.on("request", lambda one: "chunk_size" in (one.post_data or "") and asked.append(one.post_data_json))
    start = arrived(world.press("3D"))
    assert share_of(start[: len(start) // 6], lambda red, green, blue: blue >= green) > 0.9
    assert share_of(start[len(start) // 2 :], lambda red, green, blue: green > blue + 20) > 0.6
    assert (asked[0]["chunk"], asked[0]["chunk_size"], asked[0]["detail"]) == ([-1, 0], 256, 0)
    assert max(one["detail"] for one in asked) > 0

    canvas, count = world.stage.locator(".viewer canvas"), len(asked)
    with world.page.expect_request("**/v1/worlds"):
        canvas.focus()
        world.page.keyboard.down("d")
    world.page.keyboard.up("d")
    assert difference(start, arrived(world)) > 0.1
    assert len(asked) > count
