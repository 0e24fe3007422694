"""Ways to cross two arrays of parents, row by row, into one of children."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.core.kernels import kernel
from bocage.levels.genomes import Genomes, Grid, Kind, Reals
from bocage.levels.operators.siege import cross_towers

Crossover = Callable[[Any, ArrayRng, Genomes, Genomes], Genomes]
"""Its first argument is the `Genome`."""

_BLEND_REACH = 0.5


def one_point(genome: object, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    count, length = mothers.shape
    return np.where(np.arange(length) > rng.integers(max(length - 1, 1), size=(count, 1)), fathers, mothers)


def two_point(genome: object, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    return np.where(_stretches(rng, *mothers.shape), fathers, mothers)


def uniform(genome: object, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    return np.where(rng.random(mothers.shape) < 0.5, fathers, mothers)


def block(grid: Grid, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    """A rectangle of the father's."""
    rows, columns = _stretches(rng, len(mothers), grid.height), _stretches(rng, len(mothers), grid.width)
    return np.where((rows[:, :, None] & columns[:, None, :]).reshape(mothers.shape), fathers, mothers)


def columns(grid: Grid, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    """Whole columns of the father's, which keeps things on the ground in a level that is seen from the side."""
    return np.where(np.tile(_stretches(rng, len(mothers), grid.width), grid.height), fathers, mothers)


def blend(reals: Reals, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    """Each gene lies between its parents', or a little beyond: Eshelman and Schaffer's BLX."""
    shares = rng.uniform(-_BLEND_REACH, 1 + _BLEND_REACH, mothers.shape)
    return np.asarray(np.clip(mothers + shares * (fathers - mothers), reals.low, reals.high))


def order(genome: object, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    """A stretch of the mother's stays in place, and the other numbers come in the father's order."""
    stays = _stretches(rng, *mothers.shape)
    is_placed = np.empty_like(stays)
    np.put_along_axis(is_placed, mothers, stays, axis=1)
    children = mothers.copy()
    children[~stays] = fathers[~np.take_along_axis(is_placed, fathers, axis=1)]
    return children


def partially_mapped(genome: object, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
    """A stretch of the father's is swapped into place, so that most other numbers stay where the mother has them."""
    children = mothers.copy()
    _swap_into_place(children, fathers, _stretches(rng, *mothers.shape), np.empty(mothers.shape[1], np.int32))
    return children


def _stretches(rng: ArrayRng, count: int, length: int) -> NDArray[np.bool_]:
    (one, other), places = rng.integers(length, size=(2, count, 1), dtype=np.int32), np.arange(length, dtype=np.int32)
    return np.asarray((places >= np.minimum(one, other)) & (places <= np.maximum(one, other)))


@kernel
def _swap_into_place(children: Genomes, fathers: Genomes, taken: NDArray[np.bool_], place_of: Genomes) -> None:
    for row in range(len(children)):
        child = children[row]
        for place in range(len(child)):
            place_of[child[place]] = place
        for place in range(len(child)):
            if taken[row, place]:
                wanted, displaced = fathers[row, place], child[place]
                child[place_of[wanted]], place_of[displaced] = displaced, place_of[wanted]
                child[place], place_of[wanted] = wanted, place


_CUTS: dict[str, Crossover] = {"two_point": two_point, "one_point": one_point, "uniform": uniform}

CROSSOVERS: dict[Kind, dict[str, Crossover]] = {
    "grid": {"block": block, "columns": columns, **_CUTS},
    "sequence": _CUTS,
    "permutation": {"partially_mapped": partially_mapped, "order": order},
    "reals": {"blend": blend, **_CUTS},
    "pieces": {"towers": cross_towers},
}
"""Those that suit each kind of DNA. The first is the default."""
