"""One-dimensional compaction, as for circuits: everything slides one way, as far as it can without touching.

Corridors that run that way shorten. All else is rigid, and keeps its order in every pair of rows, so the layout stays
sound.
"""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from bocage.dungeons.rooms.footprint import Footprint, Integers

MARGIN = 8
_APART = 2


class LooseLayout(NamedTuple):
    shapes: Sequence[Footprint]
    corners: Integers
    corridors: list[Integers]
    """For each door, its tiles, from its source."""

    def tiles(self) -> Integers:
        rooms = (shape.tiles + corner for shape, corner in zip(self.shapes, self.corners, strict=True))
        return np.concatenate([*rooms, *self.corridors])


def tiles_along(bends: Integers) -> Integers:
    legs = np.diff(bends, axis=0)
    steps = np.repeat(np.sign(legs), np.abs(legs).sum(axis=1), axis=0)
    return np.concatenate([bends[:1], steps]).cumsum(axis=0, dtype=np.int32)


def compacted(layout: LooseLayout, ends: Sequence[tuple[int, int]], axis: int) -> LooseLayout:
    """Toward the left if `axis` is 0, and else toward the top."""
    bodies = [np.full(len(shape.tiles), room) for room, shape in enumerate(layout.shapes)]
    joints, count = [], len(bodies)
    slack: nx.DiGraph[int] = nx.DiGraph()
    for corridor, (source, target) in zip(layout.corridors, ends, strict=True):
        is_elastic = np.zeros(len(corridor), np.bool_)
        is_elastic[1:-1] = np.abs(corridor[2:, axis] - corridor[:-2, axis]) == 2
        pieces = count + np.cumsum(is_elastic & ~np.append(False, is_elastic[:-1]))[~is_elastic]
        for welded in ((source, count), (target, int(pieces[-1]))):
            slack.add_edges_from([welded, welded[::-1]], weight=0)
        joints.append(corridor[~is_elastic])
        bodies.append(pieces)
        count = int(pieces[-1]) + 1

    tiles, body_of = layout._replace(corridors=joints).tiles(), np.concatenate(bodies)
    for before, after, gap in _gaps(tiles[:, axis], tiles[:, 1 - axis], body_of):
        if not slack.has_edge(before, after):
            slack.add_edge(before, after, weight=max(gap - _APART, 0))
    first = np.full(count, np.iinfo(np.int32).max)
    np.minimum.at(first, body_of, tiles[:, axis])
    slack.add_weighted_edges_from((-1, body, place - int(first.min())) for body, place in enumerate(first.tolist()))

    distances = nx.single_source_dijkstra_path_length(slack, -1)
    shifts = np.zeros((count, 2), np.int32)
    shifts[:, axis] = [distances[body] + first.min() - MARGIN for body in range(count)]
    rooms = len(layout.shapes)
    corridors = [tiles_along(own - shifts[pieces]) for own, pieces in zip(joints, bodies[rooms:], strict=True)]
    return LooseLayout(layout.shapes, layout.corners - shifts[:rooms], corridors)


def _gaps(along: Integers, across: Integers, body_of: Integers) -> list[list[int]]:
    """Between tiles of two bodies that follow each other in a pair of rows: (body, body, narrowest gap)."""
    band, along, body_of = np.concatenate([across, across + 1]), np.tile(along, 2), np.tile(body_of, 2)
    order = np.lexsort((along, band))
    band, along, body_of = band[order], along[order], body_of[order]
    pairs = np.column_stack([np.diff(along), body_of[:-1], body_of[1:]])[(np.diff(band) == 0) & (np.diff(body_of) != 0)]
    pairs = pairs[np.lexsort(pairs.T[::-1])]
    _, narrowest = np.unique(pairs[:, 1] << 32 | pairs[:, 2], return_index=True)
    gaps: list[list[int]] = pairs[np.sort(narrowest)][:, [1, 2, 0]].tolist()
    return gaps
