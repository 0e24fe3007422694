import io
import json
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

import bocage
from tests.playground.driver import PHONE

pytestmark = pytest.mark.browser

QUICK = {"preset": "", "maximize": "", "algorithm": "genetic", "count": 2, "view": "level"}
SHOWN = "async image => [...new Uint8Array(await window.blobs.get(image.src).arrayBuffer())]"
KEEP_BLOBS = """{
    const create = URL.createObjectURL;
    window.blobs = new Map();
    URL.createObjectURL = (blob) => { const url = create(blob); blobs.set(url, blob); return url; };
}"""


@pytest.fixture
def opened(playground):
    """Opens the tab with these options, which by default are those of a small dungeon that is found at once."""
    playground.context.add_init_script(KEEP_BLOBS)
    return lambda **options: playground.open_with("levels", seed=7, options=QUICK | options)


def control(levels, label):
    return levels.bench.get_by_label(label, exact=True)


def enter(levels, label, value):
    control(levels, label).fill(str(value))
    control(levels, label).press("Enter")
    return levels.settle()


def rows(levels):
    return levels.download("Text").decode().splitlines()


def shown(levels):
    """The bytes of the large picture."""
    return bytes(levels.stage.locator(".picture img").first.evaluate(SHOWN))


def measures(levels):
    cells = (
        control(levels, "Measures")
        .locator("tr")
        .evaluate_all(
            "rows => rows.map(row => [row.cells[0].lastChild.data, row.cells[1].innerText, row.cells[2].innerText])"
        )
    )
    return {name: (wanted, value) for name, wanted, value in cells}


def generation(levels):
    return int(re.search(r"eneration (\d+)", control(levels, "Evolution").inner_text())[1])


def centre(levels, x, y, width, height):
    box = control(levels, "Fixed cells").bounding_box()
    return box["x"] + box["width"] * (x + 0.5) / width, box["y"] + box["height"] * (y + 0.5) / height


def test_it_opens_on_a_solved_dungeon_and_each_cell_of_the_map_shows_its_level(playground):
    playground.context.add_init_script(KEEP_BLOBS)
    levels = playground.open("levels")
    assert "Meets every target" in control(levels, "Measures").inner_text()
    assert measures(levels)["doors"] == ("= 2", "2")  # The preset's option, and not the listed default of none.
    assert control(levels, "Least doors").input_value() == "2"
    run = json.loads(levels.download("The run's levels"))
    solved = bocage.RenderRequest(problem="dungeon", dna=run["best"]["dna"], solution=True, format="svg")
    assert shown(levels) == bocage.render_level(solved)

    cells, elites = control(levels, "Elites").get_by_role("button"), run["archive"]["elites"]
    assert cells.count() == len(elites)
    chosen = next(number for number, elite in enumerate(elites) if elite["feasible"])
    levels.press("Level").settle()
    cells.nth(chosen).click()
    assert rows(levels.settle()) == elites[chosen]["dna"].splitlines()
    cells.nth(chosen).press("ArrowRight")
    across, up = elites[chosen]["cell"]
    [beside] = [elite for elite in elites if elite["cell"] == [across + 1, up]]
    assert rows(levels.settle()) == beside["dna"].splitlines()


def test_a_designer_changes_a_target_mends_a_refusal_and_shares(opened):
    levels = opened()
    first = shown(levels)
    enter(levels, "Most route", 5)
    levels.excuse("422")
    assert "The least route, 18, is above the most, 5." in levels.banner.inner_text()
    assert control(levels, "Most route").get_attribute("aria-invalid") == "true"
    assert shown(levels) == first

    enter(levels, "Most route", 40)
    enter(levels, "Least route", 33)
    assert levels.banner.inner_text() == ""
    assert shown(levels) != first
    wanted, route = measures(levels)["route"]
    assert wanted == "33 to 40"
    assert 33 <= json.loads(levels.download("Solution"))["length"] == int(route) <= 40

    best = rows(levels)
    second = rows(levels.press("Level 2").settle())
    assert second != best
    other = levels.afresh(levels.link())
    assert (rows(other), control(other, "Least route").input_value()) == (second, "33")


def test_targets_are_added_and_removed_and_their_text_stays_text(opened):
    levels = opened(problem="maze")
    enter(levels, "New target", "<b>path")
    enter(levels, "Least <b>path", 1)
    levels.excuse("422")
    assert "<b>path" in levels.banner.inner_text()
    assert levels.bench.locator(".controls b, .banner b").count() == 0
    levels.press("Remove <b>path").press("Remove path").settle()
    enter(levels, "New target", "regions * 3")
    enter(levels, "Least regions * 3", 1000)
    assert "Misses" in control(levels, "Measures").inner_text()
    found = measures(levels)
    assert found["regions * 3"] == ("≥ 1,000", str(3 * int(found["regions"][1])))
    assert found["path"][0] == ""


def test_cells_painted_by_mouse_and_keyboard_are_kept_and_mirrored(opened):
    levels = opened(view="paint")
    mouse = levels.page.mouse
    mouse.move(*centre(levels, 1, 3, 11, 7))
    mouse.down()
    mouse.move(*centre(levels, 4, 3, 11, 7))
    mouse.up()
    for key in ["ArrowUp", "ArrowUp", "@", "ArrowRight", "$", "Delete", "ArrowRight", "K"]:
        levels.page.keyboard.press(key)
    control(levels, "Symmetry").select_option("Left and right")
    levels.settle()
    assert '"fixed":"???????????\\n????@?K????\\n???????????\\n?####??????' in levels.curl("The run's levels")
    for seen in (levels, levels.afresh(levels.link())):
        level = rows(seen)
        assert (level[1][4], level[1][6], level[3][1:5], level[3][6:10]) == ("@", "K", "####", "####")
    assert '"fixed"' not in levels.press("Free 6 cells").settle().curl("The run's levels")


def test_a_queen_is_painted_by_touch_on_a_phone(opened):
    link = opened(problem="queens", view="paint", generations=200).link()
    phone = opened(problem="queens").afresh(link, viewport=PHONE, has_touch=True, color_scheme="dark")
    assert control(phone, "New target").bounding_box()["y"] < phone.stage.bounding_box()["y"]
    control(phone, "Fixed cells").scroll_into_view_if_needed()
    phone.page.touchscreen.tap(*centre(phone, 5, 2, 8, 8))
    phone.page.touchscreen.tap(*centre(phone, 0, 2, 8, 8))
    assert rows(phone.settle())[2] == "Q......."
    assert phone.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_run_that_is_stopped_and_goes_on_is_one_longer_run_and_a_link_keeps_its_place(opened):
    levels = opened(problem="maze", maximize="path", generations=3)
    assert generation(levels.press("Go on").settle()) == 6
    request = bocage.EvolveRequest(problem="maze", maximize="path", count=2, generations=6, seed=7)
    assert rows(levels) == bocage.evolve_levels(request)["best"]["dna"].splitlines()

    control(levels, "Generations").fill("100000")
    control(levels, "Generations").press("Enter")
    levels.stage.get_by_text(re.compile(r"Generation \d\d+ of 100000")).wait_for()
    stopped = generation(levels.press("Stop").settle())
    other = levels.afresh(levels.link())
    assert (generation(other), rows(other)) == (stopped, rows(levels))


def test_an_agent_judges_and_replays_and_every_format_is_a_download(opened):
    levels = opened(targets={"success_rate": {"min": 0.5}}, episodes=60, count=1, view="replay")
    played = json.loads(levels.download("Playtest figures"))
    assert float(measures(levels)["success_rate"][1]) == pytest.approx(played["success_rate"], abs=1e-3)
    assert "q_learning, 60 episodes" in control(levels, "Playtest").inner_text()
    assert (
        control(levels, "Learning curve").locator(".line").first.get_attribute("d").count("L")
        == len(played["curve"]) - 1
    )
    assert shown(levels) == levels.download("Replay")
    assert Image.open(io.BytesIO(shown(levels))).n_frames > 10
    assert b"<title>heat map" in shown(levels.press("Heat map").settle())

    for label in ("PNG picture", "Tiled tileset", "Heat map"):
        assert Image.open(io.BytesIO(levels.download(label))).format == "PNG"
    assert ElementTree.fromstring(levels.download("SVG picture")).tag.endswith("svg")
    assert json.loads(levels.download("Tiled map, JSON"))["width"] == 11
    tileset = ElementTree.fromstring(levels.download("Tiled map, XML")).find("tileset/image").get("source")
    assert f"-o '{tileset}'" in levels.curl("Tiled tileset")


def test_pasted_dna_is_measured_at_its_own_size_and_a_wrong_tile_is_placed(opened):
    levels = opened(view="dna", problemOptions={"width": 12})
    control(levels, "DNA").fill("@..K\n.<.X")
    levels.settle().excuse("422")
    assert "Row 2, column 2: < is not a tile" in levels.banner.inner_text()
    control(levels, "DNA").fill("@..K\n.#.X")
    assert measures(levels.settle())["route"] == ("≥ 6", "4")
    assert control(levels.afresh(levels.link()), "DNA").input_value() == "@..K\n.#.X"

    control(levels, "DNA").fill("...K\n.#.X")
    levels.settle().excuse("422")
    assert "it needs one start" in control(levels, "Playtest").inner_text()
    assert len(rows(levels.press("Back to breeding").settle())[0]) == 12


def reopen(levels, gist):
    levels.press("Drafts").page.locator(".draft", has_text=gist).click()
    return levels.settle()


def test_another_problem_leaves_targets_and_painted_cells_under_drafts(opened):
    levels = opened(targets={"route": {"min": 21}}, fixed={"0,0": "@"})
    for problem in ("Maze", "Queens"):
        control(levels, "Problem").select_option(problem)
    reopen(levels.settle(), "Dungeon, route 21.., 1 painted cell")
    assert (control(levels, "Least route").input_value(), rows(levels)[0][0]) == ("21", "@")
    assert levels.press("Drafts").page.locator(".draft").count() == 2  # The maze had no work to keep.


def test_going_back_to_breeding_leaves_typed_dna_under_drafts(opened):
    levels = opened(view="dna")
    control(levels, "DNA").fill("@..K\n.#.X")
    assert len(rows(levels.settle().press("Back to breeding").settle())) == 7
    assert control(reopen(levels, "DNA of your own"), "DNA").input_value() == "@..K\n.#.X"


def test_painting_a_start_moves_it(opened):
    levels = opened(view="paint", fixed={"5,5": "@"})
    control(levels, "Fixed cells").press("@")
    level = "".join(rows(levels.settle()))
    assert (level[0], level.count("@")) == ("@", 1)
    assert "-o 'dungeon-7-solution.json'" in levels.curl("Solution")


def test_a_playtest_that_is_never_won_says_so(opened):
    assert "No episode was won." in control(opened(pasted="@.#K\n..#X", episodes=20), "Playtest").inner_text()


def test_every_problem_is_bred_and_drawn(opened):
    levels = opened(generations=1, count=1)
    names = [problem["name"] for problem in bocage.list_problems()["problems"] if problem["name"] != "custom"]
    assert control(levels, "Problem").locator("option").all_inner_texts() == [name.title() for name in names]
    for name in names:
        control(levels, "Problem").select_option(name.title())
        assert levels.settle().banner.inner_text() == ""
        assert f"<title>{name}".encode() in shown(levels)
