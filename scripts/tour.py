"""Calls every generator of a running service: each library grammar, each kind of level and agent, each format."""

import io
from collections.abc import Iterator
from typing import Any

import httpx
from PIL import Image

from bocage.jobs.table import JOBS

Call = tuple[str, dict[str, Any]]

_ROUTE_OF_KIND = {"quest": "quests", "tree": "trees", "roads": "roads", "dungeon": "dungeons", "world": "worlds"}
_FORMATS = {job.name: list(job.formats) for job in JOBS}
_OWN_DNA = {"alphabet": "abc", "length": 12}


def tour(client: httpx.Client) -> int:
    """The number of calls made. It fails if one is refused, or if the service has a job that none of them runs."""
    calls = [*_grammar_calls(client), *_terrain_calls(), *_level_calls(client)]
    routes = {path for path, methods in client.get("/openapi.json").json()["paths"].items() if "post" in methods}
    calls += {f"{path}/file": arguments for path, arguments in calls if f"{path}/file" in routes}.items()
    for path, arguments in calls:
        answer = client.post(path, **arguments)
        if answer.status_code != 200 or not answer.content:
            raise RuntimeError(f"{path} gave {answer.status_code} for {str(arguments)[:300]}: {answer.text}")
    if missed := routes - {path for path, _ in calls}:
        raise RuntimeError(f"The tour does not call {', '.join(sorted(missed))}.")
    return len(calls)


def _grammar_calls(client: httpx.Client) -> Iterator[Call]:
    for grammar in client.get("/v1/grammars").json()["grammars"]:
        job, fields = _ROUTE_OF_KIND[grammar["kind"]], {"library": grammar["name"]}
        yield "/v1/grammars/check", {"json": fields}
        yield f"/v1/{job}", {"json": fields | {"seed": 1}}
    samples: dict[str, dict[str, Any]] = {
        "quests": {"library": "village"},
        "trees": {"grammar": "angle: 25\niterations: 2\nX -> F[+X]-X\nF -> FF"},
        "roads": {"library": "grid", "size": [600, 600], "lonlat": [0, 50], "buildings": {}},
        "dungeons": {"library": "crypt"},
        "worlds": {"library": "shire", "size": [2600, 2000], "chunk": [0, 0]},
    }
    for job, sample in samples.items():
        for name in _FORMATS[job]:
            yield f"/v1/{job}", {"json": sample | {"seed": 1, "format": name}}


def _terrain_calls() -> Iterator[Call]:
    hill = io.BytesIO()
    Image.radial_gradient("L").save(hill, "PNG")
    for name in _FORMATS["terrain"]:
        yield "/v1/terrain", {"content": hill.getvalue(), "params": {"format": name}}
    yield from (("/v1/land", {"json": {"seed": 1, "size": [2000, 500], "format": name}}) for name in _FORMATS["land"])


def _level_calls(client: httpx.Client) -> Iterator[Call]:
    for problem in client.get("/v1/levels/problems").json()["problems"]:
        for job, fields in _jobs_on(problem):
            yield f"/v1/levels/{job}", {"json": {"problem": problem["name"]} | fields}
    yield "/v1/levels/learn", {"json": {"examples": ["meadows"], "method": "gan", "steps": 10, "seed": 1}}
    yield "/v1/levels/generate", {"json": {"examples": ["meadows"], "problem": "platformer", "seed": 1}}


def _jobs_on(problem: dict[str, Any]) -> Iterator[Call]:
    if problem["name"] == "custom":
        yield "evolve", {"options": _OWN_DNA, "seed": 1}
        return
    level = {"dna": problem["example"]}
    yield "evaluate", level
    yield from (("render", level | {"format": name}) for name in ("png", "svg"))
    for algorithm in ("genetic", "steady_state", "map_elites"):
        yield "evolve", {"algorithm": algorithm, "seed": 1, "population": 4, "generations": 2}
    for algorithm in ("hill_climb", "anneal"):
        yield "search", {"algorithm": algorithm, "seed": 1, "max_evaluations": 20}
    if problem["solver"]:
        yield "solve", level
    play = level | {"episodes": 2, "seed": 1}
    yield from (("playtest", play | {"agent": agent}) for agent in problem["agents"])
    if problem["agents"]:
        yield from (("playtest", play | {"format": name}) for name in _FORMATS["playtest"])
