"""Puts the application together, and serves it."""

from fastapi import FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from bocage.api import problems
from bocage.api.middleware import keys
from bocage.api.middleware.observing import Observer
from bocage.api.middleware.shortcut import Shortcut
from bocage.api.openapi.document import document
from bocage.api.routes import grammars, jobs, pages, status
from bocage.api.server import Server
from bocage.core.version import ENGINE
from bocage.runtime.logs import Log
from bocage.runtime.metrics import ServiceMetrics
from bocage.runtime.service import Service
from bocage.runtime.settings import Settings

_RESOURCES = (jobs, grammars, status)
_HEADERS_FOR_PAGES = (
    *("ETag", "Retry-After", "Server-Timing", "X-Engine", "X-Grammar-SHA256", "X-Max-Error", "X-Next-Offset"),
    *("X-Request-ID", "X-Seed", "X-Solution", "X-Stopped", "X-Warning-List", "X-Warnings"),
    *("X-Cell-Size", "X-Columns", "X-Covers", "X-Max-Height", "X-Min-Height"),
)


def create_app(settings: Settings | None = None) -> FastAPI:
    service = Service(settings or Settings())
    app = _App(
        title="Bocage",
        version=ENGINE,
        description="Procedural content from grammars. The same request gives the same bytes, and nothing is stored.",
        docs_url=None,
        redoc_url=None,
        lifespan=lambda app: service.running(),
        telemetry={"tracing": False, "metrics": False, "logs": False},  # It would look for an exporter at each request.
    )
    app.state.service, app.state.metrics = service, ServiceMetrics(service)
    for resource in _RESOURCES:
        resource.add_routes(app.router)
    app.add_middleware(Shortcut, routes=app.routes)
    pages.add_pages(app)
    problems.answer_errors_as_problems(app)
    app.openapi = lambda: document(app)  # type: ignore[method-assign]
    return app


def serve(settings: Settings) -> None:
    Log(settings.log_format, settings.log_level).install()
    app = create_app(settings)
    Server(app, app.state.service).run()


class _App(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """These go around FastAPI's own layers, so that they see its 500s too. One that is not set costs nothing."""
        settings: Settings = self.state.service.settings
        app = super().build_middleware_stack()
        if settings.api_keys:
            app = keys.KeyCheck(app, settings.api_keys)
        if settings.cors_origins:  # Around the keys, as a browser's preflight has none.
            methods = ("GET", "HEAD", "POST")
            app = CORSMiddleware(app, settings.cors_origins, methods, ["*"], expose_headers=_HEADERS_FOR_PAGES)
        return Observer(app, Log(settings.log_format, settings.log_level), self.state.metrics)
