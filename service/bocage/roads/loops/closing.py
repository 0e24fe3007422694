"""Closes loops: links the places whose way by road is a long detour, as a greedy spanner does."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import networkx as nx
import numpy as np
import shapely

from bocage.core.errors import BocageError
from bocage.core.limits import Limits
from bocage.growth.tables import NoRoom, Table
from bocage.roads.grow.linking import LINK, SECTORS, find_links, lay_next_link
from bocage.roads.grow.street_map import StreetMap
from bocage.roads.grow.tables import MapCall
from bocage.roads.loops.crossings import crossings

_STRAIGHT_ON = 0.6
"""A link that carries a dead end straight on ranks as this much shorter, since it makes one street of the two."""
_WORK_A_VISIT = 125
_ROUNDING = 1e-6
_LEAST_SAVED = 1500
"""Metres by road that a further link between two districts must save, since it is a long one."""


class _Link(NamedTuple):
    source: int
    target: int
    split: tuple[int, int] | None
    """The ends of the edge in whose side the target is made, if it is new."""


def close_loops(street_map: StreetMap, detour: float, max_length: float, limits: Limits) -> None:
    """From the shortest up, adds each link that the rules allow and whose way by road is over `detour` times it.

    Then districts, and parts that water keeps apart, are joined, by the class in use that can bridge the furthest.
    """
    ways = _Ways(street_map, limits)

    def is_wanted(link: _Link, end: complex, least: float = _ROUNDING) -> bool:
        ways.reach(link, end)
        if ways.is_within(link.source, link.target, detour * abs(end - ways.places[link.source]) + least):
            ways.forget(link)
            return False
        ways.add(link)
        return True

    state = street_map.state
    state["work"], state["most_work"] = 0, min(limits.max_growth_work, 2**62)
    _offer(street_map, _candidates(street_map, max_length), max_length, MapCall.ROAD, is_wanted)
    if street_map.size and (street_map.has_districts or not shapely.is_empty(street_map.water)):
        network = street_map.network()
        used = {kind: network.classes[kind] for kind in np.unique(network.road_class).tolist()}
        kind = max(used, key=lambda kind: (used[kind].bridge, -used[kind].width))
        links = crossings(network, street_map.water, used[kind].bridge, overland=street_map.has_districts)
        _offer(street_map, links, np.inf, MapCall.ROAD + kind, partial(is_wanted, least=_LEAST_SAVED))
    if state["work"] > state["most_work"]:
        raise _too_much_work(limits)


def _candidates(street_map: StreetMap, max_length: float) -> Table:
    links = np.zeros((len(street_map.nodes), SECTORS + 1), LINK)
    links["length"], links["source"] = np.inf, np.arange(len(links))[:, None]
    find_links(street_map.arrays, links, float(max_length))
    rank = links["length"] * np.array([1] * SECTORS + [_STRAIGHT_ON])
    is_near = links["length"] <= max_length
    return np.ascontiguousarray(links[is_near][rank[is_near].argsort(kind="stable")])


def _offer(
    street_map: StreetMap, links: Table, longest: float, kind: int, is_wanted: Callable[[_Link, complex], bool]
) -> None:
    """Lays each link that the rules allow, and takes it back unless it is wanted."""
    number, keep, nodes = 0, True, len(street_map.nodes)
    while True:
        try:
            number = lay_next_link(street_map.arrays, links, number, float(longest), int(kind), keep) + 1
        except NoRoom:
            street_map.make_room()
            keep = False
            continue
        if number > len(links):
            return
        roads = street_map.roads
        source, target, split = int(roads["source"][-1]), int(roads["target"][-1]), None
        if target == nodes:
            split = int(street_map.arrays.lines["source"][roads["cut_from"][-2]]), int(roads["target"][-2])
        keep = is_wanted(_Link(source, target, split), complex(roads["end"][-1]))
        nodes += keep and split is not None


class _Ways:
    """The network as a graph, in which to look for the way by road."""

    def __init__(self, street_map: StreetMap, limits: Limits) -> None:
        self.places: list[complex] = street_map.nodes["at"].tolist()
        self._graph: nx.Graph[int] = nx.Graph()
        self._limits, self._visits_left = limits, limits.max_growth_work // _WORK_A_VISIT
        roads = street_map.roads
        self._join(zip(roads["source"].tolist(), roads["target"].tolist(), strict=True))

    def reach(self, link: _Link, end: complex) -> None:
        """Puts a link's target in the graph, if it is new."""
        if link.split:
            self.places.append(end)
            self._join((node, link.target) for node in link.split)

    def forget(self, link: _Link) -> None:
        if link.split:
            self._graph.remove_node(link.target)
            self.places.pop()

    def add(self, link: _Link) -> None:
        if link.split:
            self._graph.remove_edge(*link.split)
        self._join(iter([(link.source, link.target)]))

    def is_within(self, source: int, target: int, metres: float) -> bool:
        """A* with a cutoff keeps inside an ellipse, where Dijkstra's search would fill the whole circle."""
        if self._visits_left < 0:
            raise _too_much_work(self._limits)
        try:
            nx.astar_path(self._graph, source, target, self._as_the_crow_flies, _length, cutoff=metres)
        except nx.NetworkXNoPath:
            return False
        return True

    def _as_the_crow_flies(self, one: int, other: int) -> float:
        self._visits_left -= 1
        return abs(self.places[one] - self.places[other])

    def _join(self, pairs: Iterator[tuple[int, int]]) -> None:
        for one, other in pairs:
            self._graph.add_edge(one, other, length=abs(self.places[one] - self.places[other]))


def _length(_one: int, _other: int, edge: dict[str, float]) -> float:
    return edge["length"]


def _too_much_work(limits: Limits) -> BocageError:
    return limits.refusal("max_growth_work", "Closing loops takes too many steps. Lower `max_length` or `detour`.")
