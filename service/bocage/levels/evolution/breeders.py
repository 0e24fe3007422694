"""How DNA is made, changed, compared and kept. The algorithms see nothing else of it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.levels.evolution.constraints import Constraints
from bocage.levels.evolution.crossovers import CROSSOVERS
from bocage.levels.evolution.mutations import MUTATIONS
from bocage.levels.forts.pieces import Pieces
from bocage.levels.genomes import BLANK, Genomes, Permutation, Reals
from bocage.levels.problem import Problem

Stored = str | list[int]
"""One level as a run's state holds it: its DNA, or the choices of its derivation."""

_OWN_MUTATION = "features"


class Breeder(ABC):
    """A population is an array whose first axis runs over the levels."""

    crossover_rate: float
    """The share of children that have two parents, unless a request says otherwise."""
    tournament_size = 4

    @abstractmethod
    def spawn(self, rng: ArrayRng, count: int) -> Genomes: ...

    @abstractmethod
    def cross(self, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes: ...

    @abstractmethod
    def mutate(self, rng: ArrayRng, genomes: Genomes) -> Genomes: ...

    def rows(self, genomes: Genomes) -> Genomes:
        """The genes that the problem measures."""
        return genomes

    def dnas(self, genomes: Genomes) -> list[str] | None:
        """The levels as an answer has them, where that is not as the problem writes their `rows`."""
        return None

    @abstractmethod
    def distances(self, ones: Genomes, others: Genomes) -> NDArray[np.float64]:
        """From 0 to 1, pair by pair. `others` may be a single level."""

    @abstractmethod
    def store(self, genomes: Genomes) -> list[Stored]: ...

    @abstractmethod
    def restore(self, stored: Sequence[Stored], field: str) -> Genomes:
        """Trusts nothing: what it gives is fit to breed from."""


class GeneBreeder(Breeder):
    """Breeds rows of genes directly."""

    def __init__(
        self, problem: Problem, constraints: Constraints, crossover: str | None = None, mutation: str | None = None
    ) -> None:
        self.problem, self.genome, self.constraints = problem, problem.genome, constraints
        crossovers, mutations = CROSSOVERS[self.genome.kind], MUTATIONS[self.genome.kind]
        if crossover is None and "columns" in crossovers and "top_bottom" not in problem.symmetries:
            crossover = "columns"  # A level that cannot be turned upside down has gravity.
        self._cross = crossovers[suitable("crossover", crossover, crossovers)]
        own = [_OWN_MUTATION] * (type(problem).mutate is not Problem.mutate)
        self._mutate = mutations.get(suitable("mutation", mutation, [*own, *mutations]))
        # A cut breaks what a problem's own operators build, and displaces much of a permutation.
        self.crossover_rate = 0.1 if own or isinstance(self.genome, Permutation) else 0.7
        if isinstance(self.genome, Permutation):
            self.tournament_size = 16  # Nearly every swap does harm, so only the very best are worth breeding from.

    def spawn(self, rng: ArrayRng, count: int) -> Genomes:
        locks = None if isinstance(self.genome, Permutation) else self.constraints.locks
        return self.constraints.imposed(self.problem.spawn(rng, count, locks))

    def cross(self, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
        return self.constraints.imposed(self._cross(self.genome, rng, mothers, fathers))

    def mutate(self, rng: ArrayRng, genomes: Genomes) -> Genomes:
        if self._mutate:
            return self.constraints.imposed(self._mutate(self.genome, rng, genomes, self.constraints.free))
        return self.constraints.imposed(self.problem.mutate(rng, genomes, self.constraints.locks))

    def distances(self, ones: Genomes, others: Genomes) -> NDArray[np.float64]:
        genome = self.genome
        if isinstance(genome, Pieces):
            return genome.distances(ones, others)
        gaps = np.abs(ones - others) / (genome.high - genome.low) if isinstance(genome, Reals) else ones != others
        return np.asarray(gaps.sum(axis=1) / genome.length)

    def store(self, genomes: Genomes) -> list[Stored]:
        return [self.genome.write(genes) for genes in genomes]

    def restore(self, stored: Sequence[Stored], field: str) -> Genomes:
        dnas = [dna for dna in stored if isinstance(dna, str)]
        if len(dnas) < len(stored):
            raise InvalidField.named(field, "It holds a derivation, and there is no grammar.")
        genomes = self.genome.read(dnas, field)
        if genomes.shape[1] != self.genome.length or (self.genome.kind == "sequence" and (genomes == BLANK).any()):
            raise InvalidField.named(field, f"A level must have {self.genome.length:,} genes.")
        if isinstance(self.genome, Permutation) and (np.sort(genomes) != np.arange(self.genome.length)).any():
            raise InvalidField.named(field, "It has a number twice, and a search needs each once.")
        return self.constraints.imposed(genomes)


def suitable(field: str, chosen: str | None, names: Collection[str]) -> str:
    """The choice, or else the first name."""
    if chosen is not None and chosen not in names:
        raise InvalidField.named(field, f"`{chosen}` does not suit this problem's DNA. These do: {listing(names)}.")
    return chosen or next(iter(names))
