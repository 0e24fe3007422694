import asyncio
import sys

import pytest

import bocage
from bocage.core.errors import NotReady
from bocage.jobs.orders import prepare
from bocage.jobs.table import QUESTS
from bocage.runtime.pool import WorkerPool
from bocage.runtime.settings import Settings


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
