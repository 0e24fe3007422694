"""The numbers by which the kernels know the calls of a tree grammar."""

from enum import IntEnum


class TreeCall(IntEnum):
    DRAW = 0
    TRUNK = 1
    BRANCH = 2
    MOVE = 3
    LEAF = 4
    OPEN_POLYGON = 5
    CORNER = 6
    CLOSE_POLYGON = 7
