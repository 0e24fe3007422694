import asyncio
import json
import subprocess
import sys
import time
from operator import itemgetter

import pytest

import bocage
from bocage.core.errors import NotReady
from bocage.jobs.preparing import prepare
from bocage.jobs.table import QUESTS
from bocage.runtime.messages import HEADER, unpack
from bocage.runtime.pool import WorkerPool
from bocage.runtime.settings import Settings
from tests.support.server import wait_until
from tests.support.watched import HEAVY_JOB, frozen, sent, watched

ALWAYS_COMPILING = """
from bocage.core.kernel_cache import PROGRESS
from bocage.runtime import logs, worker_main as worker

def compile_something(jobs):
    PROGRESS.say("compiling it")
    PROGRESS.has_compiled = True

worker.warm_up = compile_something
worker.main("heavy", 0, logs.Log("plain", "info"), [])
"""


def test_a_worker_that_has_compiled_starts_afresh_but_only_once_and_then_says_that_it_is_warm():
    ran = subprocess.run([sys.executable, "-c", ALWAYS_COMPILING], input=b"", capture_output=True, check=True)
    assert ran.stderr.count(b"compiling it") == 2
    assert unpack(ran.stdout[HEADER.size :]).outcome is None


def test_when_no_worker_can_start_a_job_is_refused_and_does_not_hang(monkeypatch, tmp_path):
    async def ask():
        pool = WorkerPool(Settings(workers=1))
        pool.start()
        try:
            await asyncio.wait_for(pool.run(QUESTS, prepare(bocage.QuestsRequest(grammar="a -> x"))), 10)
        finally:
            assert not pool.ready
            await pool.stop()

    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    with pytest.raises(NotReady):
        asyncio.run(ask())


@pytest.mark.parametrize(("seconds", "ready"), [(1, True), (60, False)])
def test_a_lane_that_stays_empty_makes_the_pool_not_ready(seconds, ready):
    pool = WorkerPool(Settings(workers=1))
    pool._warm = {"text", "heavy"}
    pool._last_exit = dict.fromkeys(pool._warm, time.monotonic() - seconds)
    assert pool.ready == ready


def test_a_job_is_stopped_at_the_deadline_and_one_that_has_waited_for_half_of_it_is_429(tmp_path):
    with watched(tmp_path, deadline=1) as server, frozen(server.worker("heavy")) as worker:
        with sent(server.port, *HEAVY_JOB) as one, sent(server.port, *HEAVY_JOB) as two:
            waiting, running = sorted((json.load(it.getresponse()) for it in (one, two)), key=itemgetter("status"))
        assert (running["status"], running["type"]) == (503, "urn:bocage:deadline-passed")
        assert (waiting["status"], waiting["type"]) == (429, "urn:bocage:queue-full")
        assert {(body["setting"], body["value"]) for body in (waiting, running)} == {("BOCAGE_DEADLINE", 1)}
        wait_until(lambda: not worker.is_running())
        assert server.metric("queue_jobs") == 0
