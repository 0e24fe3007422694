"""`/v1/quests`"""

from fastapi import APIRouter

from bocage.api.generating import add_job_route
from bocage.jobs.table import QUESTS


def add_routes(router: APIRouter) -> None:
    add_job_route(
        router, "GET", "/v1/quests/{name}", QUESTS, operation_id="getQuests", summary="Quests from a library grammar"
    )
    add_job_route(
        router, "POST", "/v1/quests", QUESTS, operation_id="generateQuests", summary="Quests from any grammar"
    )
