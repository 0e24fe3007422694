"""The log and the metrics."""

import asyncio
import logging
import os
import subprocess
import sys
from datetime import datetime

import httpx
import pytest

from bocage.api.app import create_app
from bocage.api.routes import handler
from bocage.runtime.logs import LOGGER, Log
from bocage.runtime.settings import Settings
from tests.support.server import wait_until
from tests.support.watched import HEAVY_JOB, frozen, sent, watched

SECRET = "confidential"
COUNT = "request_duration_seconds_count"


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    with watched(tmp_path_factory.mktemp("observed")) as server:
        yield server


def line_of(server, answer):
    def lines():
        return [line for line in server.log() if line.get("request_id") == answer.headers["x-request-id"]]

    wait_until(lines)
    (line,) = lines()
    return line


def test_a_request_has_one_line_of_json_with_the_id_that_its_answer_has(observed):
    line = line_of(observed, observed.client.get("/v1/quests/names?count=999999"))
    assert datetime.fromisoformat(line["time"]).tzinfo
    expected = {"method": "GET", "route": "/v1/quests/{name}", "status": 422, "problem": "limit-exceeded"}
    assert line.items() >= (expected | {"limit": "max_count", "level": "info"}).items()


@pytest.mark.parametrize(("given", "is_kept"), [("trace-1.a_b", True), ('a" b', False), ("x" * 65, False)])
def test_a_callers_id_is_kept_if_it_is_fit_for_a_log(observed, given, is_kept):
    answer = observed.client.get("/v1/limits", headers={"X-Request-ID": given})
    assert (line_of(observed, answer)["request_id"] == given) == is_kept


def test_nothing_that_a_caller_sent_is_in_the_log_or_the_metrics(observed):
    client = observed.client
    client.post(f"/v1/quests?key={SECRET}", content=f'a -> "{SECRET}"').raise_for_status()
    client.post(f"/v1/quests?{SECRET}=1", content=f'a -> "{SECRET}')
    client.post("/v1/quests", content=SECRET, headers={"Content-Type": f"multipart/form-data; boundary={SECRET}"})
    client.get(f"/docs/assets/{SECRET}")
    client.get(f"/v1/quests/{SECRET}")
    assert line_of(observed, client.request("PURGE", f"/{SECRET}"))["route"] == "other"
    shown = observed.log_path.read_text() + client.get("/metrics").text
    assert SECRET not in shown and "PURGE" not in shown


def test_a_fault_is_logged_with_its_place_and_its_request_and_without_its_message(monkeypatch, capsys):
    def fault(request, *others):
        try:
            {}[request.grammar]
        except KeyError as error:
            raise RuntimeError(request.grammar) from error

    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:
            return await client.post("/v1/quests", content=f"a -> {SECRET}", headers={"X-Request-ID": "faulty"})

    app = create_app(Settings(log_format="json"))
    monkeypatch.setattr(handler, "prepare", fault)
    monkeypatch.setattr(LOGGER, "handlers", [Log("json", "info")])
    assert asyncio.run(ask()).headers["x-request-id"] == "faulty"
    trace, request = capsys.readouterr().err.splitlines()
    assert all(part in trace for part in ('"faulty"', "RuntimeError", "caused by KeyError", "in fault"))
    assert '"status":500' in request
    assert SECRET not in trace + request


def test_a_librarys_message_is_left_out_as_it_may_quote_a_body(capsys):
    Log("json", "info").handle(logging.LogRecord("forms", logging.WARNING, "", 7, f"Cannot read {SECRET}", (), None))
    line = capsys.readouterr().err
    assert "forms" in line and SECRET not in line


def test_on_a_terminal_it_greets_a_person_with_the_playgrounds_address(monkeypatch):
    monkeypatch.setenv("BOCAGE_WARM_UP", "quests")
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "bocage", "serve", "--port", "0", "--workers", "1"]
    with subprocess.Popen(command, stderr=theirs) as process, os.fdopen(ours) as terminal:
        os.close(theirs)
        try:
            greeting = next(line for line in terminal if "playground" in line)
            address = next(word for word in greeting.split() if word.startswith("http://127.0.0.1:"))
            assert httpx.get(address, follow_redirects=True, trust_env=False).is_success
        finally:
            process.terminate()
            process.wait(30)
    assert "{" not in greeting


def test_requests_and_refusals_are_counted_by_route_and_by_cause(observed):
    def counts():
        by_route = observed.metric(COUNT, route="/v1/grammars/{name}", status="404", method="GET")
        return by_route, observed.metric("refusals_total", problem="not-found")

    requests, refusals = counts()
    for number in range(5):
        observed.client.get(f"/v1/grammars/missing-{number}")
    assert counts() == (requests + 5, refusals + 5)


def test_the_metrics_show_the_queue_and_the_workers(observed):
    def state():
        return [observed.metric(name, lane="heavy") for name in ("workers_idle", "workers_busy", "queue_jobs")]

    assert state() == [1, 0, 0]
    with frozen(observed.worker("heavy")), sent(observed.port, *HEAVY_JOB), sent(observed.port, *HEAVY_JOB):
        wait_until(lambda: state() == [0, 1, 1])
    wait_until(lambda: state() == [1, 0, 0])


def test_a_workers_cache_is_counted_and_its_counts_outlive_it(observed):
    def use():
        return [observed.metric(f"cache_{name}", cache="heavy") for name in ("misses_total", "hits_total", "bytes")]

    observed.client.post("/v1/trees", content="axiom: F").raise_for_status()  # A worker reports with each answer.
    misses, hits, size = use()
    for _ in range(3):
        observed.client.post("/v1/trees", content="iterations: 1\nX -> F[+X]-X").raise_for_status()
    assert use()[:2] == [misses + 1, hits + 2] and use()[2] > size
    exits = observed.metric("worker_exits_total")
    observed.worker("heavy").kill()
    wait_until(lambda: observed.metric("worker_exits_total") == exits + 1)
    assert use()[1] >= hits + 2
