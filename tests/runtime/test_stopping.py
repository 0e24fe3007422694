"""SIGTERM drains, within a bound."""

import json
import os
import signal

import httpx
import psutil
import pytest

from tests.support.server import problem, wait_until
from tests.support.watched import HEAVY_JOB, frozen, sent, watched


def is_listening(server):
    try:
        return server.client.get("/healthz").is_success
    except httpx.TransportError:
        return False


def test_readiness_fails_first_while_requests_are_still_served(tmp_path):
    with watched(tmp_path, notice_seconds=600) as server:
        server.process.terminate()
        wait_until(lambda: not server.client.get("/readyz", headers={"Connection": "close"}).is_success)
        assert "stopping" in problem(server.client.get("/readyz"), 503, "not-ready")["detail"]
        assert (
            server.client.post(HEAVY_JOB[0], content=HEAVY_JOB[1]).raise_for_status().headers["connection"] == "close"
        )
        assert is_listening(server)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_to_the_whole_group_lets_running_and_waiting_jobs_finish(tmp_path, number):
    with watched(tmp_path, notice_seconds=0, drain_seconds=600) as server:
        workers = psutil.Process(server.process.pid).children()
        with (
            frozen(server.worker("heavy")) as worker,
            sent(server.port, *HEAVY_JOB) as one,
            sent(server.port, *HEAVY_JOB) as two,
        ):
            wait_until(lambda: server.metric("queue_jobs") == 1)
            os.killpg(server.process.pid, number)
            wait_until(lambda: not is_listening(server))
            worker.resume()
            assert [connection.getresponse().status for connection in (one, two)] == [200, 200]
        assert server.process.wait(60) == 0
        assert not psutil.wait_procs(workers, timeout=30)[1]
        assert {line["level"] for line in server.log()} == {"info"}


def test_at_the_bound_the_jobs_that_are_left_are_refused_and_it_ends(tmp_path):
    with watched(tmp_path, notice_seconds=0, drain_seconds=1) as server, frozen(server.worker("heavy")) as worker:
        with sent(server.port, *HEAVY_JOB) as one, sent(server.port, *HEAVY_JOB) as two:
            wait_until(lambda: server.metric("queue_jobs") == 1)
            server.process.terminate()
            for answer in (one.getresponse(), two.getresponse()):
                assert (answer.status, json.load(answer)["type"]) == (503, "urn:bocage:not-ready")
        assert server.process.wait(60) == 0
        assert not worker.is_running()
