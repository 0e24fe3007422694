"""Closes loops: links the places whose way by road is a long detour, as a greedy spanner does."""

import networkx as nx
import numpy as np
import shapely

from bocage.core.collector import no_full_collections
from bocage.core.errors import BocageError
from bocage.core.limits import Limits
from bocage.growth.tables import NoRoom, Table
from bocage.roads.grow.linking import LINK, SECTORS, LinkRules, find_links, lay_next_link
from bocage.roads.grow.street_map import StreetMap
from bocage.roads.grow.tables import MapCall
from bocage.roads.grow.witness import MOST_REACHED, REACHED
from bocage.roads.loops.crossings import crossings

_STRAIGHT_ON = 0.6
"""A link that carries a dead end straight on ranks as this much shorter, since it makes one street of the two."""
_WORK_A_VISIT = 125
_ROUNDING = 1e-6
_LEAST_SAVED = 1500.0
"""Metres by road that a further link between two districts must save, since it is a long one."""

_Edge = tuple[int, int]


@no_full_collections()
def close_loops(street_map: StreetMap, detour: float, max_length: float, limits: Limits) -> None:
    """From the shortest up, adds each link that the rules allow and whose way by road is over `detour` times it.

    Then districts, and parts that water keeps apart, are joined, by the class in use that can bridge the furthest.
    """
    graph, state = _RoadGraph(street_map, detour, limits), street_map.state
    state["work"], state["most_work"] = 0, min(limits.max_growth_work, 2**62)
    rules = LinkRules(int(MapCall.ROAD), float(max_length), float(detour), _ROUNDING, np.empty(MOST_REACHED, REACHED))
    _offer(street_map, _candidates(street_map, max_length), rules, graph)
    if street_map.size and (street_map.has_districts or not shapely.is_empty(street_map.site.water)):
        network = street_map.network()
        used = {kind: network.classes[kind] for kind in np.unique(network.road_class).tolist()}
        kind = max(used, key=lambda kind: (used[kind].bridge, -used[kind].width))
        links = crossings(network, street_map.site.water, used[kind].bridge, overland=street_map.has_districts)
        _offer(street_map, links, rules._replace(kind=rules.kind + kind, longest=np.inf, saving=_LEAST_SAVED), graph)
    if state["work"] > state["most_work"]:
        raise _too_much_work(limits)


def _candidates(street_map: StreetMap, max_length: float) -> Table:
    links = np.zeros((len(street_map.nodes), SECTORS + 1), LINK)
    links["length"], links["source"] = np.inf, np.arange(len(links))[:, None]
    find_links(street_map.arrays, links, float(max_length))
    rank = links["length"] * np.array([1] * SECTORS + [_STRAIGHT_ON])
    near = np.flatnonzero(links["length"] <= max_length)
    return np.asarray(links.take(near[rank.take(near).argsort(kind="stable")]))


def _offer(street_map: StreetMap, links: Table, rules: LinkRules, graph: "_RoadGraph") -> None:
    """Lays each link that is allowed and has no short way round, and takes it back unless it is a shortcut."""
    number, keep, nodes = 0, True, len(street_map.nodes)
    while True:
        try:
            number = lay_next_link(street_map.arrays, links, number, rules, keep) + 1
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
        keep = graph.add_if_shortcut(source, target, complex(roads["end"][-1]), split, rules.saving)
        nodes += keep and split is not None


class _RoadGraph:
    """The network as a graph, in which to look for the way by road."""

    def __init__(self, street_map: StreetMap, detour: float, limits: Limits) -> None:
        self._places: list[complex] = street_map.nodes["at"].tolist()
        self._graph: nx.Graph[int] = nx.Graph()
        self._detour, self._limits, self._visits_left = detour, limits, limits.max_growth_work // _WORK_A_VISIT
        roads = street_map.roads
        self._graph.add_edges_from(zip(roads["source"].tolist(), roads["target"].tolist(), strict=True))

    def add_if_shortcut(self, source: int, target: int, end: complex, split: _Edge | None, saving: float) -> bool:
        """`split` is the edge in whose side the target is made, if it is new."""
        if self._visits_left < 0:
            raise _too_much_work(self._limits)
        if split:
            self._places.append(end)
            self._graph.add_edges_from((node, target) for node in split)
        metres = self._detour * abs(end - self._places[source]) + saving
        try:  # A* with a cutoff keeps inside an ellipse, where Dijkstra's search would fill the whole circle.
            nx.astar_path(self._graph, source, target, self._straight_distance, self._length, cutoff=metres)
        except nx.NetworkXNoPath:
            if split:
                self._graph.remove_edge(*split)
            self._graph.add_edge(source, target)
            return True
        if split:
            self._graph.remove_node(target)
            self._places.pop()
        return False

    def _straight_distance(self, one: int, other: int) -> float:
        self._visits_left -= 1
        return abs(self._places[one] - self._places[other])

    def _length(self, one: int, other: int, _: object) -> float:
        return abs(self._places[one] - self._places[other])


def _too_much_work(limits: Limits) -> BocageError:
    return limits.refusal("max_growth_work", "Closing loops takes too many steps. Lower `max_length` or `detour`.")
