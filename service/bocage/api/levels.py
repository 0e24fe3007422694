"""`/v1/levels`: the problems, and the jobs on one level."""

from fastapi import APIRouter

from bocage.api.generating import add_job_route
from bocage.jobs.table import EVALUATE, PLAYTEST, PROBLEMS, RENDER, SOLVE


def add_routes(router: APIRouter) -> None:
    for method, job, operation_id, summary in (
        ("GET", PROBLEMS, "listProblems", "The kinds of level"),
        ("POST", EVALUATE, "evaluateLevel", "Measure a level"),
        ("POST", RENDER, "renderLevel", "Draw a level"),
        ("POST", SOLVE, "solveLevel", "Solve a level"),
        ("POST", PLAYTEST, "playtestLevel", "Have an agent play a level"),
    ):
        add_job_route(router, method, f"/v1/levels/{job.name}", job, operation_id=operation_id, summary=summary)
