"""Plain grammars: how a string is rewritten, and how it is drawn."""

from collections import Counter

import numpy as np
import pytest

from bocage.language.functions import FUNCTIONS
from tests.support.growth import column, ends, string, tree


@pytest.mark.parametrize(
    ("grammar", "derived"),
    [
        ("axiom: ABD\nA < B > C -> X", "ABD"),
        ("axiom: F+X\nF -> FF", "FF+X"),
        ("F -> F[−F]F", "F[-F]F"),
        ("axiom: AB\nB -> X\nA < B -> Y", "AY"),
        ("axiom: ABC[DE][SG[HI[JK]L]MNO]\nBC < S > G[H]M -> X", "ABC[DE][XG[HI[JK]L]MNO]"),
        ("axiom: A[B]C\nA > [C] -> X", "A[B]C"),
        ("axiom: A(4)B(5)C(6)\nA(x) < B(y) > C(z) : x + y + z > 10 -> E((x + y) / 2)", "A(4)E(4.5)C(6)"),
        ("axiom: A(1)B(2)\nA(1) < B(2) -> X", "A(1)X"),
        ("axiom: +\n* < + > * -> -", "-"),
        ("axiom: A(2)\nA(n) : else -> X\nA(n > 1) -> Y\nA(n > 0) -> Z", "Y"),
        ("axiom: A(0)\nA(n > 0) -> Y\nA = false -> X", "X"),
        ("axiom: A(w = 2, n = 1)\nA(n, w) -> B(n, w)", "B(1,2)"),
        ("axiom: F F(2)\nF(l) -> F(l / 3)", "FF(0.666667)"),
        ("axiom: AB\nA -> nil\nB -> ε", ""),
        ("axiom: A\nA -> F|F : 1 | F : 0", "F|F"),
        ("axiom: A[B%C[D]E]G\nC -> X", "A[B]G"),
        ("axiom: stem\nstem -> FF[+stem] stem", "F F [ + stem ] stem"),
        ("axiom: é根\né -> 根é", "根é根"),
        ("let x = 7\naxiom: A(1)\nA(y) -> B(x, y, generation)", "B(7,1,1)"),
        ('let sky = "sun" in ["sun", "rain"]\nA : sky == "rain" -> X\nA -> Y', "Y"),
        ("let k = 0\nA : k > 0 -> B(1 / k)\nA -> C", "C"),
        ("axiom: A(2)\nA(n) -> B(n in [1, 2], n in 3..4, -0 * n, 1234567 * n)", "B(1,0,0,2.46913e+06)"),
    ],
)
def test_one_rewriting(grammar, derived):
    assert string(grammar, 1) == derived


def test_without_iterations_it_goes_on_until_no_rule_applies():
    grammar = "axiom: A(3)\nA(n > 0) -> F A(n - 1)"
    assert string(grammar) == "FFFA(0)"
    assert tree(grammar)["stats"] == {"modules": 4, "iterations": 3, "failed": 0, "blocked": 0}


def test_with_iterations_a_rule_may_wait_for_its_generation():
    assert string("A : generation == 4 -> B", 5) == "B"


def test_alternatives_are_drawn_at_their_odds_however_they_are_written():
    one_line = string(f"axiom: {'A' * 4000}\nA -> X : 3 | Y", 1)
    assert Counter(one_line)["X"] == pytest.approx(3000, abs=120)
    assert string(f"axiom: {'A' * 4000}\nA (0.75) → X\nA (0.25) → Y", 1) == one_line


def test_rules_whose_guards_differ_only_in_spelling_are_alternatives():
    assert set(string(f"axiom: {'A(1)' * 50}\nA(n > 0) -> X\nA(m) : m>0 -> Y", 1)) == {"X", "Y"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_gives_what_it_gives_in_a_text_grammar(name):
    for numbers in ([0.37, 1.5, 2.25], [-0.5, 2, 3], [0.5, -1, 0.25]):
        numbers = [abs(one) if name in ("sqrt", "pow", "log", "log10") else one for one in numbers]
        count = min(FUNCTIONS[name].most, 3)
        derived = string(f"axiom: A({str(numbers)[1:-1]})\nA(a, b, c) -> B({name}({', '.join('abc'[:count])}))", 1)
        assert float(derived[2:-1]) == pytest.approx(FUNCTIONS[name].apply(*numbers[:count]), rel=1e-5)


def drawn_values(expression, count=4000):
    derived = string(f"axiom: A(0)\nA(n < {count}) -> B({expression}) A(n + 1)")
    return np.array([float(one.partition(")")[0]) for one in derived.split("B(")[1:]])


def test_random_numbers_have_their_distributions():
    uniform, normal = drawn_values("random(2, 5)", 1500), drawn_values("gauss(10, 2)", 1500)
    assert 2 <= uniform.min() < 2.05 < 4.95 < uniform.max() < 5
    assert (normal.mean(), normal.std()) == pytest.approx((10, 2), abs=0.15)
    assert set(drawn_values("1..3", 100)) == {1, 2, 3}


def test_noise_is_smooth_and_spans_its_range():
    values = drawn_values("noise(n / 20 - 30, 0.3)", 1200)
    assert -1 <= values.min() < -0.6 < 0.6 < values.max() <= 1
    assert np.abs(np.diff(values)).max() < 0.16


@pytest.mark.parametrize(
    ("axiom", "end"),
    [
        ("F", (0, 1, 0)),
        ("+F", (-1, 0, 0)),
        ("-F", (1, 0, 0)),
        ("&F", (0, 0, -1)),
        ("^F", (0, 0, 1)),
        ("\\+F", (0, 0, 1)),
        ("/+F", (0, 0, -1)),
        ("|F", (0, -1, 0)),
        ("+$^F", (0, 1, 0)),
        ("+@v^F", (0, 1, 0)),
        ("[+f]f(2)F(3)", (0, 5, 0)),
    ],
)
def test_the_turtle_turns_as_in_the_book(axiom, end):
    assert ends(f"angle: 90\naxiom: {axiom}") == [end]


def test_tropism_bends_before_each_segment():
    (end,) = ends("tropism: (0, -1, 0), 0.22\naxiom: +(90)F(1)")
    assert end == pytest.approx((-0.975897, -0.218230, 0), abs=1e-6)


def test_the_turtle_stays_true_after_many_turns():
    answer = tree("A -> +(11) &(23) /(37) A A : 1\nA ~> F", iterations=14)
    steps = column(answer["segments"], "end") - column(answer["segments"], "start")
    np.testing.assert_allclose(np.linalg.norm(steps, axis=1), 1, atol=1e-8)


def test_settings_give_the_defaults():
    (segment,) = tree("let size = 2\nstep: size\nwidth: 0.5\ndraw: G\naxiom: !'G", params={"size": 3})["segments"]
    assert (segment["end"], segment["start_radius"], segment["colour"]) == ([0, 3, 0], 0.175, 1)


def test_a_rule_sees_where_its_symbol_stood():
    assert string("axiom: F+(90)F(2)A\nA -> B(x, y, z)", 1).endswith("B(-2,1,0)")
    assert string("A : y < 3 -> FA") == "FFFA"


def test_an_interpretation_rule_draws_and_leaves_the_string_alone():
    grammar = "axiom: FA(2)L\nA(n > 0) ~> F(n) A(n - 1)\nF ~> !(1) F\nL ~> leaf(0.5)"
    answer = tree(grammar)
    assert string(grammar) == "FA(2)L"
    assert [(one["end"][1], one["start_radius"]) for one in answer["segments"]] == [(1, 0.5), (3, 0.5), (4, 0.5)]
    assert [(one["position"], one["size"], one["segment"]) for one in answer["leaves"]] == [([0, 4, 0], 0.5, 2)]


@pytest.mark.parametrize("outline", ["{f-f-f-f}", "{f-f-f}", "{.f.-f.-f.}", "[{.]f[.]-f-f}"])
def test_a_polygon_has_each_corner_once(outline):
    (polygon,) = tree(f"angle: 90\naxiom: {outline}")["polygons"]
    assert sorted(map(tuple, polygon["corners"])) == [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0)]


def test_polygons_nest_and_one_with_no_area_is_left_out():
    polygons = tree("angle: 90\naxiom: {f[&{f-f}]-f-f}{f}{}")["polygons"]
    assert [len(one["corners"]) for one in polygons] == [4, 3]


def test_brackets_nest_as_deep_as_a_grammar_likes():
    answer = tree("axiom: A(3000)\nA(n > 0) -> F[+A(n - 1)]f")
    assert column(answer["segments"], "parent").tolist() == list(range(-1, 2999))
