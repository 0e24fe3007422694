"""The routes that run a job."""

from dataclasses import replace

from fastapi import APIRouter

from bocage.api.openapi.operations import ANY_FILE
from bocage.api.routes.handler import add_job_route
from bocage.jobs import table

_ROUTES = (
    ("GET", "quests/{name}", table.QUESTS, "getQuests", "Quests from a library grammar"),
    ("POST", "quests", table.QUESTS, "generateQuests", "Quests from any grammar"),
    ("GET", "trees/{name}", table.TREES, "getTree", "A tree from a library grammar"),
    ("POST", "trees", table.TREES, "growTree", "A tree from any grammar"),
    ("GET", "roads/{name}", table.ROADS, "getRoads", "A town from a library grammar"),
    ("POST", "roads", table.ROADS, "growRoads", "A town from any grammar"),
    ("POST", "terrain", table.TERRAIN, "meshTerrain", "A heightmap's mesh"),
    ("POST", "land", table.LAND, "generateLand", "Land that rivers have shaped"),
    ("GET", "dungeons/{name}", table.DUNGEONS, "getDungeon", "A dungeon from a library grammar"),
    ("POST", "dungeons", table.DUNGEONS, "generateDungeon", "A dungeon from any grammar, or a mission"),
    ("GET", "worlds/{name}", table.WORLDS, "getWorld", "A world or a chunk, from a library grammar"),
    ("POST", "worlds", table.WORLDS, "generateWorld", "A world or a chunk, from any grammar"),
    ("GET", "levels/problems", table.PROBLEMS, "listProblems", "The kinds of level"),
    ("POST", "levels/evaluate", table.EVALUATE, "evaluateLevel", "Measure a level"),
    ("POST", "levels/render", table.RENDER, "renderLevel", "Draw a level"),
    ("POST", "levels/solve", table.SOLVE, "solveLevel", "Solve a level"),
    ("POST", "levels/playtest", table.PLAYTEST, "playtestLevel", "Have an agent play a level"),
    ("POST", "levels/evolve", table.EVOLVE, "evolveLevels", "Levels, by evolution"),
    ("POST", "levels/search", table.SEARCH, "searchLevels", "Levels, by local search"),
    ("POST", "levels/learn", table.LEARN, "learnLevels", "A model, from example levels"),
    ("POST", "levels/generate", table.GENERATE, "generateLevels", "Levels in the style of examples"),
    ("POST", "trees/file", table.TREES, "exportTree", "A tree, as a file"),
    ("POST", "roads/file", table.ROADS, "exportRoads", "A town, as a file"),
    ("POST", "terrain/file", table.TERRAIN, "exportTerrain", "A heightmap's mesh, as a file"),
    ("POST", "land/file", table.LAND, "exportLand", "Land, as a file"),
    ("POST", "dungeons/file", table.DUNGEONS, "exportDungeon", "A dungeon, as a file"),
    ("POST", "worlds/file", table.WORLDS, "exportWorld", "A world's map or a chunk, as a file"),
    ("POST", "levels/render/file", table.RENDER, "exportLevel", "Draw a level, as a file"),
    ("POST", "levels/playtest/file", table.PLAYTEST, "exportPlaytest", "Have an agent play a level, as a file"),
    ("POST", "levels/generate/file", table.GENERATE, "exportLevels", "Levels in the style of examples, as a file"),
    ("POST", "grammars/check", table.CHECK, "checkGrammar", "Check a grammar"),
)


def add_routes(router: APIRouter) -> None:
    for method, path, job, operation_id, summary in _ROUTES:
        if path.endswith("/file"):  # A generated client has one return type for each operation, and needs bytes.
            job = replace(job, formats=dict.fromkeys(job.formats, ANY_FILE))
        add_job_route(router, method, f"/v1/{path}", job, operation_id=operation_id, summary=summary)
