"""A layout that exists for every planar graph, and is found without search. It is loose, and is tightened afterwards.

It is a visibility representation (Tamassia and Tollis, 1986), read off a straight-line drawing by a sweep from the
top. Each door has a vertical track, and each room stands to the left of its tracks. A room's corridors leave it
straight, go round it to its top, and run right to their tracks in lanes, one above another, so that none can cross.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import networkx as nx
import numpy as np

from bocage.dungeons.layout.compaction import MARGIN, LooseLayout, tiles_along
from bocage.dungeons.layout.order import embedding_of
from bocage.dungeons.rooms.footprint import Doorway, Footprint

Point = tuple[int, int]
Item = tuple[str, int]

_APART = 2
"""From one line of floor to the next, with a wall between."""


class _Sweep(NamedTuple):
    rooms: list[int]
    """From the top."""
    doors: dict[int, list[int]]
    """Clockwise round each room: those from above, and then those that lead down."""
    left_of: "nx.DiGraph[Item]"


def loose_layout(graph: "nx.Graph[int]", ends: Sequence[tuple[int, int]], shapes: Sequence[Footprint]) -> LooseLayout:
    sweep = _swept(graph, ends)
    exits = [list(_to_the_top(shape, len(sweep.doors[room]))) for room, shape in enumerate(shapes)]
    points = [[(-1, -1), (shape.width, shape.height)] for shape in shapes]
    boxes = [
        _box_round([*own, *(point for path in paths for point in path)])
        for own, paths in zip(points, exits, strict=True)
    ]

    x: dict[Item, int] = {}
    for item in nx.topological_sort(sweep.left_of):
        before = sweep.left_of.predecessors(item)
        widths = ((other, boxes[other[1]][2] - boxes[other[1]][0] if other[0] == "room" else 0) for other in before)
        x[item] = max((x[other] + width + _APART for other, width in widths), default=MARGIN)

    skyline = [MARGIN] * (max(x.values()) + max(box[2] - box[0] for box in boxes) + MARGIN)
    corners: dict[int, Point] = {}
    halves: dict[tuple[int, int], list[Point]] = {}
    for room in sweep.rooms:
        left, top, right, bottom = boxes[room]
        first = x["room", room]
        last = max([first + right - left, *(x["door", door] for door in sweep.doors[room])])
        corner_x, corner_y = corners[room] = first - left, max(skyline[first - 1 : last + 2]) - top
        skyline[first : last + 1] = [corner_y + bottom + _APART] * (last + 1 - first)
        for door, path in zip(sweep.doors[room], exits[room], strict=True):
            placed = [(corner_x + across, corner_y + down) for across, down in path]
            halves[door, room] = [*placed, (x["door", door], placed[-1][1])]
    bends = [halves[door, first] + halves[door, second][::-1] for door, (first, second) in enumerate(ends)]
    places = np.array([corners[room] for room in range(len(shapes))], np.int32)
    return LooseLayout(shapes, places, [tiles_along(np.array(own)) for own in bends])


def _swept(graph: "nx.Graph[int]", ends: Sequence[tuple[int, int]]) -> _Sweep:
    drawn = nx.combinatorial_embedding_to_pos(embedding_of(graph))
    # A slight shear leaves no two rooms level, and keeps straight lines straight.
    at: dict[int, Point] = {room: (x, y * (2 * len(graph) + 1) + x) for room, (x, y) in drawn.items()}
    sweep = _Sweep(sorted(graph, key=lambda room: at[room][1]), {}, nx.DiGraph())
    downward: dict[int, list[int]] = {room: [] for room in graph}
    for door, pair in enumerate(ends):
        downward[min(pair, key=lambda room: at[room][1])].append(door)

    def x_at(door: int, y: int) -> Fraction:
        (x0, y0), (x1, y1) = (at[room] for room in ends[door])
        return x0 + Fraction((x1 - x0) * (y - y0), y1 - y0)

    crossing: list[int] = []
    for room in sweep.rooms:
        x, y = at[room]
        first = bisect_left(crossing, Fraction(x), key=lambda door: x_at(door, y))
        arriving = [door for door in crossing if room in ends[door]]
        leaving = sorted(downward[room], key=lambda door: x_at(door, y + 1))
        left, right = crossing[:first][-1:], crossing[first + len(arriving) :][:1]
        for own in (arriving, leaving):
            row = [*(("door", door) for door in left), ("room", room), *(("door", door) for door in own + right)]
            nx.add_path(sweep.left_of, row)
        crossing[first : first + len(arriving)] = leaving
        sweep.doors[room] = arriving + leaving[::-1]
    return sweep


def _to_the_top(shape: Footprint, count: int) -> Iterator[list[Point]]:
    """For so many doorways, clockwise: the corners of a corridor from there to the start of its lane."""
    chosen: list[Doorway] = [shape.spread[at * len(shape.spread) // count] for at in range(count)]
    on_the_left, not_on_the_right = (sum(way.side in sides for way in chosen) for sides in ((2, 3), (2, 3, 0)))
    for at, doorway in enumerate(chosen):
        x, y, side, *_ = doorway
        lane, round_by = -1 - _APART * (count - at), _APART * (on_the_left - at)
        if side == 0:
            yield [(x, y), (x, lane)]
        elif side == 1:
            column = shape.width + _APART * (at + 1 - not_on_the_right)
            yield [(x, y), (column, y), (column, lane)]
        elif side == 3:
            yield [(x, y), (-1 - round_by, y), (-1 - round_by, lane)]
        else:
            row = shape.height + round_by
            yield [(x, y), (x, row), (-1 - round_by, row), (-1 - round_by, lane)]


def _box_round(points: list[Point]) -> tuple[int, int, int, int]:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
