"""The rules for work and for truth, tried on every row of the page's table of tabs. Nothing here knows a tab."""

import pytest

from tests.playground.driver import IN_SIGHT, LAPTOP, PHONE, TABS, fragment_of, state_of

pytestmark = [pytest.mark.browser, pytest.mark.parametrize("tab", TABS)]

CONTROLS = "input:visible:enabled, select:visible, textarea:visible"
NUMBERS = ".controls [type=number]:visible:enabled"
READ = """(all) => all.map((one) => [one.ariaLabel, one.type === "checkbox" ? one.checked : one.value])"""
COVERED = """(stage) => {
    stage.scrollIntoView({ block: "start" });
    const { left, top, right, bottom } = stage.getBoundingClientRect();
    const above = new Set();
    for (let y = Math.max(top, 0) + 12; y < Math.min(bottom, innerHeight); y += 20) {
        for (let x = left + 4; x < right; x += 20) {
            const [first, ...under] = document.elementsFromPoint(x, y);
            const canvas = under.find((element) => element.matches("canvas"));
            if (canvas || !(stage.contains(first) || first.contains(stage))) above.add(first.className);
        }
    }
    return [...above];
}"""


def work(playground):
    """What the user has: the state that a link holds, and what every control shows."""
    return state_of(playground.settle().link()), playground.bench.locator(CONTROLS).evaluate_all(READ)


def start(playground, tab):
    """A new draft. It is the tab's starter, which is quicker to draw than what the tab opens on."""
    playground.open_with(tab)
    return playground.open_from_library("Start your own")


def nudge(playground):
    """Changes the first number among the controls."""
    box = playground.bench.locator(NUMBERS).first
    return playground.enter(box.get_attribute("aria-label"), int(float(box.input_value())) - 1)


def first_format(playground):
    return playground.bench.locator(".menu .save").first.get_attribute("aria-label").removeprefix("Download ")


def test_work_outlasts_all_that_a_day_brings(playground, tab):
    mine = work(nudge(start(playground, tab)))

    playground.open_from_library("Start your own")
    assert work(playground) != mine
    assert work(playground.pick(playground.drafts().first.locator(".draft"))) == mine

    if playground.editor.is_visible():
        playground.write(playground.editor.input_value() + "# Mine.\n")
    mine = work(playground.enter("Name", "My own"))
    assert work(playground.reload()) == mine

    playground.follow(f"{playground.url}#{fragment_of(tab, name='Theirs', seed=3)}")
    assert playground.value("Name") == "Theirs"
    row = playground.drafts().filter(has_text="My own")
    row.get_by_text("Delete", exact=True).dblclick()
    assert row.locator(".draft").is_disabled()
    assert playground.reload().drafts().filter(has_text="My own").count() == 0
    playground.page.get_by_text("1 deleted draft").click()
    playground.press("Undo deleting the draft My own").press("Close")
    assert work(playground.reopen("My own")) == mine

    playground.drop("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0").banner.get_by_text("photo.png").wait_for()
    playground.complaints[:] = [complaint for complaint in playground.complaints if "422" not in complaint]
    assert (work(playground), playground.is_stale) == (mine, False)

    playground.context.set_offline(True)
    offline = work(nudge(playground))
    playground.excuse("ERR_INTERNET_DISCONNECTED")
    assert (offline != mine, playground.is_stale) == (True, True)
    playground.context.set_offline(False)
    playground.bench.get_by_text("Out of date").wait_for(state="hidden")
    assert work(playground)[0] == work(playground.reload())[0] == offline[0]

    assert work(playground.press("Undo")) == mine
    playground.page.keyboard.press("Control+Shift+Z")
    assert work(playground)[0] == offline[0]


def test_what_is_shown_is_so(playground, tab):
    label = first_format(start(playground, tab))
    good, before = playground.download(label), work(playground)

    box = playground.bench.locator(NUMBERS).first
    name = box.get_attribute("aria-label")
    box.press_sequentially("e")
    box.press("Enter")
    assert "was not taken" in playground.bench.locator(".complaint").inner_text()
    assert work(playground) == before

    # Whatever the tab asks for next is refused, in the name of that control's field.
    field, title = box.evaluate(
        "box => Object.values((({field, label}) => ({field, label}))(box.closest('[data-field]').dataset))"
    )
    refusal = {"detail": "No.", "errors": [{"field": field.split()[0], "message": "It will not do."}]}
    playground.page.route("**/v1/**", lambda route: route.fulfill(status=422, json=refusal))
    nudge(playground).excuse("422")
    playground.page.unroute("**/v1/**")
    assert playground.banner.inner_text().startswith(f"{title}: It will not do. This is the last good result.")
    assert playground.control(name).get_attribute("aria-invalid") == "true"
    assert playground.is_stale
    assert playground.stage.locator(".output:visible").first.evaluate("one => getComputedStyle(one).opacity") < "1"
    assert playground.download(label) == good
    assert "-last-good." in playground.filename

    assert (work(playground.press("Go back to it")), playground.is_stale) == (before, False)


def test_nothing_covers_the_result_or_runs_off_the_screen(playground, tab):
    start(playground, tab).context.set_offline(True)
    nudge(playground).excuse("ERR_INTERNET_DISCONNECTED")  # So that there is a message, too.
    assert playground.banner.get_by_text("Try again").evaluate(IN_SIGHT)
    for size in (LAPTOP, PHONE):
        playground.page.set_viewport_size(size)
        assert playground.stage.evaluate(COVERED) == []
        overflows = "boxes => boxes.map((box) => box.scrollWidth - box.clientWidth)"
        assert max(playground.page.locator("html, .stage, .toolbar").evaluate_all(overflows)) == 0
