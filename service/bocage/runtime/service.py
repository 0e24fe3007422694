"""All that a server has between requests: the library, the workers and the caches. None of it changes an answer."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from typing import Any

from bocage.jobs.catalogue import list_grammars
from bocage.jobs.compiled import CACHE
from bocage.jobs.library import Library
from bocage.jobs.orders import Encoded, Order
from bocage.jobs.table import QUESTS, Job
from bocage.language.files import GrammarFiles
from bocage.runtime.inline import InlineRunner
from bocage.runtime.messages import Listener
from bocage.runtime.pool import WorkerPool
from bocage.runtime.settings import Settings

_GRACE_SECONDS = 0.25
"""How long a job may outlive its client. Most end by then, which is far cheaper than starting another worker."""


class Abandoned(Exception):
    """The client went away, and its job was stopped."""


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.limits = settings.job_limits
        self.library = Library(settings.grammars)
        self._pool = WorkerPool(settings)
        self._inline = InlineRunner(self.limits)
        self._front_is_warm: Callable[[], bool] = lambda: False

    @property
    def ready(self) -> bool:
        return self._pool.ready and self._front_is_warm()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        CACHE.capacity = self.settings.max_cache_bytes
        self._pool.start()
        self._front_is_warm = self._inline.warm_up(self._text_grammars()).done
        try:
            yield
        finally:
            await self._pool.stop()
            self._inline.stop()

    async def run(
        self,
        job: Job,
        order: Order[Any],
        client_leaves: Callable[[], Awaitable[object]],
        listener: Listener | None = None,
    ) -> Encoded:
        if job is QUESTS and (encoded := self._inline.attempt(order)):
            return encoded
        work = asyncio.ensure_future(self._pool.run(job, order, listener))
        leaving = asyncio.ensure_future(client_leaves())
        try:
            await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                await asyncio.wait([work], timeout=_GRACE_SECONDS)
            if not work.done():
                raise Abandoned
            encoded = work.result()
        finally:
            work.cancel()
            leaving.cancel()
        if job is QUESTS:
            self._inline.note_answered(order.grammar)
        return encoded

    def _text_grammars(self) -> Iterator[GrammarFiles]:
        for summary in list_grammars(library=self.library)["grammars"]:
            if summary["kind"] == "quest":
                yield self.library.files(summary["name"])
