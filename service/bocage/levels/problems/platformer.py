"""Side-scrolling levels, in the tiles of the Video Game Level Corpus."""

from collections.abc import Collection

import numpy as np

from bocage.core.errors import InvalidField
from bocage.levels import scrollers
from bocage.levels.draws import Draws
from bocage.levels.features import alter_scrollers, build_scrollers
from bocage.levels.genomes import Genomes
from bocage.levels.grids import GridProblem, Mask, Roles, Side
from bocage.levels.problem import Axis, Metrics, Preset, Range, Setup, Solution, exactly
from bocage.levels.solvers import platformer


class PlatformerOptions(scrollers.PlayerOptions):
    width: Side = 100
    """Columns."""
    height: Side = 14
    """Rows."""


class Platformer(GridProblem):
    name = "platformer"
    description = "Run and jump from the left to the last column. The bottom row is death."
    example = "/".join(
        [
            *["-" * 64] * 4,
            "-------S?S------------------------oo----------------------------",
            "-------------------------X--------------------------------------",
            "-------------<>---------XX-----------------<>---------------B---",
            "---------E---[]--E-----XXX----E------------[]---E-----------b---",
            "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX--XXXXXXXXXXXXXXX---XXXXXXXXXX",
        ]
    )
    options_model = PlatformerOptions
    tiles = scrollers.TILES
    metrics = scrollers.METRICS
    symmetries = ()
    view = "side"
    presets = {
        "gentle": Preset(
            "A first level: two gaps, few enemies, and plenty to collect.",
            {"gaps": exactly(2), "enemies": Range(3, 4), "jumps": Range(4, 7), "coins": Range(10), "blocks": Range(12)},
        ),
        "athletic": Preset("Gap after gap.", {"gaps": Range(7, 10), "jumps": Range(10), "ground": Range(0.65)}),
        "gauntlet": Preset("Pipes, and enemies between them.", {"enemies": Range(10, 16), "pipes": Range(6)}),
    }

    def __init__(self, setup: Setup) -> None:
        options = setup.read(PlatformerOptions)
        self.lay_out(setup, options.width, options.height)
        if self.height < 2:
            field = "options.height" if setup.sample is None else setup.field
            raise InvalidField.named(field, "A level needs two rows or more, as the bottom one is death.")
        self.arcs = options.arcs()

    @property
    def targets(self) -> dict[str, Range]:
        """The counts are for 100 columns, and follow the width."""

        def scaled(count: int) -> int:
            return round(count * self.width / 100)

        return {
            "progress": exactly(1),
            "jumps": Range(scaled(5)),
            "gaps": Range(scaled(2), scaled(8)),
            "enemies": Range(scaled(3), scaled(12)),
            "floating_enemies": exactly(0),
            "broken_pipes": exactly(0),
            "ground": Range(0.8),
            "clutter": Range(max=0.15),
        }

    @property
    def axes(self) -> tuple[Axis, ...]:
        return Axis("jumps", 0, self.width / 6), Axis("enemies", 0, self.width / 7)

    @property
    def cost(self) -> int:
        return 3000 + 2 * self.genome.length

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        widths = np.full(len(genomes), self.width, np.int32)
        return scrollers.measure_scrollers(self.roles(genomes), widths, self.arcs, wanted)

    def build(self, rng: Draws, levels: Roles, free: Mask) -> None:
        build_scrollers(rng, levels, free)

    def alter(self, rng: Draws, levels: Roles, free: Mask) -> None:
        alter_scrollers(rng, levels, free)

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        return platformer.solve(scrollers.solid_of(self.roles(genes)[0]), self.arcs, max_nodes)
