"""One job's deadline, which stands still while its worker loads or compiles the job's code."""

import asyncio
from typing import Any, Self

_STOP_AT = 0.9
"""The share of its deadline at which a job is asked to stop, which leaves it time to write its answer."""


class Deadline:
    """Like `asyncio.timeout`. `stop` is set shortly before the time is up."""

    def __init__(self, seconds: float, stop: asyncio.Event | None) -> None:
        self._loop, self._stop = asyncio.get_running_loop(), stop
        self._notice = seconds * (1 - _STOP_AT)
        self._left = seconds
        self._timeout = asyncio.timeout(None)
        self._timer: asyncio.TimerHandle | None = None

    async def __aenter__(self) -> Self:
        await self._timeout.__aenter__()
        self.resume()
        return self

    async def __aexit__(self, *error: Any) -> None:
        if self._timer:
            self._timer.cancel()
        await self._timeout.__aexit__(*error)

    def pause(self) -> None:
        if (end := self._timeout.when()) is not None:
            self._left = end - self._loop.time()
            self._timeout.reschedule(None)
        if self._timer:
            self._timer.cancel()

    def resume(self) -> None:
        self._timeout.reschedule(self._loop.time() + self._left)
        if self._stop:
            self._timer = self._loop.call_later(self._left - self._notice, self._stop.set)
