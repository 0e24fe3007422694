"""A run that is told to stop answers with its best so far, and goes on from there as if it had never stopped."""

import json
from itertools import count

import pytest

from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.common import validated
from bocage.jobs.table import EVOLVE, SEARCH

MAZES = {"problem": "maze", "maximize": "path", "seed": 1}
PLAYED = {"problem": "maze", "maximize": "mean_steps", "playtest": {"episodes": 4000}, "seed": 1}
PLAYED |= {"options": {"width": 5, "height": 5}}


def answered(job, looks=None, **fields):
    order, numbers = prepare(validated(job.request, fields)), count()
    if looks is not None:
        order.should_stop = lambda: next(numbers) >= looks
    encoded = job.respond(order)
    return json.loads(encoded.body), encoded.headers.get("Cache-Control")


@pytest.mark.parametrize("looks", [0, 5, 6, 7])
@pytest.mark.parametrize(
    ("job", "fields"),
    [
        (EVOLVE, MAZES | {"generations": 8, "count": 3}),
        (EVOLVE, MAZES | {"generations": 8, "algorithm": "map_elites"}),
        (EVOLVE, PLAYED | {"generations": 2, "population": 8}),
        (SEARCH, MAZES | {"max_evaluations": 300}),
    ],
)
def test_a_run_stops_at_the_deadline_and_resumes_to_the_same_end(job, fields, looks):
    whole, caching = answered(job, **fields)
    first, first_caching = answered(job, looks, **fields)
    assert (whole["stopped"], caching, first["stopped"], first_caching) == ("budget", None, "deadline", "no-store")
    assert 0 < first["evaluations"] < whole["evaluations"] and first["best"]["metrics"]["path"]
    if job is SEARCH:
        rest = {"max_evaluations": whole["evaluations"] - first["evaluations"]}
    else:
        rest = {
            "generations": fields["generations"] - max(first["history"][-1]["generation"] - is_cut(first, whole), 0)
        }
    second, _ = answered(job, **fields | rest, state=first["state"])
    assert (second["levels"], second["state"]) == (whole["levels"], whole["state"])


def is_cut(answer, whole):
    """Whether it stopped within a generation."""
    return answer["evaluations"] not in {moment["evaluations"] for moment in whole["history"]}


def test_a_costly_generation_is_not_waited_for():
    assert answered(EVOLVE, 0, **PLAYED, population=50)[0]["evaluations"] < 5


LARGE = {"problem": "sokoban", "preset": "warehouse", "options": {"width": 9, "height": 9}, "maximize": "moves"}


def test_a_first_generation_that_is_too_long_to_make_is_not_waited_for():
    answer, _ = answered(EVOLVE, 200, **LARGE, population=3000, generations=50, seed=1)
    [warning] = answer["warnings"]
    assert (answer["stopped"], answer["evaluations"]) == ("deadline", 0)
    assert answer["best"]["metrics"]["crates"] == 3 and "`population`" in warning["hint"]


@pytest.mark.parametrize(("looks", "evaluations"), [(50, 0), (-50, 510)])
def test_a_run_that_is_stopped_while_it_makes_a_generation_resumes_to_the_same_end(looks, evaluations):
    fields = {"problem": "course", "options": {"length": 12}, "population": 510, "stop_early": False, "seed": 1}
    prepared, numbers = prepare(validated(EVOLVE.request, fields | {"generations": 1})), count()
    prepared.should_stop = lambda: next(numbers) < 0
    EVOLVE.respond(prepared)
    first, _ = answered(EVOLVE, looks % next(numbers), **fields, generations=1)
    second, _ = answered(EVOLVE, 10**9, **fields, generations=1, state=first["state"])
    assert (first["stopped"], first["evaluations"]) == ("deadline", evaluations)
    assert second["state"] == answered(EVOLVE, **fields, generations=1)[0]["state"]
