import io
import json

import numpy as np
import pytest
from PIL import Image

from tests.playground.canvases import difference, readings, seen
from tests.playground.driver import PHONE

pytestmark = pytest.mark.browser

DROP = """(area, [name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    area.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def png(heights):
    file = io.BytesIO()
    Image.fromarray(heights.astype(np.uint8)).save(file, "png")
    return file.getvalue()


RIDGE = png(np.tile(255 - 15 * np.abs(np.arange(-17, 18)), (21, 1)))
STUBBLE = png(np.random.default_rng(1).integers(0, 8, (400, 400)))


@pytest.fixture
def terrain(playground):
    return playground.open("terrain")


def choose(terrain, name, content):
    with terrain.page.expect_file_chooser() as chooser:
        terrain.press("Choose a PNG")
    chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": content})
    terrain.bench.get_by_text(name).wait_for()
    return terrain.settle()


def enter(terrain, label, value):
    box = terrain.bench.get_by_label(f"{label}, exactly")
    box.fill(str(value))
    box.press("Enter")
    return terrain.settle()


def vertices(terrain):
    return np.array(json.loads(terrain.download("JSON mesh"))["vertices"])


def test_a_designer_drops_a_heightmap_mends_a_bad_one_downloads_and_shares(terrain):
    sample = seen(terrain)
    choose(terrain, "cut-off.png", RIDGE[:60])
    terrain.excuse("422")
    assert "heightmap" in terrain.banner.inner_text()
    assert difference(sample, seen(terrain)) == 0

    terrain.stage.evaluate(DROP, ["<b>ridge.png", list(RIDGE)])
    terrain.bench.get_by_text("<b>ridge.png").wait_for()
    assert terrain.settle().banner.inner_text() == ""
    assert difference(sample, seen(terrain)) > 0.1

    for label, value in {"Lowest": -20, "Highest": 80, "Cell size": 10}.items():
        enter(terrain, label, value)
    mesh = vertices(terrain)
    assert (mesh.min(axis=0).tolist(), mesh.max(axis=0).tolist()) == ([-170, -100, -20], [170, 100, 80])
    readings(terrain, Across="340 m", Relief="100 m")
    assert "'@./<b>ridge.png'" in terrain.curl("glTF mesh")
    assert np.array_equal(vertices(terrain.afresh(terrain.link())), mesh)


def test_the_sample_is_a_sound_16_bit_png_and_every_format_is_a_download(terrain):
    with terrain.page.expect_download() as started:
        terrain.press("Save")
    sample = np.asarray(Image.open(started.value.path()))
    assert (sample.min(), sample.max()) == (0, 65535)
    assert Image.open(io.BytesIO(terrain.download("Shaded relief"))).size == sample.shape
    assert terrain.download("glTF mesh").startswith(b"glTF")
    assert b"\nf " in terrain.download("OBJ mesh")


def test_another_sample_is_other_land_and_a_link_keeps_it(terrain):
    first = terrain.download("glTF mesh")
    second = terrain.press("Another sample").settle().download("glTF mesh")
    assert second != first
    assert terrain.afresh(terrain.link()).download("glTF mesh") == second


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
    before, heights = seen(terrain), vertices(terrain)[:, 2]
    enter(terrain, "Lowest", 900)
    assert terrain.bench.get_by_label("Highest, exactly").input_value() == "1380"
    assert vertices(terrain)[:, 2].max() == pytest.approx(heights.max() + 900)
    assert difference(before, seen(terrain)) < 0.05


def test_a_number_may_be_beyond_its_sliders_ends(terrain):
    enter(terrain, "Error", 500)
    enter(terrain, "Highest", 8848)
    enter(terrain, "Cell size", 463)
    readings(terrain, Across="88.9 km")
    assert 8848 - 500 <= vertices(terrain)[:, 2].max() <= 8848


def test_a_heightmap_that_is_too_large_for_a_link_outlasts_a_reload_and_both_ends_are_told(terrain):
    enter(terrain, "Error", 25)
    choose(terrain, "stubble.png", STUBBLE)
    assert "Too large for a link" in terrain.bench.locator(".sharing").inner_text()
    link = terrain.link()
    assert len(link) < 500
    terrain.page.reload()
    assert terrain.settle().bench.locator(".about strong").inner_text() == "stubble.png"

    other = terrain.afresh(link)
    assert "“stubble.png” was too large" in other.bench.locator(".sharing").inner_text()
    other.bench.get_by_label("Heightmap").set_input_files({"name": "again.png", "mimeType": "", "buffer": STUBBLE})
    other.bench.get_by_text("again.png").wait_for()
    assert np.array_equal(vertices(other.settle()), vertices(terrain))


def test_a_file_that_is_no_png_is_named_and_changes_nothing(terrain):
    before = terrain.link()
    choose(terrain, "notes.txt", b"These are not the heights of anything.")
    assert terrain.banner.inner_text() == "“notes.txt” is not a PNG file."
    assert terrain.link() == before


def test_without_webgl_it_shows_the_relief_and_it_fits_a_phone(playground):
    playground.context.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    playground.page.set_viewport_size(PHONE)
    terrain = playground.open("terrain")
    assert terrain.stage.get_by_role("img", name="The terrain").evaluate("image => image.naturalWidth") == 193
    assert terrain.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
