"""Levels from a trained generator. A level's genes are its latent vector, which has a few numbers for each column."""

import numpy as np

from bocage.core.kernel_random import ArrayRng
from bocage.levels.files.palette import Tiles
from bocage.levels.genomes import Genomes, Reals
from bocage.levels.learning.gan.network import Floats, Network, on_one_core
from bocage.levels.learning.gan.training import LATENT, generator_layers
from bocage.levels.learning.sampler import FREE, Nudge, Sampler

_BOUND = 4
_DECIMALS = 3
"""Fewer digits make a run's `state` smaller."""
_LONGEST_CHANGE = 8
_CELLS_AT_ONCE = 4_000_000


class LatentSampler(Sampler):
    def __init__(self, weights: Floats, tiles: int, fixed: Tiles, is_tall: bool) -> None:
        """A tall level is made on its side."""
        self.fixed, self._tiles, self._is_tall = fixed, tiles, is_tall
        breadth, self._length = fixed.T.shape if is_tall else fixed.shape
        # In double precision, no build of BLAS rounds differently enough to change a tile.
        self._generator = Network(generator_layers(tiles * breadth), weights.astype(np.float64))
        genes = (self._length + self._generator.reach) * LATENT
        self.genome = Reals(genes, np.full(genes, -float(_BOUND)), np.full(genes, float(_BOUND)))
        self.cost = self._length * len(weights) // 200

    def spawn(self, rng: ArrayRng) -> Genomes:
        return _tidied(rng.normal(size=self.genome.length))

    def mutate(self, rng: ArrayRng, genes: Genomes, nudge: Nudge) -> Genomes:
        """Draws the numbers of a few columns again, wholly or in part."""
        middle = self.site(rng, nudge)[0 if self._is_tall else 1] + self._generator.reach // 2
        span, kept = int(rng.integers(1, _LONGEST_CHANGE + 1)), float(rng.uniform(-1, 0.9, ()).clip(0))
        latent = genes.reshape(-1, LATENT).copy()
        part = latent[middle - span // 2 : middle + (span + 1) // 2]
        part[:] = _tidied(kept * part + np.sqrt(1 - kept**2) * rng.normal(size=part.shape))
        return latent.ravel()

    def cross(self, rng: ArrayRng, mother: Genomes, father: Genomes) -> Genomes:
        cut = LATENT * int(rng.integers(len(mother) // LATENT))
        return np.concatenate([mother[:cut], father[cut:]])

    def levels(self, genomes: Genomes) -> Tiles:
        batches = -(-len(genomes) * self.fixed.size * self._tiles // _CELLS_AT_ONCE)
        made = np.concatenate([*map(self._decoded, np.array_split(genomes, min(batches, len(genomes))))])
        return np.where(self.fixed == FREE, made if self._is_tall else made.transpose(0, 2, 1), self.fixed)

    def _decoded(self, genomes: Genomes) -> Tiles:
        with on_one_core():
            logits, _ = self._generator.forward(genomes.reshape(len(genomes), -1, LATENT))
        tiles: Tiles = logits.reshape(len(genomes), self._length, self._tiles, -1).argmax(axis=2).astype(np.int16)
        return tiles


def _tidied(genes: Genomes) -> Genomes:
    return genes.clip(-_BOUND, _BOUND).round(_DECIMALS)
