"""Gives each request an id, a line in the log, and its part in the metrics."""

import os
import re
from itertools import count
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bocage.api.problems import NOTE
from bocage.runtime.logs import LOGGER, REQUEST_ID, Log
from bocage.runtime.metrics import ServiceMetrics

_FIT_ID = re.compile(rb"[\w.-]{1,64}")
_METHODS = {"GET", "HEAD", "POST", "OPTIONS"}
_PROBES = {"/healthz", "/readyz", "/metrics"}
_OTHER = "other"


class Observer:
    def __init__(self, app: ASGIApp, log: Log, metrics: ServiceMetrics) -> None:
        self._app, self._log, self._metrics = app, log, metrics
        self._process, self._numbers = os.urandom(6).hex(), count(1)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = perf_counter(), 500
        request_id = _given_id(scope) or f"{self._process}-{next(self._numbers)}"
        token = REQUEST_ID.set(request_id)

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception:  # Starlette has answered it, and raises it again only to have it logged.
            LOGGER.exception("A request failed unexpectedly.")
        finally:
            REQUEST_ID.reset(token)
            self._record(scope, request_id, status, perf_counter() - started)

    def _record(self, scope: Scope, request_id: str, status: int, seconds: float) -> None:
        """A route's pattern stands for its path, so that a caller can write neither a label nor a line of the log."""
        method = scope["method"] if scope["method"] in _METHODS else _OTHER
        route = getattr(scope.get("route"), "path", None) or _OTHER
        self._metrics.note_request(method, route, status, seconds)
        ms = round(seconds * 1000, 2)
        fields = {"method": method, "route": route, "status": status, "ms": ms, "request_id": request_id}
        if refusal := scope.get(NOTE):
            self._metrics.note_refusal(**refusal)
            fields |= refusal
        self._log.write("debug" if route in _PROBES else "warning" if status >= 500 else "info", "request", fields)


def _given_id(scope: Scope) -> str | None:
    for name, value in scope["headers"]:
        if name == b"x-request-id" and _FIT_ID.fullmatch(value):
            return str(value.decode())
    return None
