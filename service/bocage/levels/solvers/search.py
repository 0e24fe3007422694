"""What the searches of dungeons and of Sokoban puzzles share."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import inlined

UNSOLVABLE, SOLVED, UNKNOWN = 0, 1, 2
STATUSES: tuple[Literal["unsolvable", "solved", "unknown"], ...] = ("unsolvable", "solved", "unknown")


@inlined
def has_bit(bits: NDArray[np.int64], bit: int) -> bool:
    return bool(bits[bit >> 6] >> (bit & 63) & 1)


@inlined
def flip_bit(bits: NDArray[np.int64], bit: int) -> None:
    bits[bit >> 6] ^= 1 << (bit & 63)


def line_to(parents: NDArray[np.int32], last: int) -> list[int]:
    """The states from the first to this one."""
    line = [last]
    while line[-1]:
        line.append(int(parents[line[-1]]))
    return line[::-1]
