"""What every algorithm is: it asks for DNA to be scored, and is told how that went."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from bocage.levels.draws import Draws
from bocage.levels.evolution.breeders import Breeder
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Genomes


class Standing(NamedTuple):
    """All that an algorithm carries from one generation to the next."""

    members: Scored
    """From worst to best."""
    memory: tuple[float, ...] = ()


class Algorithm(ABC):
    """It holds only settings, so a run can go on anywhere from its `Standing`."""

    breeder: Breeder
    founders: int
    """How many random levels it starts from."""
    brood: int
    """How many levels it asks for in a generation."""
    most_members: int
    patience: int | None = None
    """Generations with no gain after which it starts again."""
    climbs_one_hill = False
    """Whether it runs out of patience even once the targets are met."""
    covers_the_space = False
    """Whether it finds different levels without starting again."""

    def begin(self, founders: Scored) -> Standing:
        return Standing(founders.ranked().at(slice(-self.most_members, None)))

    @abstractmethod
    def ask(self, rng: Draws, standing: Standing) -> Genomes: ...

    @abstractmethod
    def tell(self, rng: Draws, standing: Standing, children: Scored) -> Standing: ...

    def could_ask_for(self, count: int, memory: tuple[float, ...]) -> bool:
        """Whether a state that has this memory, and waits for this many scores, is one that it could have left."""
        return not memory and count in (0, self.brood)
