"""A grammar that grows too much is refused, and told what would fit."""

import pytest

import bocage
from tests.support.growth import refusal, request, string


@pytest.mark.parametrize(
    ("grammar", "fields", "limit"),
    [
        ("F -> F[+F]F", {"format": "string"}, "max_modules"),
        ("F -> F[+F]F", {}, "max_modules"),
        ("axiom: A(1, 1, 1, 1)\nA(a, b, c, d) -> A(a, b, c, d) A(d, c, b, a)", {}, "max_modules"),
        ("A -> branch [+A] [-A]", {}, "max_segments"),
        ("A -> [+A] [-A] leaf(0)", {}, "max_segments"),
        ("A -> F A", {}, "max_iterations"),
        ("F -> F[+F]F", {"iterations": 8}, "max_segments"),
        ("F -> F[+F]F", {"iterations": 7}, "max_output_bytes"),
    ],
)
def test_the_refusal_names_the_limit_and_a_number_of_iterations_that_does_fit(grammar, fields, limit):
    limits = {"max_modules": 50_000, "max_segments": 5000, "max_iterations": 100, "max_output_bytes": 250_000}
    fields = {"iterations": 500, "limits": limits} | fields
    refused = refusal(bocage.LimitExceeded, grammar, **fields)
    fitting = refused.extra["iterations_that_fit"]
    assert (refused.extra["limit"], refused.extra["value"]) == (limit, limits[limit])
    assert f"{fitting} iterations would fit" in refused.detail
    assert bocage.export_tree(request(grammar, **fields | {"iterations": fitting}))
    refusal(bocage.LimitExceeded, grammar, **fields | {"iterations": fitting + 2})


@pytest.mark.parametrize(
    "grammar",
    [
        "axiom: A(90)\nA(n > 0) ~> A(n - 1) A(n - 1)",
        "axiom: trunk A(90)\nA(n > 0) ~> A(n - 1) A(n - 1)",
        "ignore: A\nB < A -> B\nA -> AA\niterations: 14",
    ],
)
def test_work_that_builds_nothing_is_counted_too(grammar):
    refused = refusal(bocage.LimitExceeded, grammar, limits={"max_growth_work": 1_000_000})
    assert refused.extra["limit"] == "max_growth_work"


def test_a_grammar_that_never_ends_is_refused():
    assert "Rules still apply" in refusal(bocage.LimitExceeded, "A -> A", limits={"max_iterations": 50}).detail


def test_a_grammar_that_ends_may_ask_for_any_number_of_iterations():
    assert string("A -> F", 10**15) == "F"
