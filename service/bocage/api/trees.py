"""`/v1/trees`"""

from fastapi import APIRouter

from bocage.api.generating import add_job_route
from bocage.jobs.table import TREES


def add_routes(router: APIRouter) -> None:
    add_job_route(
        router, "GET", "/v1/trees/{name}", TREES, operation_id="getTree", summary="A tree from a library grammar"
    )
    add_job_route(router, "POST", "/v1/trees", TREES, operation_id="growTree", summary="A tree from any grammar")
