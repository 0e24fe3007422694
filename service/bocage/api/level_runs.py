"""`/v1/levels/evolve` and `/v1/levels/search`"""

from fastapi import APIRouter

from bocage.api.generating import add_job_route
from bocage.jobs.table import EVOLVE, SEARCH


def add_routes(router: APIRouter) -> None:
    add_job_route(
        router, "POST", "/v1/levels/evolve", EVOLVE, operation_id="evolveLevels", summary="Levels, by evolution"
    )
    add_job_route(
        router, "POST", "/v1/levels/search", SEARCH, operation_id="searchLevels", summary="Levels, by local search"
    )
