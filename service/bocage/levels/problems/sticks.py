"""The game of sticks, which is Nim with a limit on what a move takes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.formats.drawing import Drawing
from bocage.levels.games.game import LOSS, WIN
from bocage.levels.games.piles import MOST_PILES, PileGame, largest_pile
from bocage.levels.genomes import Genome, Genomes, Kind, whole_numbers
from bocage.levels.pictures.games import draw_piles, draw_piles_heat
from bocage.levels.problem import DefaultAxis, Metrics, Options, Preset, Range, Setup, exactly
from bocage.levels.problems.game import GameProblem


class SticksOptions(Options):
    take: int = Field(default=3, ge=1, le=1_000_000)
    """The most sticks that a move takes."""
    piles: int = Field(default=3, ge=1, le=MOST_PILES)
    """How many piles there are."""
    largest: int = Field(default=12, ge=1, le=largest_pile(MOST_PILES))
    """The largest pile that breeding makes."""


@dataclass(frozen=True)
class PileSizes(Genome):
    """Each gene is an `int32`."""

    kind: ClassVar[Kind] = "sequence"
    length: int
    usable: int
    """Breeding writes the sizes below this."""

    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes:
        return np.array([self._sizes(dna, field) for dna in dnas], np.int32)

    def write(self, genes: Genomes) -> str:
        return " ".join(map(str, genes.tolist()))

    def random(self, rng: ArrayRng, count: int) -> Genomes:
        return np.asarray(rng.integers(1, self.usable, (count, self.length), np.int32))

    def _sizes(self, dna: str, field: str) -> list[int]:
        if len(words := dna.split()) != self.length:
            raise InvalidField.named(field, f"It has {len(words):,} piles, and a level has {self.length}.")
        most = largest_pile(self.length)
        rule = f"Piles are whole numbers from 0 to {most}, with spaces between them."
        return whole_numbers(dna, words, range(most + 1), field, "Pile", rule)


class Sticks(GameProblem):
    name = "sticks"
    description = "Two players take sticks from one pile at a time, and the last stick wins. DNA is the piles' sizes."
    example = "3 5 7"
    options_model = SticksOptions
    operator_options = ("largest",)
    metrics = {
        "value": "With best play, 1 if the side to move wins, and -1 if it loses.",
        "winning_moves": "Moves that win, of those that the side to move has.",
        "choices": "Moves that it has.",
        "sticks": "Sticks in all the piles.",
        "smallest": "Sticks in the smallest pile.",
        "twins": "Piles that have the size of an earlier one. A player can cancel a pair by copying moves.",
    }
    presets = {
        "nim": Preset(
            "A move may take a whole pile, and just one first move wins.",
            {"winning_moves": exactly(1), "twins": exactly(0)},
            {"take": largest_pile(1)},
        ),
        "trap": Preset("Whoever starts loses, and not by being copied.", {"value": exactly(LOSS), "twins": exactly(0)}),
    }

    def __init__(self, setup: Setup) -> None:
        self.options = setup.read(SticksOptions)
        piles = self.options.piles
        if setup.sample is not None:
            piles = setup.size("piles", piles, len(setup.sample.split()))
        if piles > MOST_PILES:
            raise InvalidField.named(setup.field, f"It has {piles:,} piles, and may have {MOST_PILES}.")
        setup.limits.require("max_cells", piles, "The number of piles")
        self.genome = PileSizes(piles, self.options.largest + 1)

        self.targets = {"smallest": Range(1)}
        most = piles * self.options.largest
        self.axes = DefaultAxis("sticks", piles, most + 1), DefaultAxis("winning_moves", 0, piles + 1)

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        """Sprague and Grundy's theory needs no search: a position is lost where its piles' remainders cancel in XOR."""
        take = self.options.take
        remainders = genomes % (take + 1)
        surplus = np.bitwise_xor.reduce(remainders, axis=1, keepdims=True)
        needed = remainders ^ surplus
        to_take = (remainders - needed) % (take + 1)
        return {
            "value": np.where(surplus[:, 0], WIN, LOSS),
            "winning_moves": ((needed <= take) & (to_take > 0) & (to_take <= genomes)).sum(axis=1),
            "choices": np.minimum(genomes, take).sum(axis=1),
            "sticks": genomes.sum(axis=1),
            "smallest": genomes.min(axis=1),
            "twins": (np.diff(np.sort(genomes)) == 0).sum(axis=1),
        }

    def game(self, genes: Genomes) -> PileGame:
        return PileGame(genes.tolist(), self.options.take)

    def draw_game(self, genes: Genomes, moves: Sequence[Sequence[int]]) -> Drawing:
        return draw_piles(genes.tolist(), moves)

    def draw_heat(self, genes: Genomes, counts: NDArray[np.int64]) -> Drawing:
        return draw_piles_heat(genes.tolist(), counts)
