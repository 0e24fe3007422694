"""Learning from examples in the Levels tab, judged by the library's own answers."""

import io
import json

import pytest
from PIL import Image

import bocage
from tests.playground.levels import rows
from tests.support.learnt import BUNDLED, windows_of

pytestmark = pytest.mark.browser


def dropped(levels, name):
    levels.drop(name, (BUNDLED / name).read_bytes()).page.get_by_label(f"Remove {name}").wait_for()
    return levels.settle()


def test_bundled_examples_give_the_services_playable_level(opened):
    levels = opened().press("Meadows").settle()
    [level] = bocage.generate_levels(bocage.GenerateRequest(examples="meadows", problem="platformer", seed=7))["levels"]
    assert rows(levels) == level["dna"].splitlines()
    assert "Meets every target" in levels.stage.inner_text()
    assert "Problem" in levels.press("Remove meadows").settle().page.locator(".level-controls").inner_text()


def test_a_dropped_map_is_shown_in_its_dropped_tileset_and_outlasts_a_reload(opened):
    levels = dropped(dropped(opened(), "islands.tmx"), "islands.png")
    fields = {"examples": "islands", "seed": 7}
    in_art = bocage.export_levels(bocage.GenerateRequest(**fields, format="png", tileset_images="islands"))
    assert Image.open(io.BytesIO(in_art)).size == (44 * 16, 30 * 16)
    assert levels.download("PNG picture") == in_art
    assert levels.reload().download("Tiled map, XML") == bocage.export_levels(
        bocage.GenerateRequest(**fields, format="tmx")
    )


def test_the_level_is_filled_in_round_what_is_painted(opened):
    levels = opened(examples=[{"name": "crypts"}])
    board = levels.stage.locator(".learning .board")
    for key in ["ArrowRight"] * 9 + ["ArrowDown"] * 6 + ["K"]:
        board.press(key)
    assert rows(levels.press("Fill in round").settle())[6][9] == "K"
    assert windows_of(["\n".join(rows(levels))], 3) <= windows_of(
        (BUNDLED / "crypts.txt").read_text().split("\n\n")[1:], 3
    )


def test_a_painted_level_becomes_an_example(opened):
    own = "@.......\n.##..##.\n.##K.##.\n........\n.......X"
    levels = opened(pasted=own, fixed={"4,0": "e"}).press("Add this level").settle()
    answer = json.loads(levels.download("The run's levels"))
    assert {tile["letter"] for tile in answer["tiles"]} == {*"@.#KXe"}
