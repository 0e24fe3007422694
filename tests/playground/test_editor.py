"""Undo, remedies, and what belongs to one grammar."""

import pytest

pytestmark = pytest.mark.browser

HUNT = 'kind: quest\nlet many = 2 in 1..9\nquest -> kill(target = foe) "Slay {many} {target.s}."\nfoe -> wolf | rat\n'
FEAST = 'kind: quest\nlet many = 3 in 1..9\nmeal -> "Bake {many} {dish.s}."\ndish -> pie | tart\n'

MISTAKES = {
    "a name, after wide and combining characters": ("quests", 'a -> "🐺e\u0301 {fo}"\nfoe -> x', "{foe}"),
    "an argument": ("quests", HUNT.replace("= foe", "= feo"), "target = foe"),
    "commas": ("quests", 'q -> "Take the {w}."\nw -> sword, axe, bow', "sword | axe | bow"),
    "a letter that does not draw": ("trees", "kind: tree\naxiom: A\nA -> A[+A]A\nangle: 20\niterations: 2", "draw: A"),
}


@pytest.mark.parametrize(("tab", "source", "cured"), MISTAKES.values(), ids=MISTAKES)
def test_a_remedy_is_one_click_and_can_be_undone(playground, tab, source, cured):
    playground.open_with(tab, source=source).bench.locator(".remedy").first.click()
    assert cured in playground.settle().editor.input_value()
    assert playground.diagnostics.count() == 0
    playground.page.keyboard.press("Control+Z")
    assert playground.editor.input_value() == source


def test_typing_and_a_drag_are_each_one_step_of_one_history(playground):
    playground.open_with("quests", source=HUNT).page.clock.set_fixed_time(0)
    playground.editor.press("Control+End")
    playground.page.keyboard.type("foe -> newt")
    for _ in range(3):
        playground.control("many").press("ArrowRight")
    assert playground.value("many, exactly") == "5"
    playground.page.keyboard.press("Control+Z")
    assert (playground.value("many, exactly"), playground.editor.input_value()) == ("2", HUNT + "foe -> newt")
    assert playground.press("Undo").editor.input_value() == HUNT
    assert playground.control("Undo").is_disabled()


def test_another_grammar_has_none_of_the_last_ones_options_and_leaves_it_a_draft(playground):
    options = {"start": "foe", "pins": {"foe": "rat"}, "count": 2}
    playground.open_with("quests", name="hunt", source=HUNT, params={"many": 7}, options=options)
    playground.write("").write(HUNT)
    assert (playground.value("Start rule"), playground.value("many")) == ("foe", "7")

    playground.write(FEAST)
    assert [text[:6] for text in playground.stage.locator(".prose").all_inner_texts()] == ["Bake 3"] * 2
    assert (playground.banner.inner_text(), playground.value("Name")) == ("", "untitled")
    assert (playground.reopen("hunt").value("Start rule"), playground.value("many")) == ("foe", "7")


def test_a_mistake_and_the_last_good_result_both_outlast_a_reload(playground):
    before = playground.open_with("quests", name="hunt", source=HUNT).download("Plain text")
    playground.write(HUNT.replace("{many}", "{many")).reload()
    assert (playground.is_stale, playground.diagnostics.count()) == (True, 1)
    assert (playground.download("Plain text"), playground.filename) == (before, "hunt-0-last-good.txt")


def test_with_no_good_result_an_export_says_that_there_is_none(playground):
    playground.open_with("quests", source='a -> "{b}"').bench.locator(".menu summary").click()
    playground.press("Download JSON").banner.get_by_text("There is no result to export").wait_for()


def test_a_whole_parameter_moves_by_ones_and_takes_no_fraction(playground):
    playground.open("quests").enter("level, exactly", 2.5)
    assert "whole number from 1 to 20" in playground.bench.locator(".complaint").inner_text()
    assert playground.value("level, exactly") == "3"
    playground.open_from_library("motives").control("depth").press("ArrowRight")
    assert playground.value("depth, exactly") == "2"


def test_a_parameter_that_follows_another_shows_the_value_in_force(playground):
    playground.open_with("quests", source='kind: quest\nlet a = 2 in 1..9\nlet b = a * 2\nq -> "{b}"')
    assert playground.enter("a, exactly", 5).value("b") == playground.stage.locator(".prose").first.inner_text() == "10"
