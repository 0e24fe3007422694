"""A search or a count that is certain to pass its limit is refused before the work is done."""

from bisect import bisect_left
from contextlib import suppress
from unittest.mock import patch

import pytest

import bocage
from bocage.quests.lookahead.budget import SearchBudget
from tests.support.text import refusal, texts

FORTY = " | ".join(f"w{number} {{size: {number}}}" for number in range(40))
SUMS = "s -> a b c d t\nt : a.size + b.size + c.size + d.size > 0 -> x\nkeep: a, b, c, d\n"
SUMS += "".join(f"{name} -> {FORTY}\n" for name in "abcd")


@pytest.mark.parametrize(
    ("grammar", "mode", "limits"),
    [
        ("s -> a(1..1000000)\na(n) : n % 2 == 0 -> x | y\na(n) : else -> z", "uniform", {"max_counting": 400_000}),
        (SUMS, "uniform", {"max_counting": 10_000}),
        ("s -> a(1..1000000)\na(n) : n < 5 -> x", "weighted", {"max_search": 100_000}),
    ],
    ids=["a range", "many picks", "a second draw"],
)
def test_it_is_refused_with_less_work_than_the_limit_would_take(grammar, mode, limits):
    refused = refusal(bocage.SearchExhausted, grammar, mode=mode, limits=limits | {"max_work": 40_000})
    assert {refused.extra["limit"]} == limits.keys()


@pytest.mark.parametrize(
    ("grammar", "mode", "limit"),
    [
        ("s -> a(1..30) t\na(n) : n > 0 -> x\nt -> y", "uniform", "max_counting"),
        ("s -> a(1..30)\na(n) : n == 30 -> x", "weighted", "max_search"),
    ],
)
def test_what_takes_just_the_steps_that_there_are_is_answered(grammar, mode, limit):
    def is_answered(steps):
        with suppress(bocage.SearchExhausted):
            return bool(texts(grammar, mode=mode, limits={limit: steps}))
        return False

    with patch.object(SearchBudget, "foresee"):
        fewest = bisect_left(range(512), True, lo=1, key=is_answered)
    assert (is_answered(fewest - 1), is_answered(fewest)) == (False, True)
