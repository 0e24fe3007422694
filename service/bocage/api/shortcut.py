"""Takes a job's request straight to its handler.

FastAPI's routing, and the layers around a handler, cost as much as a quest does. The routes stay registered with it,
for the OpenAPI document and for the requests that this passes on.
"""

from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from bocage.api import problems

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

_NAME = "{name}"


class JobRoute(APIRoute):
    """Its handler reads its own request, so FastAPI's dependency solving would be wasted on it."""

    def get_route_handler(self) -> Handler:
        return self.endpoint


class Shortcut:
    def __init__(self, app: ASGIApp, routes: Iterable[BaseRoute]) -> None:
        self._app = app
        own = (route for route in routes if isinstance(route, JobRoute))
        self._handlers = {
            (method, route.path): route.get_route_handler() for route in own for method in route.methods or ()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self._handler(scope) if scope["type"] == "http" else None
        if handler is None:
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            response = await handler(request)
        except problems.EXPECTED as error:
            response = await problems.answer(request, error)
        return await response(scope, receive, send)

    def _handler(self, scope: Scope) -> Handler | None:
        folder, _, name = scope["path"].rpartition("/")
        if name and (named := self._handlers.get((scope["method"], f"{folder}/{_NAME}"))):
            scope["path_params"] = {"name": name}
            return named
        return self._handlers.get((scope["method"], scope["path"]))
