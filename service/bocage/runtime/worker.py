"""The front process's handle on one worker."""

import asyncio
import mmap
import os
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, Self

from bocage.core.cache import CacheUse
from bocage.core.errors import BocageError, WorkerDied
from bocage.jobs.preparing import Encoded, PreparedRequest
from bocage.jobs.table import BATCHES, JOBS, QUESTS, Job, Lane
from bocage.runtime.deadline import Deadline
from bocage.runtime.logs import REQUEST_ID
from bocage.runtime.messages import HEADER, RESTART, RESTARTED, STOP, Listener, Loading, Progress, Reply, pack, unpack
from bocage.runtime.settings import Settings

_MEMORY_CHECK_SECONDS = 0.05
_READ_BUFFER_BYTES = 1 << 18
_ONE_CORE = {"OPENBLAS_NUM_THREADS": "1"}
"""numpy and scipy would each start a thread for every core of the host, whatever the container's share is."""


class Worker:
    def __init__(self, lane: Lane, process: asyncio.subprocess.Process, settings: Settings) -> None:
        self.lane = lane
        self.process = process
        self.alive = True
        self.cache = CacheUse()
        self._settings = settings
        self._over_memory = False
        self._bytes_before_loading: int | None = None
        self._loaded_bytes = 0
        """What importing and compiling have added during jobs, which is not held against them."""

    @classmethod
    async def start(cls, lane: Lane, number: int, settings: Settings, *, is_restart: bool = False) -> Self:
        jobs = [job.name for job in JOBS if job.name in settings.warm_up and lane in ("heavy", job.lane)]
        if number % 2:  # Workers start at opposite ends, so that they share the compiling of a first start.
            jobs.reverse()
        if QUESTS.name in jobs:
            jobs.append(BATCHES)
        return await cls._launch(lane, lane, jobs, settings, {RESTARTED: "1"} if is_restart else {})

    @classmethod
    async def start_interim(cls, lane: Lane, settings: Settings) -> Self:
        """It warms nothing up, and so loads or compiles just what its jobs turn out to need."""
        return await cls._launch(lane, "interim", [], settings, {})

    @classmethod
    async def _launch(
        cls, lane: Lane, role: str, jobs: list[str], settings: Settings, variables: dict[str, str]
    ) -> Self:
        # -P keeps the working folder off the import path.
        command = [sys.executable, "-P", "-m", "bocage.runtime.worker_main", role]
        command += [str(settings.max_cache_bytes), settings.log_format, settings.log_level, *jobs]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, limit=_READ_BUFFER_BYTES, env=os.environ | _ONE_CORE | variables
        )
        return cls(lane, process, settings)

    async def run(
        self,
        job: Job,
        prepared: PreparedRequest[Any],
        stop: asyncio.Event,
        deadline: Deadline,
        listener: Listener | None,
    ) -> Encoded:
        """`stop` asks a job that can to end early. If this is cancelled, the worker is killed."""
        self._send(pack((job, prepared, listener is not None, REQUEST_ID.get())))
        watch = asyncio.create_task(self._watch_memory())
        stopping = asyncio.create_task(self._pass_on(stop)) if job.can_stop else None
        try:
            reply: Reply | Progress | Loading
            while not isinstance(reply := await self.receive(), Reply):
                if isinstance(reply, Loading):
                    self._note(reply, deadline)
                elif listener:
                    listener(reply.json)
            if reply.body_bytes:
                reply.outcome.body = await self._read(reply.body_bytes)
        except BaseException:
            self.kill()
            raise
        finally:
            watch.cancel()
            if stopping and stopping.cancel():
                self._send(STOP)
        self.cache = reply.cache
        outcome: Encoded | BocageError = reply.outcome
        if isinstance(outcome, BocageError):
            raise outcome
        return outcome

    async def warmed_up(self) -> bool:
        """False if it ended so that another can start afresh."""
        try:
            await self.receive()
        except WorkerDied:
            if await self.process.wait() == RESTART:
                return False
            raise
        return True

    async def receive(self) -> Any:
        return unpack(await self._read(*HEADER.unpack(await self._read(HEADER.size))))

    def kill(self) -> None:
        self.alive = False
        with suppress(ProcessLookupError):
            self.process.kill()

    def resident_bytes(self) -> int:
        try:
            return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * mmap.PAGESIZE
        except OSError:  # Only Linux has /proc.
            return 0

    def _send(self, message: bytes) -> None:
        assert self.process.stdin
        with suppress(OSError, RuntimeError):  # A dead worker shows when its answer is read.
            self.process.stdin.write(message)

    async def _read(self, size: int) -> bytes:
        """In pieces, into one buffer. `readexactly` would hold a large answer twice."""
        assert self.process.stdout
        whole = BytesIO(bytes(size))  # Left to grow among the pieces, it would be moved again and again.
        with suppress(OSError):
            while (left := size - whole.tell()) and (piece := await self.process.stdout.read(left)):
                whole.write(piece)
        if whole.tell() == size:
            return whole.getvalue()
        if self._over_memory:
            raise self._settings.refusal("max_worker_bytes", "The job needs too much memory.")
        raise WorkerDied("The worker died during this request. Another is starting; try again.")

    def _note(self, loading: Loading, deadline: Deadline) -> None:
        if loading.has_begun:
            deadline.pause()
            self._bytes_before_loading = self.resident_bytes()
        else:
            deadline.resume()
            self._loaded_bytes += max(self.resident_bytes() - (self._bytes_before_loading or 0), 0)
            self._bytes_before_loading = None

    async def _pass_on(self, stop: asyncio.Event) -> None:
        await stop.wait()
        self._send(STOP)

    async def _watch_memory(self) -> None:
        while not self._over_memory:
            await asyncio.sleep(_MEMORY_CHECK_SECONDS)
            if self._bytes_before_loading is None:
                self._over_memory = self.resident_bytes() - self._loaded_bytes > self._settings.max_worker_bytes
        self.kill()
