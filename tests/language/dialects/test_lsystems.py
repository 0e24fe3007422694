"""Another tool's L-system gives its plant, or one error that names the notation and says what to write."""

import pytest

import bocage
from tests.support.growth import refusal, string, tree
from tests.support.text import check, remedied

DRAGON = "variables : F G\nconstants : + −\nstart : F\nrules : (F → F+G), (G → F-G)\n"
ARROWHEAD = "variables : A B\nconstants : + −\nstart : A\nrules : (A → B−A−B), (B → A+B+A)\nangle : 60°"
SPRIG = "Axiom: A\nderivation length: 2\nproduction:\nA --> F[+A]\ninterpretation:\n{}endlsystem"


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (f"{DRAGON}angle : 90°", "angle: 90\ndraw: G\nF -> F+G\nG -> F-G"),
        (ARROWHEAD, "angle: 60\ndraw: A B\nA -> B-A-B\nB -> A+B+A"),
        ("variables : X F\nstart : X\nrules : (X → F[+X]-X)\nangle : 25°", "angle: 25\nX -> F[+X]-X"),
        ("Step { ; a stair\n  Angle 4\n  Axiom F\n  F=F+F-F\n}", "angle: 90\nF -> F+F-F"),
        ("; Dust\nDust {\n angle 6 ; sixths\n axiom f\n f=fg+F\n }\n", "angle: 60\nF -> Ff+F"),
        (SPRIG.format(""), "angle: 60\nA -> F[+A]"),
        ("from math import *\nmodule A\n" + SPRIG.format("A --> F(2)\n"), "angle: 60\nA -> F[+A]\nA ~> F(2)"),
        ("Premise: A\nAngle: 20\nA=F[+A]", "angle: 20\nA -> F[+A]"),
    ],
)
def test_it_gives_the_plant(theirs, ours):
    assert tree(theirs, iterations=3)["segments"] == tree(ours, iterations=3)["segments"] != []
    assert check(theirs, iterations=3)["kind"] == "tree"


@pytest.mark.parametrize(
    ("grammar", "place", "words"),
    [
        ("angle: 30\naxiom: A\nA=FH~(20)[+F]", (3, 4), ["`H` and `~`", "Houdini", "F(0.5)", "random(-20, 20)"]),
        ('axiom: FFFA\nA=!"[B]////[B]\nB=&FFFA', (2, 4), ["Houdini", "A(l * 0.5)"]),
        ("axiom = F>F\nF -> F[+F]\nangle = 90\nlength factor = 2", (4, 15), ["Bourke", "A(l * 2)"]),
        ("axiom = F\nF -> F[>+F]<F", (2, 8), ["Bourke"]),
        ("premise: A\nA->FT[+A]J", (2, 5), ["`T` and `J`", "tropism"]),
        ("axiom = F\nF -> F#F", (2, 7), ["`#`", "!(width)"]),
        ("Bush {\n Angle 16\n Axiom F\n F=F@.5[+F]\n}", (4, 5), ["Fractint", "`@`", "F(length)"]),
        ("A {\nAngle 4\nAxiom F\n}\nB {\nAngle 4\nAxiom F\n}", (5, 1), ["Fractint", "Keep one"]),
        ("Axiom: A(1)\nproduction:\nA(n):\n  produce F A(n + 1)", (4, 1), ["L-Py", "guard"]),
        (SPRIG.format("A --> _(0.1)F\n"), (6, 7), ["L-Py", "!(width)"]),
        ("axiom: BB\nB=[+F]:0.3", (2, 8), ["B -> [+F] : 0.3 | B : 0.7"]),
        ("axiom: B\nB (0.3) → F\nB (0.2) → FF", (2, 3), ["B -> F : 0.3 | … | B : 0.5"]),
        ("F -> F[+F] // doubles", (1, 6), ["comment", "`/ /`"]),
        (DRAGON, (4, 15), ["no angle", "angle: 90"]),
    ],
)
def test_or_else_one_error(grammar, place, words):
    found = refusal(bocage.InvalidGrammar, grammar, iterations=1).diagnostics
    [error] = (one for one in found if one["severity"] == "error")
    assert (error["line"], error["column"]) == place
    assert [word for word in words if word not in error["message"] + error["hint"]] == []


def test_what_the_turtle_cannot_read_leaves_the_derived_string_as_it_is():
    assert string(DRAGON, iterations=2) == "F+G+F-G"
    assert string("A -> F~A", iterations=2) == "F~F~A"


def test_a_sign_with_a_rule_is_the_grammars_own():
    assert len(tree("axiom: F~F\n~ ~> nil")["segments"]) == 2


@pytest.mark.parametrize(
    ("grammar", "line"),
    [
        (f"{DRAGON}n = 2", "angle: 90"),
        ("F -> F[+F]F", "iterations: 5"),
        ("n = 2\nangle: 90\nF -> F+G\nG -> F-G", "draw: G"),
        ("n = 2\nangle: 60\nA -> B-A-B\nB -> A+B+A", "draw: A B"),
    ],
)
def test_a_missing_setting_comes_as_a_remedy(grammar, line):
    assert remedied(grammar) == f"{line}\n{grammar}"
    assert check(remedied(grammar))["diagnostics"] == []
