"""Where the rooms lie as a whole, and the pull that keeps them together."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from bocage.core.kernels import helper, inlined
from bocage.dungeons.layout import board as b
from bocage.dungeons.layout.board import NOWHERE, Board

_GRAVITY, _SPRAWL = 1.8, 1.8
_FLATTENING = 1.25
"""Maps come out wider than they are tall, as screens are."""


class Extent(NamedTuple):
    """Of the rooms that have places: their box, and their centre."""

    left: int
    top: int
    right: int
    bottom: int
    x: float
    y: float
    area: int
    """That they take up, with their walls."""
    rooms: int


@helper
def extent_of(board: Board) -> Extent:
    left, top, right, bottom, x_sum, y_sum, count, area = board.width, board.height, 0, 0, 0, 0, 0, 0
    for room in range(len(board.rooms) - 1):
        if board.rooms[room, b.SHAPE] != NOWHERE:
            x, y, width, height = box_of(board, room)
            left, top, right, bottom = min(left, x), min(top, y), max(right, x + width), max(bottom, y + height)
            x_sum, y_sum, count = x_sum + 2 * x + width, y_sum + 2 * y + height, count + 2
            area += (width + 2) * (height + 2)
    return Extent(left, top, right, bottom, x_sum / count, y_sum / count, area, count // 2)


@inlined
def aimed(board: Board, extent: Extent, anchor: int, is_onward: bool) -> Extent:
    """Moves the centre that a room is drawn to: forward round the rim for the way on, and back for a side room.

    Side rooms are placed first. If they took the inner side, the way on would run off in a line, and not wind round.
    """
    x, y, width, height = box_of(board, anchor)
    across, down = x + width / 2 - extent.x, y + height / 2 - extent.y
    scale = sqrt(extent.area / (across * across + down * down + 1))
    outward, aside = (0.2 * scale, 0.4 * scale) if is_onward else (0.9, -0.4 * scale)
    aside *= 1 if board.rng.key & np.uint64(1) else -1
    centre = extent.x + outward * across - aside * down, extent.y + outward * down + aside * across
    return Extent(extent.left, extent.top, extent.right, extent.bottom, centre[0], centre[1], extent.area, extent.rooms)


@helper
def sprawl(extent: Extent, x: int, y: int, width: int, height: int) -> int:
    """The cost of a box that is far from the middle, or that makes the map larger."""
    across, down = x + width / 2 - extent.x, (y + height / 2 - extent.y) * _FLATTENING
    wider = max(extent.left - x, 0) + max(x + width - extent.right, 0)
    taller = max(extent.top - y, 0) + max(y + height - extent.bottom, 0)
    return int(_GRAVITY * sqrt(across * across + down * down) + _SPRAWL * (wider + _FLATTENING * taller))


@inlined
def box_of(board: Board, room: int) -> tuple[int, int, int, int]:
    shape, corner = board.rooms[room, b.SHAPE], board.rooms[room, b.CORNER]
    width, height = board.shapes[shape, b.WIDTH], board.shapes[shape, b.HEIGHT]
    return corner % board.width, corner // board.width, width, height
