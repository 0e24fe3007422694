"""A grammar gives the same results in every form that people save it in."""

import codecs
import unicodedata

import pytest

import bocage
from bocage.language.source import decode
from tests.support.text import texts

CLEAN = """\
# A café's errands.
let debt = -2 in -5..5
quest -> "{hôte.capitalize} owes {= 3 - debt}: it’s due." errand
hôte -> élodie {mood: calm} | "old Zoë" {mood: cross} : 2
errand -> sweep {mood: calm}
    | run {mood: cross}
pair hôte with errand by mood
"""
CURLY = CLEAN.replace(' "', " “").replace('" ', "” ")
SAVED = {
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "tabs": CLEAN.replace("    ", "\t").replace(" -> ", "\t->\t").encode(),
    "trailing spaces": CLEAN.replace("\n", "  \n").encode(),
    "a Markdown fence": f"```text\n{CLEAN}```\n".encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "curly quotes": CURLY.encode(),
    "no-break spaces": CLEAN.replace(" -> ", "\xa0->\xa0").replace("pair ", "pair\xa0").replace("3 ", "3\xa0").encode(),
    "minus signs": CLEAN.replace("-", "−").encode(),
    "en dashes": CLEAN.replace("-", "–").encode(),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN).encode(),
    "all that a word processor does": CURLY.replace("-", "–").replace("\n", "\r\n").encode("cp1252"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_reads_as_the_clean_one(form, tmp_path):
    path = tmp_path / "saved.grammar"
    path.write_bytes(SAVED[form])
    assert set(texts(CLEAN, 20)) == {"Élodie owes 5: it’s due. sweep", "Old Zoë owes 5: it’s due. run"}
    assert texts(bocage.read_grammar(path), 20) == texts(CLEAN, 20)


def test_typography_inside_quotes_is_kept():
    assert texts('go -> "“Run” – now" “say “hi” twice”') == ["“Run” – now say “hi” twice"]


def test_a_binary_file_is_refused(tmp_path):
    (tmp_path / "picture").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1")
    with pytest.raises(bocage.BocageError, match=r"binary|not valid"):
        bocage.read_grammar(tmp_path / "picture")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "Найди волка"),
        ("koi8-r", "Найди волка"),
        ("shift_jis", "狼を探せ"),
        ("gbk", "找到那只狼"),
        ("big5", "找到那隻狼"),
        ("euc-kr", "늑대를 찾아라"),
        ("cp1252", "Il lupo è qui"),
        ("cp1252", "Va à la tour"),
        ("cp1250", "Znajdź żółtego wilka"),
        ("cp1253", "Βρες τον λύκο"),
        ("cp1254", "Kurdu bul, ışığı aç"),
    ],
)
def test_a_file_in_its_languages_own_code_page_is_read(encoding, words):
    assert decode(f'q -> "{words}"\n'.encode(encoding)) == f'q -> "{words}"\n'


@pytest.mark.parametrize("words", ["£5", "½ a loaf", "niño", "Søren", "voilà", "naïve", "Þór", "wait…"])
@pytest.mark.parametrize("name", ["village", "oak", "grid", "foothills"])
def test_english_with_one_letter_of_windows_1252_keeps_it(name, words):
    text = bocage.describe_grammar(name)["source"].encode("ascii", "ignore").decode() + f'x -> "{words}"\n'
    assert decode(text.encode("cp1252")) == text


BIRDS = {
    "an export": '{"format": "tracery", "grammar": {"origin": ["#bird# sings"], "bird": ["a wren"]}}',
    "an export with a title": '{"title": "Birds", "data": {"origin": ["#bird# sings"], "bird": ["a wren"]}}',
    "an export within an export": '{"name": "bot", "data": {"rules": {"origin": "a wren sings"}, "origin2": 1}}',
    "YAML under a key": "grammar:\n  origin:\n    - a wren sings\n",
    "a script": 'var grammar = {\n  "origin": ["#bird.a# sings"],\n  "bird": ["wren"],\n};\n',
    "a module": "// Birds\nexport default {origin: `#bird# sings`, bird: ['a wren']}",
    "a whole program": "const tracery = require('tracery-grammar');\nconst g = tracery.createGrammar({\n"
    "'origin': ['#bird# sings'], 'bird': ['a wren']});\nconsole.log(g.flatten('#origin#'));",
    "Python": "import tracery\n\nrules = {'origin': '#bird# sings', 'bird': ['a wren']}\n",
    "JSON5": "{origin: '#bird# sings', bird: ['a wren'], other: 'it\\'s', }",
    "YAML": '# Birds\norigin:\n  - "#bird# sings"\nbird:\n  - a wren\n',
    "YAML on one line": "---\norigin: '#bird# sings'\nbird: [a wren]\n",
}


@pytest.mark.parametrize("form", BIRDS)
def test_tracery_is_read_from_whatever_holds_it(form, client):
    assert texts(BIRDS[form]) == ["a wren sings"]
    assert client.post("/v1/quests?format=text", content=BIRDS[form]).text == "a wren sings\n"


@pytest.mark.parametrize(
    ("grammar", "words"),
    [
        ("origin:\n  - the #bird# sings\n", "Line 2, column 9: In YAML this `#` starts a comment"),
        ('origin:\n  - "a\n', "YAML cannot be read"),
        ("origin: &a\n  - x\nb:\n  - *a", "no aliases"),
        ('{"origin": "a"}\n{"b": "c"}', "Line 2, column 1: .* closing"),
        ('{"name": "bot", "tracery": "{\\"origin\\": \\"hi\\"}"}', "holds a grammar as text"),
        ("origin: greeting\ngreeting: hello | hi", "no setting `origin`"),
    ],
)
def test_what_would_be_lost_from_such_a_file_is_an_error(grammar, words):
    with pytest.raises(bocage.InvalidGrammar, match=words):
        texts(grammar)
