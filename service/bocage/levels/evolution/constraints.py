"""`fixed` and `symmetry`, which hold for all DNA because they are imposed on every child."""

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.levels.forts.pieces import Pieces
from bocage.levels.genomes import Genome, Genomes, Grid, Letters, Locks, Permutation, Reals, locked
from bocage.levels.problem import Problem

_FLIPS = {"left_right": ("left_right",), "top_bottom": ("top_bottom",), "both": ("left_right", "top_bottom")}


class Constraints:
    def __init__(self, problem: Problem, fixed: str | None = None, free: str = "?", symmetry: str | None = None):
        self._genome = problem.genome
        self.locks = problem.locks if fixed is None else _locks(problem.genome, fixed, free)
        locked = self.locks.mask if self.locks else np.zeros(problem.genome.length, np.bool_)
        self.free = np.flatnonzero(~locked)
        if not len(self.free):
            raise InvalidField.named("fixed", f"Nothing is free to change. Write `{free}` wherever something is.")
        self._mirror = _Mirror(problem, symmetry, locked) if symmetry else None
        if self._mirror and self.locks:
            self._mirror.require_agreement(self.locks)

    def imposed(self, genomes: Genomes) -> Genomes:
        if self.locks and isinstance(self._genome, Permutation):
            others = genomes[~np.isin(genomes, self.locks.values[self.locks.mask])]
            genomes = genomes.copy()
            genomes[:, self.free] = others.reshape(len(genomes), len(self.free))
        if self._mirror:
            genomes = self._mirror.imposed(locked(genomes, self.locks))
        return locked(genomes, self.locks)


class _Mirror:
    """Terrain is mirrored, and what stands on it is not: a dungeon keeps its one start.

    Cells that mirror each other take the terrain of one that is locked, else of one that bears something, else of the
    first.
    """

    def __init__(self, problem: Problem, symmetry: str, locked: NDArray[np.bool_]) -> None:
        genome = problem.genome
        possible = problem.symmetries if isinstance(genome, Letters) else ()
        possible = tuple(flip for flip in possible if isinstance(genome, Grid) or flip == "left_right")
        if not set(_FLIPS[symmetry]).issubset(possible):
            hint = f"It can have {listing(possible)}." if possible else "It can have none."
            raise InvalidField.named("symmetry", f"This `{problem.name}` cannot have `{symmetry}` symmetry. {hint}")
        views = [np.arange(genome.length).reshape(genome.height if isinstance(genome, Grid) else 1, -1)]
        for flip in _FLIPS[symmetry]:
            views += [np.flip(view, axis=int(flip == "left_right")) for view in views]
        self._images = np.sort([view.ravel() for view in views], axis=0)
        self._source = self._images[locked[self._images].argmax(axis=0), np.arange(genome.length)]
        self._is_open = ~locked[self._source]
        self._terrain = problem.terrain
        self._symmetry, self._width = symmetry, views[0].shape[1]

    def require_agreement(self, locks: Locks) -> None:
        ground = self._terrain[locks.values]
        if len(clashes := np.flatnonzero(locks.mask & (ground != ground[self._source]))):
            cell, image = (
                f"{at // self._width + 1}, column {at % self._width + 1}"
                for at in (clashes[0], self._source[clashes[0]])
            )
            message = f"Row {cell} differs from row {image}, which mirrors it under `{self._symmetry}` symmetry."
            raise InvalidField.named("fixed", f"{message} Make them alike, or leave one free.")

    def imposed(self, genomes: Genomes) -> Genomes:
        own = self._terrain[genomes]
        bears, ground = own != genomes, own[:, self._source]
        for image in self._images:
            ground = np.where(bears[:, image] & self._is_open, own[:, image], ground)
        return np.ascontiguousarray(np.where(own == ground, genomes, ground))


def _locks(genome: Genome, fixed: str, free: str) -> Locks:
    if isinstance(genome, Letters):
        return genome.template(fixed, free)
    if isinstance(genome, Pieces):
        raise InvalidField.named("fixed", "A fort takes no template. To build on one, give it to `search` as `dna`.")
    words = fixed.split()
    stand_ins = [*map(repr, genome.low.tolist())] if isinstance(genome, Reals) else []
    filled = (word if word != free else stand_ins[at] if at < len(stand_ins) else "1" for at, word in enumerate(words))
    locks = Locks(np.array([word != free for word in words]), genome.read([" ".join(filled)], "fixed")[0])
    if isinstance(genome, Permutation) and len(set(locks.values[locks.mask])) < locks.mask.sum():
        raise InvalidField.named("fixed", "It has a number twice, and a permutation has each once.")
    return locks
