"""Side-scrolling levels, in the tiles of the Video Game Level Corpus."""

import numpy as np

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.levels.genomes import Genomes, Locks
from bocage.levels.grid import scrollers
from bocage.levels.grid.grids import GridProblem, Numbers, Roles, Side
from bocage.levels.operators.platformer import alter_scrollers, build_scrollers
from bocage.levels.problem import DefaultAxis, Preset, Range, Setup, TileMap, exactly
from bocage.levels.problems.scroller import PlayerOptions, Scroller


class PlatformerOptions(PlayerOptions):
    width: Side = 100
    """Columns."""
    height: Side = 14
    """Rows."""


class Platformer(GridProblem, Scroller):
    name = "platformer"
    description = "Run and jump from the left, and land in the last column. The bottom row is death."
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
    symmetries = ()
    view = "side"
    build, alter = staticmethod(build_scrollers), staticmethod(alter_scrollers)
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
        legend = {letter: role for letter, role in setup.legend.items() if role != "start" or len(letter) != 1}
        marks = {*scrollers.START_MARKS, *setup.legend}.difference(legend).intersection(setup.sample or "")
        # A mark is a letter only of a level that has it, and breeding never writes one.
        self.lay_out(setup._replace(legend=legend), options.width, options.height, "".join(sorted(marks)))
        self._marks = [self.legend.alphabet.index(mark) for mark in marks]
        if self.height < 2:
            field = "options.height" if setup.sample is None else setup.field
            raise InvalidField.named(field, "A level needs two rows or more, as the bottom one is death.")
        self.arcs, self.start = options.arcs(), options.start_in(self.width, self.height)
        if marks and self.start:
            raise InvalidField.named("options.start", f"The level has a start of its own, `{min(marks)}`.")
        if marks and setup.field == "dna":
            genes = self.genome.read([setup.sample or ""])[0]
            self.locks = Locks(np.isin(genes, self._marks), genes * np.isin(genes, self._marks))
            if len(found := np.argwhere(self.locks.mask.reshape(self.height, self.width))) > 1:
                raise self.mistake_at(found[1], "It has a second start.")

        # The counts are for 100 columns, and follow the width.
        def scaled(count: int) -> int:
            return round(count * self.width / 100)

        self.targets = {
            "progress": exactly(1),
            "jumps": Range(scaled(5)),
            "gaps": Range(scaled(2), scaled(8)),
            "enemies": Range(scaled(3), scaled(12)),
            "floating_enemies": exactly(0),
            "broken_pipes": exactly(0),
            "ground": Range(0.8),
            "clutter": Range(max=0.15),
        }
        self.axes = DefaultAxis("jumps", 0, self.width / 6), DefaultAxis("enemies", 0, self.width / 7)
        self.cost = 3000 + 2 * self.genome.length

    def decoded(self, genomes: Genomes) -> tuple[Roles, Numbers]:
        return self.roles(genomes), np.full(len(genomes), self.width, np.int32)

    def tile_map(self, genes: Genomes, limits: Limits) -> TileMap:
        level = super().tile_map(genes, limits)
        tiles = [tile._replace(role="start") if gene in self._marks else tile for gene, tile in enumerate(level.tiles)]
        return level._replace(tiles=tiles)

    def starts(self, genomes: Genomes, width: int) -> Numbers:
        starts = super().starts(genomes, width)
        if not self._marks:
            return starts
        is_mark = np.isin(genomes, self._marks)
        return np.where(is_mark.any(axis=1), is_mark.argmax(axis=1), starts).astype(np.int32)
