import pytest

from bocage.language.document import read_text_grammar
from bocage.language.report import Report
from bocage.language.source import Source
from bocage.trees.appearance import Appearance, Bark, Foliage, read_appearance


def read(text):
    report = Report()
    return read_appearance(read_text_grammar(Source(text), report).settings, report), report.diagnostics


def test_other_settings_are_passed_over():
    assert read("angle: 30") == (Appearance(), [])


def test_settings_ignore_case_and_take_either_spelling():
    appearance, diagnostics = read('Bark: Papery\nbark color = #FFF # white\nleaf colour: "Dark Green"')
    assert not diagnostics
    assert appearance == Appearance((Bark("papery", (255, 255, 255)),), (Foliage(colour=(0, 100, 0)),))


def test_the_last_entry_of_a_shorter_list_holds():
    appearance, _ = read("leaf shape: lobed, fruit\nleaf colour: #010203, red, blue\nleaf spray: 9")
    assert appearance.foliages == (
        Foliage("lobed", (1, 2, 3), 9),
        Foliage("fruit", (255, 0, 0), 9),
        Foliage("fruit", (0, 0, 255), 9),
    )


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("leaf shape: broad, needle", (1, 20), "Did you mean `needles`?"),
        ("bark: oak", (1, 7), "The choices are `smooth`"),
        ("leaf colour: gren", (1, 14), "Did you mean `green`?"),
        ("leaf colour: #12345", (1, 14), "as in CSS"),
        ("leaf colour: # 123456", (1, 13), "starts a comment"),
        ("leaf spray: 0", (1, 13), "from 1 to 40"),
        ("leaf spray: 2.5", (1, 13), "from 1 to 40"),
        ("leaf spray: 1,2,3,4,5,6,7,8,9", (1, 29), "a material"),
        ("leaf colour: red\nleaf color: blue", (2, 1), "Keep one"),
    ],
)
def test_a_mistake_gives_one_diagnostic_at_its_place(text, place, hint):
    (found,) = read(text)[1]
    assert (found["severity"], (found["line"], found["column"])) == ("error", place)
    assert hint in found["hint"]
