"""What every algorithm is: it asks for DNA to be scored, and is told how that went."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from bocage.core.kernel_random import ArrayRng
from bocage.levels.evolution.breeders import Breeder
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Genomes


class AlgorithmState(NamedTuple):
    """All that an algorithm carries from one generation to the next."""

    members: Scored
    """From worst to best."""
    memory: tuple[float, ...] = ()


@dataclass
class Algorithm(ABC):
    """It holds only settings, so a run can go on anywhere from its `AlgorithmState`."""

    breeder: Breeder
    initial_size: int
    """How many random levels it starts from."""
    offspring: int
    """How many levels it asks for in a generation."""
    most_members: int
    patience: int | None
    """Generations with no gain after which it starts again."""
    climbs_one_hill = False
    """Whether it runs out of patience even once the targets are met."""
    covers_the_space = False
    """Whether it finds different levels without starting again."""

    def begin(self, initial_population: Scored) -> AlgorithmState:
        return AlgorithmState(initial_population.ranked().at(slice(-self.most_members, None)))

    @abstractmethod
    def ask(self, rng: ArrayRng, state: AlgorithmState) -> Genomes: ...

    @abstractmethod
    def tell(self, rng: ArrayRng, state: AlgorithmState, children: Scored) -> AlgorithmState: ...

    def could_ask_for(self, count: int, memory: tuple[float, ...]) -> bool:
        """Whether a state that has this memory, and waits for this many scores, is one that it could have left."""
        return not memory and count in (0, self.offspring)
