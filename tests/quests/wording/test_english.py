import pytest

from tests.support.text import text, texts

CASES = {
    "a": "an hour; a useful map; an heirloom; a unicorn; an urn; a one-eyed cat; "
    "an 8; an 11th; a 110; an éclair; an NPC",
    "s": "wolf > wolves; month > months; thief > thieves; Harpy > Harpies; sheep > sheep; city > cities; NPC > NPCs; "
    "crust of bread > crusts of bread; Grey Wolf > Grey Wolves; man-at-arms > men-at-arms; coins > coins; "
    "monarch > monarchs; march > marches; cyclops > cyclopes; knight errant > knights errant; "
    "human > humans; boss > bosses; Man > Men; day > days",
    "ed": "play > played; stop > stopped; try > tried; bake > baked; slay > slew; give up > gave up; visit > visited; "
    "zorp > zorped; Go > Went; double-cross > double-crossed",
    "capitalizeAll": "king's road > King's Road; o'brien > O'Brien; ill-met élan > Ill-Met Élan",
    "capitalize": "élan vital > Élan vital",
    "firstS": "wolf in the hills > wolves in the hills",
    "uppercase": "a b > A B",
    "lowercase": "A B > a b",
    "inQuotes": 'hi > "hi"',
    "comma": "so > so,",
    "beeSpeak": "bees > beezzz",
    "replace(a,o)": "banana > bonono",
}


@pytest.mark.parametrize(
    ("modifier", "case"), [(name, case) for name, cases in CASES.items() for case in cases.split("; ")]
)
def test_modifiers_give_correct_english(modifier, case):
    given, _, expected = case.partition(" > ") if modifier != "a" else (case.partition(" ")[2], "", case)
    assert text(f'go -> "{{word.{modifier}}}"\nword -> "{given}"') == expected


def test_the_designers_own_forms_win():
    forms = "plural: dwarf = dwarfs, ox = oxes\npast: hang = hanged\narticle: herb = an\n"
    words = 'one -> "hill Dwarf"\ntwo -> hang\nthree -> herb garden'
    assert text(f'{forms}go -> "{{one.s}} {{two.ed}} {{three.a}}"\n{words}') == "hill Dwarfs hanged an herb garden"


def test_a_modifier_leaves_empty_text_empty():
    assert text('go -> "[{gap.a}{gap.s}{gap.ed}{gap.capitalize}]"\ngap -> nil') == "[]"


@pytest.mark.parametrize(
    "plural",
    [
        "servos",
        "dynamos",
        "burritos",
        "dojos",
        "egos",
        "tangos",
        "heroes",
        "superheroes",
        "potatoes",
        "volcanoes",
        "echoes",
        "waltzes",
        "mines",
    ],
)
def test_a_plural_takes_es_only_where_english_does(plural):
    word = plural.removesuffix("s") if plural.endswith(("os", "mines")) else plural.removesuffix("es")
    assert texts(f'q -> "{{w.s}}"\nw -> {word}') == [plural]


@pytest.mark.parametrize("text", ["#Rowing", "(Quietly)", "¿Qué?", "'Tis", "...And", "3 wolves", "<b>bold", "((name))"])
def test_capitalize_finds_the_first_letter_behind_a_mark_and_leaves_markup(text):
    assert texts(f'q -> "{{w.capitalize}}"\nw -> "{text.lower()}"') == [text]
