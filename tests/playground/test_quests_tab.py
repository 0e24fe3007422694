import json

import pytest

pytestmark = pytest.mark.browser

FEARS = """kind: quest
quest -> kill(target = foe) "The {giver} fears {target.s}."
giver -> beggar {land: swamp} | queen {land: [swamp, town]}
foe -> rat {land: swamp} | thief {land: town} | wyrm {land: swamp} : 0
pair giver with foe by land
"""


@pytest.fixture
def fears(playground):
    return playground.open_with("quests", source=FEARS, seed=7)


def found(within, selector):
    return within.locator(selector).all_text_contents()


def texts(playground):
    return found(playground.stage, ".prose")


def pin(playground, rule, text):
    playground.stage.get_by_label(f"Pin {rule} to {text}").first.click()
    playground.stage.get_by_label(f"Unpin {rule}").wait_for()
    return playground.settle()


def test_a_table_is_dropped_on_its_rule_and_a_pick_is_drawn_again(fears):
    fears.drop("givers.csv", b"name;land\nmonk;swamp\nabbot;swamp\n")
    fears.stage.get_by_text("Table for giver").wait_for()
    before = texts(fears.settle())
    assert {text.split()[1] for text in before} == {"monk", "abbot"}
    fears.stage.get_by_label("Draw giver again").first.click()
    assert all(old != new for old, new in zip(before, texts(fears.settle()), strict=True))


def test_the_language_is_switched(playground):
    playground.open("quests").enter("Language", "de")
    assert all("Dafür gibt es" in text for text in texts(playground.settle()))


def test_a_campaign_is_shown_as_its_graph(playground):
    playground.open("quests").open_from_library("saga")
    quests = json.loads(playground.settle().download("JSON"))["quests"]
    assert found(playground.stage, ".campaign text") == [quest["fields"]["title"] for quest in quests]
    assert playground.stage.locator(".campaign path").count() == sum(len(quest["after"]) for quest in quests)


def test_the_page_opens_on_cards_that_show_what_the_service_gives(playground):
    quests = json.loads(playground.open("quests").download("JSON"))["quests"]
    cards = playground.stage.locator(".quest").all()
    assert len(cards) == 6
    for card, quest in zip(cards, quests, strict=True):
        assert found(card, "h2, .prose, .quest-field p") == [
            quest["fields"]["title"],
            quest["text"],
            quest["fields"]["offer"],
        ]
        assert found(card, ".steps b") == [step["action"] for step in quest["steps"]]


def test_one_click_starts_a_grammar_of_your_own(fears):
    fears.press("New").bench.get_by_role("heading", name="untitled").wait_for()
    assert fears.settle().diagnostics.count() == 0
    fears.page.keyboard.press("Control+End")
    fears.page.keyboard.type("foe -> ogre : 999")
    assert "ogres" in texts(fears.settle())[0]


def test_a_click_unfolds_the_derivation_whose_rows_lead_to_their_words_and_lines(fears):
    card = fears.stage.locator(".quest").first
    card.locator(".prose").click()
    row = card.locator("button.expansion", has_text="giver")
    row.click()
    assert found(card, ".prose mark") == [texts(fears)[0].split()[1]]
    assert fears.editor.evaluate("box => box.value.slice(box.selectionStart)").startswith(found(row, "span")[0])
    fears.write(FEARS.replace("fears", "dreads"))
    assert "dreads" in card.locator(".expansion").first.inner_text()


def test_a_pin_holds_and_can_be_taken_out_once_an_edit_has_broken_it(fears):
    assert {text.split()[1] for text in texts(fears)} == {"beggar", "queen"}
    assert set(texts(pin(fears, "giver", "beggar"))) == {"The beggar fears rats."}
    assert fears.write(FEARS.replace("beggar", "monk")).banner.inner_text().startswith("The pin on giver: ")
    fears.excuse("422")
    assert fears.bench.locator(".diagnostic.error").count() == 0
    assert {text.split()[1] for text in texts(fears.press("Unpin").settle())} == {"monk", "queen"}


def test_a_pick_with_no_fixed_text_is_pinned_by_its_id(playground):
    source = 'kind: quest\nquest -> giver\ngiver -> "{who} the cook" {id: cook} | "{who} the smith" {id: smith}\n'
    playground.open_with("quests", source=source + "who -> Ada | Bram", options={"count": 24})
    assert set(texts(pin(playground, "giver", "Ada the cook"))) == {"Ada the cook", "Bram the cook"}


def test_the_analysis_has_the_count_the_variety_and_each_pairings_grid(fears):
    stage = fears.press("Analysis").stage
    assert found(stage, ".analysis h2") == ["3 results", "giver with foe"]
    assert found(stage, ".variety th") == ["giver", "foe"]
    assert found(stage, ".pairing th") == ["rat", "thief", "wyrm", "beggar", "queen"]
    fits = stage.locator(".pairing tbody td").evaluate_all("cells => cells.map(cell => cell.ariaLabel === 'fits')")
    assert fits == [True, False, True, True, True, True]
    assert "wyrm" in found(stage, ".unused li")[0]
    assert found(fears.write("kind: quest\na -> n n n n n n\nn -> 1..2000").stage, ".total") == [
        "6.4 \u00d7 1019 results"
    ]


def test_the_count_and_the_mode_are_chosen(fears):
    assert len(texts(fears.enter("How many", 24))) == 24
    assert len(set(texts(fears.choose("Mode", "with no repeats")))) == len(texts(fears)) == 3
    assert found(fears.stage, ".the-end") == ["That is all of them."]
    assert "Mode: An endless grammar" in fears.write("kind: quest\na -> x a | y").banner.inner_text()
    assert texts(fears.press("Draw in order").settle())[:3] == ["y", "x y", "x x y"]


def test_any_number_is_downloaded_though_only_the_first_are_shown(playground):
    playground.open_with("quests", source="kind: quest\na -> 1..90000").enter("How many", 2500)
    lines = playground.download("Plain text").decode().splitlines()
    assert (len(lines), lines[:100]) == (2500, texts(playground))
    assert found(playground.stage, ".the-end") == ["These are the first 100. Export has all 2,500."]
    assert playground.enter("How many", 10**7).banner.inner_text().startswith("How many: This service gives at most")


def test_two_picks_that_are_pinned_at_once_both_hold(fears):
    buttons = [
        fears.stage.get_by_label(label).first.element_handle() for label in ("Pin giver to queen", "Pin foe to rat")
    ]
    fears.page.evaluate("buttons => buttons.forEach((button) => button.click())", buttons)
    assert set(texts(fears.settle())) == {"The queen fears rats."}


def test_pins_that_nothing_fits_are_blamed_and_not_the_grammar(playground):
    playground.open_with("quests", source=FEARS, options={"pins": {"giver": "beggar", "foe": "thief"}})
    playground.excuse("422")
    assert playground.banner.inner_text().startswith("Pins: No result has all of them.")
    assert playground.bench.locator(".diagnostic.error").count() == 0
    assert len(texts(playground.press("Unpin").settle())) == 6


def test_a_start_rule_that_has_gone_is_blamed_and_not_the_grammar(fears):
    assert set(texts(fears.enter("Start rule", "giver"))) == {"beggar", "queen"}
    fears.write(
        FEARS.replace("giver -> ", "asker -> ").replace("{giver}", "{asker}").replace("pair giver", "pair asker")
    )
    fears.excuse("422")
    assert fears.banner.inner_text().startswith("Start rule: The grammar has no rule giver.")
    assert fears.control("Start rule").get_attribute("aria-invalid") == "true"
    assert fears.bench.locator(".diagnostic.error").count() == 0
    assert "fears" in texts(fears.press("Use the grammar's start").settle())[0]


def test_a_pairings_grid_has_every_alternative_however_many_and_however_alike(playground):
    followers = " | ".join(f"f{number} {{land: a}}" for number in range(120))
    source = f"""kind: quest
quest -> one other
one -> twin {{land: a}} | twin {{land: b}}
other -> lonely {{land: c}} | bee {{land: b}} | {followers}
pair one with other by land
"""
    stage = playground.open_with("quests", source=source, options={"view": "analysis"}).stage
    assert found(stage, ".pairing tbody th") == ["twin", "twin"]
    assert found(stage, ".pairing th.refusal") == ["lonely"]
    assert [row.locator(".fits").count() for row in stage.locator(".pairing tbody tr").all()] == [98, 1]
    assert found(playground.press("Columns after").stage, ".pairing thead th")[-1] == "f119"


def test_the_library_lists_a_grammar_of_levels_under_levels_only(fears):
    fears.drafts()
    fears.page.locator(".tile", has_text="village").wait_for()
    assert "foothills" not in found(fears.page, ".tile > strong")


def test_a_very_deep_derivation_is_cut_short(playground):
    source = "kind: quest\nquest -> a(900)\na(n > 0) -> x a(n - 1)\na(0) -> y"
    playground.open_with("quests", source=source, options={"count": 1}).stage.get_by_text("Derivation").click()
    assert playground.stage.locator(".derivation li").last.inner_text() == "And 502 others."


def test_a_tracery_grammar_runs_from_its_origin_or_another_start(playground):
    story = {"origin": "#[hero:#name#]story#", "story": "#hero# met #hero#'s twin.", "name": ["Ada", "Bram"]}
    playground.open_with("quests", source=json.dumps(story, indent=1), options={"count": 24})
    assert set(texts(playground)) == {"Ada met Ada's twin.", "Bram met Bram's twin."}
    start = playground.stage.get_by_label("Start rule")
    start.fill("name")
    start.press("Enter")
    assert set(texts(playground.settle())) == {"Ada", "Bram"}


def test_markup_in_a_grammar_shows_as_its_characters(playground):
    markup = "<script>alert(1)</script></svg><img src=x>"
    source = f"""kind: quest
let said = "{markup}" in ["{markup}", "x"]  # {markup}
quest -> say(what = one) "{{other}}"
one -> "{markup}"
other -> "{markup}"
title -> one
offer -> one
fields: title, offer
pair one with other by sort
"""
    playground.open_with("quests", name=markup, source=source, options={"count": 1})
    pin(playground, "one", markup).stage.get_by_text("Derivation").click()
    playground.stage.locator(".derivation").wait_for()
    assert playground.value("Name") == markup
    places = [".parameters option", ".parameters small", ".quest h2", ".prose", ".quest-field p"]
    for selector in [*places, ".picks span", ".held span", ".expansion span"]:
        assert found(playground.bench, selector)[0] == markup
    assert found(playground.press("Analysis").stage, ".pairing th") == [markup, markup]
    assert markup in playground.press("Contact sheet").page.locator(".snippet").first.inner_text()
    assert playground.page.locator("body script, main img, dialog img").count() == 0
