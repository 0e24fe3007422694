"""Roads: growth and the whole job, beside one unbounded networkx Dijkstra search of the finished network."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import shapely

import bocage
from benchmarks.harness import Row, at_most, duration, megabytes, peak_memory, serving, timed, timed_in_turn
from bocage.core.context import Context
from bocage.growth.driver import grow, growth_program
from bocage.jobs.maps import roads
from bocage.jobs.preparing import to_json
from bocage.language.library import bundled_library
from bocage.placement.rules import world_grammar
from bocage.roads.generate import USUAL_LOT, BuildingSpec, TownSpec, generate, inhabit
from bocage.roads.grow.street_map import StreetMap
from bocage.roads.grow.vocabulary import ROADS
from bocage.roads.inputs.site import TownSite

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


def whole_job() -> Iterator[Row]:
    job, search = timed_in_turn(partial(_whole_job, _fields(SMALL)), _search(), repeats=3)
    work = "The whole job, from request to JSON, for `metropolis` at 10,000 edges"
    yield Row(work, duration(job.cpu), f"One search: {duration(search.cpu)}", job.cpu / search.cpu, at_most(250))


def lots_and_buildings() -> Iterator[Row]:
    """What each adds to the whole job, with its JSON. The roads are grown once, as their time would drown the rest."""
    site = TownSite(shapely.box(*[-SIDES[SMALL] / 2] * 2, *[SIDES[SMALL] / 2] * 2))
    bare = TownSpec(bundled_library().files("metropolis"), site, max_segments=SMALL)
    town, rule = generate(bare, Context.root(1)), world_grammar(bundled_library().files("buildings")).rules["building"]

    def finish(spec: TownSpec) -> None:
        to_json(roads.json_parts(inhabit(town, [np.zeros(2)], spec, Context.root(1))))

    specs = bare, replace(bare, lot_area=USUAL_LOT), replace(bare, buildings=BuildingSpec(rule))
    blocks, lots, buildings, search = timed_in_turn(*(partial(finish, spec) for spec in specs), _search(), repeats=3)
    for work, job, most in (("Lots", lots, 75), ("Lots and buildings", buildings, 150)):
        added, one_search = job.cpu - blocks.cpu, f"One search: {duration(search.cpu)}"
        yield Row(
            f"{work} for that town, with their JSON", duration(added), one_search, added / search.cpu, at_most(most)
        )


def over_http() -> Iterator[Row]:
    with serving(workers=1) as server:

        def ask() -> None:
            server.client.post("/v1/roads", json=_fields(SMALL)).raise_for_status()

        job, search = timed(ask, repeats=3), timed(_search())
    work = "`metropolis` at 10,000 edges over HTTP, with loops and measures"
    yield Row(work, duration(job.wall), f"One search: {duration(search.wall)}", job.wall / search.wall, at_most(250))


def memory() -> Iterator[Row]:
    for more, fields in (("", {}), (", with lots of 3,000 m²", {"lots": {"area": 3000}})):
        used = peak_memory(partial(_whole_job, _fields(LARGE) | fields), warm_up=roads.warm_up)
        yield Row(
            f"Memory for the whole job at 100,000 edges{more}", megabytes(used), "1 GB", used / GIGABYTE, at_most(1)
        )


def _fields(edges: int) -> dict[str, Any]:
    return {"library": "metropolis", "seed": 1, "size": [SIDES[edges]] * 2, "max_segments": edges}


def _grow(edges: int) -> None:
    half = SIDES[edges] / 2
    site = TownSite(shapely.box(-half, -half, half, half))
    program, context = growth_program(bundled_library().files("metropolis"), ROADS), Context.root(1)
    bound = program.bind({})
    street_map = StreetMap(program, bound, context.limits, site, edges)
    assert grow(program, bound, street_map, context, most_segments=context.limits.max_roads).cut_short
    street_map.network()


def _whole_job(fields: dict[str, Any]) -> None:
    bocage.export_roads(bocage.RoadsRequest.model_validate(fields))


def _search() -> Callable[[], object]:
    graph: nx.Graph[int] = nx.Graph()
    edges = bocage.grow_roads(bocage.RoadsRequest(**_fields(SMALL)))["edges"]
    graph.add_weighted_edges_from((edge["source"], edge["target"], edge["length"]) for edge in edges)
    return partial(nx.single_source_dijkstra_path_length, graph, 0)


BENCHMARKS = [growth, whole_job, lots_and_buildings, over_http, memory]
