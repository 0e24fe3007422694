import io
import json
from datetime import datetime, timedelta

import numpy as np
import pytest
from PIL import Image

import bocage
from tests.playground.canvases import difference, readings, seen, share_of
from tests.playground.driver import PHONE, state_of

pytestmark = pytest.mark.browser

COUNT_FILES = """new Promise((resolve) => (indexedDB.open("bocage").onsuccess = ({ target: { result } }) => {
    result.transaction("files").objectStore("files").count().onsuccess = ({ target }) => resolve(target.result);
}))"""


def png(heights):
    file = io.BytesIO()
    Image.fromarray(heights.astype(np.uint8)).save(file, "png")
    return file.getvalue()


RIDGE = png(np.tile(255 - 15 * np.abs(np.arange(-17, 18)), (21, 1)))
STUBBLE = png(np.random.default_rng(1).integers(0, 8, (400, 400)))


@pytest.fixture
def terrain(playground):
    return playground.open("terrain")


def drop(terrain, name, content):
    terrain.drop(name, content).bench.locator(".about strong", has_text=name).wait_for()
    return terrain.settle()


def enter(terrain, label, value):
    return terrain.enter(f"{label}, exactly", value)


def vertices(terrain):
    return np.array(json.loads(terrain.download("JSON mesh"))["vertices"])


def test_a_designer_chooses_a_heightmap_downloads_and_shares(terrain):
    sample = seen(terrain)
    with terrain.page.expect_file_chooser() as chooser:
        terrain.press("Choose a file")
    chooser.value.set_files({"name": "<b>ridge.png", "mimeType": "image/png", "buffer": RIDGE})
    terrain.bench.get_by_text("<b>ridge.png").wait_for()
    assert terrain.settle().banner.inner_text() == ""
    assert difference(sample, seen(terrain)) > 0.1

    for label, value in {"Black": -20, "White": 80, "Cell size": 10}.items():
        enter(terrain, label, value)
    mesh = vertices(terrain)
    assert (mesh.min(axis=0).tolist(), mesh.max(axis=0).tolist()) == ([-170, -100, -20], [170, 100, 80])
    assert terrain.filename == "b-ridge.json"
    readings(terrain, Across="340 m", Relief="100 m")
    assert "'@./<b>ridge.png'" in terrain.curl("glTF mesh")
    assert np.array_equal(vertices(terrain.afresh(terrain.link())), mesh)


def test_the_land_is_the_services_with_its_water_and_every_format_is_a_download(terrain):
    enter(terrain.choose("Shape", "coast"), "Relief", 200).press("Re-roll").settle()
    request = bocage.LandRequest(shape="coast", seed=2, size=[5000, 5000], cell_size=5000 / 256, relief=200)
    assert terrain.download("Heightmap") == bocage.export_land(request.model_copy(update={"format": "heightmap"}))
    assert vertices(terrain)[:, 2].max() == pytest.approx(200, abs=1.5)
    assert share_of(seen(terrain), lambda red, green, blue: blue > red + 60) > 0.03
    assert Image.open(io.BytesIO(terrain.download("Shaded relief"))).size == (257, 257)
    assert b'"rivers"' in terrain.download("glTF with its water, the sea at 0")
    assert b"\nf " in terrain.download("OBJ mesh")
    assert terrain.afresh(terrain.link()).download("glTF mesh") == terrain.download("glTF mesh")


def test_a_link_that_named_a_sample_keeps_all_of_its_options(playground):
    options = {"sample": 5, "minHeight": 100, "maxHeight": 400, "cellSize": 20, "maxError": 4, "wires": True}
    terrain = playground.open_with("terrain", options=options)
    assert options.items() <= state_of(terrain.link())["options"].items()
    assert json.loads(terrain.curl("Heightmap").splitlines()[1])["seed"] == 5
    assert (terrain.value("Error, exactly"), terrain.control("Show triangles").is_checked()) == ("4", True)
    mesh = vertices(terrain)
    assert (np.ptp(mesh[:, 0]), mesh[:, 2].max()) == (192 * 20, pytest.approx(400, abs=4))
    assert mesh[:, 2].min() > 90


def test_land_follows_a_sketch_that_is_painted_or_dropped(terrain):
    def summit():
        mesh = vertices(terrain.settle())
        return np.sign(mesh[mesh[:, 2].argmax(), :2]).tolist()

    assert "Paint some land" in terrain.choose("Shape", "sketch").banner.inner_text()
    pad = terrain.control("The sketch")
    pad.drag_to(pad, source_position={"x": 20, "y": 20}, target_position={"x": 45, "y": 40})
    assert summit() == [-1, 1]

    hill = png(np.pad(np.full((12, 12), 200), ((24, 4), (24, 4))))
    with terrain.page.expect_request("**/v1/land"):
        terrain.drop("hill.png", hill, onto=".sketch")
    assert summit() == [1, -1]
    terrain.drop("notes.txt", b"No picture.", onto=".sketch").banner.get_by_text("is not a picture").wait_for()
    terrain.reload().press("Undo")
    assert summit() == [-1, 1]


def test_a_larger_error_gives_fewer_triangles_which_can_be_shown(terrain):
    fine = int(readings(terrain)["Triangles"].replace(",", ""))
    enter(terrain, "Error", 20)
    coarse = len(json.loads(terrain.download("JSON mesh"))["triangles"])
    assert readings(terrain)["Triangles"] == f"{coarse:,}"
    assert coarse < fine / 10
    plain = seen(terrain)
    terrain.bench.get_by_label("Show triangles").check()
    assert difference(plain, seen(terrain)) > 0.01


def test_the_lowest_height_takes_the_range_along_and_the_land_stays_in_view(terrain):
    before, heights = seen(drop(terrain, "ridge.png", RIDGE)), vertices(terrain)[:, 2]
    enter(terrain, "Black", 900)
    assert terrain.bench.get_by_label("White, exactly").input_value() == "1380"
    assert vertices(terrain)[:, 2].max() == pytest.approx(heights.max() + 900)
    assert difference(before, seen(terrain)) < 0.05


def test_a_number_may_be_beyond_its_sliders_ends(terrain):
    enter(drop(terrain, "ridge.png", RIDGE), "Error", 500)
    enter(terrain, "White", 8848)
    enter(terrain, "Cell size", 463)
    readings(terrain, Across="15.7 km")
    assert 8848 - 500 <= vertices(terrain)[:, 2].max() <= 8848


def test_a_heightmap_that_is_too_large_for_a_link_outlasts_a_reload_and_both_ends_are_told(terrain):
    enter(terrain, "Error", 25)
    drop(terrain, "stubble.png", STUBBLE)
    assert "Too large for a link" in terrain.bench.locator(".sharing").inner_text()
    link = terrain.link()
    assert len(link) < 500
    terrain.page.reload()
    assert terrain.settle().bench.locator(".about strong").inner_text() == "stubble.png"

    other = terrain.afresh(link)
    assert "“stubble.png” was too large" in other.bench.locator(".sharing").inner_text()
    drop(other, "again.png", STUBBLE)
    assert np.array_equal(vertices(other.settle()), vertices(terrain))


def test_a_good_heightmap_outlasts_a_cut_off_one_and_generated_land(terrain):
    mesh = vertices(drop(terrain, "ridge.png", RIDGE))
    terrain.drop("cut-off.png", RIDGE[:60]).banner.get_by_text("“cut-off.png” was not taken").wait_for()
    terrain.excuse("422")
    assert np.array_equal(vertices(terrain.reload()), mesh)

    terrain.press("Generate land").settle().reload()
    assert np.array_equal(vertices(terrain.press("Undo").settle()), mesh)
    terrain.press("Redo").settle()
    assert np.array_equal(vertices(terrain.reopen("ridge.png")), mesh)


def test_a_large_file_lives_as_long_as_a_draft_holds_it_and_no_longer(terrain):
    def files():
        return terrain.page.evaluate(COUNT_FILES)

    for number in range(5):
        drop(terrain, f"large-{number}.png", RIDGE + bytes(50_000 + number))
    rows = terrain.drafts()
    rows.filter(has_text="large-1").get_by_text("Delete").click()
    terrain.context.add_init_script("sessionStorage.clear()")  # As in a new window, which has no undo history.
    terrain.reload()
    terrain.page.clock.set_system_time(datetime.now() + timedelta(days=40))  # The bin is emptied.
    terrain.reload().page.wait_for_function("() => localStorage['bocage:/:unheld'] !== '{}'")
    assert files() == 5
    terrain.page.clock.set_system_time(datetime.now() + timedelta(days=50))
    terrain.reload().page.wait_for_function("() => localStorage['bocage:/:unheld'] === '{}'")
    assert files() == 4
    readings(terrain.reopen("large-0.png"), Across="1.9 km")
    assert "Too large for a link" in terrain.bench.locator(".sharing").inner_text()


def test_a_picture_that_uses_few_greys_says_so_and_is_stretched_in_one_click(terrain):
    drop(terrain, "dull.png", png(np.tile(np.arange(77, 128), (20, 1))))
    enter(enter(terrain, "White", 600), "Black", 100)
    assert "the land spans 251 to 349 m" in terrain.banner.inner_text()
    heights = vertices(terrain.press("Stretch it to 100 to 600 m").settle())[:, 2]
    assert [heights.min(), heights.max()] == pytest.approx([100, 600], abs=0.2)
    assert terrain.banner.inner_text() == ""


def test_a_heightmap_of_2049_a_side_is_meshed(terrain):
    y, x = np.mgrid[:2049, :2049] / 700
    heights = 32_000 + 31_000 * np.sin(x) * np.cos(y) + np.random.default_rng(1).integers(0, 40, x.shape)
    file = io.BytesIO()
    Image.fromarray(heights.astype(np.uint16)).save(file, "png", compress_level=1)
    assert file.tell() > 4 * 2**20
    assert readings(drop(terrain, "wide.png", file.getvalue()))["Across"] == "1.93 km"
    assert "2049 \u00d7 2049" in terrain.bench.locator(".heightmap:visible").inner_text()


def test_a_file_with_heights_of_its_own_keeps_them_and_a_packed_one_asks_for_its_encoding(terrain):
    drop(
        terrain,
        "survey.asc",
        b"ncols 3\nnrows 2\nxllcorner 5000\nyllcorner 5000\ncellsize 30\n700 710 720\n700 710 760\n",
    )
    terrain.excuse("422")
    readings(terrain, Across="60 m", Heights="700 to 760 m")
    assert terrain.control("White").count() == 0

    packed = np.tile(104_600 + 100 * np.arange(8), (8, 1))
    drop(terrain, "tile.png", png(np.stack([packed >> 16, packed >> 8 & 255, packed & 255], axis=2)))
    assert terrain.reload().banner.inner_text().startswith("Encoding: ")
    readings(terrain, Heights="700 to 760 m")
    assert terrain.is_stale
    readings(terrain.choose("Encoding", "Mapbox Terrain-RGB"), Heights="460 to 530 m")
    terrain.excuse("422")


def test_without_webgl_it_shows_the_relief_and_it_fits_a_phone(playground):
    playground.context.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    playground.page.set_viewport_size(PHONE)
    terrain = playground.open("terrain")
    assert terrain.stage.get_by_role("img", name="The terrain").evaluate("image => image.naturalWidth") == 257
    assert terrain.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
