"""Climbs from a new level to one that has the right counts of tiles and meets its targets, in the examples' style."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.levels.files.palette import Tiles
from bocage.levels.genomes import Genomes
from bocage.levels.learning.model import Model
from bocage.levels.learning.sampler import FREE, Nudge, Sampler
from bocage.levels.learning.setup import Judge
from bocage.levels.learning.tuning import GOOD_ENOUGH, ground_unlikeness, unlikeness

_DRAWS = 6
_NEIGHBOURS = 6
_WORK, _USUAL_CELLS = 150_000_000, 2000
"""For a level of up to so many cells, in the units of a problem's `cost`: a few seconds."""
_FEWEST_STEPS, _STARTS = 20, 3
_POLISH, _MOST_POLISH = 0.3, 100
"""Steps for each column, and in all, in which a GAN's level only grows more like the examples."""


class TileCount(NamedTuple):
    key: str
    is_meant: NDArray[np.bool_]
    """For each tile of the palette."""
    least: float
    most: float

    def excess(self, level: Tiles) -> float:
        """Negative where there are too few."""
        found = int(self.is_meant[level].sum())
        return found - min(max(found, self.least), self.most)


class _Merit(NamedTuple):
    """Higher is better, and the first matters most."""

    counts: float
    fitness: float
    score: float
    likeness: float

    @property
    def is_feasible(self) -> bool:
        return self.counts == 0 and self.fitness == 1


class _Candidate(NamedTuple):
    merit: _Merit
    genes: Genomes
    tiles: Tiles


class Repair:
    def __init__(
        self,
        model: Model,
        sampler: Sampler,
        counts: Sequence[TileCount],
        judge: Judge | None,
        should_stop: Callable[[], bool],
    ) -> None:
        self._model, self._sampler, self._counts, self._judge = model, sampler, counts, judge
        self._should_stop, self.was_late, self._is_gan = should_stop, False, model.weights is not None
        self._first_ground = {level[-1, 0] for level in model.levels}
        fixed, cost = sampler.fixed, sampler.cost + (judge.objective.cost if judge else 0)
        self._is_open = bool((fixed == FREE).any())
        self._steps = max(_WORK * max(fixed.size, _USUAL_CELLS) // _USUAL_CELLS // (cost * _NEIGHBOURS), _FEWEST_STEPS)
        self._polish = min(int(_POLISH * fixed.size / model.breadth), _MOST_POLISH) if self._is_gan else 0
        if judge and judge.objective.maximize:
            self._polish = self._steps // _STARTS

    def is_late(self) -> bool:
        self.was_late = self.was_late or self._should_stop()
        return self.was_late

    def level(self, rng: ArrayRng) -> Tiles:
        """The best that was found."""
        best = current = self._drawn(rng)
        stale = 0
        for step in range(self._steps if self._is_open else 0):
            if (best.merit.is_feasible and step >= self._polish) or self.is_late():
                break
            if stale > self._steps // _STARTS:
                current, stale = self._drawn(rng), 0
            changed = [self._sampler.mutate(rng, current.genes, self._nudge(rng, current)) for _ in range(_NEIGHBOURS)]
            neighbour = self._best_of(changed)
            stale = 0 if neighbour.merit[:-1] > current.merit[:-1] else stale + 1
            current = max(neighbour, current, key=lambda each: each.merit)
            best = max(current, best, key=lambda each: each.merit)
        return best.tiles

    def _drawn(self, rng: ArrayRng) -> _Candidate:
        """A level that comes out blank, as a copy, or short of ground is drawn again."""
        draws: list[tuple[float, Genomes]] = []
        for _ in range(_DRAWS):
            genes = self._sampler.spawn(rng)
            [level] = self._sampler.levels(genes[None])
            draws.append((max(unlikeness(self._model, [level]), ground_unlikeness(self._model, level)), genes))
            if draws[-1][0] <= GOOD_ENOUGH or not self._is_open or self.is_late():
                break
        return self._best_of([min(draws, key=lambda draw: draw[0])[1]])

    def _nudge(self, rng: ArrayRng, level: _Candidate) -> Nudge:
        if wrong := [(count, excess) for count in self._counts if (excess := count.excess(level.tiles))]:
            count, excess = wrong[rng.integers(len(wrong))]
            return self._sampler.toward(rng, level.tiles, count.is_meant, more=excess < 0)
        if self._starts_badly(level.tiles) and rng.random() < 0.5:
            return Nudge((len(level.tiles) - 1, 0))
        if self._is_gan and rng.random() < 0.5:
            return Nudge(self._sampler.among(rng, self._model.windows.foreign(level.tiles)))
        return Nudge()

    def _starts_badly(self, level: Tiles) -> bool:
        """A GAN has no anchors, so its level may start over a pit."""
        return self._is_gan and level[-1, 0] not in self._first_ground

    def _best_of(self, genomes: Sequence[Genomes]) -> _Candidate:
        levels = self._sampler.levels(np.array(genomes))
        fitness, score = np.ones(len(levels)), np.zeros(len(levels))
        if judge := self._judge:
            _, fitness, score, _ = judge.objective.judge(judge.rows(levels))
        merits = [
            _Merit(
                -sum(abs(count.excess(level)) for count in self._counts),
                fitness[at],
                score[at],
                -self._model.windows.divergence([level]) - self._starts_badly(level),
            )
            for at, level in enumerate(levels)
        ]
        at = merits.index(merit := max(merits))
        if judge and merit.is_feasible and (judge.objective.played or judge.objective.problem.estimated):
            # A search is drawn to the errors of an estimate.
            merit = merit._replace(fitness=judge.objective.judge(judge.rows(levels[at, None]), (), "fresh").fitness[0])
        return _Candidate(merit, genomes[at], levels[at])
