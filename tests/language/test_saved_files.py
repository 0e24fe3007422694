"""A grammar gives the same results in every form that people save it in."""

import codecs
import unicodedata

import pytest

import bocage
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
