"""Side-scrolling levels with a letter for each slice, which suits a grammar."""

from collections.abc import Collection
from random import Random

import numpy as np

from bocage.core.limits import Limits
from bocage.levels.dice import random_from
from bocage.levels.draws import Draws
from bocage.levels.genomes import BLANK, Genomes, Letters, Locks
from bocage.levels.grid import scrollers
from bocage.levels.grid.grids import Numbers, Roles, Side
from bocage.levels.grid.legends import legend_of
from bocage.levels.problem import Axis, Metrics, Preset, Problem, Range, Setup, Solution, Tile, TileMap, exactly
from bocage.levels.solvers import platformer

_HEIGHT = 14
_LETTERS = "_g1234peb"
_FLAT, _PIPE = _LETTERS.index("_"), _LETTERS.index("p")
# Each role's column from the bottom up. Then come a pipe's right half, and the nothing that fills out a short level.
_SLICES = ["X", "-", "XX", "XXX", "XXXX", "XXXXX", "X[<", "XE", "X---Q", "X]>", "-"]
_COLUMNS = scrollers.sketch(*(column.ljust(_HEIGHT, "-")[::-1] for column in _SLICES))
_PIPE_RIGHT, _NOTHING = len(_LETTERS), len(_LETTERS) + 1

_PHRASES = "gg ggg gggg gg_gg p p p__e_p e e_e b bbb b_b_b 111 1222 1234 12321 123gg321 22gg22 11gg33 1122211"
_PHRASE_ROLES = [[*map(_LETTERS.index, phrase)] for phrase in _PHRASES.split()]
_RUN_UP, _RUN_OUT = 4, 2


class CourseOptions(scrollers.PlayerOptions):
    length: Side = 60
    """Slices. Under a grammar, each level has its own length."""


class Course(Problem):
    name = "course"
    description = "A platformer level, as a letter for each slice. A pipe is two columns wide, and the rest are one."
    example = "____bbb__e__gg___p__e_p___123gg321___ggg__"
    options_model = CourseOptions
    operator_options = ("length",)
    tiles = tuple(
        map(Tile, _LETTERS, ["flat", "gap", "raised_1", "raised_2", "raised_3", "raised_4", "pipe", "enemy", "block"])
    )
    metrics = scrollers.METRICS
    has_operators = True
    symmetries = ("left_right",)
    presets = {
        "gentle": Preset(
            "Few hazards, and blocks to hit.", {"gaps": Range(1, 2), "enemies": Range(1, 2), "blocks": Range(5)}
        ),
        "athletic": Preset("Gap after gap.", {"gaps": Range(6), "jumps": Range(6)}),
    }

    genome: Letters

    def __init__(self, setup: Setup) -> None:
        options = setup.read(CourseOptions)
        length = options.length
        if setup.sample is not None:
            sampled = len(setup.sample.rstrip("\r\n"))
            length = setup.size("length", sampled if setup.field == "grammar" else length, sampled)
        self._limits = setup.limits
        self._require_room(length)
        self.legend = legend_of(self.tiles, setup.legend)
        self.genome = Letters(length, self.legend.alphabet, self.legend.usable)
        self.arcs, self._start = options.arcs(), options.start_in(length, _HEIGHT)

    @property
    def targets(self) -> dict[str, Range]:
        return {"progress": exactly(1), "jumps": Range(3)}

    @property
    def axes(self) -> tuple[Axis, ...]:
        return Axis("jumps", 0, self.genome.length / 6), Axis("enemies", 0, self.genome.length / 8)

    @property
    def cost(self) -> int:
        return 2 * _HEIGHT * self.genome.length

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        levels, widths = self._decoded(genomes)
        return scrollers.measure_scrollers(levels, widths, scrollers.starts_of(levels, self._start), self.arcs, wanted)

    def spawn(self, rng: Draws, count: int, locks: Locks | None = None) -> Genomes:
        random, length = random_from(rng), self.genome.length
        roles = np.array([_stretch(random, 0, length, length) for _ in range(count)], np.uint8).reshape(count, length)
        genomes = self.legend.spelled(rng, roles)
        return locks.imposed(genomes) if locks else genomes

    def mutate(self, rng: Draws, genomes: Genomes, locks: Locks | None = None) -> Genomes:
        """Writes one stretch anew, from flat ground to flat ground."""
        random, roles, length = random_from(rng), self.legend.roles(genomes), genomes.shape[1]
        for course in roles:
            left = random.randrange(length)
            right = min(left + random.randint(4, 12), length)
            while left > 0 and course[left] != _FLAT:
                left -= 1
            while right < length and course[right - 1] != _FLAT:
                right += 1
            course[left:right] = _stretch(random, left, right, length)
        genomes = self.legend.spelled(rng, roles, genomes)
        return locks.imposed(genomes) if locks else genomes

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        roles, start = self.stage(genes)
        return platformer.solve(scrollers.solid_of(roles), start, self.arcs, max_nodes)

    def stage(self, genes: Genomes) -> tuple[Roles, int]:
        """One level, and the cell in which its player starts."""
        levels, _ = self._decoded(genes[None])
        start = int(scrollers.starts_of(levels, self._start)[0])
        return levels[0], scrollers.start_of(scrollers.solid_of(levels[0]), start)

    def tile_map(self, genes: Genomes, limits: Limits) -> TileMap:
        return TileMap(self._decoded(genes[None])[0][0], scrollers.TILES, "side")

    def _decoded(self, genomes: Genomes) -> tuple[Roles, Numbers]:
        """The platformer levels, and the width of each."""
        self._require_room(genomes.shape[1])
        roles = self.legend.roles(genomes)
        spans = (roles != BLANK).astype(np.int32) + (roles == _PIPE)
        ends = spans.cumsum(axis=1)
        slices = np.full((len(roles), ends.max(initial=1)), _NOTHING)
        level, place = np.nonzero(spans)
        slices[level, ends[level, place] - 1] = _PIPE_RIGHT
        slices[level, (ends - spans)[level, place]] = roles[level, place]
        return np.ascontiguousarray(_COLUMNS[slices].transpose(0, 2, 1)), ends[:, -1].astype(np.int32)

    def _require_room(self, length: int) -> None:
        self._limits.require("max_cells", length * _HEIGHT, f"The number of cells in {length:,} slices")


def _stretch(random: Random, left: int, right: int, length: int) -> list[int]:
    """Phrases with flat ground between them, and at both ends."""
    roles, end = [_FLAT] * max(_RUN_UP - left, 1), min(right - 1, length - _RUN_OUT) - left
    while len(roles) < end:
        fitting = (phrase for phrase in random.sample(_PHRASE_ROLES, 4) if len(roles) + len(phrase) <= end)
        roles += next(fitting, []) + [_FLAT] * random.randint(2, 4)
    return (roles + [_FLAT] * (right - left))[: right - left]
