"""A room's floor, with the places where it may have doors and things."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Integers = NDArray[np.int32]

STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
"""Up, right, down and left, as (x, y)."""
_RING = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_PAD = 3
_AT_A_CORNER = 2
"""A doorway touches three tiles of floor in a plain wall, and one at the end of a niche."""
_OFF_CENTRE = 7


class Doorway(NamedTuple):
    """A tile in the wall, counted from the top left corner of the floor's box."""

    x: int
    y: int
    side: int
    """The way out, as an index in `STEPS`."""
    touches: int
    """The floor tiles round it."""
    cost: int
    """How far it is from where a mason would put it."""


class Footprint:
    """`floor` touches all four sides of its box. A template has `marked` doorways, and its own `walls`."""

    def __init__(
        self,
        floor: Mask,
        *,
        is_cave: bool = False,
        marked: Collection[tuple[int, int]] | None = None,
        walls: Integers | None = None,
    ) -> None:
        self.floor, self.is_cave, self.walls = floor, is_cave, walls
        self.height, self.width = floor.shape
        self._padded = np.zeros((self.height + 2 * _PAD, self.width + 2 * _PAD), np.bool_)
        self._padded[_PAD:-_PAD, _PAD:-_PAD] = floor
        self.tiles = _places(floor)
        self.doorways = [doorway for side in range(4) for doorway in self._doorways(side, marked)]
        self.doorway_array = np.array(self.doorways, np.int32).reshape(-1, len(Doorway._fields))

    @cached_property
    def spots(self) -> Integers:
        """Where a thing blocks nothing, as the floor round it is one arc: x, y, and the walls that it touches."""
        ring = np.array([self._shifted(*step)[1:-1, 1:-1] for step in _RING])
        sides, corners = ring[::2], ring[1::2]
        arcs = sides.sum(axis=0) - (sides & corners & np.roll(sides, -1, axis=0)).sum(axis=0)
        is_free = self.floor & (arcs <= 1) & sides.any(axis=0)
        return np.column_stack([_places(is_free), 8 - ring.sum(axis=0)[is_free]]).astype(np.int32)

    @cached_property
    def spread(self) -> list[Doorway]:
        """Doorways that can all be used at once, each with a straight way out. Clockwise, from the bottom right."""
        taken: set[tuple[int, int]] = set()
        chosen = []
        for doorway in sorted(self.doorways, key=lambda doorway: len(self.way_out(doorway))):
            way = self.way_out(doorway)
            if taken.isdisjoint(way):
                chosen.append(doorway)
                taken.update((x + across, y + down) for x, y in way for across, down in _RING)
        return sorted(chosen, key=lambda way: ((way.side + 2) % 4, (way.x, way.y, -way.x, -way.y)[way.side]))

    def has_doorways_for(self, doors: int) -> bool:
        """With some to spare. A door also takes the doorways beside it, which tells once a wall must have two."""
        return len(self.spread) >= doors * 4 // 3 and len(self.doorways) >= 3 * doors * (doors > 4)

    def step_out_at(self, x: int, y: int) -> tuple[int, int]:
        return next(STEPS[doorway.side] for doorway in self.doorways if doorway.x == x and doorway.y == y)

    def way_out(self, doorway: Doorway) -> list[tuple[int, int]]:
        """From the doorway, straight to just outside the floor's box."""
        x, y, side, *_ = doorway
        across, down = STEPS[side]
        length = (y + 1, self.width - x, self.height - y, x + 1)[side]
        return [(x + across * step, y + down * step) for step in range(length + 1)]

    def _shifted(self, across: int, down: int) -> Mask:
        """For each tile of the box and its wall, whether there is floor at this distance from it."""
        left, top = _PAD - 1 + across, _PAD - 1 + down
        return self._padded[top : top + self.height + 2, left : left + self.width + 2]

    def _doorways(self, side: int, marked: Collection[tuple[int, int]] | None) -> list[Doorway]:
        across, down = STEPS[side]
        wide = self._shifted(0, 0) | self._shifted(down, across) | self._shifted(-down, -across)
        axis, order = (0 if down else 1), slice(None, None, -(across + down))
        ahead = np.logical_or.accumulate(wide[order] if down else wide[:, order], axis)
        is_clear = ~(ahead[order] if down else ahead[:, order])
        touches = np.sum([self._shifted(turn * down - across, turn * across - down) for turn in (-1, 0, 1)], axis=0)
        found = []
        for x, y in (_places(is_clear & self._shifted(-across, -down)) - 1).tolist():
            if marked is None or (x, y) in marked:
                touching = int(touches[y + 1, x + 1])
                off_centre = abs(2 * x + 1 - self.width) if down else abs(2 * y + 1 - self.height)
                if marked is not None:
                    found.append(Doorway(x, y, side, touching, 0))
                elif touching != _AT_A_CORNER or self.is_cave:
                    found.append(Doorway(x, y, side, touching, _OFF_CENTRE * (off_centre > 1 and not self.is_cave)))
        return found


def _places(mask: Mask) -> Integers:
    return np.argwhere(mask)[:, ::-1].astype(np.int32)
