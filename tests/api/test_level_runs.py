"""Evolution and search over HTTP: states, event streams and bad input."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.runs import evolve
from tests.support.server import problem, wait_until

EVOLVE, SEARCH = "/v1/levels/evolve", "/v1/levels/search"
STREAM = {"Accept": "text/event-stream"}
MAZES = {"problem": "maze", "maximize": "path", "count": 3, "population": 20, "seed": 1}


def events(answer):
    assert answer.status_code == 200 and answer.headers["content-type"].startswith("text/event-stream")
    assert answer.text.endswith("\n\n")
    pairs = (event.split("\n") for event in answer.text.strip().split("\n\n"))
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in pairs]


def test_7_generations_and_7_more_on_another_process_give_the_levels_that_14_give(client):
    state = evolve(**MAZES, generations=7)["state"]
    resumed = client.post(EVOLVE, json=MAZES | {"generations": 7, "state": state, "seed": None})
    whole = evolve(**MAZES, generations=14)
    assert resumed.json() | {"history": []} == whole | {"history": []}
    assert resumed.headers["x-seed"] == "1"


def test_a_state_holds_whether_fields_come_as_json_or_in_the_query(client):
    state = evolve(problem="queens", options={"n": 20}, generations=1)["state"]
    assert client.post(f"{EVOLVE}?problem=queens&options.n=20", json={"state": state}).json()["stopped"] == "found"


@pytest.mark.parametrize(
    ("path", "fields"),
    [(EVOLVE, MAZES | {"generations": 5}), (SEARCH, {"problem": "queens", "options": {"n": 20}, "seed": 1})],
)
def test_a_stream_has_the_history_as_it_goes_and_last_the_answer(client, path, fields):
    answer = client.post(path, json=fields).json()
    expected = [*(("progress", moment) for moment in answer["history"]), ("answer", answer)]
    assert events(client.post(path, json=fields, headers=STREAM)) == expected


def test_a_stream_with_no_progress_has_the_answer_alone(client):
    fields = {"problem": "custom", "options": {"permutation": 4}, "format": "events"}
    assert [name for name, _ in events(client.post(EVOLVE, json=fields))] == ["answer"]


@pytest.mark.parametrize("fields", [{"problem": "mase"}, {"state": "x"}, {"fixed": "?Z"}, {"population": 1}])
def test_a_bad_request_for_a_stream_gets_its_status(client, fields):
    problem(client.post(EVOLVE, json=MAZES | fields, headers=STREAM), 422, "invalid-field")


def test_an_error_in_the_middle_of_a_stream_is_its_last_event(client):
    fields = MAZES | {"generations": 2, "limits": {"max_output_bytes": 100}}
    *progress, (name, error) = events(client.post(EVOLVE, json=fields, headers=STREAM))
    assert (len(progress), name, error["status"], error["limit"]) == (3, "error", 422, "max_output_bytes")


def test_a_client_that_leaves_a_stream_stops_the_work_and_the_worker_lives(server):
    endless = MAZES | {"population": 900, "generations": 100_000}
    with server.client.stream("POST", EVOLVE, json=endless, headers=STREAM) as answer:
        lines = answer.iter_lines()
        assert next(lines) == "event: progress"
        (busy,) = (child for child in psutil.Process(server.process.pid).children() if "heavy" in child.cmdline())
    wait_until(lambda: 'bocage_workers_idle{lane="heavy"} 1.0' in server.client.get("/metrics").text, 600)
    assert server.client.post(EVOLVE, json={"problem": "queens"}).json()["best"]["feasible"]
    assert busy.is_running()


@pytest.mark.parametrize(("path", "budget"), [(EVOLVE, {"generations": 30}), (SEARCH, {"max_evaluations": 3000})])
def test_targets_that_cannot_be_met_give_the_best_found_and_what_it_misses(client, path, budget):
    answer = client.post(path, json={"problem": "maze", "targets": {"path": {"min": 500}}, "seed": 1, **budget}).json()
    best = answer["best"]
    assert (answer["stopped"], best["feasible"], answer["levels"]) == ("budget", False, [best])
    assert best["missed"] == [{"target": "path", "value": best["metrics"]["path"], "min": 500}]


@pytest.mark.parametrize("path", [EVOLVE, SEARCH])
def test_a_vast_grid_is_refused(client, path):
    fields = {"problem": "maze", "options": {"width": 100_000, "height": 100_000}}
    assert problem(client.post(path, json=fields), 422, "limit-exceeded")["limit"] == "max_cells"


def test_a_grammar_file_can_be_the_body(client):
    grammar = client.get("/v1/grammars/foothills").json()["source"]
    assert client.post(f"{EVOLVE}?problem=course&seed=1", content=grammar).json()["best"]["feasible"]


def test_the_example_evolves_an_island_by_ask_and_tell(server):
    script = Path(__file__).parents[2] / "examples" / "ask_and_tell.py"
    ran = subprocess.run(
        [sys.executable, script, f"http://127.0.0.1:{server.port}"],
        env=os.environ | {"no_proxy": "*"},
        capture_output=True,
        text=True,
    )
    *rows, summary = ran.stdout.splitlines()
    island = "".join(rows)
    assert summary.startswith("score ") and rows[0] == rows[-1] == "~" * 16
    assert len(island) - island.count("~") == 60 and island.count("T") >= 20, ran.stdout
