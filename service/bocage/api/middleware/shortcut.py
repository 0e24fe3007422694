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
        self._routes = {(method, route.path): route for route in own for method in route.methods or ()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = self._route(scope) if scope["type"] == "http" else None
        if route is None:
            return await self._app(scope, receive, send)
        scope["route"] = route
        request = Request(scope, receive)
        try:
            response = await route.get_route_handler()(request)
        except problems.EXPECTED as error:
            # Its frames hold the body, in a cycle that only a rare full collection would free.
            response = await problems.answer(request, error.with_traceback(None))
        return await response(scope, receive, send)

    def _route(self, scope: Scope) -> JobRoute | None:
        folder, _, name = scope["path"].rpartition("/")
        if name and (named := self._routes.get((scope["method"], f"{folder}/{_NAME}"))):
            scope["path_params"] = {"name": name}
            return named
        return self._routes.get((scope["method"], scope["path"]))
