"""Wears the passages into caves wider, so that they do not look dug."""

import numpy as np

from bocage.core.kernel_random import ArrayRng
from bocage.dungeons.layout.arranging import FloorPlan
from bocage.dungeons.mission.graph import Mission
from bocage.dungeons.rooms.footprint import STEPS, Integers

_WORN = 0.7
_DOOR = -1


def eroded(mission: Mission, plan: FloorPlan, rng: ArrayRng) -> Integers:
    """More tiles of floor. Each touches nothing but its own passage and the cave that this leads into."""
    passages = [number for number, door in enumerate(mission.doors) if plan.shapes[door.target].is_cave]
    if not passages:
        return np.empty((0, 2), np.int32)
    owners = np.zeros((plan.height, plan.width), np.int32)
    for room, (shape, (x, y)) in enumerate(zip(plan.shapes, plan.corners.tolist(), strict=True), 1):
        owners[y : y + shape.height, x : x + shape.width][shape.floor] = room
    first_passage = len(plan.shapes) + 1
    for owner, corridor in enumerate(plan.corridors, first_passage):
        owners[corridor[:, 1], corridor[:, 0]] = owner
        owners[corridor[0, 1], corridor[0, 0]] = _DOOR

    worn = []
    for number in passages:
        allowed = {0, first_passage + number, mission.doors[number].target + 1}
        beside = (plan.corridors[number][1:, None] + STEPS).reshape(-1, 2)
        for x, y in beside[rng.random(len(beside)) < _WORN].tolist():
            is_rock = 0 < x < plan.width - 1 and 0 < y < plan.height - 1 and not owners[y, x]
            if is_rock and allowed.issuperset(owners[y - 1 : y + 2, x - 1 : x + 2].ravel().tolist()):
                owners[y, x] = first_passage + number
                worn.append((x, y))
    return np.array(worn, np.int32).reshape(-1, 2)
