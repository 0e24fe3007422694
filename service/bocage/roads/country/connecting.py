"""Joins places by roads."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely

from bocage.geometry.vectors import Floats
from bocage.roads.country.router import Router
from bocage.roads.country.smoothing import Smoother


class Unreachable(Exception):
    def __init__(self, place: int, reason: str) -> None:
        """`reason` goes on from the place's name."""
        super().__init__(reason)
        self.place, self.reason = place, reason


class CountryRoad(NamedTuple):
    """From a junction or a place to the next."""

    points: Floats
    is_track: bool


def connect(router: Router, places: Floats, tracks_from: int | None = None) -> list[CountryRoad]:
    """The places from `tracks_from` on get only a track to the nearest road. Raises `Unreachable`."""
    cells = [_cell_of(router, place, number) for number, place in enumerate(places)]
    router.keep(cells)
    main = len(places) if tracks_from is None else max(tracks_from, 1)
    for start, end in urquhart_links(places[:main]):
        _join(router, cells[start], cells[end], (start, end))
    roads = set(router.edges)
    for number in range(main, len(places)):
        laid = np.array(sorted({cells[0], *(cell for edge in router.edges for cell in edge)}))
        nearest = laid[np.hypot(*(router.points(laid) - places[number]).T).argmin()]
        _join(router, int(nearest), cells[number], (number, number))
    return _roads(router, cells, places, roads)


def urquhart_links(places: Floats) -> list[tuple[int, int]]:
    """Delaunay's triangles, each less its longest side (Urquhart, 1980). The first of a link is joined already."""
    number = {place: at for at, place in reversed([*enumerate(map(tuple, places.tolist()))])}
    cloud = shapely.multipoints(places)
    graph: nx.Graph[int] = nx.Graph()

    def sides(corners: Floats) -> Iterator[tuple[float, int, int]]:
        for a, b in pairwise(corners):
            yield float(np.hypot(*(a - b))), number[tuple(a)], number[tuple(b)]

    for edge in shapely.get_parts(shapely.delaunay_triangles(cloud, only_edges=True)):
        graph.add_edge(*next(sides(shapely.get_coordinates(edge)))[1:])
    triangles = shapely.get_parts(shapely.delaunay_triangles(cloud))
    graph.remove_edges_from(max(sides(shapely.get_coordinates(one)), key=_by_length)[1:] for one in triangles)
    return [*nx.edge_bfs(graph, 0)] if graph else []


def _by_length(side: tuple[float, int, int]) -> tuple[float, int, int]:
    """Every triangle must break a tie in the same way, or a place could lose all its links."""
    return side[0], min(side[1:]), max(side[1:])


def _cell_of(router: Router, place: Floats, number: int) -> int:
    if shapely.intersects_xy(router.country.water, *place):
        raise Unreachable(number, "is in the water")
    if (cell := next(router.approaches(place), None)) is None:
        raise Unreachable(number, "has no room for a road to it: it is too near water, closed ground or a cliff")
    return cell


def _join(router: Router, start: int, goal: int, numbers: tuple[int, int]) -> None:
    if route := router.route(start, goal):
        return router.lay(route)
    country = router.country
    number = numbers[int(router.reach(start).sum() >= router.reach(goal).sum())]  # The one with less ground about it.
    if router.reach(start, at_any_grade=True)[goal]:
        raise Unreachable(number, f"cannot be reached: every way there is steeper than {country.grade:.0%}")
    cause = f"closed ground, or by water that is wider than a bridge of {country.longest_bridge:g} m"
    raise Unreachable(number, f"cannot be reached: it is cut off by {cause}")


def _roads(router: Router, cells: list[int], places: Floats, main: set[tuple[int, int]]) -> list[CountryRoad]:
    graph = nx.Graph(sorted(router.edges))
    chains = [*_chains(graph, {cell for cell in graph if graph.degree[cell] != 2 or cell in cells})]
    smoother, lines = Smoother(router.country, router.cell), [router.points(np.array(chain)) for chain in chains]
    is_track = [(chain[0], chain[1]) not in main and (chain[1], chain[0]) not in main for chain in chains]
    for cell in dict.fromkeys(cells):
        ends = [(line, at) for line, chain in zip(lines, chains, strict=False) for at in (0, -1) if chain[at] == cell]
        here = np.unique(places[np.equal(cells, cell)], axis=0)
        lines += _reach_places(ends, router.points(np.array(cell)), here, smoother)
    is_track += [False] * (len(lines) - len(chains))
    return [*map(CountryRoad, smoother.smoothed(lines), is_track)] if lines else []


def _chains(graph: "nx.Graph[int]", ends: set[int]) -> Iterator[list[int]]:
    walked = set()
    for first, second in graph.edges(sorted(ends)):
        if (first, second) not in walked:
            chain = [first, second]
            while chain[-1] not in ends:
                chain.append(next(cell for cell in graph[chain[-1]] if cell != chain[-2]))
            walked.add((chain[-1], chain[-2]))
            yield chain


def _reach_places(ends: list[tuple[Floats, int]], middle: Floats, places: Floats, smoother: Smoother) -> list[Floats]:
    """Roads end in the middle of a place's cell. They are moved to the place, or else a short road goes on to it."""
    moved = np.array([(line[1 if at == 0 else -2], places[0]) for line, at in ends]).reshape(-1, 2, 2)
    if len(places) == 1 and smoother.is_sound(moved).all():
        for line, at in ends:
            line[at] = places[0]
        return []
    return [np.array([middle, place]) for place in places if (place != middle).any()]
