import asyncio
import json
import os
import sys
import time
from operator import itemgetter

import pytest

import bocage
from bocage.core.errors import NotReady
from bocage.jobs.preparing import prepare
from bocage.jobs.table import QUESTS
from bocage.runtime.pool import WorkerPool
from bocage.runtime.settings import Settings
from tests.support.server import wait_until
from tests.support.watched import HEAVY_JOB, frozen, sent, watched

ALWAYS_COMPILING = """#!{python}
import os, runpy, sys
from bocage.core.kernel_cache import PROGRESS
from bocage.jobs import table

def compile_something(jobs):
    PROGRESS.on_compile()
    PROGRESS.has_compiled = True
    with open({log!r}, "a") as log:
        print(os.nice(0), file=log)

table.warm_up, sys.argv = compile_something, sys.argv[3:]
runpy.run_module("bocage.runtime.worker_main", run_name="__main__")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a script as the interpreter")
def test_a_worker_compiles_at_a_low_priority_and_starts_afresh_but_only_once(monkeypatch, tmp_path):
    async def start():
        pool = WorkerPool(Settings(workers=1))
        pool._sizes["heavy"] = 0
        pool.start()
        try:
            async with asyncio.timeout(60):
                while not pool.census()["text"].idle:
                    await asyncio.sleep(0.02)
            assert pool.census()["text"].exits == 0
        finally:
            await pool.stop()

    python, log = tmp_path / "python", tmp_path / "log"
    python.write_text(ALWAYS_COMPILING.format(python=sys.executable, log=str(log)))
    python.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(python))
    asyncio.run(start())
    assert [*map(int, log.read_text().split())] == [min(os.nice(0) + 10, 19), os.nice(0)]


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
