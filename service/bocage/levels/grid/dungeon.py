"""A dungeon's roles, and its rules, which its solver and its arena share."""

from bocage.core.kernels import inlined
from bocage.levels.grid.grids import WALL

START, KEY, DOOR, EXIT, ENEMY, TREASURE = range(2, 8)


@inlined
def step_onto(role: int, in_hand: int, needed: int) -> tuple[bool, int, int]:
    """Whether the player may, and then the keys in hand and those that the exit still needs.

    A door uses up a key. Once a key or a door is used, its cell is floor.
    """
    in_hand, needed = in_hand + int(role == KEY) - int(role == DOOR), needed - int(role == KEY)
    return role != WALL and in_hand >= 0 and (role != EXIT or needed <= 0), in_hand, needed
