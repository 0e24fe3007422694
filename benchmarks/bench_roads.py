"""Roads: growth and the whole job, beside one unbounded networkx Dijkstra search of the finished network."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx

import bocage
from benchmarks.harness import Row, at_most, duration, megabytes, peak_memory, serving, timed, timed_in_turn
from bocage.jobs import roads
from bocage.jobs.preparing import prepare

SMALL, LARGE = 10_000, 100_000
SIDES = {SMALL: 7_400, LARGE: 24_000}
"""Maps that `metropolis` has nearly filled when it has so many edges."""
GIGABYTE = 10**9


def growth() -> Iterator[Row]:
    small, large, search = timed_in_turn(partial(_grow, SMALL), partial(_grow, LARGE), _search())
    one_search = f"One search: {duration(search.cpu)}"
    yield Row(
        "Growing 10,000 edges of `metropolis`", duration(small.cpu), one_search, small.cpu / search.cpu, at_most(3)
    )
    smaller = f"10,000 edges: {duration(small.cpu)}"
    yield Row("Growing 100,000 edges", duration(large.cpu), smaller, large.cpu / small.cpu, at_most(13))


def over_http() -> Iterator[Row]:
    with serving(workers=1) as server:

        def ask() -> None:
            server.client.post("/v1/roads", json=_fields(SMALL)).raise_for_status()

        job, search = timed(ask, repeats=3), timed(_search())
    work = "`metropolis` at 10,000 edges over HTTP, with loops and measures"
    yield Row(work, duration(job.wall), f"One search: {duration(search.wall)}", job.wall / search.wall, at_most(250))


def memory() -> Iterator[Row]:
    for more, fields in (("", {}), (", with lots of 3,000 m²", {"lots": {"area": 3000}})):
        used = peak_memory(partial(_whole_job, fields), warm_up=roads.warm_up)
        yield Row(
            f"Memory for the whole job at 100,000 edges{more}", megabytes(used), "1 GB", used / GIGABYTE, at_most(1)
        )


def _fields(edges: int) -> dict[str, Any]:
    return {"library": "metropolis", "seed": 1, "size": [SIDES[edges]] * 2, "max_segments": edges}


def _grow(edges: int) -> None:
    town = roads.grown(prepare(bocage.RoadsRequest.model_validate(_fields(edges) | {"loops": {"enabled": False}})))
    assert town.stopped == "max_segments"


def _whole_job(fields: dict[str, Any]) -> None:
    bocage.export_roads(bocage.RoadsRequest.model_validate(_fields(LARGE) | fields))


def _search() -> Callable[[], object]:
    graph: nx.Graph[int] = nx.Graph()
    edges = bocage.grow_roads(bocage.RoadsRequest(**_fields(SMALL)))["edges"]
    graph.add_weighted_edges_from((edge["source"], edge["target"], edge["length"]) for edge in edges)
    return partial(nx.single_source_dijkstra_path_length, graph, 0)


BENCHMARKS = [growth, over_http, memory]
