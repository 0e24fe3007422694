"""A dungeon's roles, and its rules, which its solver and its arena share."""

from bocage.core.kernels import inlined
from bocage.levels.grid.grids import WALL

START, KEY, DOOR, EXIT, ENEMY, TREASURE = range(2, 8)
ROLES = 8
"""A cell's *kind* is its role, plus this times the number of its name, if it is a key or a door that has one."""

_PLAIN_KEYS = 1 << 24
"""The keys in hand are one number: the count of the plain ones and, above this, a bit for each name."""


@inlined
def step_onto(kind: int, in_hand: int, needed: int) -> tuple[bool, int, int]:
    """Whether the player may, and then the keys in hand and those that the exit still needs.

    A plain door uses up a plain key, and a named key is kept. Once a key or a door is used, its cell is floor.
    """
    if kind >= ROLES:
        bit, is_key = _PLAIN_KEYS << (kind // ROLES), kind % ROLES == KEY
        return is_key or in_hand & bit != 0, in_hand | bit * is_key, needed - int(is_key)
    is_barred = kind == WALL or (kind == DOOR and in_hand % _PLAIN_KEYS == 0) or (kind == EXIT and needed > 0)
    return not is_barred, in_hand + int(kind == KEY) - int(kind == DOOR), needed - int(kind == KEY)
