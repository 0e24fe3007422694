"""Roads: whole jobs, beside one unbounded networkx Dijkstra search of the finished network."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx

import bocage
from benchmarks.harness import Row, at_most, duration, megabytes, peak_memory, serving, timed_in_turn
from bocage.jobs.maps import roads

SMALL, LARGE = 10_000, 100_000
SIDES = {SMALL: 7_400, LARGE: 24_000}
"""Maps that `metropolis` has nearly filled when it has so many edges."""
GIGABYTE = 10**9


def over_http() -> Iterator[Row]:
    jobs: list[tuple[str, dict[str, Any], int]] = [
        ("`metropolis` at 10,000 edges over HTTP, with loops and measures", {}, 25),
        ("The same with lots", {"lots": {}}, 100),
        ("The same with lots and buildings", {"buildings": {}}, 175),
    ]
    with serving(workers=1, warm_up="roads") as server:

        def ask(fields: dict[str, Any]) -> None:
            server.client.post("/v1/roads", json=_fields(SMALL) | fields).raise_for_status()

        *timings, search = timed_in_turn(*(partial(ask, fields) for _, fields, _ in jobs), _search())
    for (work, _, most), job in zip(jobs, timings, strict=True):
        yield Row(
            work, duration(job.wall), f"One search: {duration(search.wall)}", job.wall / search.wall, at_most(most)
        )


def ten_times_the_town() -> Iterator[Row]:
    small, large = timed_in_turn(partial(_whole_job, _fields(SMALL)), partial(_whole_job, _fields(LARGE)), repeats=2)
    work, smaller = "`metropolis` at 100,000 edges, from request to JSON", f"10,000 edges: {duration(small.cpu)}"
    yield Row(work, duration(large.cpu), smaller, large.cpu / small.cpu, at_most(13))


def memory() -> Iterator[Row]:
    for more, fields in (("", {}), (", with lots of 3,000 m²", {"lots": {"area": 3000}})):
        used = peak_memory(partial(_whole_job, _fields(LARGE) | fields), warm_up=roads.warm_up)
        yield Row(
            f"Memory for the whole job at 100,000 edges{more}", megabytes(used), "1 GB", used / GIGABYTE, at_most(1)
        )


def _fields(edges: int) -> dict[str, Any]:
    return {"library": "metropolis", "seed": 1, "size": [SIDES[edges]] * 2, "max_segments": edges}


def _whole_job(fields: dict[str, Any]) -> None:
    bocage.export_roads(bocage.RoadsRequest.model_validate(fields))


def _search() -> Callable[[], object]:
    graph: nx.Graph[int] = nx.Graph()
    edges = bocage.grow_roads(bocage.RoadsRequest(**_fields(SMALL)))["edges"]
    graph.add_weighted_edges_from((edge["source"], edge["target"], edge["length"]) for edge in edges)
    return partial(nx.single_source_dijkstra_path_length, graph, 0)


BENCHMARKS = [over_http, ten_times_the_town, memory]
