"""All that a server has between requests: the library, the workers and the caches. None of it changes an answer."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from typing import Any

from bocage.core.cache import CACHE
from bocage.core.errors import NotReady
from bocage.jobs.catalogue import list_grammars
from bocage.jobs.preparing import Encoded, PreparedRequest
from bocage.jobs.table import Job
from bocage.language.files import GrammarFiles
from bocage.language.library import Library
from bocage.runtime.allowance import ByteQuota
from bocage.runtime.inline import InlineRunner
from bocage.runtime.messages import Listener
from bocage.runtime.pool import WorkerPool
from bocage.runtime.settings import Settings

_GRACE_SECONDS = 2
"""How long a job that has begun may outlive its client. Most end by then, and starting another worker takes longer."""
_GRACE_SECONDS_TO_STOP = 10
"""For a job that was asked to stop, and is finishing a generation."""
_SECONDS_TO_ANSWER = 2
_STOPPED = "The service stopped before the job could end; try again."


class Abandoned(Exception):
    """The client went away, and its job was stopped."""


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.limits = settings.job_limits
        self.library = Library(settings.grammars)
        self.pool = WorkerPool(settings)
        self.incoming = ByteQuota(settings, "max_incoming_bytes", "Too many large bodies are here; try again shortly.")
        self.outgoing = ByteQuota(
            settings, "max_outgoing_bytes", "Too many large answers are unread; try again shortly."
        )
        self.is_draining = False
        self._is_cut_off = False
        self._jobs: dict[asyncio.Future[Encoded], asyncio.Event] = {}
        self._inline = InlineRunner(self.limits, lambda: self.pool.ready)
        self._front_is_warm: Callable[[], bool] = lambda: False

    @property
    def ready(self) -> bool:
        return self.pool.ready and self._front_is_warm() and not self.is_draining

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        CACHE.capacity = self.settings.max_cache_bytes
        self.pool.start()
        self._front_is_warm = self._inline.warm_up(self._text_grammars()).done
        try:
            yield
        finally:
            await self.pool.stop()
            self._inline.stop()

    def drain(self, seconds: float) -> None:
        """From now on it is not ready, and the jobs that have not ended in that time are stopped or refused."""
        self.is_draining = True
        asyncio.get_running_loop().call_later(max(seconds - _SECONDS_TO_ANSWER, 0), self._ask_to_stop)
        asyncio.get_running_loop().call_later(seconds, self._cut_off)

    async def run(
        self,
        job: Job,
        prepared: PreparedRequest[Any],
        client_leaves: Callable[[], Awaitable[object]],
        listener: Listener | None = None,
    ) -> Encoded:
        if job.may_run_inline and (encoded := self._inline.attempt(job, prepared)):
            return encoded
        if self._is_cut_off:
            raise NotReady(_STOPPED)
        begun, stop = asyncio.Event(), asyncio.Event()
        work = asyncio.ensure_future(self.pool.run(job, prepared, listener, on_begin=begun.set, stop=stop))
        self._jobs[work] = stop
        leaving = asyncio.ensure_future(client_leaves())
        try:
            await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
            if begun.is_set() and not work.done():
                stop.set()
                await asyncio.wait([work], timeout=_GRACE_SECONDS_TO_STOP if job.can_stop else _GRACE_SECONDS)
            if not work.done():
                raise Abandoned
            if work.cancelled():
                raise NotReady(_STOPPED)
            encoded = work.result()
        finally:
            del self._jobs[work]
            work.cancel()
            leaving.cancel()
        if job.may_run_inline:
            self._inline.note_answered(prepared.grammar)
        return encoded

    def _ask_to_stop(self) -> None:
        for stop in self._jobs.values():
            stop.set()

    def _cut_off(self) -> None:
        self._is_cut_off = True
        for work in self._jobs:
            work.cancel()

    def _text_grammars(self) -> Iterator[GrammarFiles]:
        for summary in list_grammars(library=self.library)["grammars"]:
            if summary["kind"] == "quest":
                yield self.library.files(summary["name"])
