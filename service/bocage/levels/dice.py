"""Random draws for operators."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import Word, word
from bocage.core.kernels import helper
from bocage.levels.draws import Draws


class Dice(NamedTuple):
    key: Word
    thrown: NDArray[np.int64]
    """Its one element counts the draws."""


def dice_from(rng: Draws) -> Dice:
    return Dice(rng.integers(2**64, dtype=np.uint64), np.zeros(1, np.int64))


def random_from(rng: Draws) -> Random:
    """For operators in plain Python, whose single draws would cost far more from numpy."""
    return Random(int(rng.integers(2**63)))


@helper
def below(dice: Dice, bound: int) -> int:
    """A whole number from 0 up to a bound of less than 2^31."""
    dice.thrown[0] += 1
    return int(np.int64(word(dice.key, dice.thrown[0]) >> np.uint64(32)) * bound >> 32)
