"""The smallest input of each kind of fault that fuzzing, or repeating a part of an input, has shown."""

import zlib

import pytest

import bocage
from tests.support.memory import memory_cap
from tests.support.runs import forged, sealed
from tests.support.text import check


def evolve(**fields):
    request = bocage.EvolveRequest(problem="queens", seed=1, population=2, generations=1, **fields)
    return bocage.evolve_levels(request)


@pytest.mark.parametrize("count", ["generation", "evaluations", "stale", "starts"])
def test_a_state_whose_count_could_go_no_higher_is_refused(count):
    with pytest.raises(bocage.InvalidField, match="`state`: It is damaged"):
        evolve(state=forged(evolve()["state"], **{count: 2**53 - 1}))


def test_so_is_one_whose_annealing_could_grow_no_older():
    def anneal(**fields):
        request = bocage.SearchRequest(problem="queens", seed=1, algorithm="anneal", max_evaluations=20, **fields)
        return bocage.search_levels(request)

    with pytest.raises(bocage.InvalidField, match="`state`: It is damaged"):
        anneal(state=forged(anneal()["state"], memory=[2**53 - 1]))


@pytest.mark.parametrize(
    ("opening", "item", "refusal"),
    [
        (b"[[", b"0,", bocage.InvalidField),
        (b"[", b"[],", bocage.LimitExceeded),
        (b"[", b"{},", bocage.LimitExceeded),
        (b"[", b'"",', bocage.LimitExceeded),
        (b'["', b'\\"', bocage.InvalidField),
    ],
)
def test_a_small_state_that_inflates_to_a_million_values_is_refused_in_little_memory(opening, item, refusal):
    evolve()  # Loading kernels takes memory too.
    state = sealed(zlib.compress(b'{"candidates":' + opening + item * 1_000_000 + b"0" + b"]" * len(opening) + b"}"))
    with memory_cap(), pytest.raises(refusal, match="`state`"):
        evolve(state=state)


def test_a_call_with_thousands_of_arguments_is_told_how_many_it_has():
    [error] = check(f"a -> f({'1, ' * 10_000}1)\nf(x) -> x")["diagnostics"]
    assert error["message"] == "`f` takes 1 argument, and is given 10001."


@pytest.mark.parametrize(
    ("grammar", "codes"),
    [
        ("s -> x\nplural: a = b,_c", ["bad-setting"]),
        ("s -> x\nplural: a_b", ["bad-setting"]),
        ("s -> x\ninclude_b", ["syntax"]),
        ("s -> a_b", []),
    ],
)
def test_a_long_run_of_spaces_is_read_as_one_space_is(grammar, codes):
    """Some patterns once tried every way of dividing it, and would never end."""
    for spaces in (" ", " " * 500_000):
        assert [found["code"] for found in check(grammar.replace("_", spaces))["diagnostics"]] == codes
