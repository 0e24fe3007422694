"""What a server does when a job is slow, greedy or unwanted, and when a worker dies."""

import json
import select
import sys
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import psutil
import pytest

from tests.support.server import problem, serving, wait_until

SLOW = "/v1/quests?count=100000&format=text", "tale -> " + "word " * 150 + "\nword -> aa | bb"
GREEDY = "\n".join(f"r{n} -> r{n + 1} r{n + 1}\nkeep: r{n + 1}" for n in range(16)) + "\nr16 -> abcdefghi"
MEMORY_CAP = 400_000_000

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")


@pytest.fixture(scope="module")
def strict():
    with serving(max_queue=1, max_worker_bytes=MEMORY_CAP, max_output_bytes=1 << 30, max_work=10**9) as server:
        yield server


def text_worker(server):
    """Waits until it has warmed up, and has nothing to do."""
    found = []

    def is_idle():
        found[:] = [child for child in psutil.Process(server.process.pid).children() if "text" in child.cmdline()]
        return found and all(_is_asleep(found[0]) for _ in range(10))

    wait_until(is_idle)
    return found[0]


def _is_asleep(process):
    time.sleep(0.01)
    return process.status() == psutil.STATUS_SLEEPING


def send(server, path, body):
    """Sends a request, and does not wait for its answer."""
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("POST" if body else "GET", path, body)
    return closing(connection)


def wait_until_busy(worker):
    before = worker.cpu_times().user
    wait_until(lambda: worker.cpu_times().user > before + 0.05)


def works(server):
    return server.client.post("/v1/grammars/check", content="a -> x").json()["valid"]


def test_a_killed_worker_costs_one_request_and_is_replaced(strict):
    worker = text_worker(strict)
    with send(strict, *SLOW) as connection:
        wait_until_busy(worker)
        assert works(strict), "another worker takes text meanwhile"
        worker.kill()
        answer = connection.getresponse()
        assert (answer.status, json.load(answer)["type"]) == (503, "urn:bocage:worker-died")
        assert answer.headers["retry-after"]
    assert all(works(strict) for _ in range(5))
    wait_until(lambda: not worker.is_running())
    assert text_worker(strict).pid != worker.pid


def test_a_short_job_that_is_abandoned_costs_no_worker_and_a_long_one_is_stopped(strict):
    worker = text_worker(strict)
    with send(strict, "/v1/grammars/check", "a -> x"):
        pass
    assert text_worker(strict).pid == worker.pid
    with send(strict, *SLOW):
        wait_until_busy(worker)
    wait_until(lambda: not worker.is_running())
    assert works(strict)


@linux_only
def test_a_job_that_passes_the_memory_cap_is_stopped(strict):
    body = problem(strict.client.post("/v1/quests?count=1500&format=text", content=GREEDY), 422, "limit-exceeded")
    assert (body["setting"], body["value"]) == ("BOCAGE_MAX_WORKER_BYTES", MEMORY_CAP)
    assert works(strict)


def test_a_full_queue_is_429_while_small_quests_still_answer_and_then_it_drains(strict):
    with ExitStack() as stack:
        # Two workers and one place in the queue cannot hold four.
        connections = {one.sock: one for one in (stack.enter_context(send(strict, *SLOW)) for _ in range(4))}
        answer = connections[select.select(connections, [], [], 30)[0][0]].getresponse()
        assert (answer.status, json.load(answer)["setting"]) == (429, "BOCAGE_MAX_QUEUE")
        assert int(answer.headers["retry-after"]) > 0
        assert strict.client.get("/healthz").is_success
        wait_until(lambda: strict.client.get("/v1/quests/names").is_success, seconds=5)
    wait_until(lambda: strict.client.post("/v1/grammars/check", content="a -> x").is_success)


def test_a_job_is_stopped_at_the_deadline_and_no_worker_outlives_the_server():
    with serving(deadline=0.3, until="/healthz") as server:
        path, grammar = SLOW
        body = problem(server.client.post(path, content=grammar), 503, "deadline-passed")
        assert (body["setting"], body["value"]) == ("BOCAGE_DEADLINE", 0.3)
        workers = psutil.Process(server.process.pid).children()
    assert workers
    assert not psutil.wait_procs(workers, timeout=5)[1]


@linux_only
def test_the_front_process_never_loads_numba(server):
    for path in ("/v1/quests/names", "/v1/grammars", "/openapi.json", "/docs"):
        server.client.get(path).raise_for_status()
    for grammar in server.client.get("/v1/grammars").json()["grammars"]:
        server.client.get(f"/v1/grammars/{grammar['name']}").raise_for_status()
    assert works(server)
    loaded = [region.path for region in psutil.Process(server.process.pid).memory_maps()]
    assert any("pydantic_core" in path for path in loaded)
    assert not [path for path in loaded if "numba" in path or "llvmlite" in path]
