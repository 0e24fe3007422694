"""The tiles of a side-scrolling level."""

import numpy as np

from bocage.levels.grid.grids import Mask, Roles
from bocage.levels.problem import Tile

TILES = (
    Tile("-", "empty"),
    Tile("X", "ground"),
    Tile("S", "brick"),
    Tile("?", "power_block"),
    Tile("Q", "coin_block"),
    Tile("B", "cannon"),
    Tile("b", "cannon_base"),
    Tile("<", "pipe_top_left"),
    Tile(">", "pipe_top_right"),
    Tile("[", "pipe_left"),
    Tile("]", "pipe_right"),
    Tile("E", "enemy"),
    Tile("o", "coin"),
)
EMPTY, GROUND, BRICK, POWER_BLOCK, COIN_BLOCK, CANNON, CANNON_BASE = range(7)
PIPE_TOP_LEFT, PIPE_TOP_RIGHT, PIPE_LEFT, PIPE_RIGHT, ENEMY, COIN = range(7, 13)

START_MARKS = "@M"
"""Either is an empty cell in which the player starts. `M` is that of the Mario AI Framework."""

_ROLE_OF = bytes.maketrans("".join(tile.letter for tile in TILES).encode(), bytes(range(len(TILES))))


def sketch(*rows: str) -> Roles:
    """Rows of the corpus's letters, as roles."""
    return np.frombuffer("".join(rows).encode().translate(_ROLE_OF), np.uint8).reshape(len(rows), -1)


def solid_of(levels: Roles) -> Mask:
    return (levels > EMPTY) & (levels < ENEMY)
