"""The parts of the frame, tried on the Quests tab because it is the quickest."""

import json
import os
import subprocess

import pytest

from tests.playground.driver import PHONE, Playground, fragment_of
from tests.support.server import serving

pytestmark = pytest.mark.browser

HUNT = 'kind: quest\nquest -> "Slay" 2..900 "{foe.s}."\nfoe -> wolf | rat\n'
WOLF = 'quest -> "Найди волка в тёмном лесу и принеси его шкуру"\r\n'


@pytest.fixture
def hunt(playground):
    return playground.open_with("quests", name="hunt", source=HUNT, seed=7)


def texts(playground):
    return playground.stage.locator(".prose").all_text_contents()


def has_focus(locator):
    return locator.evaluate("element => element === document.activeElement")


def test_a_designer_edits_mends_downloads_and_shares(hunt):
    before = texts(hunt)
    hunt.write(HUNT.replace("{foe.s}", "🐺 {fo.s}"))
    assert "Did you mean foe?" in hunt.diagnostics.first.inner_text()
    assert hunt.bench.locator(".editor-copy > :nth-child(2).error mark").inner_text() == "fo"
    assert "last good result" in hunt.banner.inner_text()
    assert texts(hunt) == before

    hunt.press("Go to line 2").page.keyboard.press("ArrowRight")
    hunt.page.keyboard.press("ArrowRight")
    hunt.page.keyboard.type("e")
    assert texts(hunt.settle()) == [text.replace(" wol", " 🐺 wol").replace(" rat", " 🐺 rat") for text in before]
    assert (hunt.diagnostics.count(), hunt.banner.inner_text()) == (0, "")

    assert hunt.download("Plain text").decode().splitlines() == texts(hunt)
    assert hunt.download("The grammar").decode() == hunt.editor.input_value()
    shared = hunt.afresh(hunt.link())
    assert (texts(shared), shared.editor.input_value()) == (texts(hunt), hunt.editor.input_value())


def test_an_empty_grammar_and_one_of_another_kind_are_explained(hunt):
    assert "empty" in hunt.write(" ").diagnostics.first.inner_text()
    assert "read as a tree grammar" in hunt.write("kind: tree\naxiom: F").diagnostics.first.inner_text()


def test_a_grammar_in_the_wrong_tab_is_opened_in_its_own(hunt):
    koch = "axiom: F\nF -> F+F-F-F+F\n"
    assert hunt.write(koch).diagnostics.count() == 1
    hunt.press("Open it in Trees").page.locator(".workbench:visible .trees").wait_for()
    assert (hunt.settle().editor.input_value(), hunt.is_stale, hunt.diagnostics.count()) == (koch, False, 0)


def test_two_windows_on_one_draft_each_keep_their_text(hunt):
    second = hunt.context.new_page()
    second.goto(f"{hunt.url}#quests")
    editor = second.get_by_label("Grammar", exact=True)
    editor.fill(HUNT.replace("Slay", "Feed"))
    hunt.page.wait_for_function("() => Object.values(localStorage).join().includes('Feed')")
    hunt.write(HUNT.replace("Slay", "Tame"))
    for page in (second, hunt.page):
        page.reload()
    assert "Feed" in editor.input_value()
    assert "Tame" in hunt.settle().editor.input_value()
    gists = hunt.press("Library").page.locator(".draft .gist").all_inner_texts()
    assert [gist.split('"')[1] for gist in gists] == ["Tame", "Feed"]


def test_each_let_has_a_control_and_a_value_outlasts_an_edit(playground):
    lets = 'let n = 2 in 1..9\nlet sky = "rain" in ["rain", "sun"]\nlet loud = false\nlet who = "Ada"\n'
    source = lets + 'kind: quest\nquest -> "{n} {sky} {loud} {who}"'
    control = playground.open_with("quests", source=source).bench.locator(".parameters").get_by_label
    control("n", exact=True).press("End")
    control("sky").select_option("sun")
    control("loud").check()
    control("who").fill("Bram")
    assert texts(playground.settle())[0] == "9 sun true Bram"
    assert texts(playground.write(source.replace("1..9", "1..5")))[0] == "2 sun true Bram"
    assert texts(playground.write(source))[0] == "9 sun true Bram"
    assert texts(playground.press("Reset").settle())[0] == "2 rain false Ada"


def test_a_seed_is_rolled_typed_or_taken_from_the_contact_sheet(hunt):
    first, seed = texts(hunt), hunt.bench.get_by_label("Seed", exact=True)
    assert texts(hunt.press("Re-roll").settle()) != first
    seed.fill("7")
    seed.press("Enter")
    assert texts(hunt.settle()) == first
    seed.fill("seven")
    seed.press("Enter")
    assert seed.input_value() == "7"
    assert "whole number" in hunt.page.locator("#toast").inner_text()

    tile = hunt.press("Contact sheet").page.locator(".tile", has_text="Seed 9")
    previewed = tile.locator(".snippet p").first.inner_text()
    tile.click()
    assert (seed.input_value(), texts(hunt.settle())[0]) == ("9", previewed)


def test_the_curl_command_fetches_the_bytes_of_the_download(playground, tmp_path):
    source = """kind: quest\nquest -> "it's $HOME `id` \\" é\\nJSON\\n" 1..900"""
    playground.open_with("quests", name="it's $mine", source=source, seed=3)
    for label, extension in {"JSON": "json", "JSON Lines": "jsonl", "Plain text": "txt"}.items():
        subprocess.run(
            ["sh", "-c", playground.curl(label)], cwd=tmp_path, env=os.environ | {"no_proxy": "*"}, check=True
        )
        assert (tmp_path / f"it-s-mine-3.{extension}").read_bytes() == playground.download(label)


def test_a_bad_link_explains_itself_and_spoils_no_draft(hunt):
    good = fragment_of("quests", source="a -> b")
    reasons = {
        good[:-9]: "cut short",
        "v1.!!!": "damaged",
        fragment_of("quests", seed=-1): "damaged",
        good.replace("v1.", "v2."): "newer Bocage",
        fragment_of("rivers"): "newer Bocage",
    }
    for fragment, reason in reasons.items():
        hunt.page.goto(f"{hunt.url}#{fragment}")
        assert reason in hunt.page.get_by_role("dialog").inner_text()
        hunt.press("Close").page.locator("dialog").wait_for(state="detached")
        assert hunt.editor.input_value() == HUNT


def test_a_draft_survives_a_reload_and_the_opening_of_a_library_grammar(hunt):
    mine = HUNT.replace("rat", "newt")
    shown = texts(hunt.write(mine).press("Re-roll").settle())
    hunt.page.reload()
    assert (texts(hunt.settle()), hunt.editor.input_value()) == (shown, mine)

    names = hunt.press("Library").page.locator(".tile", has_text="Names for people")
    names.locator(".snippet").click()
    hunt.bench.get_by_role("heading", name="names").wait_for()
    assert "person_name" in hunt.editor.input_value()
    hunt.press("Library").page.locator(".draft", has_text="hunt").click()
    assert (texts(hunt.settle()), hunt.editor.input_value()) == (shown, mine)


def test_a_file_is_opened_or_dropped(hunt):
    with hunt.page.expect_file_chooser() as asked:
        hunt.press("Library").page.get_by_text("Open a file").click()
    asked.value.set_files({"name": "old.txt", "mimeType": "", "buffer": WOLF.encode("cp1251")})
    hunt.bench.get_by_role("heading", name="old").wait_for()
    assert texts(hunt.settle())[0] == "Найди волка в тёмном лесу и принеси его шкуру"

    hunt.drop("new.json", b"PNG\0").banner.get_by_text("“new.json” is not a text file").wait_for()
    hunt.drop("new.json", json.dumps({"origin": "dropped"}).encode())
    hunt.bench.get_by_role("heading", name="new").wait_for()
    assert texts(hunt.settle())[0] == "dropped"


def test_the_keyboard_alone_will_do(hunt):
    keys = hunt.page.keyboard

    def tab_to(locator):
        for _ in range(60):
            keys.press("Tab")
            if has_focus(locator):
                return
        pytest.fail(f"The Tab key never reaches {locator}.")

    tab_to(hunt.editor)
    keys.press("Control+End")
    keys.type("foe -> newt : 999")
    keys.press("Control+Enter")
    assert "newts" in texts(hunt.settle())[0]
    assert hunt.bench.get_by_label("Seed", exact=True).input_value() != "7"

    menu = hunt.bench.locator(".menu")
    tab_to(menu.locator("summary"))
    keys.press("Enter")
    tab_to(menu.get_by_label("Download Plain text"))
    with hunt.page.expect_download():
        keys.press("Enter")
    keys.press("Enter")
    tab_to(hunt.stage.get_by_text("Derivation").first)
    assert menu.get_attribute("open") is None
    keys.press("Enter")
    tab_to(hunt.stage.get_by_label("Pin foe to newt"))
    keys.press("Enter")
    hunt.stage.get_by_label("Unpin foe").wait_for()
    keys.press("Tab")
    assert has_focus(hunt.stage.get_by_label("Unpin foe"))


def test_the_theme_is_the_systems_until_the_user_chooses(hunt):
    def is_dark():
        return hunt.page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 99")

    assert not is_dark()
    hunt.page.emulate_media(color_scheme="dark")
    hunt.page.locator('[data-theme="dark"]').wait_for()
    assert is_dark()
    hunt.press("Switch between light and dark").page.reload()
    hunt.settle()
    assert not is_dark()


def test_nothing_runs_off_a_phones_screen(playground):
    def overflow():
        boxes = "document.querySelectorAll('html, .stage, .toolbar, dialog')"
        return playground.page.evaluate(f"Math.max(...[...{boxes}].map(box => box.scrollWidth - box.clientWidth))")

    playground.page.set_viewport_size(PHONE)
    playground.open("quests").stage.locator(".prose").first.click()
    assert overflow() == 0
    for button in ("Analysis", "Library"):
        playground.press(button)
        assert overflow() == 0


def test_a_key_is_asked_for_again_once_the_prompt_is_closed_and_kept_out_of_commands(browser):
    key = "a-key-that-is-long-enough"
    with serving(until="/healthz", api_keys=key) as guarded:
        playground = Playground(browser, f"http://127.0.0.1:{guarded.port}/")
        for address in (playground.url, f"{playground.url}#{fragment_of('quests', source=HUNT)}"):
            playground.page.goto(address)
            playground.press("Close").page.locator("dialog").wait_for(state="detached")
            playground.page.get_by_role("button", name="Enter a key").wait_for()
        playground.press("Enter a key")
        for offered, prompt in (("wrong", "Ask whoever runs it"), (key, "not accepted")):
            playground.page.get_by_text(prompt).wait_for()
            playground.page.get_by_label("API key").fill(offered)
            playground.press("Use this key")
        assert texts(playground.settle())
        command = playground.curl("JSON")
        playground.close()
    assert "$BOCAGE_API_KEY" in command
    assert key not in command
    playground.excuse("401")
    assert playground.complaints == []


def test_a_download_that_has_failed_is_tried_again(hunt):
    hunt.context.set_offline(True)
    hunt.bench.locator(".menu summary").click()
    hunt.press("Download Plain text").banner.get_by_text("cannot be reached").wait_for()
    hunt.excuse("ERR_INTERNET_DISCONNECTED")
    assert not hunt.is_stale
    hunt.context.set_offline(False)
    with hunt.page.expect_download() as started:
        hunt.press("Try again")
    assert started.value.suggested_filename == "hunt-7.txt"


def test_a_browser_with_no_room_says_that_the_draft_is_not_saved(hunt):
    hunt.page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('full') } }")
    assert hunt.press("Re-roll").bench.locator(".toolbar .chip").inner_text() == "not saved"


def test_the_reference_opens_under_the_same_policy(playground):
    playground.page.goto(f"{playground.url}docs")
    assert playground.page.locator('[data-path="/v1/quests"]').first.inner_text().replace("\u200b", "") == "/v1/quests"
