"""Breeds the levels of a learnt model, so that all of them keep its style."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import Limits
from bocage.levels.evolution.breeders import Breeder, Stored
from bocage.levels.genomes import Genomes
from bocage.levels.learning.gan.sampler import LatentSampler
from bocage.levels.learning.inputs.fixed import drawn_in
from bocage.levels.learning.model import Model
from bocage.levels.learning.sampler import FREE, Nudge, Sampler
from bocage.levels.learning.setup import Judge, refusal_of
from bocage.levels.learning.wfc.sampler import Contradiction


class LearntBreeder(Breeder):
    """With `patterns`, a level's genes are its tiles. With a GAN, they are its latent vector."""

    crossover_rate = 0.3

    def __init__(self, model: Model, sampler: Sampler, judge: Judge, limits: Limits) -> None:
        self._model, self._sampler, self._judge, self._limits = model, sampler, judge, limits
        self.latent = sampler.genome if isinstance(sampler, LatentSampler) else None

    def spawn(self, rng: ArrayRng, count: int) -> Genomes:
        try:
            return np.array([self._sampler.spawn(rng) for _ in range(count)])
        except Contradiction as contradiction:
            raise refusal_of(contradiction, self._model, self._sampler.fixed) from None

    def cross(self, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
        return np.array([self._sampler.cross(rng, *parents) for parents in zip(mothers, fathers, strict=True)])

    def mutate(self, rng: ArrayRng, genomes: Genomes) -> Genomes:
        return np.array([self._sampler.mutate(rng, genes, Nudge()) for genes in genomes])

    def rows(self, genomes: Genomes) -> Genomes:
        return self._judge.rows(self._sampler.levels(genomes))

    def dnas(self, genomes: Genomes) -> list[str]:
        return [*map(self._model.examples.written, self._sampler.levels(genomes))]

    def distances(self, ones: Genomes, others: Genomes) -> NDArray[np.float64]:
        return np.asarray((self._sampler.levels(ones) != self._sampler.levels(others)).mean(axis=(1, 2)))

    def store(self, genomes: Genomes) -> list[Stored]:
        return [*map(self.latent.write, genomes)] if self.latent else [*self.dnas(genomes)]

    def restore(self, stored: Sequence[Stored], field: str) -> Genomes:
        dnas, fixed = [*map(str, stored)], self._sampler.fixed
        if self.latent:
            return self.latent.read(dnas, field)
        levels = [drawn_in(dna, "", self._model.examples, self._limits, field) for dna in dnas]
        if any(level.shape != fixed.shape or ((level != fixed) & (fixed != FREE)).any() for level in levels):
            message = f"A level must be {fixed.shape[1]:,} x {len(fixed):,}, and have all that is `fixed`."
            raise InvalidField.named(field, message)
        return np.array(levels).reshape(len(levels), -1)
