"""Levels with their verdicts, and the best different ones that a run has met."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.levels.evolution.breeders import Breeder
from bocage.levels.genomes import Genomes

Merit = tuple[float, float]
"""Fitness, and then score: the targets come first."""


class Scored(NamedTuple):
    genomes: Genomes
    fitness: NDArray[np.float64]
    score: NDArray[np.float64]
    niche: NDArray[np.int64]
    """Each level's cell in an archive, where there is one."""

    @property
    def size(self) -> int:
        return len(self.fitness)

    def merit(self, level: int) -> Merit:
        return self.fitness.item(level), self.score.item(level)

    def at(self, levels: Any) -> "Scored":
        return Scored(self.genomes[levels], self.fitness[levels], self.score[levels], self.niche[levels])

    def then(self, others: "Scored") -> "Scored":
        return Scored(*map(np.concatenate, zip(self, others, strict=True)))

    def ranked(self) -> "Scored":
        """From worst to best. Of equals the later ranks higher, which lets a population drift across a plateau."""
        return self.at(np.lexsort((self.score, self.fitness)))

    def above(self, merit: Merit) -> NDArray[np.bool_]:
        return np.asarray((self.fitness > merit[0]) | ((self.fitness == merit[0]) & (self.score > merit[1])))


class HallOfFame:
    """The best levels so far, from worst to best, no two of them within `apart` of each other.

    Levels are taken one at a time, so it does not matter how a run is cut into requests.
    """

    def __init__(self, breeder: Breeder, capacity: int, apart: float) -> None:
        self.levels: Scored | None = None
        self.capacity = capacity
        self._breeder, self._apart = breeder, apart

    @property
    def is_complete(self) -> bool:
        return self.levels is not None and self.levels.size == self.capacity and self.levels.fitness.item(0) == 1

    def offer(self, newcomers: Scored, confirmed: Callable[[Scored], Scored]) -> None:
        """`confirmed` gives a level's true merit, and is asked only about one that seems good enough."""
        bar = self._bar()
        for level in range(newcomers.size) if bar is None else newcomers.above(bar).nonzero()[0].tolist():
            if bar is not None and newcomers.merit(level) <= bar:
                continue
            newcomer = confirmed(newcomers.at(slice(level, level + 1)))
            if bar is None or newcomer.merit(0) > bar:
                self._admit(newcomer)
                bar = self._bar()

    def _bar(self) -> Merit | None:
        return self.levels.merit(0) if self.levels and self.levels.size == self.capacity else None

    def _admit(self, newcomer: Scored) -> None:
        """It takes the place of all that are like it, if it is better than they are."""
        levels, merit = self.levels, newcomer.merit(0)
        if levels is None or self.capacity == 1:
            self.levels = newcomer
            return
        is_alike = self._breeder.distances(levels.genomes, newcomer.genomes) <= self._apart
        alike = is_alike.nonzero()[0]
        if len(alike) and levels.merit(alike[-1]) >= merit:
            return
        others = (~is_alike).nonzero()[0].tolist()
        others.insert(bisect_left(others, merit, key=levels.merit), levels.size)
        self.levels = levels.then(newcomer).at(others[-self.capacity :])
