"""The worker processes, and the bounded queue before them.

There are two lanes. One worker is kept for text, so that a slow job never holds up a quest. The others run at a lower
priority, and take text too when they have nothing else to do.

Warming up takes minutes where the kernels must be compiled. So until a lane has its first warm worker, its jobs go to
interim workers, which are started on demand and compile only what they are asked for.
"""

import asyncio
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple

from bocage.core.cache import CacheUse
from bocage.core.errors import DeadlinePassed, NotReady, QueueFull, WorkerDied
from bocage.jobs.preparing import Encoded, PreparedRequest
from bocage.jobs.table import Job, Lane
from bocage.runtime.deadline import Deadline
from bocage.runtime.logs import LOGGER
from bocage.runtime.messages import RESTART, Listener
from bocage.runtime.settings import Settings
from bocage.runtime.worker import Worker

_LANES: tuple[Lane, ...] = ("text", "heavy")
_PAUSE_AFTER_FAILED_START = 1.0
_MOST_OF_DEADLINE_IN_QUEUE = 0.5
"""A job that started with little time left would only be killed, and under overload so would every worker in turn."""
_SECONDS_WITHOUT_WORKERS = 15
"""A lane may be empty for this long and the service still ready. A worker is replaced in a few seconds."""


class LaneStats(NamedTuple):
    waiting: int
    busy: int
    idle: int
    starting: int
    resident_bytes: int
    exits: int
    cache: CacheUse


class WorkerPool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: dict[Lane, list[Worker]] = {lane: [] for lane in _LANES}
        self._waiting: dict[Lane, deque[asyncio.Future[Worker]]] = {lane: deque() for lane in _LANES}
        self._first_start_ended = {lane: asyncio.Event() for lane in _LANES}
        self._warm: set[Lane] = set()
        self._sizes: dict[Lane, int] = {"text": 1, "heavy": settings.workers}
        self._last_exit: dict[Lane, float] = {}
        self._workers: set[Worker] = set()
        self._exits: Counter[Lane] = Counter()
        self._past_use = dict.fromkeys(_LANES, CacheUse())
        self._keepers: list[asyncio.Task[None]] = []
        self._interims: set[Worker] = set()
        self._interim_counts: Counter[Lane] = Counter()
        """With those that are starting."""

    @property
    def ready(self) -> bool:
        return self._warm.issuperset(_LANES) and all(
            monotonic() - self._last_exit[lane] < _SECONDS_WITHOUT_WORKERS for lane in self.empty_lanes
        )

    @property
    def empty_lanes(self) -> list[Lane]:
        """Those that have had a warm worker, and now have none."""
        return sorted(self._warm - {worker.lane for worker in self._workers})

    def start(self) -> None:
        lanes = [lane for lane, size in self._sizes.items() for _ in range(size)]
        self._keepers = [asyncio.create_task(self._keep_a_worker(lane, number)) for number, lane in enumerate(lanes)]

    async def stop(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.gather(*self._keepers, return_exceptions=True)

    async def run(
        self,
        job: Job,
        prepared: PreparedRequest[Any],
        listener: Listener | None = None,
        *,
        on_begin: Callable[[], None] = lambda: None,
        stop: asyncio.Event | None = None,
    ) -> Encoded:
        """`stop` asks a job that can to answer with its best so far. The deadline does that too, in good time."""
        lane, stop = job.lane_of(prepared), stop or asyncio.Event()
        turn = self._join_queue(lane)
        try:
            if not turn.done() and lane not in self._warm:
                await self._wait_at_first_start(lane, turn)
            async with Deadline(self._settings.deadline, stop if job.can_stop else None) as deadline:
                worker = turn.result() if turn.done() else await self._wait_for(turn)
                on_begin()
                return await worker.run(job, prepared, stop, deadline, listener)
        except TimeoutError:
            raise self._settings.refusal(
                "deadline", "The job was stopped, as it took too many seconds.", kind=DeadlinePassed
            ) from None
        finally:
            if turn.done() and not turn.cancelled():
                self._offer(turn.result())
            else:
                turn.cancel()
                with suppress(ValueError):
                    self._waiting[lane].remove(turn)

    def census(self) -> dict[str, LaneStats]:
        return {lane: self._census_of(lane) for lane in _LANES}

    def _census_of(self, lane: Lane) -> LaneStats:
        workers = [worker for worker in self._workers if worker.lane == lane]
        idle = len(self._workers.intersection(self._idle[lane]))
        resident_bytes = sum(worker.resident_bytes() for worker in workers)
        cache = CacheUse(*map(sum, zip(self._past_use[lane], *(worker.cache for worker in workers), strict=True)))
        busy, starting = len(workers) - idle, self._sizes[lane] - len(workers)
        return LaneStats(len(self._waiting[lane]), busy, idle, starting, resident_bytes, self._exits[lane], cache)

    def _join_queue(self, lane: Lane) -> asyncio.Future[Worker]:
        turn: asyncio.Future[Worker] = asyncio.get_running_loop().create_future()
        if idle := self._idle[lane] or self._idle["heavy"]:
            turn.set_result(idle.pop())  # The last to finish, whose cache is the warmest.
        elif len(self._waiting[lane]) < self._settings.max_queue:
            self._waiting[lane].append(turn)
        else:
            raise self._settings.refusal("max_queue", "Too many jobs are waiting; try again shortly.", kind=QueueFull)
        return turn

    async def _wait_at_first_start(self, lane: Lane, turn: asyncio.Future[Worker]) -> None:
        """Until the job has a worker, or its lane is warm. That is no part of its deadline."""
        self._add_interim(lane)
        ended = asyncio.create_task(self._first_start_ended[lane].wait())
        either: list[asyncio.Future[Any]] = [turn, ended]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            ended.cancel()
        if not turn.done() and lane not in self._warm:
            raise NotReady("No worker has managed to start. The service's log has the details.")

    async def _wait_for(self, turn: asyncio.Future[Worker]) -> Worker:
        try:
            async with asyncio.timeout(self._settings.deadline * _MOST_OF_DEADLINE_IN_QUEUE):
                return await turn
        except TimeoutError:
            cause = "The job waited for half of its deadline; try again shortly."
            raise self._settings.refusal("deadline", cause, kind=QueueFull) from None

    def _offer(self, worker: Worker) -> None:
        if worker in self._interims and worker.lane in self._warm:
            worker.kill()
        if not worker.alive:
            return
        for waiting in (self._waiting[worker.lane], self._waiting["text"]):
            while waiting:
                if not (turn := waiting.popleft()).done():
                    turn.set_result(worker)
                    return
        self._idle[worker.lane].append(worker)

    async def _keep_a_worker(self, lane: Lane, number: int) -> None:
        is_restart = False
        while True:
            try:
                worker = await Worker.start(lane, number, self._settings, is_restart=is_restart)
                is_restart = not await self._see_through(worker)
            except (OSError, WorkerDied):
                LOGGER.error("A worker failed to start; trying again.")
                self._first_start_ended[lane].set()
                await asyncio.sleep(_PAUSE_AFTER_FAILED_START)

    async def _see_through(self, worker: Worker) -> bool:
        """False if it only compiled, and left the jobs to a successor."""
        try:
            if not await worker.warmed_up():
                return False
            was_ready = self.ready
            self._warm.add(worker.lane)
            self._workers.add(worker)
            if self.ready and not was_ready:
                LOGGER.info("Every generator is warm.")
            self._first_start_ended[worker.lane].set()
            self._dismiss_idle_interims(worker.lane)
            self._offer(worker)
            code = await worker.process.wait()
            LOGGER.warning("A %s worker ended with code %d; starting another.", worker.lane, code)
            return True
        finally:
            self._retire(worker)
            await worker.process.wait()

    def _add_interim(self, lane: Lane) -> None:
        is_wanted = self._waiting[lane] and not self._first_start_ended[lane].is_set()
        if is_wanted and self._interim_counts[lane] < self._sizes[lane]:
            self._interim_counts[lane] += 1
            self._keepers = [keeper for keeper in self._keepers if not keeper.done()]
            self._keepers.append(asyncio.create_task(self._keep_an_interim(lane)))

    async def _keep_an_interim(self, lane: Lane) -> None:
        try:
            await self._see_interim_through(await Worker.start_interim(lane, self._settings))
        except (OSError, WorkerDied):
            LOGGER.error("An interim worker failed to start.")
            await asyncio.sleep(_PAUSE_AFTER_FAILED_START)
        self._interim_counts[lane] -= 1
        self._add_interim(lane)

    async def _see_interim_through(self, worker: Worker) -> None:
        self._interims.add(worker)
        try:
            await worker.receive()
            self._offer(worker)
            await worker.process.wait()
        finally:
            self._interims.remove(worker)
            self._withdraw(worker)
            await worker.process.wait()

    def _dismiss_idle_interims(self, lane: Lane) -> None:
        """One that has a job is dismissed when that ends."""
        for worker in self._interims.intersection(self._idle[lane]):
            self._withdraw(worker)

    def _withdraw(self, worker: Worker) -> None:
        worker.kill()
        with suppress(ValueError):
            self._idle[worker.lane].remove(worker)

    def _retire(self, worker: Worker) -> None:
        self._withdraw(worker)
        if worker in self._workers:
            self._workers.remove(worker)
            self._last_exit[worker.lane] = monotonic()
        self._exits[worker.lane] += worker.process.returncode != RESTART
        past, last = self._past_use[worker.lane], worker.cache
        self._past_use[worker.lane] = CacheUse(0, past.hits + last.hits, past.misses + last.misses)
