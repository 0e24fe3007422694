"""Ways to change each row of an array a little, which need to know nothing of the problem."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.levels.genomes import Genomes, Kind, Letters, Reals

Places = NDArray[np.intp]
Mutation = Callable[[Any, ArrayRng, Genomes, Places], Genomes]
"""Takes the `Genome`, the draws, the rows and the places that are free, and gives new rows."""

_MORE_POINTS = 0.3
_DECADES_OF_STEP = (-3.5, -0.5)


def point(letters: Letters, rng: ArrayRng, genomes: Genomes, free: Places) -> Genomes:
    """Another letter in one place, and now and then in more."""
    mutants, rows = genomes.copy(), np.arange(len(genomes))
    while len(rows):
        places = free[rng.integers(len(free), size=len(rows))]
        further = 1 + rng.integers(max(letters.usable - 1, 1), size=len(rows))
        mutants[rows, places] = (mutants[rows, places] + further) % letters.usable
        rows = rows[rng.random(len(rows)) < _MORE_POINTS]
    return mutants


def swap(genome: object, rng: ArrayRng, genomes: Genomes, free: Places) -> Genomes:
    one, other = free[rng.integers(len(free), size=(2, len(genomes)))]
    mutants, rows = genomes.copy(), np.arange(len(genomes))
    mutants[rows, one], mutants[rows, other] = genomes[rows, other], genomes[rows, one]
    return mutants


def invert(genome: object, rng: ArrayRng, genomes: Genomes, free: Places) -> Genomes:
    """Turns a stretch round."""
    return _rearranged(rng, genomes, free, lambda places, first, last: first + last - places)


def shift(genome: object, rng: ArrayRng, genomes: Genomes, free: Places) -> Genomes:
    """Moves one gene along, and closes the gap."""
    return _rearranged(rng, genomes, free, lambda places, first, last: np.where(places == last, first, places + 1))


def gaussian(reals: Reals, rng: ArrayRng, genomes: Genomes, free: Places) -> Genomes:
    """Nudges a few genes. Each row draws the size of its step, so that no schedule is needed to close in."""
    count = len(genomes)
    moves = np.zeros(genomes.shape, np.bool_)
    moves[:, free] = rng.random((count, len(free))) < 1 / len(free)
    moves[np.arange(count), free[rng.integers(len(free), size=count)]] = True
    steps = 10 ** rng.uniform(*_DECADES_OF_STEP, (count, 1)) * (reals.high - reals.low)
    return np.asarray(np.clip(genomes + moves * steps * rng.normal(size=genomes.shape), reals.low, reals.high))


def _rearranged(rng: ArrayRng, genomes: Genomes, free: Places, source_of: Callable[..., Places]) -> Genomes:
    first, last = np.sort(rng.integers(len(free), size=(2, len(genomes), 1)), axis=0)
    places = np.arange(len(free))
    sources = np.where((first <= places) & (places <= last), source_of(places, first, last), places)
    mutants = genomes.copy()
    mutants[:, free] = np.take_along_axis(genomes, free[sources], axis=1)
    return mutants


_MOVES: dict[str, Mutation] = {"swap": swap, "invert": invert, "shift": shift}

MUTATIONS: dict[Kind, dict[str, Mutation]] = {
    "grid": {"point": point, "swap": swap},
    "sequence": {"point": point, **_MOVES},
    "permutation": _MOVES,
    "reals": {"gaussian": gaussian},
    "pieces": {},
}
"""Those that suit each kind of DNA. The first is the default."""
