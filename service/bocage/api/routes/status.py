"""Health, readiness, the metrics and the limits in force."""

from typing import NotRequired

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from typing_extensions import TypedDict

from bocage.api import problems
from bocage.core.errors import NotReady
from bocage.core.version import ENGINE
from bocage.runtime.settings import ServiceLimits


class Status(TypedDict):
    """The service is up."""

    status: str
    engine: str
    detail: NotRequired[str]
    """With the status `degraded`, which workers are down."""


def add_routes(router: APIRouter) -> None:
    @router.head("/healthz", include_in_schema=False)
    @router.get("/healthz", operation_id="getHealth", summary="Alive")
    async def health() -> Status:
        return {"status": "ok", "engine": ENGINE}

    @router.head("/readyz", include_in_schema=False)
    @router.get(
        "/readyz", operation_id="getReadiness", summary="Every generator is warm", responses=problems.documented(503)
    )
    async def readiness(request: Request) -> Status:
        service = request.app.state.service
        empty = " or ".join(service.pool.empty_lanes)
        detail = f"No {empty} worker is running; one is starting." if empty else "The workers are still warming up."
        if not service.ready:
            raise NotReady("The service is stopping." if service.is_draining else detail)
        if empty:
            return {"status": "degraded", "engine": ENGINE, "detail": detail}
        return {"status": "ready", "engine": ENGINE}

    @router.get("/metrics", operation_id="getMetrics", summary="For Prometheus", response_class=PlainTextResponse)
    async def metrics(request: Request) -> PlainTextResponse:
        return PlainTextResponse(request.app.state.metrics.exposition(), media_type="text/plain; version=0.0.4")

    @router.get("/v1/limits", operation_id="getLimits", summary="The limits in force")
    async def limits(request: Request) -> ServiceLimits:
        in_force: ServiceLimits = request.app.state.service.settings.service_limits
        return in_force
