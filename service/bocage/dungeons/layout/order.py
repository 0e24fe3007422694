"""The order in which rooms get their places. It is chosen so that nothing unfinished is ever built round.

Loops are the hard part, so a room's loops are closed before anything that hangs from them is begun, and small
branches go before the way on. A block of loops is built one face at a time, from the inside out, as an ear
decomposition. Each ear is laid from both ends by turns, like a zip, so that the ends stay near enough to meet.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, cast

import networkx as nx

_SLACK_A_ROOM, _FEW_DOORS = 4, 6


class Turn(NamedTuple):
    room: int
    anchor: int
    """The neighbour that it is put beside."""
    partner: int
    """The other open end of its loop; or else the anchor."""
    slack: int
    """How many tiles from that it may be."""


class Block(NamedTuple):
    """A biconnected component: one door, or some loops. Its entry is its room that is nearest to the start."""

    entry: int
    rooms: list[int]
    edges: list[tuple[int, int]]


class Ordering:
    """Rooms must be numbered so that each has a neighbour before it."""

    def __init__(self, graph: "nx.Graph[int]") -> None:
        self._degree = graph.degree
        self._blocks: list[list[Block]] = [[] for _ in graph]
        for edges in nx.biconnected_component_edges(graph):
            entry, *rooms = sorted({room for edge in edges for room in edge})
            self._blocks[entry].append(Block(entry, rooms, edges))
        self._hanging = [0] * len(graph)
        for room in reversed(range(len(graph))):
            self._hanging[room] = sum(map(self._weight, self._blocks[room]))
        self._ears = {id(block): list(self._ears_of(block)) for own in self._blocks for block in own}

    def turns(self, light: int) -> list[Turn]:
        """A branch of at most `light` rooms is built as soon as its ear is, as a later ear may shut it in."""
        turns, begun = [Turn(0, 0, 0, 0)], set()
        tasks: list[int | list[int]] = [0]
        while tasks:
            task = tasks.pop()
            if isinstance(task, list):
                turns += self._zipped(task)
            elif task not in begun:
                begun.add(task)
                blocks = sorted(self._blocks[task], key=lambda block: (-len(block.rooms), self._weight(block)))
                later: list[int | list[int]] = []
                for block in blocks:
                    for ear in self._ears[id(block)]:
                        later += [ear, *(room for room in ear[1:-1] if self._hanging[room] <= light)]
                later += sorted((room for block in blocks for room in block.rooms), key=self._hanging.__getitem__)
                tasks += reversed(later)
        return turns

    def _zipped(self, ear: list[int]) -> Iterator[Turn]:
        """A loop keeps its two doors together in a hub's wall, of which others need the rest."""
        while len(ear) > 2:
            to_come = 0 if self._degree[ear[0]] > _FEW_DOORS else len(ear) - 3
            yield Turn(ear[1], ear[0], ear[-1], 1 + _SLACK_A_ROOM * to_come)
            ear = ear[:0:-1]

    def _weight(self, block: Block) -> int:
        return sum(1 + self._hanging[room] for room in block.rooms)

    def _ears_of(self, block: Block) -> Iterator[list[int]]:
        """Paths of new rooms, each with a room that has a place at either end."""
        if len(block.rooms) == 1:
            yield [block.entry, *block.rooms, block.entry]
            return
        faces = _faces(block)
        weights = {room: self._hanging[room] for room in block.rooms}
        weights[block.entry] = len(self._hanging) - self._weight(block)
        faces.remove(max(faces, key=lambda face: (sum(map(weights.__getitem__, face)), len(face))))  # The outside.
        placed, built = {block.entry: 0}, set[frozenset[int]]()
        while faces:
            ears = ((face, _ear(face, placed, built)) for face in faces if not placed.keys().isdisjoint(face))
            face, ear = min(
                ((face, ear) for face, ear in ears if ear),
                key=lambda found: (len(found[1]) > 2, min(placed.get(room, len(placed)) for room in found[0])),
            )
            faces.remove(face)
            built.update(map(frozenset, pairwise(ear)))
            for room in ear:
                placed.setdefault(room, len(placed))
            yield ear


def embedding_of(graph: "nx.Graph[int]") -> "nx.PlanarEmbedding[int]":
    """The graph must be planar."""
    return cast("nx.PlanarEmbedding[int]", nx.check_planarity(graph)[1])


def _faces(block: Block) -> list[list[int]]:
    graph = nx.Graph(block.edges)
    if len(block.edges) == len(graph):
        return [list(nx.dfs_preorder_nodes(graph))] * 2
    embedding, seen = embedding_of(graph), set[tuple[int, int]]()
    return [embedding.traverse_face(*edge, seen) for edge in embedding.edges if edge not in seen]


def _ear(face: list[int], placed: dict[int, int], built: set[frozenset[int]]) -> list[int] | None:
    """The rest of a face that meets what is built along one path. Any other would shut in an unfinished part."""
    if not built:
        start = next(at for at, room in enumerate(face) if room in placed)
        return [*face[start:], *face[: start + 1]]
    is_built = [frozenset((face[at - 1], face[at])) in built for at in range(len(face))]
    if sum(is_built) == 0 or sum(is_built) + 1 != sum(room in placed for room in face):
        return None
    start = next(at for at in range(len(face)) if is_built[at] and not is_built[(at + 1) % len(face)])
    return [*face[start:], *face[:start]][: len(face) - sum(is_built) + 1]
