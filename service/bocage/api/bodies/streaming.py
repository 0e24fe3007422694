"""A job's progress as server-sent events: `progress` as it goes, and last either `answer` or `error`."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from fastapi import Request, Response
from starlette.types import Receive, Scope, Send

from bocage.api import problems
from bocage.api.bodies.sending import send_in_pieces
from bocage.jobs.preparing import Encoded
from bocage.runtime.allowance import QuotaShare
from bocage.runtime.messages import Listener
from bocage.runtime.service import Service

MEDIA_TYPE = "text/event-stream"

Work = Callable[[Listener], Coroutine[Any, Any, Encoded]]

_UNBUFFERED = {"X-Accel-Buffering": "no"}
"""Without it, nginx holds events back."""


async def begin(request: Request, work: Work, headers: dict[str, str]) -> Response:
    """Waits for the job's first word, so that one that is refused gets its status, and no stream."""
    feed = _Feed(work)
    try:
        await feed.has_news.wait()
    except BaseException:
        feed.job.cancel()
        raise
    if not feed.unsent:
        feed.job.result()
    return _EventStream(request, feed, headers | _UNBUFFERED)


class _Feed:
    """Events wait here, so that a slow reader never holds a worker."""

    def __init__(self, work: Work) -> None:
        self.unsent = bytearray()
        self.has_news = asyncio.Event()
        self.job = asyncio.create_task(work(self._note))
        self.job.add_done_callback(lambda job: self.has_news.set())

    def take(self) -> bytes:
        events, self.unsent = bytes(self.unsent), bytearray()
        self.has_news.clear()
        return events

    def _note(self, progress: bytes) -> None:
        self.unsent += _event(b"progress", progress)
        self.has_news.set()


class _EventStream(Response):
    media_type = MEDIA_TYPE

    def __init__(self, request: Request, feed: _Feed, headers: dict[str, str]) -> None:
        self.status_code, self.background = 200, None
        self.init_headers(headers)
        self._request, self._feed = request, feed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        service: Service = self._request.app.state.service
        feed, seconds = self._feed, service.settings.max_transfer_seconds
        try:
            with QuotaShare(service.outgoing) as share, suppress(TimeoutError):
                await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
                while not feed.job.done():
                    await send_in_pieces(send, feed.take(), seconds)
                    await feed.has_news.wait()
                await send_in_pieces(send, await self._last_events(share), seconds)
                await send({"type": "http.response.body"})
        finally:
            feed.job.cancel()

    async def _last_events(self, share: QuotaShare) -> bytes:
        progress = self._feed.take()
        try:
            events = progress + _event(b"answer", self._feed.job.result().body)
            share.grow_to(len(events))
            return events
        except problems.EXPECTED as error:
            return progress + _event(b"error", bytes((await problems.answer(self._request, error)).body))


def _event(name: bytes, json: bytes) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name, json)
