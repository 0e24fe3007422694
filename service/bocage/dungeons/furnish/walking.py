"""The winning route, tile by tile. It goes round things, and through no door but its own."""

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import kernel
from bocage.dungeons.mission.graph import Mission
from bocage.dungeons.proof.route import Move
from bocage.dungeons.rooms.footprint import Integers, Mask


def walk_of(
    mission: Mission, route: list[Move], floor: Mask, places: Integers, doors: Integers, steps: Integers
) -> Integers:
    """Each tile of it, from the start. `floor` is without the doors and the solid things."""
    width = floor.shape[1]
    flat = np.array([1, width], np.int32)
    door_cells, door_steps = (doors @ flat).tolist(), (steps @ flat).tolist()
    cells = list(zip(mission.things, (places @ flat).tolist(), strict=True))
    keys = [cell for thing, cell in cells if thing.type == "key"]
    stops, room = [cells[0][1]], 0
    for room, door, key in route:
        if door is None:
            stops.append(keys[key or 0])
        else:
            step = door_steps[door] * (1 if mission.doors[door].target == room else -1)
            stops += [door_cells[door] - step, door_cells[door], door_cells[door] + step]
    stops.append(next(cell for thing, cell in cells if thing.type == "exit" and thing.room == room))

    search, walk = np.empty((3, floor.size), np.int32), np.empty(16 * len(stops), np.int32)
    while (length := _walk(floor.ravel(), width, np.array(stops, np.int32), search, walk)) > len(walk):
        walk = np.empty(length, np.int32)
    return np.column_stack(np.divmod(walk[:length], width)[::-1])


@kernel
def _walk(floor: NDArray[np.bool_], width: int, stops: Integers, search: Integers, walk: Integers) -> int:
    """Gives the walk's length, and as much of it as there is room for. Each leg is searched from its end."""
    leg_of, distance, queue = search[0], search[1], search[2]
    for cell in range(len(leg_of)):
        leg_of[cell] = 0
    walk[0], length, step = stops[0], 1, 1
    for leg in range(1, len(stops)):
        here, at, count = stops[leg - 1], 0, 1
        queue[0], leg_of[stops[leg]], distance[stops[leg]] = stops[leg], leg, 0
        while leg_of[here] != leg and at < count:
            cell = queue[at]
            at += 1
            for beside in (cell - width, cell + 1, cell + width, cell - 1):
                if leg_of[beside] != leg and (floor[beside] or beside == here):
                    leg_of[beside], distance[beside], queue[count] = leg, distance[cell] + 1, beside
                    count += 1
        while distance[here]:
            for way in (step, -width, 1, width, -1):  # Straight on first, for a walk with few turns.
                if leg_of[here + way] == leg and distance[here + way] < distance[here]:
                    step = way
                    break
            here += step
            if length < len(walk):
                walk[length] = here
            length += 1
    return length
