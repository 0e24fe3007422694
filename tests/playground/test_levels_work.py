"""The Levels tab keeps what is pasted, painted and bred."""

import pytest

from tests.playground.levels import centre, generation, measures, rows

pytestmark = pytest.mark.browser

PUZZLE = "#######\n#@ $ .#\n#######"


def paste(levels, text):
    levels.control("DNA").fill(text)
    return levels.settle()


def counting_runs(levels):
    """A list that grows with each request to breed."""
    sent = []
    levels.page.on("request", lambda request: request.url.endswith("/evolve") and sent.append(request))
    return sent


def test_a_mistyped_level_is_marked_and_can_be_mended_after_a_reload(opened):
    levels = paste(opened(problem="sokoban", pasted=PUZZLE, view="dna"), PUZZLE.replace("$", "S"))
    for _ in range(2):
        assert (levels.is_stale, levels.value("DNA")) == (True, PUZZLE.replace("$", "S"))
        assert levels.stage.locator(".error mark").inner_text() == "S"
        assert (rows(levels), levels.filename) == (PUZZLE.splitlines(), "sokoban-own-level-last-good.txt")
        levels.reload()
    levels.press("Level").settle().press("Go to line 2").page.keyboard.press("Delete")
    levels.page.keyboard.type("$")
    assert (levels.settle().is_stale, measures(levels)["moves"][1]) == (False, "3")
    levels.excuse("422")


def test_cells_that_break_the_symmetry_can_be_mended_with_no_level_in_view(opened):
    levels = opened(view="paint", symmetry="left_right", fixed={"0,0": "#", "10,0": "."}).reload()
    levels.excuse("422")
    assert levels.banner.inner_text().startswith(("Fixed: ", "Symmetry: "))
    assert levels.stage.locator(".marks .sprite").count() == 2
    levels.control("Fixed cells").press("Delete")
    assert rows(levels.settle())[0][::10] == ".."


def test_a_level_of_another_problem_is_read_as_that_once_it_is_chosen(opened):
    levels = paste(opened(view="dna").press("Level 2").settle(), PUZZLE).reload()
    levels.excuse("422")
    levels.banner.get_by_text("Read it as Sokoban").wait_for()
    assert rows(levels.choose("Problem", "Sokoban")) == PUZZLE.splitlines()
    assert (levels.value("Width"), levels.control("Width").is_disabled()) == ("7", True)
    assert levels.press("Back to breeding").settle().reload().banner.inner_text() == ""


def test_the_level_holds_still_through_many_strokes(opened):
    levels = opened(view="paint")
    before, sent, mouse = rows(levels), counting_runs(levels), levels.page.mouse
    levels.press("Keep what is there")
    for y in (2, 3):
        mouse.move(*centre(levels, 1, y, 11, 7))
        mouse.down()
        mouse.move(*centre(levels, 5, y, 11, 7))
        mouse.up()
        levels.settle()
    assert (rows(levels.reload()), levels.is_stale, sent) == (before, True, [])
    after = rows(levels.press("Breed around the cells").settle())
    assert ([row[1:6] for row in after[2:4]], levels.is_stale) == ([row[1:6] for row in before[2:4]], False)


def test_painted_cells_outlast_a_smaller_board_and_freeing_them_can_be_undone(opened):
    levels = opened(view="paint", fixed={"0,0": "#", "10,6": "#"}).enter("Width", 9)
    assert "kept for a larger one: 1 painted cell" in levels.bench.inner_text()
    levels.enter("Width", 11).press("Free 2 cells").settle()
    assert levels.stage.locator(".marks .sprite").count() == 0
    assert levels.press("Undo").settle().stage.locator(".marks .sprite").count() == 2


def test_a_run_that_has_gone_on_outlasts_more_levels_a_reload_and_an_undo(opened):
    levels = opened(problem="maze", maximize="path", generations=3)
    picked = rows(levels.press("Go on").settle().press("Go on").settle().press("Level 2").settle())
    assert (generation(levels.enter("Levels", 3)), rows(levels)) == (9, picked)
    assert generation(levels.enter("Width", 10)) == 3
    sent = counting_runs(levels)
    assert (generation(levels.press("Undo").settle().reload()), rows(levels), sent) == (9, picked, [])


def test_a_number_of_crates_is_shown_only_where_it_is_held_to(opened):
    levels = opened(problem="sokoban")
    assert levels.value("Crates") == ""
    assert measures(levels.enter("Crates", 2))["crates"] == ("= 2", "2")


def test_text_that_is_exported_from_the_solution_can_be_pasted_back(opened):
    levels = opened(view="solution")
    text, before = levels.download("Text").decode(), measures(levels)
    assert measures(paste(levels.press("DNA").settle(), text)) == before
    assert levels.banner.inner_text() == ""


def test_a_dropped_collection_chooses_its_problem_and_offers_each_level(opened):
    collection = f"; First\n\n{PUZZLE}\n\n; Second\n\n########\n#@ $  .#\n########\n"
    levels = opened().drop("two.sok", collection.encode())
    levels.control("Level in the file").select_option(index=1)
    levels.excuse("422")
    assert (levels.settle().value("Problem"), measures(levels)["moves"][1]) == ("Sokoban", "4")
