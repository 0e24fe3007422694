"""Drives an algorithm: scores what it asks for, keeps the best different levels, and starts again when that helps.

A generation's random numbers depend only on the key and on its number, and nothing here depends on a budget or the
time. So a run that is stopped and taken up again is the run that was never stopped.
"""

from collections.abc import Callable, Sequence
from math import isfinite

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from bocage.core.kernel_random import ArrayRng, PythonRng, Size
from bocage.levels.evolution.algorithm import Algorithm, AlgorithmState
from bocage.levels.evolution.archive import BinnedAxis, niches_of
from bocage.levels.evolution.breeders import Breeder
from bocage.levels.evolution.scored import HallOfFame, Scored
from bocage.levels.genomes import Genomes
from bocage.levels.scoring.objective import Fidelity, Objective

_SAMPLE_STREAM, _FIRST_STREAM = 0, 1
_SAMPLES = 16
_APART = 0.5
"""Two levels really differ when they are further apart than this share of the way between two random ones."""
_STARTS_FOR_EACH_LEVEL = 3
_PAIRS_FOR_DIVERSITY = 16
_DECIMALS = 6
_WORK_BETWEEN_LOOKS = 5_000_000
"""At whether to stop, in the units of a problem's `cost`: about a tenth of a second."""
_MANY_GENES = 50_000
"""Just making a generation of more may take seconds. A level counts as 100 at least."""


class GenerationStats(TypedDict):
    generation: int
    evaluations: int
    best: float
    mean: float
    diversity: float
    best_score: float | None
    mean_score: float | None


class _CalledOff(Exception):
    pass


class _WatchedRng(ArrayRng):
    """The same stream, which may call the work off as it is drawn from. Every operator draws for each level."""

    def __init__(self, key: int, stream: int, should_stop: Callable[[], bool]) -> None:
        super().__init__(key, stream)
        self._should_stop = should_stop

    def random(self, size: Size = ()) -> NDArray[np.float64]:
        self.watch()
        return super().random(size)

    def for_python(self) -> PythonRng:
        watch = self.watch

        class Watched(PythonRng):
            def getrandbits(self, k: int) -> int:
                watch()
                return super().getrandbits(k)

        return Watched(int(self.integers(2**63)))

    def watch(self) -> None:
        if self._should_stop():
            raise _CalledOff


def samples_of(breeder: Breeder, key: int) -> Genomes:
    """A few random levels, which show how far apart levels usually are."""
    return breeder.spawn(ArrayRng(key, _SAMPLE_STREAM), _SAMPLES)


class Run:
    def __init__(
        self,
        algorithm: Algorithm,
        objective: Objective,
        key: int,
        count: int = 1,
        *,
        axes: Sequence[BinnedAxis] = (),
        start: Genomes | None = None,
        by_caller: bool = False,
    ) -> None:
        self.algorithm, self.breeder, self.objective, self.axes = algorithm, algorithm.breeder, objective, axes
        self.by_caller, self.has_scores = by_caller, by_caller or objective.maximize is not None
        apart = _APART * self._diversity(samples_of(self.breeder, key)) if count > 1 else 0
        self.hall = HallOfFame(self.breeder, count, apart)
        self.algorithm_state: AlgorithmState | None = None
        self.generation = 0
        """The number of the one that is scored next."""
        self.judged = 0
        """How many of its levels have been scored already."""
        self.evaluations = self.stale = self.starts = 0
        self._key, self._start = key, start
        self._also_measured = {name for axis in axes for name in axis.quantity.needs}
        estimated = {*objective.problem.estimated, *objective.played}
        self._is_estimated = not objective.needs.isdisjoint(estimated)
        # An elite's cell must be that of the values which the answer gives it.
        self._fidelity: Fidelity = "quick" if self._also_measured.isdisjoint(estimated) else "fresh"
        self._batch = max(_WORK_BETWEEN_LOOKS // objective.cost, 1)
        size = max(algorithm.initial_size, algorithm.offspring)
        self._is_large = size * max(objective.problem.genome.length, 100) > _MANY_GENES

    def ask(self, should_stop: Callable[[], bool] | None = None) -> Genomes:
        stream = self._key, _FIRST_STREAM + 2 * self.generation
        rng = _WatchedRng(*stream, should_stop) if should_stop and self._is_large else ArrayRng(*stream)
        if self.algorithm_state:
            return self.algorithm.ask(rng, self.algorithm_state)
        if self._start is not None and not self.generation:
            return self._start
        return self.breeder.spawn(rng, self.algorithm.initial_size)

    def judge(
        self, genomes: Genomes, scores: NDArray[np.float64] | None = None, fidelity: Fidelity | None = None
    ) -> Scored:
        rows = self.breeder.rows(genomes)
        _, fitness, score, metrics = self.objective.judge(rows, self._also_measured, fidelity or self._fidelity)
        return Scored(genomes, fitness, score if scores is None else scores, niches_of(self.axes, rows, metrics))

    def confirmed(self, levels: Scored) -> Scored:
        """Breeding is drawn to the errors of an estimate, so what seems feasible is measured again in earnest."""
        if not self._is_estimated or self._fidelity == "fresh" or levels.fitness.item(-1) < 1:
            return levels
        return self.judge(levels.genomes, levels.score if self.by_caller else None, "fresh")

    def advance(self, most_evaluations: int, should_stop: Callable[[], bool]) -> Scored | None:
        """One generation, or as much of it as may be scored. Gives what `tell` does, or None if none was made."""
        try:
            asked, batches = self.ask(should_stop), []
        except _CalledOff:
            return None
        allowed = asked[: self.judged + most_evaluations]
        for start in range(0, len(allowed), self._batch):
            batches.append(self.judge(allowed[start : start + self._batch]))
            if not self._noted_in_time(batches[-1], start, should_stop):
                return batches[-1]
            if should_stop():
                break
        scored = batches[0] if len(batches) == 1 else Scored(*map(np.concatenate, zip(*batches, strict=True)))
        return self.tell(scored) if scored.size == len(asked) else scored

    def tell(self, children: Scored) -> Scored:
        """Ends a generation. Gives the levels that stand for it: the population, or one level's neighbours."""
        self._note(children)
        before = self.algorithm_state
        if before:
            after = self.algorithm.tell(ArrayRng(self._key, _FIRST_STREAM + 2 * self.generation + 1), before, children)
            self.stale = 0 if after.members.merit(-1) > before.members.merit(-1) else self.stale + 1
        else:
            after, self.stale, self.starts = self.algorithm.begin(children), 0, self.starts + 1
        self.algorithm_state = None if self._should_start_again(after.members) else after
        self.generation, self.judged = self.generation + 1, 0
        return after.members if self.algorithm.most_members > 1 else children

    def stand_ins(self) -> Genomes:
        """A few random levels, for a run that was stopped before it had any. Little time is left to score them."""
        return samples_of(self.breeder, self._key)[: self._batch // 3 + 1]

    def stats(self, population: Scored) -> GenerationStats:
        assert self.hall.levels
        fitness, score = self.hall.levels.merit(-1)
        scores = population.score[np.isfinite(population.score)] if self.has_scores else ()
        return {
            "generation": self.generation if self.judged else self.generation - 1,
            "evaluations": self.evaluations,
            "best": round(fitness, _DECIMALS),
            "mean": round(float(population.fitness.sum()) / population.size, _DECIMALS),
            "diversity": round(self._diversity(population.genomes), _DECIMALS),
            "best_score": score if self.has_scores and isfinite(score) else None,
            "mean_score": float(np.divide(scores, len(scores)).sum()) if len(scores) else None,
        }

    def _noted_in_time(self, scored: Scored, start: int, should_stop: Callable[[], bool]) -> bool:
        """Confirming a level takes several plays. If they are called off, it is as if it had not been scored."""
        difficulty, before = self.objective.difficulty, self.hall.levels

        def call_off() -> bool:
            if before is not None and should_stop():
                raise _CalledOff
            return scored.size == 1 and should_stop()  # A run's first level is kept whatever its figures are.

        usual, difficulty.should_stop = difficulty.should_stop, call_off
        try:
            self._note(scored, start)
        except _CalledOff:
            self.hall.levels = before
            return False
        finally:
            difficulty.should_stop = usual
        return True

    def _note(self, scored: Scored, start: int = 0) -> None:
        """`start` is the place of the first of these in its generation."""
        if (known := self.judged - start) < scored.size:
            self.hall.offer(scored.at(slice(known, None)) if known else scored, self.confirmed)
            self.evaluations += scored.size - known
            self.judged = start + scored.size

    def _should_start_again(self, members: Scored) -> bool:
        """The kin of a feasible level are all much like it, so the next different one is sooner found from scratch."""
        algorithm, is_feasible = self.algorithm, members.fitness.item(-1) == 1
        if algorithm.covers_the_space:
            return False
        if is_feasible and not self.hall.is_complete:
            is_feasible = self.confirmed(members.at(slice(-1, None))).fitness.item(0) == 1
        may_hunt = not self.has_scores or self.starts < _STARTS_FOR_EACH_LEVEL * self.hall.capacity
        if is_feasible and may_hunt and not self.hall.is_complete:
            return True
        is_stuck = algorithm.patience is not None and self.stale >= algorithm.patience
        return is_stuck and (algorithm.climbs_one_hill or not is_feasible)

    def _diversity(self, genomes: Genomes) -> float:
        """The mean distance within some pairs."""
        if not (half := len(genomes) // 2):
            return 0
        step = -(-half // _PAIRS_FOR_DIVERSITY)
        distances = self.breeder.distances(genomes[:half:step], genomes[half : 2 * half : step])
        return float(distances.sum()) / len(distances)
