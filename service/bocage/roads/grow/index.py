"""Keeps the street map's lines in a uniform grid: adds them, splits them, finds them and takes them back."""

import math

from bocage.core.kernels import helper, inlined
from bocage.growth.tables import NONE, NoRoom, Record
from bocage.roads.grow.tables import MapArrays


@helper
def search(arrays: MapArrays, start: complex, end: complex, margin: float) -> None:
    """Lists in `arrays.near` every line within `margin` of a segment, and perhaps a few more."""
    state = arrays.maps[0]
    state.searches += 1
    roads = barriers = work = 0
    west, south = min(start.real, end.real) - margin, min(start.imag, end.imag) - margin
    east, north = max(start.real, end.real) + margin, max(start.imag, end.imag) + margin
    for column in range(column_of(state.grid, west), column_of(state.grid, east) + 1):
        first, last = _cells(state.grid, column, start, end, margin)
        for cell in range(first, last + 1):
            entry = arrays.heads[cell]
            work += 1
            while entry:
                number, entry = arrays.entries[entry].line, arrays.entries[entry].next
                line = arrays.lines[number]
                work += 1
                if line.search == state.searches or _is_outside(line, west, south, east, north):
                    continue
                line.search = state.searches
                if line.kind >= 0:
                    arrays.near[roads].road = number
                    roads += 1
                else:
                    arrays.near[barriers].barrier = number
                    barriers += 1
    state.roads_near, state.barriers_near = roads, barriers
    state.work += work + 4 * (roads + barriers)


@inlined
def add_node(arrays: MapArrays, at: complex) -> int:
    now = arrays.maps[0].now
    if now.nodes == len(arrays.nodes):
        raise NoRoom
    node = arrays.nodes[now.nodes]
    node.at, node.degree, node.is_inland = at, 0, False
    now.nodes += 1
    return int(now.nodes - 1)


@helper
def add_road(arrays: MapArrays, source: int, target: int, kind: int, made_by: int, cut_from: int) -> None:
    now = arrays.maps[0].now
    if now.lines == len(arrays.lines):
        raise NoRoom
    line = arrays.lines[now.lines]
    line.start, line.end, line.source, line.target = arrays.nodes[source].at, arrays.nodes[target].at, source, target
    line.kind, line.made_by, line.cut_from, line.search = kind, made_by, cut_from, 0
    if cut_from == NONE:
        arrays.nodes[source].degree += 1
        arrays.nodes[target].degree += 1
    else:
        arrays.lines[cut_from].target, arrays.lines[cut_from].end = source, line.start
        arrays.nodes[source].degree = 2
    now.lines += 1
    enter(arrays, now.lines - 1)


@inlined
def add_square(arrays: MapArrays, at: complex, heading: complex, size: float, is_paved: bool) -> None:
    now = arrays.maps[0].now
    if now.squares == len(arrays.squares):
        raise NoRoom
    square = arrays.squares[now.squares]
    square.at, square.heading, square.size, square.is_paved = at, heading, size, is_paved
    now.squares += 1


@helper
def enter(arrays: MapArrays, number: int) -> None:
    """Lists a line in each cell that it passes through."""
    state, start, end = arrays.maps[0], arrays.lines[number].start, arrays.lines[number].end
    west, east = min(start.real, end.real), max(start.real, end.real)
    for column in range(column_of(state.grid, west), column_of(state.grid, east) + 1):
        first, last = _cells(state.grid, column, start, end, 0.0)
        for cell in range(first, last + 1):
            if state.now.entries == len(arrays.entries):
                raise NoRoom
            entry = arrays.entries[state.now.entries]
            entry.line, entry.cell, entry.next = number, cell, arrays.heads[cell]
            arrays.heads[cell] = state.now.entries
            state.now.entries += 1


@helper
def roll_back(arrays: MapArrays, nodes: int, lines: int, entries: int) -> None:
    """Returns the map to when it had these counts."""
    now = arrays.maps[0].now
    for number in range(now.entries - 1, entries - 1, -1):
        arrays.heads[arrays.entries[number].cell] = arrays.entries[number].next
    for number in range(now.lines - 1, lines - 1, -1):
        line = arrays.lines[number]
        if line.cut_from == NONE:
            arrays.nodes[line.source].degree -= 1
            arrays.nodes[line.target].degree -= 1
        else:
            arrays.lines[line.cut_from].target, arrays.lines[line.cut_from].end = line.target, line.end
    now.nodes, now.lines, now.entries = nodes, lines, entries


@inlined
def mark(arrays: MapArrays) -> None:
    arrays.maps[0].marked = arrays.maps[0].now


@inlined
def undo(arrays: MapArrays) -> None:
    marked = arrays.maps[0].marked
    roll_back(arrays, marked.nodes, marked.lines, marked.entries)
    arrays.maps[0].now.squares = marked.squares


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
