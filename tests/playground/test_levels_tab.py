import io
import json
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

import bocage
from tests.playground.driver import PHONE
from tests.playground.levels import KEEP_BLOBS, centre, generation, measures, rows, shown

pytestmark = pytest.mark.browser


def test_it_opens_on_a_solved_dungeon_and_each_cell_of_the_map_shows_its_level(playground):
    playground.context.add_init_script(KEEP_BLOBS)
    levels = playground.open("levels")
    assert "Meets every target" in levels.control("Measures").inner_text()
    assert measures(levels)["doors"] == ("= 2", "2")  # The preset's option, and not the listed default of none.
    assert levels.control("Least doors").input_value() == "2"
    run = json.loads(levels.download("The run's levels"))
    solved = bocage.RenderRequest(problem="dungeon", dna=run["best"]["dna"], solution=True, format="svg")
    assert shown(levels) == bocage.render_level(solved)

    cells, elites = levels.control("Elites").get_by_role("button"), run["archive"]["elites"]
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
    levels.enter("Most route", 5)
    levels.excuse("422")
    assert "Most route: It is 5, which is below Least route, 18." in levels.banner.inner_text()
    assert levels.control("Most route").get_attribute("aria-invalid") == "true"
    assert shown(levels) == first

    levels.enter("Most route", 40)
    levels.enter("Least route", 33)
    assert levels.banner.inner_text() == ""
    assert shown(levels) != first
    wanted, route = measures(levels)["route"]
    assert wanted == "33 to 40"
    assert 33 <= json.loads(levels.download("Solution"))["length"] == int(route) <= 40

    best = rows(levels)
    second = rows(levels.press("Level 2").settle())
    assert second != best
    other = levels.afresh(levels.link())
    assert (rows(other), other.control("Least route").input_value()) == (second, "33")


def test_targets_are_added_and_removed_and_their_text_stays_text(opened):
    levels = opened(problem="maze")
    levels.enter("New target", "<b>path")
    levels.enter("Least <b>path", 1)
    levels.excuse("422")
    assert "<b>path" in levels.banner.inner_text()
    assert levels.bench.locator("b", has_text=re.compile("^path")).count() == 0
    levels.press("Remove <b>path").press("Remove path").settle()
    levels.enter("New target", "regions * 3")
    levels.enter("Least regions * 3", 1000)
    assert "Misses" in levels.control("Measures").inner_text()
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
    levels.control("Symmetry").select_option("Left and right")
    levels.settle()
    assert '"fixed":"???????????\\n????@?K????\\n???????????\\n?####??????' in levels.curl("The run's levels")
    for seen in (levels, levels.afresh(levels.link())):
        level = rows(seen)
        assert (level[1][4], level[1][6], level[3][1:5], level[3][6:10]) == ("@", "K", "####", "####")
    assert '"fixed"' not in levels.press("Free 6 cells").settle().curl("The run's levels")


def test_a_queen_is_painted_by_touch_on_a_phone(opened):
    link = opened(problem="queens", view="paint", generations=200).link()
    phone = opened(problem="queens").afresh(link, viewport=PHONE, has_touch=True, color_scheme="dark")
    assert phone.control("New target").bounding_box()["y"] < phone.stage.bounding_box()["y"]
    for column in (5, 0):  # Each tap waits until the board has stopped moving.
        box = phone.settle().control("Fixed cells").bounding_box()
        spot = {"x": box["width"] * (column + 0.5) / 8, "y": box["height"] * 2.5 / 8}
        phone.control("Fixed cells").tap(position=spot)
    assert rows(phone.settle().press("Breed around the cells").settle())[2] == "Q......."
    assert phone.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_run_that_is_stopped_and_goes_on_is_one_longer_run_and_a_link_keeps_its_place(opened):
    levels = opened(problem="maze", maximize="path", generations=3)
    assert generation(levels.press("Go on").settle()) == 6
    request = bocage.EvolveRequest(problem="maze", maximize="path", count=2, generations=6, seed=7)
    assert rows(levels) == bocage.evolve_levels(request)["best"]["dna"].splitlines()

    levels.control("Generations").fill("100000")
    levels.control("Generations").press("Enter")
    levels.stage.get_by_text(re.compile(r"Generation \d\d+ of 100000")).wait_for()
    levels.page.get_by_role("button", name="Stop").dblclick()
    stopped = generation(levels.settle())
    assert levels.value("Generations") == str(stopped)
    other = levels.afresh(levels.link())
    assert (generation(other), rows(other)) == (stopped, rows(levels))


def test_an_agent_judges_and_replays_and_every_format_is_a_download(opened):
    levels = opened(targets={"success_rate": {"min": 0.5}}, episodes=60, count=1, view="replay")
    played = json.loads(levels.download("Playtest figures"))
    assert float(measures(levels)["success_rate"][1]) == pytest.approx(played["success_rate"], abs=1e-3)
    assert "q_learning, 60 episodes" in levels.control("Playtest").inner_text()
    assert (
        levels.control("Learning curve").locator(".line").first.get_attribute("d").count("L")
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
    levels.control("DNA").fill("@..K\n.<.X")
    levels.settle().excuse("422")
    assert "< is not a tile" in levels.banner.inner_text()
    assert levels.stage.locator(".editor-copy > :nth-child(2).error mark").inner_text() == "<"
    levels.control("DNA").fill("@..K\n.#.X")
    assert measures(levels.settle())["route"] == ("≥ 6", "4")
    assert levels.afresh(levels.link()).control("DNA").input_value() == "@..K\n.#.X"

    levels.control("DNA").fill("...K\n.#.X")
    levels.settle().excuse("422")
    assert "it needs one start" in levels.control("Playtest").inner_text()
    assert len(rows(levels.press("Back to breeding").settle())[0]) == 12


def test_another_problem_leaves_targets_and_painted_cells_under_drafts(opened):
    levels = opened(targets={"route": {"min": 21}}, fixed={"0,0": "@"})
    for problem in ("Maze", "Queens"):
        levels.control("Problem").select_option(problem)
    levels.settle().reopen("Dungeon, route 21.., 1 painted cell")
    assert (levels.control("Least route").input_value(), rows(levels)[0][0]) == ("21", "@")
    assert levels.drafts().count() == 2  # The maze had no work to keep.


def test_going_back_to_breeding_leaves_typed_dna_under_drafts(opened):
    levels = opened(view="dna")
    levels.control("DNA").fill("@..K\n.#.X")
    assert len(rows(levels.settle().press("Back to breeding").settle())) == 7
    assert levels.reopen("DNA of your own").control("DNA").input_value() == "@..K\n.#.X"


def test_painting_a_start_moves_it(opened):
    levels = opened(view="paint", fixed={"5,5": "@"})
    levels.control("Fixed cells").press("@")
    level = "".join(rows(levels.settle().press("Breed around the cells").settle()))
    assert (level[0], level.count("@")) == ("@", 1)
    assert "-o 'dungeon-7-solution.json'" in levels.curl("Solution")


def test_a_playtest_that_is_never_won_says_so(opened):
    assert "No episode was won." in opened(pasted="@.#K\n..#X", episodes=20).control("Playtest").inner_text()


def test_every_problem_is_bred_and_drawn(opened):
    levels = opened(generations=1, count=1)
    names = [problem["name"] for problem in bocage.list_problems()["problems"] if problem["name"] != "custom"]
    assert levels.control("Problem").locator("option").all_inner_texts() == [name.title() for name in names]
    pictures = set()
    for name in names:
        levels.control("Problem").select_option(name.title())
        assert levels.settle().banner.inner_text() == ""
        title = "dungeon" if name == "mission" else name  # A mission is drawn just as `/v1/dungeons` draws it.
        assert f"<title>{title}".encode() in shown(levels)
        pictures.add(shown(levels))
    assert len(pictures) == len(names)
