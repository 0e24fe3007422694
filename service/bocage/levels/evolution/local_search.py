"""Searches that hold one level, and look at some of its neighbours at each step."""

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.levels.evolution.algorithm import Algorithm, AlgorithmState
from bocage.levels.evolution.breeders import Breeder
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Genomes, Reals

_LAST = slice(-1, None)

_FIRST_COOLING = 32
_HOT, _COLD = 0.5, 0.01

_PROBE = 1e-4
_FIRST_STRIDE, _LEAST_STRIDE = 0.05, 1e-12
_STRIDES = 2.0 ** np.arange(-5, 3)


class HillClimb(Algorithm):
    """Moves to the best neighbour, unless that is worse."""

    climbs_one_hill = True

    def ask(self, rng: ArrayRng, state: AlgorithmState) -> Genomes:
        return self.breeder.mutate(rng, state.members.genomes.repeat(self.offspring, axis=0))

    def tell(self, rng: ArrayRng, state: AlgorithmState, children: Scored) -> AlgorithmState:
        return AlgorithmState(state.members.then(children).ranked().at(_LAST))


class Anneal(HillClimb):
    """Moves to the best neighbour if that is a gain, and else to the first that Metropolis's rule accepts.

    The temperature is a share of the neighbours' mean loss, so it needs no units. That share falls, and is then reset
    for a cooling twice as long, so the schedule needs no budget. The memory is the number of steps taken.
    """

    def begin(self, initial_population: Scored) -> AlgorithmState:
        return AlgorithmState(super().begin(initial_population).members, (0,))

    def tell(self, rng: ArrayRng, state: AlgorithmState, children: Scored) -> AlgorithmState:
        current, age = state.members, int(state.memory[0])
        if children.above(current.merit(0)).any():
            return AlgorithmState(children.ranked().at(_LAST), (age + 1,))
        fitness, score = current.merit(0)
        with np.errstate(invalid="ignore", over="ignore"):
            losses = fitness - children.fitness
            if fitness == 1:  # Once the targets are met, they stay met.
                losses = np.where(losses > 0, np.inf, np.where(children.score == score, 0, score - children.score))
            felt = losses[(losses > 0) & (losses < np.inf)]
            temperature = _relative_temperature(age) * felt.sum() / max(len(felt), 1)
            accepted = (losses <= -temperature * np.log1p(-rng.random(children.size))).nonzero()[0]
        return AlgorithmState(children.at(accepted[:1]) if len(accepted) else current, (age + 1,))

    def could_ask_for(self, count: int, memory: tuple[float, ...]) -> bool:
        return len(memory) == 1 and memory[0] >= 0 and count in (0, self.offspring)


def _relative_temperature(age: int) -> float:
    cooling = _FIRST_COOLING << (age // _FIRST_COOLING + 1).bit_length() - 1
    return float(_HOT * (_COLD / _HOT) ** ((age + _FIRST_COOLING - cooling) / cooling))


class Gradient(Algorithm):
    """Takes turns to measure the slope by central differences, and to try strides of several lengths up it.

    Lengths are shares of each gene's range. The memory is the last good stride and, between the turns, the direction.
    """

    climbs_one_hill = True

    def __init__(
        self, breeder: Breeder, reals: Reals, free: NDArray[np.intp], patience: int | None, grain: float = 0
    ) -> None:
        """No probe or stride is shorter than `grain`, for genes in which a small move changes nothing."""
        self._reals, self._free, self._grain = reals, free, grain
        super().__init__(breeder, len(_STRIDES), 2 * len(self._free), 1, patience)

    def begin(self, initial_population: Scored) -> AlgorithmState:
        return AlgorithmState(super().begin(initial_population).members, (max(_FIRST_STRIDE, self._grain),))

    def ask(self, rng: ArrayRng, state: AlgorithmState) -> Genomes:
        stride, *direction = state.memory
        if direction:
            return self._moved(state, np.outer(stride * _STRIDES, direction))
        probes = np.eye(len(self._free)) * max(_PROBE, self._grain)
        return self._moved(state, np.concatenate([probes, -probes]))

    def tell(self, rng: ArrayRng, state: AlgorithmState, children: Scored) -> AlgorithmState:
        current, (stride, *direction) = state
        if not direction:
            return AlgorithmState(current, (stride, *self._uphill(rng, current, children).tolist()))
        best = int(np.lexsort((children.score, children.fitness))[-1])
        if children.merit(best) > current.merit(0):
            return AlgorithmState(children.at([best]), (min(stride * _STRIDES.item(best), 1),))
        return AlgorithmState(current, (max(stride * _STRIDES.item(0), _LEAST_STRIDE, self._grain),))

    def could_ask_for(self, count: int, memory: tuple[float, ...]) -> bool:
        asked = {1: self.offspring, 1 + len(self._free): len(_STRIDES)}.get(len(memory))
        return asked is not None and count in (0, asked)

    def _uphill(self, rng: ArrayRng, current: Scored, probes: Scored) -> NDArray[np.float64]:
        """A unit vector. On level ground it is random."""
        heights = probes.score if current.fitness[0] == 1 else probes.fitness
        ahead, behind = np.split(np.where(np.isfinite(heights), heights / 2, np.nan), 2)
        slope = np.nan_to_num(ahead - behind)
        genes, low, high = (values[self._free] for values in (current.genomes[0], self._reals.low, self._reals.high))
        slope[np.where(slope > 0, genes >= high, genes <= low)] = 0
        slope = slope / np.abs(slope).max() if slope.any() else rng.normal(size=len(slope))
        return np.asarray(slope / np.sqrt(np.square(slope).sum()))

    def _moved(self, state: AlgorithmState, moves: NDArray[np.float64]) -> Genomes:
        low, high = self._reals.low, self._reals.high
        genomes = state.members.genomes.repeat(len(moves), axis=0)
        genomes[:, self._free] += moves * (high - low)[self._free]
        return np.asarray(np.clip(genomes, low, high))
