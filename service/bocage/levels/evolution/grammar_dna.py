"""Breeds derivations, so that all DNA is a result of a text grammar."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bocage.core.errors import InvalidField, NothingFits
from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import Limits
from bocage.dungeons.mission.dna import write_dna
from bocage.dungeons.mission.graph import mission_of
from bocage.dungeons.proving import steps_from
from bocage.language.library import bundled_library
from bocage.levels.evolution.breeders import Breeder, Stored
from bocage.levels.evolution.spec import RunSpec, SearchSpec
from bocage.levels.genomes import Genome, Genomes
from bocage.levels.problems.mission import Mission
from bocage.quests.derive.deriver import Deriver
from bocage.quests.derive.recombining import Choice, ChoiceSequence, Recombiner, with_a_like_part, without_a_part
from bocage.quests.expand.derivation import Scope
from bocage.quests.loading import TextSpec

_STREAMS = 2**53
_TRIES_TO_DIFFER = 3
_PHRASE = 4
_CHOICE = len(Choice._fields)


def usual_grammar(spec: RunSpec) -> TextSpec | None:
    """Only a grammar can breed missions, so they have a default."""
    has_genes = spec.fixed is not None or spec.symmetry or (isinstance(spec, SearchSpec) and spec.dna is not None)
    return TextSpec(bundled_library().files("crypt")) if spec.problem == Mission.name and not has_genes else None


def recombiner_for(problem: str, deriver: Deriver) -> Recombiner:
    """A mission's DNA is a derivation's steps. Any other problem's is its text."""

    def mission_in(scope: Scope) -> str:
        steps = steps_from(deriver, scope)
        with suppress(NothingFits):
            mission_of(steps, deriver.budget.limits)  # So that a mistake has its place in the grammar.
        return write_dna(steps)

    return Recombiner(deriver, mission_in) if problem == Mission.name else Recombiner(deriver)


class _Individual:
    def __init__(self, derivation: ChoiceSequence) -> None:
        self.text, self.choices = derivation

    @cached_property
    def phrases(self) -> frozenset[str]:
        """Levels are compared by these, so that one is no further from another for having been moved along."""
        padded = f"\0{self.text}\0"
        return frozenset(padded[at : at + _PHRASE] for at in range(max(len(padded) - _PHRASE + 1, 1)))


class GrammarBreeder(Breeder):
    """A population is an array of objects."""

    crossover_rate = 0.3

    def __init__(self, recombiner: Recombiner, genome: Genome, limits: Limits) -> None:
        self._recombiner, self._genome, self._limits = recombiner, genome, limits

    def spawn(self, rng: ArrayRng, count: int) -> Genomes:
        return self._gathered(self._derive(rng, []) for _ in range(count))

    def cross(self, rng: ArrayRng, mothers: Genomes, fathers: Genomes) -> Genomes:
        return self._gathered(
            self._derive(rng, with_a_like_part(mother.choices, father.choices, *rng.random(2)))
            for mother, father in zip(mothers, fathers, strict=True)
        )

    def mutate(self, rng: ArrayRng, genomes: Genomes) -> Genomes:
        return self._gathered(self._mutant(rng, level) for level in genomes)

    def rows(self, genomes: Genomes) -> Genomes:
        texts = [level.text for level in genomes]
        self._limits.require("max_genes", len(texts) * max(map(len, texts)), "The number of genes in a population")
        return self._genome.read(texts, "grammar")

    def distances(self, ones: Genomes, others: Genomes) -> NDArray[np.float64]:
        pairs = ((one.phrases, other.phrases) for one, other in np.broadcast(ones, others))
        return np.array([len(one ^ other) / (len(one) + len(other)) for one, other in pairs])

    def store(self, genomes: Genomes) -> list[Stored]:
        return [[number for choice in level.choices for number in choice] for level in genomes]

    def restore(self, stored: Sequence[Stored], field: str) -> Genomes:
        return self._gathered(self._recombiner.derive(_choices(numbers, field), 0) for numbers in stored)

    def _mutant(self, rng: ArrayRng, level: _Individual) -> ChoiceSequence:
        for _ in range(_TRIES_TO_DIFFER):
            mutant = self._derive(rng, without_a_part(level.choices, float(rng.random())))
            if mutant.text != level.text:
                break
        return mutant

    def _derive(self, rng: ArrayRng, advice: list[Choice]) -> ChoiceSequence:
        return self._recombiner.derive(advice, int(rng.integers(_STREAMS)))

    def _gathered(self, derivations: Iterable[ChoiceSequence]) -> Genomes:
        levels = []
        for derivation in derivations:
            self._limits.require("max_cells", len(derivation.text), "The length of a result of the grammar")
            levels.append(_Individual(derivation))
        return np.array(levels, object)


def _choices(numbers: Stored, field: str) -> list[Choice]:
    if isinstance(numbers, str) or len(numbers) % _CHOICE:
        raise InvalidField.named(field, "It holds something that is no derivation.")
    return [Choice(*numbers[at : at + _CHOICE]) for at in range(0, len(numbers), _CHOICE)]
