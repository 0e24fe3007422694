import asyncio
import sys

import pytest

import bocage
from bocage.core.errors import NotReady
from bocage.jobs.orders import prepare
from bocage.jobs.table import QUESTS
from bocage.runtime.pool import WorkerPool
from bocage.runtime.settings import Settings
from tests.support.server import problem, wait_until
from tests.support.watched import frozen, sent, watched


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


def test_a_job_that_has_waited_for_half_of_its_deadline_is_429_and_never_starts(tmp_path):
    path = "/v1/levels/problems"
    with watched(tmp_path, deadline=6) as server, frozen(server.worker("heavy")) as worker:
        with sent(server.port, path) as running:
            wait_until(lambda: server.metric("workers_busy") == 1)
            assert problem(server.client.get(path), 429, "queue-full")["setting"] == "BOCAGE_DEADLINE"
            worker.resume()
            assert running.getresponse().status == 200
        assert (server.metric("queue_jobs"), server.metric("worker_exits_total")) == (0, 0)
