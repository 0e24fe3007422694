"""Grammars as people write, paste and save them, and what they are told of their mistakes."""

import codecs
import unicodedata

import pytest

import bocage
from tests.support.growth import refusal, string, tree
from tests.support.text import check, found

CLEAN = "iterations: 2\nangle: 25.7\naxiom: X\nX -> F[+X]-X\nF -> FF"


@pytest.mark.parametrize(
    "pasted",
    [
        "n=2, δ=25.7°\nω : X\np1 : X : * → F[+X]−X\np₂: F → FF",
        "variables : X F\nconstants : + − [ ]\nstart : X\nrules : (X → F[+X]−X), (F → FF)\nangle : 25.7°\nn = 2",
        "Axiom: X\nRules:\n  (X → F[+X]-X),\n  (F → FF)\nAngle: 25.7 degrees\nIterations: 2",
        "rules: X => F[+X]-X; F ::= FF\nN = 2 angle = 25.7",
        "n=2,δ=25.7◦\nX\nF →FF\nX →F[+X]-X",
        "axiom = X\nangle = 25.7\nn = 2\nX = F[+X]-X\nF=FF",
        "/* a\n plant -> */\n#define AGE 2 /* age */\n#define A 25.7\nlsystem: 0\nderivation length: AGE\nangle: A\n"
        "X --> F[+X] /* left */ -X\nF --> FF\nendlsystem",
        "    n: 2\n    δ: 25.7\n    X ->\n      | F [ + X ]\n        - X   # on\n    F -> F, F",
    ],
)
def test_other_notations_read_the_same(pasted):
    assert tree(pasted)["segments"] == tree(CLEAN)["segments"]
    assert found(pasted) == []


def test_a_figure_s_axiom_stands_alone_above_its_rules():
    assert string("n=1, δ=90°\n#ignore: +-\nF-A(1, 2)-F\nF → F+F") == "F+F-A(1,2)-F+F"


@pytest.mark.parametrize(
    "above", ["n=1\nX F[+X]", "n=1\nAngle 20", "n=1\naxiom: F\nFF", "n=1\nFF\nFF", "angle: 20\nFF", "n=1\nF -> F\nFF"]
)
def test_no_other_stray_line_is_taken_for_the_axiom(above):
    diagnostics = refusal(bocage.InvalidGrammar, f"{above}\nF -> FF").diagnostics
    assert {one["code"] for one in diagnostics} == {"not-a-statement"}


@pytest.mark.parametrize("form", ["F ({}) →", "F {}→", "p1 : F {}−→", "F : {} ->", "F:{}->"])
def test_odds_on_the_left_are_weights(form):
    start = f"n: 1\naxiom: {'F' * 40}\n"
    derived = string(f"{start}{form.format('.25')} A\n{form.format('0.75')} B")
    assert derived == string(f"{start}F -> A : 0.25 | B : 0.75")
    assert set(derived) == {"A", "B"}


def test_a_guard_that_ends_in_a_fraction_is_no_odds():
    assert string("n: 1\naxiom: A(0.2) A(0.8)\nA(s) : s > 0.5 -> F") == "A(0.2)F"


@pytest.mark.parametrize("rule", ["F -(0.3)-> FF", "F -> (0.3) FF"])
def test_odds_that_cannot_be_read_are_shown_their_place(rule):
    assert "F[+F] : 0.3" in refusal(bocage.InvalidGrammar, rule).diagnostics[0]["hint"]


def test_n_is_a_setting_only_before_a_number():
    assert string("n = 2\naxiom = n\nn = Fn") == "FFn"


def test_a_define_is_a_parameter():
    grammar = "#define size 2 /* how tall */\naxiom: F(size)"
    assert check(grammar)["params"] == [{"name": "size", "type": "number", "default": 2, "description": "how tall"}]
    assert string(grammar, params={"size": 5}) == "F(5)"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", " \r\n").encode(),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.replace("-(", "–(").encode("windows-1252"),
        lambda text: text.replace(" ", "\t").encode(),
        lambda text: text.replace(" ", "\xa0").replace("'", "’").replace("- 1", "− 1").encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(save, tmp_path):
    clean = "#define âge 3\nangle: 20°\naxiom: épi(âge) # go\népi(n > 0) -> F ' [ +épi(n - 1) ] -(9) épi(n - 1) | F\n"
    (tmp_path / "saved").write_bytes(save(clean))
    saved = bocage.read_grammar(tmp_path / "saved")
    assert [tree(saved, seed=seed)["segments"] for seed in range(4)] == [
        tree(clean, seed=seed)["segments"] for seed in range(4)
    ]
    assert check(saved)["kind"] == "tree"


def test_an_included_grammar_lends_its_rules_and_parameters(tmp_path):
    (tmp_path / "parts.grammar").write_text("let size = 2\naxiom: F\ntwig -> F(size) bud\nbud -> X")
    request = bocage.TreesRequest(grammar='include "parts"\naxiom: twig\nbud -> Y', format="string")
    assert bocage.export_tree(request, library=bocage.Library([tmp_path])) == b"F(2) Y"


@pytest.mark.parametrize(
    ("rule", "code", "column"),
    [
        ("A -> F[+A", "unclosed-bracket", 7),
        ("A -> F]+A", "unopened-bracket", 7),
        ("A -> [ F | F ]", "unclosed-bracket", 6),
        ("A -> {f+f", "unclosed-bracket", 6),
        ("A -> F(1 [+A]", "unclosed-bracket", 7),
        ("A -> F(1))", "syntax", 10),
        ("A -> F(1 +)", "syntax", 11),
        ("A -> A(1)", "wrong-arguments", 6),
        ("A -> F(1, 2)", "wrong-arguments", 6),
        ("A -> branch(1, 2, 3)", "wrong-arguments", 6),
        ("A -> branch(lenght = 1)", "wrong-arguments", 22),
        ("A -> branch(1, length = 1)", "wrong-arguments", 25),
        ("A -> F(random(1))", "wrong-arguments", 8),
        ("A -> F(9^9^9^9)", "not-finite", 11),
        ("A -> F(1 / 0)", "division-by-zero", 10),
        ("A -> F(1 / (generation - 1))", "division-by-zero", 10),
        ("A -> F(sqrt(-generation))", "not-finite", 8),
        ("A -> F(1e10)", "too-large", 6),
        ("A -> F : -generation | f", "bad-weight", 10),
        ("A ~> B\nB ~> A", "too-deep", 6),
        ("A -> F(size)", "unknown-name", 8),
        ("A -> F(rnadom(1, 2))", "unknown-function", 8),
        ("A -> branch(args)", "placeholder", 13),
        ("A -> F ...", "placeholder", 8),
        ('A -> "F"', "syntax", 6),
        ("A B -> F", "syntax", 3),
        ("-> F", "syntax", 1),
        ("A -> F B -> F", "syntax", 10),
        ("[ -> F", "not-allowed-here", 1),
        ("B < A -> trunk", "not-allowed-here", 1),
        ("A -> trunk %", "not-allowed-here", 12),
        ("B(n) < C(n) -> F", "bad-parameter", 1),
        ("angel: 30", "unknown-setting", 1),
        ("angle: random(1, 2)", "not-allowed-here", 8),
        ("iterations: 2.5", "bad-setting", 13),
        ("tropism: 0, -1", "bad-setting", 10),
        ("start: A", "duplicate-setting", 1),
        ("kind: quest\nkeep: hero", "wrong-kind", 7),
        ("/* A -> F", "unclosed-comment", 1),
    ],
)
def test_one_mistake_gives_one_diagnostic_at_its_place(rule, code, column):
    diagnostics = refusal(bocage.InvalidGrammar, f"axiom: A\n{rule}").diagnostics
    assert [(one["code"], one["line"], one["column"]) for one in diagnostics] == [(code, 2, column)]
    assert diagnostics[0]["hint"]


@pytest.mark.parametrize("sign", ["kind: quest", "pair giver with errand by trade"])
def test_a_long_text_grammar_is_one_mistake(sign):
    grammar = "".join(f'line{number} -> "Some text."\n' for number in range(150)) + sign
    diagnostics = refusal(bocage.InvalidGrammar, grammar).diagnostics
    assert [(one["code"], one["line"]) for one in diagnostics] == [("wrong-kind", 151)]


def test_one_pass_reports_every_mistake():
    grammar = "axiom: A(1)\nangle: sharp\nA(n) -> F[+A(n)\nA(n > 1) -> A(n, 2)\nB -> F(m)"
    assert [one[2] for one in found(grammar)] == [2, 3, 4, 5]


@pytest.mark.parametrize("grammar", ["", "# nothing", "A(n) -> F A(n)"])
def test_a_grammar_needs_somewhere_to_start(grammar):
    assert [one["code"] for one in refusal(bocage.InvalidGrammar, grammar).diagnostics] == ["no-axiom"]


@pytest.mark.parametrize(
    ("grammar", "code"),
    [
        ("A -> trunk() [B] [B]\nB -> branch()", "never-turns"),
        ("A -> B-A-B\nB -> A+B+A", "draws-nothing"),
        ("axiom: F-G-G\nn = 2\nF -> F-G+F+G-F\nG -> GG", "undrawn-symbol"),
        ("F -> F+F (0.5)", "doubtful-odds"),
        ("F -> F[+F] 0.5", "doubtful-odds"),
        ("F -> .33 F+F", "doubtful-odds"),
        ("axiom: A(1)\nA(n > 2) -> branch", "nothing-grown"),
        ("A -> F\nB -> F", "unreachable-rule"),
        ("axiom: F(1)\nF -> FF", "unreachable-rule"),
        ("stem -> F stme", "unknown-symbol"),
        ("A -> trunk(1) laef", "doubtful-notation"),
        ("axiom: Fl\nFl -> F+FlFl", "doubtful-notation"),
        ("plant -> F leaf\nleaf -> {f+f+f}", "placing-call"),
        ("ignore: F\naxiom: FA\nF < A -> B", "ignored-context"),
    ],
)
def test_a_likely_slip_gets_a_warning(grammar, code):
    assert [one["code"] for one in tree(grammar, iterations=1)["warnings"]] == [code]
