"""Forts of loose blocks, which must stand until a cannon knocks out the targets inside."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng, PythonRng
from bocage.formats.drawing import Drawing
from bocage.levels.forts import measures
from bocage.levels.forts.pieces import GENES, MOST_PIECES, STONE, TARGET, Fort, Pieces, fort_of, read_fort
from bocage.levels.forts.shots import SHOTS, STEEPEST, CannonShot, SiegePhysics
from bocage.levels.forts.simulation import FortSimulation
from bocage.levels.genomes import Genomes, Locks
from bocage.levels.operators.siege import changed_fort, new_fort
from bocage.levels.pictures.forts import FortView
from bocage.levels.problem import DefaultAxis, Metrics, Options, Preset, Problem, Range, Setup, Solution, exactly
from bocage.levels.solvers.siege import Attempt, ShotSimulator, two_stages

_USUAL_PIECES, _USUAL_SIMULATIONS = 20, 1200
_COST_OF_A_PIECE = 650


class GivenShot(Options):
    angle: Annotated[float, Field(ge=0, le=STEEPEST, strict=True)]
    speed: Annotated[float, Field(gt=0, strict=True)]
    boost: Annotated[float, Field(ge=0, le=1000, strict=True)]


class SiegeOptions(SiegePhysics):
    max_pieces: Annotated[int, Field(ge=4, le=MOST_PIECES)] = 40
    """Blocks and targets that breeding may put in one fort."""
    shots: Annotated[list[GivenShot], Field(min_length=1, max_length=SHOTS)] | None = None
    """The `moves` of a `solve`, or your own, to fire in place of a search."""


class Siege(Problem):
    name = "siege"
    description = "A fort to knock down in three shots. DNA is `kind x y w h` for each block, stone, roof or target."
    example = (
        "stone -1 0.8 0.5 1.6/target 0 0.35 0.7 0.7/stone 1 0.8 0.5 1.6/stone 0 1.75 2.8 0.3/"
        "block -1 2.7 0.3 1.6/block 1 2.7 0.3 1.6/block 0 3.65 2.6 0.3/roof 0 4.4 2.6 1.2/"
        "block 3 0.9 0.3 1.8/target 4 0.35 0.7 0.7/block 5 0.9 0.3 1.8/block 4 1.95 2.6 0.3/roof 4 2.6 2.6 1"
    )
    options_model = SiegeOptions
    operator_options = ("max_pieces",)
    metrics = {
        "stands": "1 if no pieces overlap and, with no shot fired, none moves by 10 cm. Else 0.",
        "blocks": "Pieces that are not targets.",
        "targets": "Targets.",
        "covered": "Targets that have a block over their middle.",
        "height": "Metres from the ground to the highest point.",
        "width": "Metres from the left edge to the right.",
        "towers": "Parts that have open sky between them.",
        "stone": "The share of the blocks that are stone.",
        "overlaps": "Pairs of pieces that are inside one another, and pieces that are in the ground.",
    }
    presets = {
        "keep": Preset("One tall tower.", {"towers": exactly(1), "height": Range(8), "blocks": Range(10, 20)}),
        "castle": Preset(
            "Towers behind towers, which three shots may not clear.",
            {"towers": Range(4), "height": Range(7), "blocks": Range(24, 34), "covered": Range(4)},
        ),
    }

    genome: Pieces

    def __init__(self, setup: Setup) -> None:
        self.options = options = setup.read(SiegeOptions)
        self.given_shots = [CannonShot(shot.angle, shot.speed, shot.boost) for shot in options.shots or ()]
        for number, shot in enumerate(self.given_shots):
            if shot.speed > options.max_speed:
                message = f"It is {shot.speed:g}, and `max_speed` is {options.max_speed:g}."
                raise InvalidField.named(f"options.shots.{number}.speed", message)
        pieces = 0 if setup.sample is None or setup.field == "fixed" else len(read_fort(setup.sample, setup.field))
        self.genome = Pieces(GENES * max(options.max_pieces, pieces))
        setup.limits.require("max_cells", self.genome.length, "The number of genes in a fort")
        self._key, self._limits = setup.key, setup.limits
        self._stands: Callable[[Fort], float] = lru_cache(1024)(lambda fort: _stands(fort, options))
        self.usual_nodes = min(affordable(_USUAL_SIMULATIONS, pieces), setup.limits.max_simulations)

        self.targets = {"stands": exactly(1), "blocks": Range(8, 15), "covered": Range(2)}
        self.axes = DefaultAxis("height", 2, 10), DefaultAxis("width", 2, 14)
        self.cost = int(_COST_OF_A_PIECE * self.genome.room**1.5)

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        forts, metrics = [*map(fort_of, genomes)], _MEASURES | {"stands": self._stands}
        return {name: np.array([metrics[name](fort) for fort in forts], float) for name in metrics if name in wanted}

    def spawn(self, rng: ArrayRng, count: int, locks: Locks | None = None) -> Genomes:
        random = rng.for_python()
        return self.genome.packed(new_fort(random, self.genome.room) for _ in range(count))

    def mutate(self, rng: ArrayRng, genomes: Genomes, locks: Locks | None = None) -> Genomes:
        random = rng.for_python()
        return self.genome.packed(changed_fort(random, fort_of(genes), self.genome.room) for genes in genomes)

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        self._limits.require("max_simulations", max_nodes, "`max_nodes`")
        attempt = self.attack(ShotSimulator(self.siege(genes)), PythonRng(self._key), max_nodes)
        moves = moves_of(attempt.shots)
        if attempt.targets_left:
            extra = {"targets_left": len(attempt.targets_left), "best_attempt": moves}
            return Solution("unknown", attempt.simulations, optimal=False, extra=extra)
        return Solution("solved", attempt.simulations, moves, optimal=False, extra={"targets_left": 0})

    def drawing(self, genes: Genomes, solution: Solution | None) -> Drawing:
        siege = FortSimulation(fort_of(genes), self.options)
        shots = shots_of(solution.moves or solution.extra["best_attempt"]) if solution else []
        return FortView(siege, [outcome.flight for outcome in siege.volley(shots)]).plan()

    def attack(self, simulator: ShotSimulator, random: PythonRng, budget: int, length: int = SHOTS) -> Attempt:
        """By the shots that the options give, or else by a search."""
        if self.given_shots:
            return simulator.last_of(tuple(self.given_shots[:length]), budget)
        return simulator.best_of(two_stages(simulator, random, length), budget)

    def siege(self, genes: Genomes) -> FortSimulation:
        """Refuses a fort that cannot be shot at."""
        fort = fort_of(genes)
        for one, other in measures.overlaps(fort):
            fault = (
                f"Piece {one + 1} is in the ground" if other is None else f"Pieces {one + 1} and {other + 1} overlap"
            )
            raise InvalidField.named("dna", f"{fault}. `x` and `y` are a piece's centre, and the ground is at 0.")
        if not _count(fort, TARGET):
            raise InvalidField.named("dna", "It has no target. Add one, as in `target 0 0.35 0.7 0.7`.")
        if not self._stands(fort):
            raise InvalidField.named("dna", "It falls before any shot. Rest each piece on the ground or on others.")
        return FortSimulation(fort, self.options)


def affordable(simulations: int, pieces: int) -> int:
    """As many simulations of this fort as take no longer than so many of a usual one. Large heaps settle slowly."""
    return max(int(simulations / max(pieces / _USUAL_PIECES, 1) ** 1.5), 1)


def moves_of(shots: Sequence[CannonShot]) -> list[dict[str, float]]:
    return [shot._asdict() for shot in shots]


def shots_of(moves: str | list[dict[str, float]]) -> list[CannonShot]:
    assert not isinstance(moves, str)
    return [CannonShot(**move) for move in moves]


def _stands(fort: Fort, physics: SiegePhysics) -> bool:
    return not any(measures.overlaps(fort)) and FortSimulation(fort, physics).stands()


def _count(fort: Fort, kind: int) -> int:
    return sum(piece.kind == kind for piece in fort)


_MEASURES: dict[str, Callable[[Fort], float]] = {
    "blocks": lambda fort: len(fort) - _count(fort, TARGET),
    "targets": lambda fort: _count(fort, TARGET),
    "covered": lambda fort: sum(piece.kind == TARGET and measures.is_covered(piece, fort) for piece in fort),
    "height": lambda fort: round(measures.height(fort), 3),
    "width": lambda fort: round(float(np.ptp(measures.span(fort))), 3),
    "towers": lambda fort: len(measures.towers_of(fort)),
    "stone": lambda fort: round(_count(fort, STONE) / max(len(fort) - _count(fort, TARGET), 1), 3),
    "overlaps": lambda fort: len([*measures.overlaps(fort)]),
}
