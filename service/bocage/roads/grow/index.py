"""Keeps the street map's lines in a uniform grid: adds them, splits them, finds them and takes them back."""

import math

from bocage.core.kernels import helper, inlined
from bocage.growth.tables import NONE, NoRoom, Record
from bocage.roads.grow.tables import MapArrays


@helper
def search(town: MapArrays, start: complex, end: complex, margin: float) -> None:
    """Lists in `town.near` every line within `margin` of a segment, and perhaps a few more."""
    state = town.maps[0]
    state.searches += 1
    roads = barriers = work = 0
    west, south = min(start.real, end.real) - margin, min(start.imag, end.imag) - margin
    east, north = max(start.real, end.real) + margin, max(start.imag, end.imag) + margin
    for column in range(column_of(state.grid, west), column_of(state.grid, east) + 1):
        first, last = _cells(state.grid, column, start, end, margin)
        for cell in range(first, last + 1):
            entry = town.heads[cell]
            work += 1
            while entry:
                number, entry = town.entries[entry].line, town.entries[entry].next
                line = town.lines[number]
                work += 1
                if line.search == state.searches or _is_outside(line, west, south, east, north):
                    continue
                line.search = state.searches
                if line.kind >= 0:
                    town.near[roads].road = number
                    roads += 1
                else:
                    town.near[barriers].barrier = number
                    barriers += 1
    state.roads_near, state.barriers_near = roads, barriers
    state.work += work + 4 * (roads + barriers)


@inlined
def add_node(town: MapArrays, at: complex) -> int:
    now = town.maps[0].now
    if now.nodes == len(town.nodes):
        raise NoRoom
    node = town.nodes[now.nodes]
    node.at, node.degree, node.is_inland = at, 0, False
    now.nodes += 1
    return int(now.nodes - 1)


@helper
def add_road(town: MapArrays, source: int, target: int, kind: int, made_by: int, cut_from: int) -> None:
    now = town.maps[0].now
    if now.lines == len(town.lines):
        raise NoRoom
    line = town.lines[now.lines]
    line.start, line.end, line.source, line.target = town.nodes[source].at, town.nodes[target].at, source, target
    line.kind, line.made_by, line.cut_from, line.search = kind, made_by, cut_from, 0
    if cut_from == NONE:
        town.nodes[source].degree += 1
        town.nodes[target].degree += 1
    else:
        town.lines[cut_from].target, town.lines[cut_from].end = source, line.start
        town.nodes[source].degree = 2
    now.lines += 1
    enter(town, now.lines - 1)


@helper
def enter(town: MapArrays, number: int) -> None:
    """Lists a line in each cell that it passes through."""
    state, start, end = town.maps[0], town.lines[number].start, town.lines[number].end
    west, east = min(start.real, end.real), max(start.real, end.real)
    for column in range(column_of(state.grid, west), column_of(state.grid, east) + 1):
        first, last = _cells(state.grid, column, start, end, 0.0)
        for cell in range(first, last + 1):
            if state.now.entries == len(town.entries):
                raise NoRoom
            entry = town.entries[state.now.entries]
            entry.line, entry.cell, entry.next = number, cell, town.heads[cell]
            town.heads[cell] = state.now.entries
            state.now.entries += 1


@helper
def roll_back(town: MapArrays, nodes: int, lines: int, entries: int) -> None:
    """Returns the map to when it had these counts."""
    now = town.maps[0].now
    for number in range(now.entries - 1, entries - 1, -1):
        town.heads[town.entries[number].cell] = town.entries[number].next
    for number in range(now.lines - 1, lines - 1, -1):
        line = town.lines[number]
        if line.cut_from == NONE:
            town.nodes[line.source].degree -= 1
            town.nodes[line.target].degree -= 1
        else:
            town.lines[line.cut_from].target, town.lines[line.cut_from].end = line.target, line.end
    now.nodes, now.lines, now.entries = nodes, lines, entries


@inlined
def mark(town: MapArrays) -> None:
    town.maps[0].marked = town.maps[0].now


@inlined
def undo(town: MapArrays) -> None:
    marked = town.maps[0].marked
    roll_back(town, marked.nodes, marked.lines, marked.entries)


@inlined
def column_of(grid: Record, x: float) -> int:
    """The outermost cells reach on for ever."""
    return int(min(max((x - grid.west) / grid.cell, 0.0), grid.columns - 1.0))


@inlined
def row_of(grid: Record, y: float) -> int:
    return int(min(max((y - grid.south) / grid.cell, 0.0), grid.rows - 1.0))


@inlined
def _cells(grid: Record, column: int, start: complex, end: complex, margin: float) -> tuple[int, int]:
    """The first and the last of a column's cells that come within `margin` of a segment."""
    first, last, across = 0.0, 1.0, end.real - start.real
    if abs(across) > grid.cell:
        west = grid.west + column * grid.cell - margin if column else -math.inf
        east = grid.west + (column + 1) * grid.cell + margin if column + 1 < grid.columns else math.inf
        first, last = min(max((west - start.real) / across, 0.0), 1.0), min(max((east - start.real) / across, 0.0), 1.0)
    one, other = start.imag + (end.imag - start.imag) * first, start.imag + (end.imag - start.imag) * last
    cells = column * grid.rows
    return cells + row_of(grid, min(one, other) - margin), cells + row_of(grid, max(one, other) + margin)


@inlined
def _is_outside(line: Record, west: float, south: float, east: float, north: float) -> bool:
    start, end = line.start, line.end
    is_beside = (max(start.real, end.real) < west) | (min(start.real, end.real) > east)
    return bool(is_beside | (max(start.imag, end.imag) < south) | (min(start.imag, end.imag) > north))
