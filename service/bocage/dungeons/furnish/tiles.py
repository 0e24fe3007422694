"""A floor plan as tiles, and the proof on them that it has the mission's connections and no others."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from bocage.dungeons.layout.arranging import FloorPlan
from bocage.dungeons.mission.graph import Mission
from bocage.dungeons.rooms.footprint import Integers, Mask

Tiles = NDArray[np.uint8]

ROCK, WALL, FLOOR = range(3)
LETTERS = " #."

_WITH_CORNERS = np.ones((3, 3), np.bool_)


def tiles_of(plan: FloorPlan, worn: Integers) -> Tiles:
    floor = np.zeros((plan.height, plan.width), np.bool_)
    for shape, (x, y) in zip(plan.shapes, plan.corners.tolist(), strict=True):
        floor[y : y + shape.height, x : x + shape.width] |= shape.floor
    floor[_at(np.concatenate([worn, *plan.corridors]))] = True
    walled = ndimage.maximum_filter(floor, 3)
    for shape, corner in zip(plan.shapes, plan.corners, strict=True):
        if shape.walls is not None:
            walled[_at(shape.walls + corner)] = True
    return np.asarray(walled.astype(np.uint8) + floor)


def door_places(plan: FloorPlan) -> Integers:
    return np.array([corridor[0] for corridor in plan.corridors], np.int32).reshape(-1, 2)


def door_steps(mission: Mission, plan: FloorPlan) -> Integers:
    """For each door, the step through it from its source."""
    steps = [
        plan.shapes[door.source].step_out_at(*(corridor[0] - plan.corners[door.source]).tolist())
        for door, corridor in zip(mission.doors, plan.corridors, strict=True)
    ]
    return np.array(steps, np.int32).reshape(-1, 2)


def open_floor(tiles: Tiles, *taken: Integers) -> Mask:
    floor = np.asarray(tiles == FLOOR)
    for places in taken:
        floor[_at(places)] = False
    return floor


def verify(mission: Mission, plan: FloorPlan, tiles: Tiles, steps: Integers, solid: Integers) -> None:
    """With its doors shut, the floor falls into one part for each room, and each door is between the right two.

    That holds if corners count as touching, and also if they do not and the `solid` things are in the way.
    """
    doors, rooms = door_places(plan), len(mission.rooms)
    parts, count = ndimage.label(open_floor(tiles, doors), _WITH_CORNERS)
    part_of = parts[_at(plan.corners + [shape.tiles[0] for shape in plan.shapes])]
    ends = np.array([door[:2] for door in mission.doors], np.intp).reshape(-1, 2)
    sides = np.column_stack([parts[_at(doors - steps)], parts[_at(doors + steps)]])
    is_sound = count == rooms == len(set(part_of.tolist())) == ndimage.label(open_floor(tiles, doors, solid))[1]
    if not (is_sound and np.array_equal(sides, part_of[ends])):
        raise AssertionError("The tiles do not have the mission's connections.")


def _at(places: Integers) -> tuple[Integers, Integers]:
    return places[:, 1], places[:, 0]
