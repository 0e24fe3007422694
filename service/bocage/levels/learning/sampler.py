"""What both methods offer: new levels of one size, and small changes to them."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.levels.files.palette import Tiles
from bocage.levels.genomes import Genomes

FREE = -1
"""In a grid of tiles, a cell that is not fixed."""
_STRONGEST = 14
"""The most doublings of a tile's odds."""


class Nudge(NamedTuple):
    """What a change should aim at."""

    cell: tuple[int, int] | None = None
    """The row and the column to change."""
    odds: NDArray[np.float64] | None = None
    """A factor on the odds of each tile."""


class Sampler(ABC):
    fixed: Tiles
    cost: int
    """Of one change, in the units of a problem's `cost`."""

    @abstractmethod
    def spawn(self, rng: ArrayRng) -> Genomes:
        """One level's genes."""

    @abstractmethod
    def mutate(self, rng: ArrayRng, genes: Genomes, nudge: Nudge) -> Genomes: ...

    @abstractmethod
    def cross(self, rng: ArrayRng, mother: Genomes, father: Genomes) -> Genomes: ...

    @abstractmethod
    def levels(self, genomes: Genomes) -> Tiles:
        """(levels, rows, columns)"""

    def toward(self, rng: ArrayRng, level: Tiles, is_meant: NDArray[np.bool_], *, more: bool) -> Nudge:
        """Toward more or fewer of some tiles. No one strength suits both a rare tile and a common one."""
        odds = np.where(is_meant, 2 ** float(rng.uniform(1, _STRONGEST, ()) * (1 if more else -1)), 1)
        return Nudge(None if more else self.among(rng, is_meant[level] & (self.fixed == FREE)), odds)

    @staticmethod
    def among(rng: ArrayRng, cells: NDArray[np.bool_]) -> tuple[int, int] | None:
        found = np.flatnonzero(cells)
        return divmod(int(found[rng.integers(len(found))]), cells.shape[1]) if len(found) else None

    def site(self, rng: ArrayRng, nudge: Nudge) -> tuple[int, int]:
        """Where to make a change: a free cell, if there is one."""
        return nudge.cell or self.among(rng, self.fixed == FREE) or (0, 0)
