import json

import numpy as np
import pytest

import bocage
from tests.playground.canvases import difference, seen, share_of
from tests.playground.driver import IN_SIGHT, PHONE

pytestmark = pytest.mark.browser

GRID, LANES = (bocage.describe_grammar(name)["source"] for name in ("grid", "lanes"))
TREE_OF_STREETS = """kind: roads
snap: 0
axiom: [ Street ] +(180) Street
Street -> road(random(90, 130)) [ +(90) Wait(4) ] [ -(90) Wait(4) ] +(gauss(0, 3)) Street
Wait(n > 0) -> Wait(n - 1)
Wait(n) -> Street
"""


@pytest.fixture
def roads(playground):
    return playground.open_with("roads", source=GRID, name="grid", seed=7, options={"marksLoops": False})


def network(roads):
    return json.loads(roads.download("JSON network"))


def switch(roads, label):
    roads.bench.get_by_label(label, exact=True).press("Space")
    return roads.settle()


def measure(roads, name):
    """The town's figure, and the city's."""
    return roads.stage.locator(".measures tr", has_text=name).locator("td").all_inner_texts()


def is_link_red(red, green, blue):
    return (red > 200) & (green < 100) & (blue < 130)


def is_water(red, green, blue):
    return blue > red + 40


def test_a_designer_edits_mends_downloads_and_shares_a_town(roads):
    grid = seen(roads)
    roads.write(TREE_OF_STREETS.replace("+(180)", "&(180)"))
    assert roads.diagnostics.count() >= 1
    assert roads.is_stale

    roads.write(TREE_OF_STREETS)
    assert roads.diagnostics.count() == 0
    assert difference(grid, seen(roads)) > 0.1

    roads.bench.get_by_label("Size", exact=True).press("Home")
    roads.bench.get_by_label("Water", exact=True).select_option("none")
    town = network(switch(roads, "Lots"))
    assert max(abs(node[axis]) for node in town["nodes"] for axis in "xy") <= 200
    assert f"{len(town['lots'])} lots" in roads.stage.locator(".totals").inner_text()

    other = roads.afresh(roads.link())
    assert network(other) == town
    assert difference(seen(roads), seen(other)) == 0


def test_the_starter_has_no_mistake_and_needs_its_loops(roads):
    roads.press("New")
    roads.bench.get_by_label("wander", exact=True).wait_for()
    assert roads.settle().diagnostics.count() == 0
    assert int(roads.stage.locator(".links").inner_text()) > 10


def test_every_format_is_a_download(playground):
    roads = playground.open_with("roads", source=TREE_OF_STREETS, options={"size": 500})
    assert json.loads(roads.download("GeoJSON"))["type"] == "FeatureCollection"
    assert roads.download("glTF mesh").startswith(b"glTF")
    assert roads.download("PNG map").startswith(b"\x89PNG")
    assert b"<svg" in roads.download("SVG map")
    assert b"<graphml" in roads.download("GraphML, for OSMnx")
    assert b"<osm" in roads.download("OpenStreetMap XML")


def test_loops_are_counted_and_marked_and_can_be_switched_off(roads):
    roads.write(TREE_OF_STREETS)
    links = sum(edge["made_by"] == "loops" for edge in network(roads)["edges"])
    assert roads.stage.locator(".links").inner_text() == str(links)
    assert share_of(seen(roads), is_link_red) == 0
    assert "added link" not in roads.control("Key").inner_text()
    assert share_of(seen(switch(roads, "Mark them")), is_link_red) > 0.001
    assert "added link" in roads.control("Key").inner_text()

    switch(roads, "Loops")
    assert share_of(seen(roads), is_link_red) == 0
    assert network(roads)["metrics"]["final"]["loops"] == 0


def test_the_first_town_has_loops_to_show_and_its_whole_site_in_sight(playground):
    roads = playground.open("roads")
    assert int(roads.stage.locator(".links").inner_text()) > 10
    for label in ("Size", "Water", "Hills", "Lots"):
        assert roads.control(label).evaluate(IN_SIGHT)


def test_the_geojson_is_put_at_a_place_on_earth(playground):
    roads = playground.open_with("roads", source=TREE_OF_STREETS, options={"size": 500})
    street = json.loads(roads.enter("Longitude", 12.49).enter("Latitude", 41.89).download("GeoJSON"))["features"][0]
    assert np.reshape(street["geometry"]["coordinates"], (-1, 2))[0] == pytest.approx([12.49, 41.89], abs=0.01)


def test_the_measures_stand_beside_a_real_citys_with_their_credit(roads):
    final = network(roads)["metrics"]["final"]
    city = roads.stage.get_by_label("Beside")
    assert city.locator("option:checked").inner_text() in ("Chicago (nearest)", "Manhattan (nearest)")
    city.select_option("Rome")
    assert measure(roads, "Circuity") == [f"{final['circuity']:.3f}", "1.070"]
    assert measure(roads, "Dead ends") == [f"{final['dead_ends']:.0%}", "16%"]
    assert "Boeing" in roads.stage.locator(".credit").inner_text()


def test_the_river_is_drawn_and_bridged(roads):
    assert share_of(seen(roads), is_water) > 0.02
    assert any(edge["bridge"] for edge in network(roads)["edges"])
    assert {"avenue", "road", "bridge"} <= set(roads.stage.locator(".key li").all_inner_texts())
    roads.bench.get_by_label("Water", exact=True).select_option("none")
    assert share_of(seen(roads.settle()), is_water) == 0


def test_the_map_pans_and_zooms_and_holds_its_place_through_an_edit(roads):
    whole, canvas, bar = seen(roads), roads.stage.get_by_label("The map"), roads.stage.locator(".scale-bar")
    assert bar.inner_text() == "500 m"
    canvas.hover()
    roads.page.mouse.wheel(0, -1000)
    bar.filter(has_text="100 m").wait_for()
    near = seen(roads)
    canvas.drag_to(canvas, target_position={"x": 100, "y": 100})
    canvas.press("ArrowRight")
    moved = seen(roads)
    assert difference(near, moved) > 0.1

    roads.write(roads.editor.input_value() + "# A remark.\n")
    assert difference(moved, seen(roads)) == 0
    canvas.press("Home")
    assert difference(whole, seen(roads)) == 0


def test_hillside_opens_on_hills_and_has_a_contact_sheet(roads):
    roads.press("Library")
    roads.page.locator(".tile", has_text="hillside").click()
    roads.page.get_by_role("heading", name="hillside").wait_for()
    heights = [node["z"] for node in network(roads.settle())["nodes"]]
    assert max(heights) - min(heights) > 50

    roads.bench.get_by_label("Size", exact=True).press("Home")
    roads.settle().press("Contact sheet")
    tiles = roads.page.locator(".sheet .tile canvas")
    tiles.nth(11).wait_for()
    assert len(set(tiles.evaluate_all("tiles => tiles.map((tile) => tile.toDataURL())"))) == 12


def test_it_fits_a_phone_and_follows_the_theme(playground):
    phone = playground.afresh(f"{playground.url}#roads", viewport=PHONE, color_scheme="dark")
    assert phone.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert seen(phone).mean() < 100
    assert seen(phone.press("Switch between light and dark")).mean() > 180


def is_roof(red, green, blue):
    return (red > green + 40) & (green > blue) & (red < 200)


def test_a_village_has_houses_on_the_map_and_in_3d(playground):
    roads = playground.open_with("roads", source=LANES, seed=2, options={"size": 600, "water": "none"})
    assert share_of(seen(roads), is_roof) < 0.0002
    buildings = network(switch(roads, "Houses"))["buildings"]
    assert f"{len(buildings)} buildings" in roads.stage.locator(".totals").inner_text()
    assert share_of(seen(roads), is_roof) > 0.003
    switch(roads, "3D")
    assert roads.stage.get_by_label("The map").is_hidden()
    assert share_of(seen(roads), is_roof) > 0.001


def test_clicks_on_generated_land_are_joined_by_a_country_road(playground):
    options = {"size": 1500, "land": "hills", "connects": True}
    roads = playground.open_with("roads", source=LANES, seed=2, options=options)
    assert roads.control("Water").is_hidden()
    canvas = roads.stage.get_by_label("The map")
    box = canvas.bounding_box()
    for across in (0.5, 0.65):
        canvas.click(position={"x": across * box["width"], "y": across * box["height"]})
    town = network(roads.settle())
    assert np.ptp([node["z"] for node in town["nodes"]]) > 1
    assert any(edge["made_by"] == "connect" for edge in town["edges"])
    canvas.click(position={"x": 0.65 * box["width"], "y": 0.65 * box["height"]})
    assert not any(edge["made_by"] == "connect" for edge in network(roads.settle())["edges"])
