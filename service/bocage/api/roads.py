"""`/v1/roads`"""

from fastapi import APIRouter

from bocage.api.generating import add_job_route
from bocage.jobs.table import ROADS


def add_routes(router: APIRouter) -> None:
    add_job_route(
        router, "GET", "/v1/roads/{name}", ROADS, operation_id="getRoads", summary="A town from a library grammar"
    )
    add_job_route(router, "POST", "/v1/roads", ROADS, operation_id="growRoads", summary="A town from any grammar")
