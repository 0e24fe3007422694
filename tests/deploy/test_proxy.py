"""What nginx adds: a cache, and errors of its own. It holds back no event, and logs no query."""

import json
import socket
from http.client import HTTPResponse

import pytest

from tests.support.server import free_port, problem, wait_until
from tests.support.watched import watched

pytestmark = pytest.mark.deploy

URL = "/v1/quests/village?seed=7"


def test_a_get_with_a_seed_is_cached_by_its_format_and_has_an_id_of_its_own(proxy):
    first, again = proxy.client.get(URL), proxy.client.get(URL)
    text = proxy.client.get(URL, headers={"Accept": "text/plain"})
    assert [answer.headers["x-cache"] for answer in (first, again, text)] == ["MISS", "HIT", "MISS"]
    assert first.content == again.content != text.content
    assert first.headers["x-request-id"] != again.headers["x-request-id"]
    assert proxy.client.get(URL, headers={"If-None-Match": first.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("url", ["/v1/quests/village", "/v1/quests/missing?seed=1", "/v1/grammars", "/readyz"])
def test_nothing_else_is_cached(proxy, url):
    assert [proxy.client.get(url).headers["x-cache"] for _ in range(2)] == ["MISS", "MISS"]


@pytest.mark.parametrize("keyed", [{"X-API-Key": "key-1"}, {"Authorization": "Bearer key-1"}], ids=str)
def test_a_keyed_answer_never_reaches_a_caller_with_no_key(nginx_before, tmp_path, keyed):
    with watched(tmp_path, until="/healthz", api_keys="key-1") as replica:
        proxy = nginx_before(replica.port)
        tag = proxy.client.get(URL, headers=keyed).raise_for_status().headers["etag"]
        assert proxy.client.get(URL, headers=keyed | {"If-None-Match": tag}).status_code == 304
        problem(proxy.client.get(URL), 401, "unauthorized")
        assert "key-1" not in proxy.log_path.read_text()


def test_events_come_while_the_job_runs_and_leaving_stops_it(proxy, replicas):
    def total(name):
        return sum(replica.metric(name) for replica in replicas)

    exits = total("worker_exits_total")
    endless = {"problem": "maze", "maximize": "path", "population": 900, "generations": 100_000, "format": "events"}
    with proxy.client.stream("POST", "/v1/levels/evolve", json=endless) as stream:
        lines = stream.iter_lines()
        assert next(lines) == "event: progress"
        assert total("workers_busy") == 1
    wait_until(lambda: total("workers_busy") == 0, seconds=30)  # The whole run would take minutes.
    assert total("worker_exits_total") == exits


def test_a_stream_ends_with_the_answer(proxy):
    fields = {"problem": "maze", "seed": 1}
    stream = proxy.client.post("/v1/levels/evolve", json=fields, headers={"Accept": "text/event-stream"})
    assert stream.text.endswith(f"event: answer\ndata: {proxy.client.post('/v1/levels/evolve', json=fields).text}\n\n")


def test_one_id_joins_the_answer_to_both_logs_and_neither_has_the_query(proxy, replicas):
    request_id = proxy.client.get(f"{URL}&key=confidential").headers["x-request-id"]
    wait_until(lambda: any(request_id in replica.log_path.read_text() for replica in replicas))
    wait_until(lambda: request_id in proxy.log_path.read_text())
    assert json.loads(proxy.log_path.read_text().splitlines()[-1])["status"] == "200"
    assert not [one for one in (proxy, *replicas) if "confidential" in one.log_path.read_text()]


def test_a_body_at_the_limit_passes_and_a_larger_one_is_a_problem_whoever_refuses_it(proxy):
    limit = proxy.client.get("/v1/limits").json()["max_body_bytes"]
    assert proxy.client.post("/v1/quests", content=b'{"grammar": "a -> x"}'.ljust(limit)).is_success
    assert problem(proxy.client.post("/v1/quests", content=b" " * (limit + 1)), 413, "body-too-large")["setting"]
    problem(proxy.client.post("/v1/quests", content=b" " * (3 * limit)), 413, "body-too-large")


def test_its_own_errors_are_problems(nginx_before):
    proxy = nginx_before(free_port(), free_port())
    for answer in (proxy.client.get(f"{URL}&key=confidential"), proxy.client.post("/v1/quests", content="a -> x")):
        problem(answer, 503, "not-ready")
        assert answer.headers["retry-after"] and answer.headers["x-request-id"]
    problem(proxy.client.get("/metrics"), 404, "not-found")
    problem(proxy.client.request("TRACE", URL), 405, "method-not-allowed")
    problem(proxy.client.get(f"{URL}&key={'k' * 40_000}"), 414, "uri-too-long")
    problem(proxy.client.get(URL, headers={"Cookie": "c" * 40_000}), 400, "bad-request")
    with socket.create_connection(("127.0.0.1", proxy.port), timeout=60) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\n\r\n")
        (answer := HTTPResponse(connection)).begin()
        assert json.load(answer)["status"] == answer.status == 400
    assert "confidential" not in proxy.log_path.read_text()
