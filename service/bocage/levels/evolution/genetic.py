"""The three genetic algorithms. They breed alike, and differ in who survives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bocage.levels.draws import Draws
from bocage.levels.evolution.algorithm import Algorithm, Standing
from bocage.levels.evolution.breeders import Breeder
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Genomes

Parents = NDArray[np.int64]
Selection = Callable[[Draws, Scored, int], Parents]
"""Draws so many parents from members that are ranked from worst to best."""


def tournament(size: int) -> Selection:
    """The best of `size` members. The greatest of so many fractions is distributed as the root of one."""

    def select(rng: Draws, members: Scored, count: int) -> Parents:
        return np.minimum((rng.random(count) ** (1 / size) * members.size).astype(np.int64), members.size - 1)

    return select


def roulette(rng: Draws, members: Scored, count: int) -> Parents:
    """In proportion to fitness or, where that is all alike, to the score above the lowest. Else all are as likely."""
    weights = members.fitness
    if weights[0] == weights[-1]:
        scores = np.where(np.isfinite(members.score), members.score, np.nan) / (2 * members.size)
        weights = np.nan_to_num(scores - np.fmin.reduce(scores))
    bounds = np.cumsum(weights if weights.any() else np.ones(members.size))
    return np.asarray(np.searchsorted(bounds[:-1], rng.random(count) * bounds[-1], side="right"))


def selection_named(name: str, tournament_size: int) -> Selection:
    """Odds in proportion to rank are those of a tournament of two."""
    return roulette if name == "roulette" else tournament({"uniform": 1, "rank": 2}.get(name, tournament_size))


@dataclass
class _Breeding(Algorithm):
    breeder: Breeder
    founders: int
    brood: int
    most_members: int
    select: Selection
    crossover_rate: float
    mutation_rate: float
    patience: int | None = None

    def ask(self, rng: Draws, standing: Standing) -> Genomes:
        members = standing.members
        crossed = (rng.random(self.brood) < self.crossover_rate).nonzero()[0]
        parents = members.genomes[self.select(rng, members, self.brood + len(crossed))]
        children, fathers = parents[: self.brood], parents[self.brood :]
        if len(crossed):
            children[crossed] = self.breeder.cross(rng, children[crossed], fathers)
        if self.mutation_rate == 1:
            return self.breeder.mutate(rng, children)
        if len(mutated := (rng.random(self.brood) < self.mutation_rate).nonzero()[0]):
            children[mutated] = self.breeder.mutate(rng, children[mutated])
        return children


class Generational(_Breeding):
    """The children replace all but the elites."""

    def tell(self, rng: Draws, standing: Standing, children: Scored) -> Standing:
        return Standing(standing.members.at(slice(self.brood, None)).then(children).ranked())


class SteadyState(_Breeding):
    """Each child replaces the worst member, unless it is worse still."""

    def tell(self, rng: Draws, standing: Standing, children: Scored) -> Standing:
        return Standing(standing.members.then(children).ranked().at(slice(-self.most_members, None)))


class MapElites(_Breeding):
    """Each cell of an archive keeps the best level that has fallen in it (Mouret and Clune, 2015)."""

    covers_the_space = True

    def begin(self, founders: Scored) -> Standing:
        ranked = founders.ranked()
        _, from_the_end = np.unique(ranked.niche[::-1], return_index=True)
        return Standing(ranked.at(np.sort(ranked.size - 1 - from_the_end)))

    def tell(self, rng: Draws, standing: Standing, children: Scored) -> Standing:
        """An elite holds its cell against an equal, or else one family would drift over the whole archive."""
        return self.begin(children.then(standing.members))
