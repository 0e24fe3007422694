"""`/v1/terrain`"""

from fastapi import APIRouter

from bocage.api.generating import add_job_route
from bocage.jobs.table import TERRAIN


def add_routes(router: APIRouter) -> None:
    add_job_route(router, "POST", "/v1/terrain", TERRAIN, operation_id="meshTerrain", summary="A heightmap's mesh")
