"""Measures of a floor plan: how it hangs together, and what it looks like."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from bocage.core.kernels import helper, kernel
from bocage.levels.grid.grids import WALL, Mask, Numbers, Roles, steps_of, walled
from bocage.levels.problem import Metrics

SHAPE_METRICS = {
    "openness": "The share of cells that are not wall.",
    "rooms": "Separate areas in which every cell is part of a 2 x 2 square of floor.",
    "room_share": "The share of the floor that is in rooms. The rest is corridor.",
    "dead_ends": "Floor cells with one way out.",
    "junctions": "Corridor cells with three or four ways out.",
    "corners": "Corners in the outline of the walls, for each cell. Noise has about 0.75, and plain rooms under 0.3.",
    "specks": "Walls that stand alone, and places where two walls touch only at their corners.",
}


class _Flood(NamedTuple):
    steps: Numbers
    queue: Numbers
    distance: Numbers
    """Below 0 for floor that is not reached yet."""


class Spans(NamedTuple):
    """For each level, its regions, its longest shortest path, and the walled cells at the ends of that."""

    regions: Numbers
    path: Numbers
    start: Numbers
    end: Numbers


def spans_of(levels: Roles, *, diagonal: bool = False, paths: bool = True, exact: bool = False) -> Spans:
    """Two sweeps find the longest path of a maze with no loop. With loops they may fall short, unless it is `exact`."""
    cells, flood = walled(levels), _flood_for(levels, diagonal)
    spans = Spans(*np.zeros((4, len(levels)), np.int32))
    _measure_spans(cells, flood, spans, paths)
    if exact:
        _lengthen_spans(cells, flood, spans, *np.empty((2, cells.shape[1]), np.int32))
    return spans


def longest_walk(level: Roles, *, diagonal: bool) -> list[int]:
    """The walled cells along the path that `spans_of` measures."""
    levels = level[None]
    spans, flood = spans_of(levels, diagonal=diagonal, exact=True), _flood_for(levels, diagonal)
    if not spans.regions[0]:
        return []
    _measure_distances(walled(levels)[0], flood, int(spans.start[0]))
    cells, distance, steps = [int(spans.end[0])], flood.distance.tolist(), flood.steps.tolist()
    is_floor = walled(levels)[0].tolist()
    for wanted in reversed(range(spans.path[0])):
        around = (cells[-1] + step for step in steps)
        cells.append(next(cell for cell in around if is_floor[cell] and distance[cell] == wanted))
    return cells[::-1]


def shapes_of(levels: Roles, wanted: Collection[str]) -> Metrics:
    """The metrics of `SHAPE_METRICS`, if any of them is wanted."""
    if SHAPE_METRICS.keys().isdisjoint(wanted):
        return {}
    count, height, width = levels.shape
    ground = (walled(levels) != WALL).view(np.uint8).reshape(count, height + 2, width + 2)
    floor = ground[:, 1:-1, 1:-1].view(np.bool_)
    ways = ground[:, :-2, 1:-1] + ground[:, 2:, 1:-1] + ground[:, 1:-1, :-2] + ground[:, 1:-1, 2:]
    around_point = ground[:, :-1, :-1] + ground[:, :-1, 1:] + ground[:, 1:, :-1] + ground[:, 1:, 1:]
    pinches = _total((around_point == 2) & (ground[:, :-1, :-1] == ground[:, 1:, 1:]))
    square = around_point == 4
    in_room = square[:, :-1, :-1] | square[:, :-1, 1:] | square[:, 1:, :-1] | square[:, 1:, 1:]
    area = _total(floor)
    shapes = {
        "openness": area / (width * height),
        "room_share": _total(in_room) / np.maximum(area, 1),
        "dead_ends": _total(floor & (ways == 1)),
        "junctions": _total(floor & ~in_room & (ways > 2)),
        "corners": (_total(around_point % 2 == 1) + 2 * pinches) / (width * height),
        "specks": _total(~floor & (ways == 4)) + pinches,
    }
    if "rooms" in wanted:
        shapes["rooms"] = spans_of(in_room.view(np.uint8), paths=False).regions
    return shapes


def _total(cells: Mask) -> Numbers:
    totals: Numbers = cells.sum(axis=(1, 2), dtype=np.int32)
    return totals


def _flood_for(levels: Roles, diagonal: bool) -> _Flood:
    _, height, width = levels.shape
    size = (height + 2) * (width + 2)
    return _Flood(steps_of(width, diagonal), np.empty(size + 1, np.int32), np.empty(size, np.int32))


@kernel
def _measure_spans(levels: Roles, flood: _Flood, spans: Spans, paths: bool) -> None:
    for level in range(len(levels)):
        cells = levels[level]
        for cell in range(len(cells)):
            flood.distance[cell] = -np.int32(cells[cell] != WALL)
        regions, longest = 0, -1
        for first in range(len(cells)):
            if flood.distance[first] >= 0:
                continue
            regions += 1
            size = _spread(flood, first)
            if paths and size - 1 > longest:
                start = _farthest(flood, size)
                for place in range(size):
                    flood.distance[flood.queue[place]] = -1
                end = _farthest(flood, _spread(flood, start))
                if flood.distance[end] > longest:
                    longest = flood.distance[end]
                    spans.path[level], spans.start[level], spans.end[level] = longest, start, end
        spans.regions[level] = regions


@kernel
def _measure_distances(cells: Roles, flood: _Flood, first: int) -> None:
    for cell in range(len(cells)):
        flood.distance[cell] = -np.int32(cells[cell] != WALL)
    _spread(flood, first)


@kernel
def _lengthen_spans(levels: Roles, flood: _Flood, spans: Spans, lower: Numbers, upper: Numbers) -> None:
    """Each search bounds every cell's distance to its farthest cell, which rules most out (Takes and Kosters, 2011)."""
    for level in range(len(levels)):
        cells = levels[level]
        for cell in range(len(cells)):
            flood.distance[cell] = -np.int32(cells[cell] != WALL)
            lower[cell], upper[cell] = 0, len(cells) * (cells[cell] != WALL)
        for first in range(len(cells)):
            source, turn = first, 0
            while source >= 0 and upper[source] > spans.path[level]:
                size = _spread(flood, source)
                end = _farthest(flood, size)
                if flood.distance[end] > spans.path[level]:
                    spans.path[level], spans.start[level], spans.end[level] = flood.distance[end], source, end
                source = _narrow(flood, lower, upper, size, spans.path[level], turn % 2 == 0)
                turn += 1


@helper
def _narrow(flood: _Flood, lower: Numbers, upper: Numbers, size: int, longest: int, is_central: bool) -> int:
    """Takes in the last search, and undoes it. Gives the most central or the most remote candidate, or else -1."""
    reach, chosen, best = flood.distance[flood.queue[size - 1]], -1, 0
    for place in range(size):
        cell = flood.queue[place]
        distance, flood.distance[cell] = flood.distance[cell], -1
        lower[cell] = max(lower[cell], distance, reach - distance)
        upper[cell] = min(upper[cell], reach + distance)
        merit = -lower[cell] if is_central else upper[cell]
        if upper[cell] > longest and (chosen < 0 or merit > best):
            chosen, best = cell, merit
    return chosen


@helper
def _spread(flood: _Flood, first: int) -> int:
    """Searches breadth first, and gives the region's size. It has no branch on a cell, which no CPU could predict."""
    steps, queue, distance = flood
    queue[0], distance[first] = first, 0
    head, tail = 0, 1
    while head < tail:
        cell = queue[np.uint32(head)]
        head += 1
        further = distance[np.uint32(cell)] + 2
        for step in steps:
            beside = np.uint32(cell + step)  # numba checks a signed index for being negative.
            is_new = distance[beside] >> 31
            queue[np.uint32(tail)] = beside
            distance[beside] += further & is_new
            tail -= is_new
    return tail


@helper
def _farthest(flood: _Flood, size: int) -> int:
    """Of the cells that the last search reached last, the first in row order."""
    farthest = flood.queue[size - 1]
    for place in range(size - 2, -1, -1):
        if flood.distance[flood.queue[place]] < flood.distance[farthest]:
            break
        farthest = min(farthest, flood.queue[place])
    return int(farthest)
