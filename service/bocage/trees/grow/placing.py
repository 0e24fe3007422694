"""The space around a tree, as a world for the growth engine: the compiled side."""

from typing import NamedTuple

import numpy as np

from bocage.core.kernels import helper, implement, inlined
from bocage.geometry.space import Vector, load, store
from bocage.growth.kernels import world
from bocage.growth.kernels.specialising import compile_drivers
from bocage.growth.kernels.turtle import ahead, up_of
from bocage.growth.kernels.world import Outcome
from bocage.growth.tables import NONE, VECTOR, NoRoom, Record, Table, row_type
from bocage.trees.grow.calls import TreeCall
from bocage.trees.grow.collisions import stays_within, strikes
from bocage.trees.grow.volumes import Volumes

SEGMENT = row_type(start=VECTOR, end=VECTOR, radius=float, parent=np.int32, colour=np.int32, continues=bool)
LEAF = row_type(position=VECTOR, direction=VECTOR, normal=VECTOR, size=float, segment=np.int32, colour=np.int32)
POLYGON = row_type(outer=int, first_corner=int, segment=np.int32, colour=np.int32, dropped=bool)
CORNER = row_type(position=VECTOR, polygon=int)
TALLY = row_type(segments=int, leaves=int, polygons=int, corners=int, open_polygon=int)
NOW, MARKED = 0, 1


class Placed(NamedTuple):
    """Rows are only ever added, so the undo log is no more than the tally at the last mark."""

    segments: Table
    leaves: Table
    polygons: Table
    corners: Table


class SpaceArrays(NamedTuple):
    placed: Placed
    tallies: Table
    obstacles: Volumes
    inside: Volumes


@inlined
def _perform(space: SpaceArrays, call: int, length: float, width: float, turtle: Record, state: Record) -> Outcome:
    if call <= TreeCall.BRANCH:
        placed = _segment(space, length, width, turtle, state)
    else:
        placed = _foliage(space, call, length, turtle, state)
    return Outcome.PLACED if placed else Outcome.BLOCKED


@helper
def _segment(space: SpaceArrays, length: float, width: float, turtle: Record, state: Record) -> bool:
    tally, start, end = space.tallies[NOW], load(turtle.position), ahead(turtle, length)
    turtle.width = max(width, 0.0)
    store(turtle.position, end)
    if turtle.severed or start == end:
        return True
    if not _is_free(space, start, end, turtle.width / 2, state):
        return False
    segment = _next_row(space.placed.segments, tally.segments)
    store(segment.start, start)
    store(segment.end, end)
    segment.radius, segment.colour = turtle.width / 2, turtle.colour
    segment.parent, segment.continues = turtle.anchor, turtle.anchor != NONE and not turtle.adrift
    turtle.anchor, turtle.adrift = tally.segments, False
    tally.segments += 1
    return True


@helper
def _foliage(space: SpaceArrays, call: int, length: float, turtle: Record, state: Record) -> bool:
    tally, polygons = space.tallies[NOW], space.placed.polygons
    if call == TreeCall.LEAF:
        return _leaf(space, length, turtle, state)
    if call == TreeCall.MOVE:
        start = load(turtle.position)
        store(turtle.position, ahead(turtle, length))
        turtle.adrift |= length != 0
        is_first = tally.open_polygon != NONE and polygons[tally.open_polygon].first_corner == tally.corners
        if is_first and not _corner(space, start, turtle, state):
            return False
    elif call == TreeCall.OPEN_POLYGON:
        return _open_polygon(space, turtle)
    elif call == TreeCall.CLOSE_POLYGON:
        if tally.open_polygon != NONE:
            tally.open_polygon = polygons[tally.open_polygon].outer
        return True
    return _corner(space, load(turtle.position), turtle, state)


@inlined
def _leaf(space: SpaceArrays, size: float, turtle: Record, state: Record) -> bool:
    tally, position = space.tallies[NOW], load(turtle.position)
    if turtle.severed or size <= 0:
        return True
    if not _is_free(space, position, position, 0.0, state):
        return False
    leaf = _next_row(space.placed.leaves, tally.leaves)
    store(leaf.position, position)
    store(leaf.direction, load(turtle.heading))
    store(leaf.normal, up_of(turtle))
    leaf.size, leaf.segment, leaf.colour = size, turtle.anchor, turtle.colour
    tally.leaves += 1
    return True


@inlined
def _open_polygon(space: SpaceArrays, turtle: Record) -> bool:
    tally = space.tallies[NOW]
    polygon = _next_row(space.placed.polygons, tally.polygons)
    polygon.outer, polygon.first_corner = tally.open_polygon, tally.corners
    polygon.segment, polygon.colour, polygon.dropped = turtle.anchor, turtle.colour, turtle.severed
    tally.open_polygon = tally.polygons
    tally.polygons += 1
    return True


@helper
def _corner(space: SpaceArrays, position: Vector, turtle: Record, state: Record) -> bool:
    """A polygon that has a corner where none may be is dropped whole."""
    tally, polygons = space.tallies[NOW], space.placed.polygons
    if tally.open_polygon == NONE or turtle.severed or polygons[tally.open_polygon].dropped:
        return True
    if not _is_free(space, position, position, 0.0, state):
        polygons[tally.open_polygon].dropped = True
        return False
    corner = _next_row(space.placed.corners, tally.corners)
    store(corner.position, position)
    corner.polygon = tally.open_polygon
    tally.corners += 1
    return True


@inlined
def _is_free(space: SpaceArrays, start: Vector, end: Vector, radius: float, state: Record) -> bool:
    if len(space.obstacles.nodes) and strikes(space.obstacles, start, end, radius, state):
        return False
    return len(space.inside.nodes) == 0 or stays_within(space.inside, start, end, state)


@inlined
def _next_row(table: Table, count: int) -> Record:
    if count == len(table):
        raise NoRoom
    return table[count]


@inlined
def _sense(space: SpaceArrays, sensor: int, first: float, second: float, turtle: Record) -> float:
    """A tree grammar has no sensors, so this is never reached."""
    return 0.0


@inlined
def _mark(space: SpaceArrays) -> None:
    space.tallies[MARKED] = space.tallies[NOW]


@inlined
def _undo(space: SpaceArrays) -> None:
    space.tallies[NOW] = space.tallies[MARKED]


implement(world.perform, SpaceArrays, _perform)
implement(world.sense, SpaceArrays, _sense)
implement(world.mark, SpaceArrays, _mark)
implement(world.undo, SpaceArrays, _undo)

DRIVERS = compile_drivers(__name__)
