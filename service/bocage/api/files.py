"""`.../file`: a job's answer as plain bytes.

A generated client has one return type for each operation, and so would read a mesh as the JSON that it might have been.
"""

from dataclasses import replace

from fastapi import APIRouter

from bocage.api.generating import add_job_route
from bocage.api.openapi.operations import ANY_FILE
from bocage.jobs.table import PLAYTEST, RENDER, ROADS, TERRAIN, TREES


def add_routes(router: APIRouter) -> None:
    for path, job, operation_id, summary in (
        ("trees", TREES, "exportTree", "A tree, as a file"),
        ("roads", ROADS, "exportRoads", "A town, as a file"),
        ("terrain", TERRAIN, "exportTerrain", "A heightmap's mesh, as a file"),
        ("levels/render", RENDER, "exportLevel", "Draw a level, as a file"),
        ("levels/playtest", PLAYTEST, "exportPlaytest", "Have an agent play a level, as a file"),
    ):
        as_file = replace(job, formats=dict.fromkeys(job.formats, ANY_FILE))
        add_job_route(router, "POST", f"/v1/{path}/file", as_file, operation_id=operation_id, summary=summary)
