"""While the workers warm up, a job waits only for its own code, and that is no part of its deadline."""

import asyncio
import os
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest

import bocage
from bocage.core.errors import DeadlinePassed
from bocage.jobs.preparing import prepare
from bocage.jobs.table import QUESTS
from bocage.runtime.pool import WorkerPool
from bocage.runtime.settings import Settings
from bocage.runtime.worker import Worker
from tests.support.fake_jobs import FakeJob

QUEST = bocage.QuestsRequest(grammar="a -> x", format="text")


@pytest.fixture
def first_start(monkeypatch):
    """Gives a pool, and the event that ends the warm-up of its heavy worker. That of its text worker never ends."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
    compiled, start = {"text": asyncio.Event(), "heavy": asyncio.Event()}, Worker.start

    async def start_late(lane, number, settings, **more):
        await compiled[lane].wait()
        return await start(lane, number, settings, **more)

    @asynccontextmanager
    async def started(**settings):
        pool = WorkerPool(Settings(workers=1, warm_up=["check"], **settings))
        pool.start()
        try:
            async with asyncio.timeout(120):
                yield pool, compiled["heavy"]
        finally:
            await pool.stop()

    monkeypatch.setattr(Worker, "start", start_late)
    return started


async def pid_of(pool, job):
    return int((await pool.run(job, prepare(QUEST))).body)


async def until(condition):
    while not condition():
        await asyncio.sleep(0.02)


def test_interim_workers_answer_until_the_lane_is_warm_and_a_quest_waits_for_no_compiling(first_start):
    async def ask():
        async with first_start() as (pool, compiled):
            interim = psutil.Process(await pid_of(pool, FakeJob()))
            interim.suspend()
            held = asyncio.create_task(pid_of(pool, FakeJob()))
            await asyncio.sleep(0)
            assert (await pool.run(QUESTS, prepare(QUEST))).body == b"x\n"
            assert not pool.ready and pool.census()["heavy"].starting == 1

            compiled.set()
            await until(lambda: pool.census()["heavy"].idle)
            interim.resume()
            assert await held == interim.pid, "it finishes the job that it has"
            await until(lambda: not interim.is_running())
            assert await pid_of(pool, FakeJob()) != interim.pid
            assert pool.census()["heavy"].exits == 0

    asyncio.run(ask())


def test_compiling_counts_against_neither_time_nor_memory_but_the_work_after_it_does(first_start):
    async def ask():
        async with first_start(deadline=1, max_worker_bytes=150 << 20) as (pool, compiled):
            compiling = FakeJob(compiling=1.2, compiler_bytes=150 << 20, working=0.2)
            first, queued = await asyncio.gather(pid_of(pool, compiling), pid_of(pool, FakeJob()))
            assert first == queued

            slow, queued = (asyncio.create_task(pid_of(pool, job)) for job in (FakeJob(working=600), FakeJob()))
            with pytest.raises(DeadlinePassed):
                await slow
            successor = psutil.Process(await queued)
            compiled.set()
            await until(lambda: not successor.is_running())

    asyncio.run(ask())
