"""What a server does when a job is slow, greedy or unwanted, and when a worker dies."""

import json
import socket
import sys
from contextlib import ExitStack

import psutil
import pytest

from tests.support.server import problem, wait_until
from tests.support.watched import HEAVY_JOB, frozen, sent, watched

SLOW = "/v1/quests?count=100000&format=text&unique_ids=true", "tale -> " + "word " * 150 + "\nword -> aa | bb"
"""The text kernel does not do `unique_ids`."""
GREEDY = "\n".join(f"r{n} -> r{n + 1} r{n + 1}\nkeep: r{n + 1}" for n in range(16)) + "\nr16 -> abcdefghi"
MEMORY_CAP = 400_000_000

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")


@pytest.fixture(scope="module")
def _strict(tmp_path_factory):
    limits = {"max_queue": 1, "max_worker_bytes": MEMORY_CAP, "max_output_bytes": 1 << 30, "max_work": 10**9}
    with watched(tmp_path_factory.mktemp("strict"), deadline=600, **limits) as server:
        yield server


@pytest.fixture
def strict(_strict):
    """Both workers are warm and idle, whatever the last test did to them."""
    wait_until(lambda: _strict.metric("workers_idle") == 2, 600)
    return _strict


def wait_until_busy(worker):
    before = worker.cpu_times().user
    wait_until(lambda: worker.cpu_times().user > before + 0.05)


def works(server):
    return server.client.post("/v1/grammars/check", content="a -> x").json()["valid"]


def test_a_killed_worker_costs_one_request_and_is_replaced(strict):
    worker = strict.worker("text")
    with sent(strict.port, *SLOW) as connection:
        wait_until_busy(worker)
        assert works(strict), "another worker takes text meanwhile"
        worker.kill()
        answer = connection.getresponse()
        assert (answer.status, json.load(answer)["type"]) == (503, "urn:bocage:worker-died")
        assert answer.headers["retry-after"]
    assert all(works(strict) for _ in range(5))
    wait_until(lambda: strict.metric("workers_idle", lane="text") == 1)
    assert strict.worker("text").pid != worker.pid


def test_a_short_job_that_is_abandoned_costs_no_worker_and_a_long_one_is_stopped(strict):
    def checks():
        return strict.metric("request_duration_seconds_count", route="/v1/grammars/check")

    worker, before = strict.worker("text"), checks()
    with sent(strict.port, "/v1/grammars/check", "a -> x"):
        pass
    wait_until(lambda: checks() > before)
    assert strict.metric("workers_idle") == 2 and worker.is_running()
    with sent(strict.port, *SLOW):
        wait_until_busy(worker)
    wait_until(lambda: not worker.is_running())
    assert works(strict)


def test_a_waiting_job_that_is_abandoned_leaves_the_queue_and_never_starts(strict):
    exits = strict.metric("worker_exits_total")
    with frozen(strict.worker("heavy")) as worker, sent(strict.port, *HEAVY_JOB) as running:
        wait_until(lambda: strict.metric("workers_busy") == 1)
        with sent(strict.port, *HEAVY_JOB):
            wait_until(lambda: strict.metric("queue_jobs") == 1)
        wait_until(lambda: strict.metric("queue_jobs") == 0)
        worker.resume()
        assert running.getresponse().status == 200
    assert (strict.metric("workers_idle"), strict.metric("worker_exits_total")) == (2, exits)


def test_readiness_says_when_every_heavy_worker_is_down(strict):
    def successors():
        return [one for one in psutil.Process(strict.process.pid).children() if one.pid not in known]

    known = {strict.worker(lane).pid for lane in ("text", "heavy")}
    strict.worker("heavy").kill()
    wait_until(lambda: any("heavy" in one.cmdline() for one in successors()))
    with frozen(successors()[0]):
        assert strict.metric("workers_starting", lane="heavy") == 1
        assert "No heavy worker" in strict.client.get("/readyz").json()["detail"]
    wait_until(lambda: strict.client.get("/readyz").json()["status"] == "ready", 600)


@pytest.mark.parametrize("address", ["127.0.0.1", "::1"])
def test_both_loopbacks_are_listened_on(server, address):
    if not any(one.address == address for own in psutil.net_if_addrs().values() for one in own):
        pytest.skip("The machine has no such address.")
    socket.create_connection((address, server.port), 60).close()


@linux_only
def test_a_job_that_passes_the_memory_cap_is_stopped(strict):
    body = problem(strict.client.post("/v1/quests?count=1500&format=text", content=GREEDY), 422, "limit-exceeded")
    assert (body["setting"], body["value"]) == ("BOCAGE_MAX_WORKER_BYTES", MEMORY_CAP)
    assert works(strict)


def test_a_full_queue_is_429_while_small_quests_still_answer_and_then_it_drains(strict):
    job = "/v1/grammars/check", "a -> x"
    with ExitStack() as stack:
        with frozen(strict.worker("text")), frozen(strict.worker("heavy")):
            held = [stack.enter_context(sent(strict.port, *job)) for _ in range(3)]
            wait_until(lambda: strict.metric("queue_jobs") == 1)
            refused = strict.client.post(job[0], content=job[1])
            assert problem(refused, 429, "queue-full")["setting"] == "BOCAGE_MAX_QUEUE"
            assert int(refused.headers["retry-after"]) > 0
            assert strict.client.get("/healthz").is_success
            wait_until(lambda: strict.client.get("/v1/quests/names").is_success)
        assert [connection.getresponse().status for connection in held] == [200] * 3
    assert works(strict)


@linux_only
def test_a_front_process_that_is_not_busy_never_loads_numba(server):
    for path in ("/v1/quests/names", "/v1/grammars", "/openapi.json", "/docs"):
        server.client.get(path).raise_for_status()
    for grammar in server.client.get("/v1/grammars").json()["grammars"]:
        server.client.get(f"/v1/grammars/{grammar['name']}").raise_for_status()
    assert works(server)
    loaded = [region.path for region in psutil.Process(server.process.pid).memory_maps()]
    assert any("pydantic_core" in path for path in loaded)
    assert not [path for path in loaded if "numba" in path or "llvmlite" in path]
