"""The three genetic algorithms. They breed alike, and differ in who survives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.levels.evolution.algorithm import Algorithm, AlgorithmState
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Genomes

Parents = NDArray[np.int64]
Selection = Callable[[ArrayRng, Scored, int], Parents]
"""Draws so many parents from members that are ranked from worst to best."""


def tournament(size: int) -> Selection:
    """The best of `size` members. The greatest of so many fractions is distributed as the root of one."""

    def select(rng: ArrayRng, members: Scored, count: int) -> Parents:
        return np.minimum((rng.random(count) ** (1 / size) * members.size).astype(np.int64), members.size - 1)

    return select


def roulette(rng: ArrayRng, members: Scored, count: int) -> Parents:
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
    select: Selection
    crossover_rate: float
    mutation_rate: float

    def ask(self, rng: ArrayRng, state: AlgorithmState) -> Genomes:
        members = state.members
        crossed = (rng.random(self.offspring) < self.crossover_rate).nonzero()[0]
        parents = members.genomes[self.select(rng, members, self.offspring + len(crossed))]
        children, fathers = parents[: self.offspring], parents[self.offspring :]
        if len(crossed):
            children[crossed] = self.breeder.cross(rng, children[crossed], fathers)
        if self.mutation_rate == 1:
            return self.breeder.mutate(rng, children)
        if len(mutated := (rng.random(self.offspring) < self.mutation_rate).nonzero()[0]):
            children[mutated] = self.breeder.mutate(rng, children[mutated])
        return children


class Generational(_Breeding):
    """The children replace all but the elites."""

    def tell(self, rng: ArrayRng, state: AlgorithmState, children: Scored) -> AlgorithmState:
        return AlgorithmState(state.members.at(slice(self.offspring, None)).then(children).ranked())


class SteadyState(_Breeding):
    """Each child replaces the worst member, unless it is worse still."""

    def tell(self, rng: ArrayRng, state: AlgorithmState, children: Scored) -> AlgorithmState:
        return AlgorithmState(state.members.then(children).ranked().at(slice(-self.most_members, None)))


class MapElites(_Breeding):
    """Each cell of an archive keeps the best level that has fallen in it (Mouret and Clune, 2015)."""

    covers_the_space = True

    def begin(self, initial_population: Scored) -> AlgorithmState:
        ranked = initial_population.ranked()
        _, from_the_end = np.unique(ranked.niche[::-1], return_index=True)
        return AlgorithmState(ranked.at(np.sort(ranked.size - 1 - from_the_end)))

    def tell(self, rng: ArrayRng, state: AlgorithmState, children: Scored) -> AlgorithmState:
        """An elite holds its cell against an equal, or else one family would drift over the whole archive."""
        return self.begin(children.then(state.members))
