"""One mistake gives one diagnostic, at its place, in a designer's words."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bocage
from tests.support.text import check, found, quests, refusal, remedied

ERRORS = [
    ("", "no-rules", 1, 1),
    ("go -> a\njust words", "not-a-statement", 2, 1),
    ('go -> a | "open | b\nb -> c', "unclosed-quote", 1, 11),
    ("go -> f(1, 2 | b", "unclosed-bracket", 1, 8),
    ("go -> a {t: 1", "unclosed-bracket", 1, 9),
    ('go -> "a {b"', "unclosed-bracket", 1, 10),
    ("go -> a {t 1}", "syntax", 1, 13),
    ("go -> a :", "syntax", 1, 9),
    ("go -> (a | b) c", "syntax", 1, 7),
    ("S -> (x", "unclosed-bracket", 1, 6),
    ("go -> Find the {item}\nitem -> a", "syntax", 1, 16),
    ("go -> a : 70%", "bad-weight", 1, 9),
    ('go -> "{item}"\nitem: ring | axe', "unknown-setting", 2, 1),
    ("go -> a -> b", "syntax", 1, 9),
    ("go -> two\ntwo words -> a", "syntax", 2, 5),
    ("go -> a\n -> b", "syntax", 2, 2),
    ("go -> f(...)\nf(n) -> a", "placeholder", 1, 9),
    ('go -> "{givr}"\ngiver -> a', "unknown-name", 1, 9),
    ('go -> "{a.capitalise}"\na -> b', "unknown-modifier", 1, 9),
    ('go -> "{= sqr(2)}"', "unknown-function", 1, 11),
    ("go -> a : -1", "bad-weight", 1, 11),
    ("go -> 5..2", "bad-range", 1, 7),
    ("go -> a {t: 1, t: 2}", "duplicate-tag", 1, 16),
    ("go -> f(1, 2)\nf(n) -> a", "wrong-arguments", 1, 7),
    ("go -> f(m = 1)\nf(n) -> a", "wrong-arguments", 1, 13),
    ("go(n) -> a", "wrong-arguments", 1, 1),
    ("go : who == 1 -> a\nwho -> 1", "not-kept", 1, 6),
    ("go -> a\nkeeps: go", "unknown-setting", 2, 1),
    ("go -> a\nkeep: og", "unknown-name", 2, 7),
    ("go -> a\nnotation: runes", "bad-setting", 2, 11),
    ('let n = 30 in 1..9\ngo -> "{n}"', "bad-default", 1, 9),
    ('let n = 1 +\ngo -> "{n}"', "syntax", 1, 11),
    ("let n = 1\nlet n = 2\ngo -> a", "duplicate-parameter", 2, 5),
    ('include "../etc/names"\ngo -> "{person}"', "unknown-include", 1, 1),
    ('let n = 0\ngo -> "{= 1 / n}"', "division-by-zero", 2, 13),
    ('go -> "{= 9^9^9^9}"', "not-finite", 1, 14),
    ('go -> "{= 1 + w}"\nw -> cat', "not-a-number", 1, 13),
    ('go -> "{= ' + "1+" * 500 + '1}"', "too-deep", 1, 212),
    ("go -> a b\na -> x\nb -> y b", "never-finishes", 3, 1),
    ("go -> a b\na -> x {t: 1}\nb -> y {t: 1}\npair a with b by t\npair b with a by t", "pairing-cycle", 5, 1),
    ("go -> a b\na -> x {t: 1}\nb -> y {t: 1} | z\npair a with b where a.t == b.t", "missing-tag", 3, 17),
    ("go -> a b\na -> x\nb -> y\npair a with b: x -> z", "unknown-alternative", 4, 21),
    ("go -> a b\na -> x {t: 1}\nb -> y {t: 2}\npair a with b by t", "nothing-fits", 4, 1),
    ("go -> a\na : 1 > 2 -> x", "no-alternative", 2, 1),
    ("go -> b\na -> x {t: 1}\nb -> y {t: 1} | z {T: 2}\npair a with b by t", "likely-slip", 3, 17),
    ('let l = 1\nq -> x\nt -> "A {a}"\na : l > 3 -> y\na : else -> a\nfields: t', "never-finishes", 4, 1),
    ('q -> x\nt -> "A {a}"\na : else -> a\nfields: t', "never-finishes", 3, 1),
    ("let n = 2.5 whole\ngo -> a", "bad-default", 1, 9),
    ("go -> a\na -> x a | y a2\na2 -> a\nkeep: a", "never-finishes", 2, 1),
]
WARNINGS = [
    ("R -> Ring | Sword", "doubtful-notation", 1, 6),
    ("S -> aSb | x y", "doubtful-notation", 1, 6),
    ("go -> prob\nproblem -> a", "likely-slip", 1, 7),
    ("go -> reward rewrad\nreward -> a", "likely-slip", 1, 14),
    ("let level = 1\ngo -> level", "likely-slip", 2, 7),
    ("go -> a | # b", "emptied-by-comment", 1, 10),
    ('go -> escort(who = pig) "{who} waits."\nwho -> Ann', "name-clash", 1, 27),
    ("let level = 1\ngo -> rat {xp: level * 2}", "likely-slip", 2, 7),
    ('go -> "{foe.level}"\nfoe -> rat {level: 1} : 5000 | wolf', "missing-tag", 1, 9),
    ("go -> g part\npart -> p\ng -> a {w: 1}\np -> s {w: 1}\npair g with p by w\nscope: part", "unseen-leader", 5, 1),
    ("go -> part\npart -> foe\nt -> foe\nfoe -> a\nkeep: foe\nscope: part\nfields: t", "field-draws-again", 3, 6),
    ("go -> f(1) f(2)\nf(n) -> n\nkeep: f", "kept-arguments", 2, 1),
    ("go -> ring |\n  | axe", "stray-bar", 1, 13),
    ("go -> Kill the rat(s)", "likely-slip", 1, 16),
    ('go -> "Find #item#"\nitem -> a', "likely-slip", 1, 7),
    ("go -> Slay [wolf|rat]", "likely-slip", 1, 12),
    ("go -> x\ngiver -> a\nidentity: giver", "likely-slip", 2, 1),
    ("go -> b\na -> x {wealth: 1}\nb -> y {wealth: 1} | z {welth: 2}\npair a with b by wealth", "likely-slip", 3, 22),
    ("go -> kill(target = feo) foe\nfoe -> rat", "likely-slip", 1, 21),
    ('go -> "Take the {w}."\nw -> sword, axe, bow', "likely-slip", 2, 6),
    ("go -> a | ...", "placeholder", 1, 11),
    ('go -> kill(target = foe) "Slay {foe}."\nfoe -> a | b', "drawn-again", 1, 33),
    ('go -> "{who} the {who.trade}"\nwho -> a {trade: smith} | b {trade: miller}', "drawn-again", 1, 19),
    ('go -> "{who.title}" who\nwho -> a {title: Dame} | b {title: Sir}', "drawn-again", 1, 21),
    ('go -> foe\nfoe -> a | b\ntitle -> "The {foe}"\nfields: title', "field-draws-again", 3, 16),
    ("go -> a | loop\nloop -> x loop", "never-finishes", 2, 1),
    ("go -> a b\na -> x {t: 1}\nb -> y {u: 1}\npair a with b by t", "missing-tag", 4, 18),
]


@pytest.mark.parametrize(("grammar", "code", "line", "column"), ERRORS, ids=lambda value: str(value)[:30])
def test_one_mistake_gives_one_error_and_the_grammar_never_runs(grammar, code, line, column):
    answer = check(grammar)
    assert found(grammar) == [("error", code, line, column)]
    assert not answer["valid"] and answer["diagnostics"][0]["hint"]
    assert not re.search(r"[A-Z]{4}|\$END|token", answer["diagnostics"][0]["message"])
    assert f"Line {line}" in refusal(bocage.BocageError, grammar).detail


@pytest.mark.parametrize(("grammar", "code", "line", "column"), WARNINGS)
def test_a_likely_slip_gives_one_warning_and_the_grammar_runs(grammar, code, line, column):
    assert found(grammar) == [("warning", code, line, column)]
    assert check(grammar)["valid"] and quests(grammar)


def test_one_pass_reports_every_mistake():
    grammar = 'go -> a b c\na -> f(1\n  | "open\nb -> "{nobody}"\nkeep: z\nc -> x {t: 1} {u: 2}'
    assert [line for _, _, line, _ in found(grammar)] == [2, 3, 4, 5, 6]


def test_a_mistake_in_an_included_grammar_is_reported_at_the_include(tmp_path):
    (tmp_path / "parts.grammar").write_text('one -> a\ntwo -> "{three}"')
    request = bocage.CheckRequest(grammar='go -> one\ninclude "parts"')
    [mistake] = bocage.check_grammar(request, library=bocage.Library([tmp_path]))["diagnostics"]
    assert mistake["line"] == 2 and mistake["message"].startswith("In `parts`, line 2")


def test_grammars_that_include_each_other_are_read_once_each(tmp_path):
    (tmp_path / "one.grammar").write_text('include "two"\nfirst -> a second')
    (tmp_path / "two.grammar").write_text('include "one"\nsecond -> b')
    request = bocage.QuestsRequest(library="one", mode="ordered", count=9)
    answer = bocage.generate_quests(request, library=bocage.Library([tmp_path]))
    assert [quest["text"] for quest in answer["quests"]] == ["a b"]


PIECES = [
    "go",
    "a",
    "b",
    "f(",
    "f(n)",
    "n",
    ")",
    "(",
    "{",
    "}",
    "{t: 1}",
    '"',
    '"{a}"',
    '"{a.t}"',
    '"{= n',
    " -> ",
    "\n",
]
PIECES += [
    " | ",
    "|",
    ":",
    ",",
    " ",
    "1",
    "..",
    ".",
    "=",
    "+",
    "/",
    "0",
    "[",
    "]",
    " # ",
    "nil",
    "else",
    "\\",
    "“",
    ";",
]
PIECES += [
    "\nkeep: ",
    "\ndistinct: ",
    "\nscope: ",
    "\nfields: ",
    "\nlet n = ",
    " in ",
    "\npair a with b",
    " by t",
    " where ",
]
PIECES += [
    "\na -> ",
    "\nb -> ",
    "\nf(n) -> ",
    "\nplural: ",
    "\nstart: ",
    "a.t",
    '{"origin": "',
    '"}',
    "#a#",
    "[a:",
    "#",
]


@settings(max_examples=max(400, settings().max_examples))
@given(st.sampled_from(["", "go -> a b\n", "go -> "]), st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_text_is_either_run_or_explained(start, pieces):
    grammar = start + "".join(pieces)
    answer = check(grammar, max_steps=20)
    lines = grammar.split("\n")
    assert all(one["column"] <= len(lines[one["line"] - 1]) + 1 for one in answer["diagnostics"])
    assert answer["valid"] == all(one["severity"] == "warning" for one in answer["diagnostics"])


@pytest.mark.parametrize(
    ("slip", "cured"),
    [
        ('go -> "A {givr.a}"\ngiver -> x', 'go -> "A {giver.a}"\ngiver -> x'),
        ('go -> "é {a.capitalise}"\na -> b', 'go -> "é {a.capitalize}"\na -> b'),
        ('go -> "{a.plural}"\na -> b', 'go -> "{a.s}"\na -> b'),
        ("go -> a\nkeeps: go", "go -> a\nkeep: go"),
        ('include "name"\ngo -> a', 'include "names"\ngo -> a'),
        ("go -> kill(target = feo)\nfoe -> rat", "go -> kill(target = foe)\nfoe -> rat"),
        ('go -> "a, b", axe', 'go -> "a, b" | axe'),
        ("go ->\n  sword\n  axe", "go -> sword | axe"),
        ("go ->\n  - long sword\n  - axe", "go -> long sword | axe"),
        ("go -> 剑｜斧 / 弓", "go -> 剑 | 斧 | 弓"),
        ('go -> "Take <w>."\nw -> a', 'go -> "Take {w}."\nw -> a'),
        ("go -> at 10:30", 'go -> at "10:30"'),
        ('go -> "Find #item#"\nitem -> a', 'go -> "Find {item}"\nitem -> a'),
        ('{"origin": "A #brid#", "bird": "x"}', '{"origin": "A #bird#", "bird": "x"}'),
    ],
)
def test_an_obvious_cure_comes_as_an_edit(slip, cured):
    assert remedied(slip) == cured
    assert found(cured) == []
