"""Every limit lets through what is just under it, unchanged, and refuses by name what is past it."""

import json

import pytest

import bocage
from bocage.core.cache import CACHE
from bocage.core.limits import DEEPEST_NESTING
from bocage.runtime.settings import ServiceLimits, Settings
from tests.support.limit_cases import CASES
from tests.support.memory import memory_cap
from tests.support.server import problem
from tests.support.text import check

OF_THE_SERVICE = {
    "max_image_bytes": "api/test_bad_input.py::test_only_pictures_may_pass_the_limit_on_other_bodies",
    "max_body_bytes": "test_every_limit.py::test_a_body_may_reach_its_limit_and_not_pass_it",
    "deadline": "runtime/test_pool.py::test_a_job_is_stopped_at_the_deadline",
    "max_queue": "runtime/test_workers.py::test_a_full_queue_is_429",
    "max_worker_bytes": "runtime/test_workers.py::test_a_job_that_passes_the_memory_cap_is_stopped",
    "max_cache_bytes": "test_every_limit.py::test_a_grammar_too_large_for_the_cache_gives_the_same_answer",
    "max_incoming_bytes": "api/bodies/test_slow_clients.py::test_while_one_large_body_trickles_in_another_is_429",
    "max_outgoing_bytes": "api/bodies/test_slow_clients.py::test_while_one_large_answer_lies_unread_another_is_429",
    "max_transfer_seconds": "api/bodies/test_slow_clients.py::test_a_body_that_never_ends_is_408",
}
"""These take more than a job to show, and so each has a test of its own."""

NESTED = {
    "sum": lambda n: f's -> "{{= {"1 + " * n}1}}"',
    "calls": lambda n: f's -> {"a(" * (n - 1)}"{{= {"abs(" * n}1{")" * n}}}"{")" * (n - 1)}\na(x) -> "{{x}}"',
    "actions": lambda n: json.dumps({"origin": f"{'#[a:' * n}x{']a#' * n}", "a": "b"}),
    "guards": lambda n: (
        f"axiom: B\nA(x > {'abs(' * 99}1{')' * 99}) {''.join(f'A(y{i} > 1) ' for i in range(n - 1))}< B -> F"
    ),
    "drawings": lambda n: f"axiom: A({n})\nA(n) : n >= 0 ~> F A(n - 1)",
}


HIGHEST = {
    name: next((rule.le for rule in field.metadata if hasattr(rule, "le")), 10**30)
    for name, field in bocage.Limits.model_fields.items()
}
A_NUMBER_AWAY = (
    *("max_count", "max_steps", "max_counting", "max_iterations", "max_modules", "max_growth_work", "max_roads"),
    *(
        "max_population",
        "max_genes",
        "max_evaluations",
        "max_nodes",
        "max_episodes",
        "max_play_work",
        "max_play_memory",
    ),
    "max_simulations",
)
"""A request of a few bytes can ask for any amount of these."""


def refusal_of(case, fields, **limits):
    with memory_cap(), pytest.raises(bocage.BocageError) as refused:
        case.answer(fields, **limits)
    return refused.value.extra


def test_every_limit_has_a_case(request):
    assert sorted([*CASES, *OF_THE_SERVICE]) == sorted(ServiceLimits.model_fields)
    for path, _, name in (test.partition("::") for test in OF_THE_SERVICE.values()):
        assert f"def {name}" in (request.path.parent / path).read_text(encoding="utf-8")


def test_every_limit_is_a_setting_and_is_published(client, monkeypatch, request):
    defaults = ServiceLimits().model_dump()
    assert client.get("/v1/limits").json() == defaults
    page = (request.config.rootpath / "docs/api.md").read_text(encoding="utf-8")
    for name, default in defaults.items():
        assert f"| `{name}` | {default:,.0f} |" in page
        monkeypatch.setenv(f"BOCAGE_{name.upper()}", "77")
    assert Settings().service_limits.model_dump() == dict.fromkeys(defaults, 77)


@pytest.mark.parametrize("name", CASES)
def test_just_under_a_limit_the_answer_is_what_the_highest_limits_give(name):
    case = CASES[name]
    fields = case.under(case.low)
    unlimited = case.answer(fields, **HIGHEST)
    with memory_cap():
        assert case.answer(fields, **{name: case.low}) == unlimited


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit_the_refusal_names_it_even_after_the_same_request_was_answered(name):
    case = CASES[name]
    fields, lowered = case.past(case.low), {name: case.low}
    case.answer(fields)  # Whatever can be cached now is.
    named = {"limit": name, "value": case.low, "setting": f"BOCAGE_{name.upper()}"}
    assert refusal_of(case, fields, **lowered).items() >= named.items()
    assert refusal_of(case, fields | {"limits": lowered}).items() >= named.items()


@pytest.mark.parametrize("name", A_NUMBER_AWAY)
def test_far_past_a_limit_the_refusal_comes_before_the_memory_is_taken(name):
    case = CASES[name]
    case.answer(case.under(case.low))  # Loading kernels takes memory too.
    assert refusal_of(case, case.using(2_000_000_000), **HIGHEST | {name: case.low})["limit"] == name


def test_a_body_may_reach_its_limit_and_not_pass_it(client):
    most = bocage.Limits().max_body_bytes
    body = b'{"grammar": "s -> x"}'
    assert client.post("/v1/quests", content=body.ljust(most)).status_code == 200
    refusal = problem(client.post("/v1/quests", content=body.ljust(most + 1)), 413, "body-too-large")
    assert refusal["limit"] == "max_body_bytes"


def test_a_grammar_too_large_for_the_cache_gives_the_same_answer(monkeypatch):
    case, fields = CASES["max_count"], {"grammar": "only_here -> 1..1000", "count": 5}
    monkeypatch.setattr(CACHE, "capacity", 0)
    size, uncached = CACHE.size, case.answer(fields)
    assert CACHE.size == size
    monkeypatch.undo()
    assert case.answer(fields) == case.answer(fields) == uncached


@pytest.mark.parametrize("sort", NESTED)
@pytest.mark.parametrize("most", [bocage.Limits().max_nesting, DEEPEST_NESTING])
def test_every_sort_of_nesting_goes_as_deep_as_the_setting_and_no_deeper(sort, most):
    def errors(depth):
        request = bocage.CheckRequest(grammar=NESTED[sort](depth))
        answer = bocage.check_grammar(request, limits=bocage.Limits(max_nesting=most))
        return [found for found in answer["diagnostics"] if found["severity"] == "error"]

    assert errors(most) == []
    [error] = errors(most + 1)
    assert error["code"] == "too-deep"
    assert f"`max_nesting` is {most}" in error["hint"]


@pytest.mark.parametrize(
    "grammar", ["a -> b\nb -> c\nc -> d", '{"origin": "#b#", "b": "#c#", "c": "d"}', "axiom: A\nrules: A=B, B=C, C=F"]
)
def test_rules_are_counted_in_every_notation(grammar):
    assert check(grammar, limits={"max_rules": 3})["valid"]
    assert [one["code"] for one in check(grammar, limits={"max_rules": 2})["diagnostics"]] == ["limit-exceeded"]


def test_a_grammar_may_include_any_number_of_others_and_their_rules_count(tmp_path):
    for number in range(120):
        (tmp_path / f"part{number}.grammar").write_text(f"rule{number} -> text{number}")
    grammar = "".join(f'include "part{number}"\n' for number in range(120)) + "s -> rule119"
    request, library = bocage.QuestsRequest(grammar=grammar), bocage.Library(tmp_path)
    answer = bocage.generate_quests(request, library=library, limits=bocage.Limits(max_rules=121))
    assert answer["quests"][0]["text"] == "text119"
    with pytest.raises(bocage.LimitExceeded, match="`max_rules` is 120"):
        bocage.generate_quests(request, library=library, limits=bocage.Limits(max_rules=120))
