"""`check` on growth grammars."""

import pytest

import bocage
from tests.support.corpus import corpus
from tests.support.text import check, found


def sizes(grammar, **fields):
    return [(row["modules"], row["segments"]) for row in check(grammar, **fields)["analysis"]["generations"]]


@pytest.mark.parametrize(
    ("grammar", "kind"),
    [
        ("F -> F[+F]F", "tree"),
        ("F -> F+F−F", "tree"),
        ("A -> trunk(1) leaf", "tree"),
        ("A -> AB\nB -> A\nn = 3", "tree"),
        ("axiom: road(100)", "roads"),
        ("snap: 0\nA -> road", "roads"),
        ("quest -> go [north] | stay", "quest"),
        ('quest -> "F[+F] trunk(1)"  # axiom: F', "quest"),
        ("keep: a\na -> branch(to = 3)", "quest"),
        ("angle -> sharp | blunt {size: [-A]}", "quest"),
        ("L -> --[]--L | ==", "quest"),
    ],
)
def test_a_kind_that_is_not_declared_is_guessed(grammar, kind):
    answer = check(grammar, limits={"max_modules": 1000})
    assert (answer["kind"], answer["kind_guessed"]) == (kind, True)


def test_the_library_lists_the_kind_of_each_example():
    listed = bocage.list_grammars(library=bocage.Library([corpus("examples")]))["grammars"]
    kinds = {one["name"]: one["kind"] for one in listed if corpus("examples", f"{one['name']}.grammar").exists()}
    growing = {"functional-tree": "tree", "monopodial": "tree", "pasted-plant": "tree", "delayed-roads": "roads"}
    assert {name: kind for name, kind in kinds.items() if kind != "quest"} == growing | {
        "crypt": "dungeon",
        "shire": "world",
    }


def test_the_expected_size_is_exact_where_arithmetic_can_tell():
    grammar = "iterations: 2\nF -> F[+F] : 3 | F"
    assert sizes(grammar) == [(1, 1), (4, 1.75), (9.25, 3.06)]
    assert check(grammar)["analysis"]["exact"]


def test_the_size_follows_the_parameters_and_the_guards():
    grammar = "let age = 1\naxiom: A(age)\nA(n > 0) -> branch [+A(n - 1)] A(n - 1)"
    assert [segments for _, segments in sizes(grammar, params={"age": 3})] == [0, 1, 3, 7]
    assert len(sizes(grammar, params={"age": 3}, iterations=1)) == 2


def test_elsewhere_it_is_the_mean_of_a_few_seeds():
    analysis = check(f"n = 1\naxiom: {'A' * 1000}\nA : random(0, 1) < 0.3 -> F")["analysis"]
    assert not analysis["exact"]
    assert analysis["generations"][1]["segments"] == pytest.approx(300, abs=20)


def test_a_grammar_that_would_pass_a_limit_gets_a_warning_and_still_a_forecast():
    grammar, limits = "F -> F[+F]F\niterations: 30", {"max_modules": 1000}
    assert found(grammar, limits=limits) == [("warning", "too-large", 2, 13)]
    assert sizes(grammar, limits=limits)[30][1] == 3**30


def test_a_mistake_that_shows_only_in_growing_is_found():
    assert found("axiom: A(2)\nA(n) -> F(1 / n) A(n - 1)") == [("error", "division-by-zero", 2, 13)]
