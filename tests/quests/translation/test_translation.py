"""One seed is one quest in every language."""

import re
import subprocess
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po

import bocage
from tests.support.text import check, quests, refusal, text, texts

GERMAN = Path(__file__).parents[3] / "grammars/quests/village.de.po"
HUNT = 'let n = 2\nquest -> kill(count = n, target = foe) "Kill {count} {target.counted(count)}."\nfoe -> wolf {id: w}'
KILL = "Kill {count} {target.counted(count)}."


def exported(grammar, locale="de", translation=None):
    return bocage.export_translation(bocage.QuestsRequest(grammar=grammar, locale=locale, translation=translation))


def po(grammar, words, locale="de"):
    """The file as a translator would hand it back."""
    catalog = read_po(BytesIO(exported(grammar, locale)))
    for message in catalog:
        message.string = words.get(message.id, "") if message.id else message.string
    write_po(written := BytesIO(), catalog)
    return written.getvalue().decode()


def village(count=60, **fields):
    return bocage.generate_quests(bocage.QuestsRequest(library="village", seed=2, count=count, **fields))["quests"]


def without_words(value):
    if isinstance(value, dict):
        return {name: without_words(one) for name, one in value.items() if name not in ("text", "symbols", "fields")}
    return [*map(without_words, value)] if isinstance(value, list) else value


def test_polish_counts_its_wolves():
    polish = po(HUNT, {KILL: "{count} {target.counted(count)}", "wolf": "wilk {few: wilki, many: wilków}"}, "pl")
    counted = [text(HUNT, translation=polish, params={"n": n}) for n in (1, 2, 5, 12, 22)]
    assert counted == ["1 wilk", "2 wilki", "5 wilków", "12 wilków", "22 wilki"]


def test_english_counts_without_tags():
    assert [text(HUNT, params={"n": n}) for n in (1, 2)] == ["Kill 1 wolf.", "Kill 2 wolves."]


@pytest.mark.parametrize(("season", "level"), [("spring", 1), ("summer", 10), ("autumn", 3), ("winter", 20)])
def test_the_german_village_is_the_english_one_in_other_words(season, level):
    english, german = (
        village(params={"season": season, "level": level}, tree=True, locale=one) for one in (None, "de-AT")
    )
    assert without_words(german) == without_words(english)
    for quest in german:
        said = " ".join([quest["text"], *quest["fields"].values(), quest["tree"]["text"]])
        assert not re.search(r"[{}]|  | [.,]|\b(the|and|of|to|is|you)\b", said), said


def test_the_german_is_whole_up_to_date_and_says_who_made_it():
    assert bocage.check_grammar(bocage.CheckRequest(library="village", locale="de"))["diagnostics"] == []
    fresh = read_po(BytesIO(bocage.export_translation(bocage.QuestsRequest(library="village", locale="de"))))
    assert (fresh.obsolete, [one.id for one in fresh if one.fuzzy or not one.string]) == ({}, [])
    assert "model-made" in fresh.header_comment


def test_a_translation_reorders_drops_and_agrees():
    grammar = """quest -> "{foe} meets {foe} {mood}" tail("big {giver}") giver\ntail(x) -> "by {x}, a {giver.trade}"
foe -> cat | dog\nmood -> sadly\ngiver -> Ann {trade: smith}\nkeep: giver\ndistinct: foe"""
    words = {
        "{foe} meets {foe_2} {mood} {tail} {giver}": "{foe_2.dative} begegnet {foe} {tail}",
        "by {x}, a {giver.trade}": 'bei {x}, {= if(giver.gender == "f", "der", "dem")} {giver.trade}',
        "big {giver}": 'der "großen" {giver}',
        "cat": "Katze {dative: der Katze}",
        "dog": "Hund {dative: dem Hund}",
        "sadly": "traurig",
        "Ann": "Anna {gender: f}",
        "smith": "Schmiedin",
    }
    said = texts(grammar, mode="ordered", translation=po(grammar, words))
    assert said == ['dem Hund begegnet Katze bei der "großen" Anna, der Schmiedin']


def test_things_from_rules_bring_their_own_words():
    german = po(HUNT, {KILL: "Töte {count} {target.counted(count)}."})
    assert text(HUNT, translation=german, rules={"foe": "name,s\nBär,Bären"}) == "Töte 2 Bären."


def test_a_cast_is_worded_alike_when_a_campaign_goes_on():
    grammar = 'quest -> "{hero.dative}" 1..999\nhero -> "Sir {name}" {dative: x}\nname -> Al | Bo\nkeep: global hero'
    german = po(
        grammar,
        {
            "Sir {name}": "Herr {name} {dative: dem Herrn}",
            "{hero.dative} {number}": "{hero}, {hero.dative}",
            "Al": "A",
            "Bo": "B",
        },
    )
    fields = {"grammar": grammar, "mode": "campaign", "translation": german, "seed": 1}
    first = bocage.generate_quests(bocage.QuestsRequest(**fields))
    later = bocage.generate_quests(bocage.QuestsRequest(**fields | {"seed": 2, "cast": first["cast"]}))
    assert later["quests"][0]["text"] == first["quests"][0]["text"]
    assert first["cast"]["hero"][0]["text"].startswith("Sir ")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ({KILL: "Töte."}, r"Line \d+: The `de` for `wolf`, of `foe`, is missing"),
        ({KILL: "Töte {target.s}.", "wolf": "Wolf"}, r"Line \d+.*`s` is an English modifier.*`Wolf` has no tag `s`"),
        ({KILL: "Töte {foe}.", "wolf": "Wolf"}, r"Line \d+.*would have to draw `foe`"),
        ({KILL: "Töte {= 1..3}.", "wolf": "Wolf"}, r"Line \d+.*A range cannot be used here"),
        ({KILL: "Töte {target.", "wolf": "Wolf"}, r"Line \d+.*has no partner"),
    ],
)
def test_a_mistake_names_its_entry(words, said):
    assert re.search(said, refusal(bocage.InvalidField, HUNT, translation=po(HUNT, words)).detail)


def test_a_locale_needs_its_translation():
    assert "no `fr` translation" in refusal(bocage.InvalidField, HUNT, locale="fr").detail
    assert "`Language` is `de`" in refusal(bocage.InvalidField, HUNT, locale="fr", translation=po(HUNT, {})).detail
    assert "Line 1 is not gettext" in refusal(bocage.InvalidField, HUNT, locale="de", translation="wolf,Wolf").detail
    assert quests(HUNT, locale="en-GB") == quests(HUNT)


def test_check_lists_every_missing_entry_and_form():
    grammar = HUNT + " | rat | bat | cat"
    polish = po(grammar, {KILL: KILL, "wolf": "wilk {few: wilki}"}, "pl")
    found = check(grammar, translation=polish)["diagnostics"]
    assert [one["code"] for one in found] == ["missing-form", *["missing-translation"] * 3]
    assert "`many`" in found[0]["message"]


def test_exporting_again_keeps_what_was_translated_and_marks_what_changed():
    changed = HUNT.replace("Kill {", "Now kill {") + " | rat"
    updated = exported(changed, translation=po(HUNT, {KILL: "Töte.", "wolf": "Wolf"}))
    entries = [(one.context, one.string, one.fuzzy) for one in read_po(BytesIO(updated)) if one.id]
    assert entries == [("quest", "Töte.", True), ("foe", "Wolf", False), ("foe", "", False)]
    assert b"#. As in: Now kill 2 " in updated
    assert (
        "needing work"
        in refusal(bocage.InvalidField, changed, translation=updated.decode(), pin={"foe": "wolf"}).detail
    )


@pytest.mark.engines
@pytest.mark.parametrize(
    "command", [["msgcat", "--width=30", "--sort-output"], ["msgcat", "--indent"], ["msgmerge", "-q", GERMAN]]
)
def test_the_file_works_after_gnu_gettext_has_rewritten_it(command):
    rewritten = subprocess.run([*command, GERMAN], capture_output=True, check=True).stdout.decode()
    assert village(translation=rewritten) == village(locale="de")
