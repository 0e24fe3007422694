"""Puts the application together, and serves it."""

from functools import partial

import uvicorn
from fastapi import FastAPI

from bocage.api import grammars, level_runs, levels, openapi, pages, problems, quests, roads, status, terrain, trees
from bocage.api.shortcut import Shortcut
from bocage.core.version import ENGINE
from bocage.runtime.service import Service
from bocage.runtime.settings import Settings

_RESOURCES = (quests, trees, roads, terrain, levels, level_runs, grammars, status)
_KEEP_ALIVE_SECONDS = 75
"""Longer than a proxy's (nginx has 60), so that it is never this end that closes a connection about to be reused."""
_DRAIN_SECONDS = 20


def create_app(settings: Settings | None = None) -> FastAPI:
    service = Service(settings or Settings())
    app = FastAPI(
        title="Bocage",
        version=ENGINE,
        description="Procedural content from grammars. The same request gives the same bytes, and nothing is stored.",
        docs_url=None,
        redoc_url=None,
        lifespan=lambda app: service.running(),
    )
    app.state.service = service
    for resource in _RESOURCES:
        resource.add_routes(app.router)
    app.add_middleware(Shortcut, routes=app.routes)
    pages.add_pages(app)
    problems.answer_errors_as_problems(app)
    app.openapi = partial(openapi.document, app)  # type: ignore[method-assign]
    return app


def serve(settings: Settings) -> None:
    uvicorn.run(
        create_app(settings),
        host=settings.host,
        port=settings.port,
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
