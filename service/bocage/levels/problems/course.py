"""Side-scrolling levels with a letter for each slice, which suits a grammar."""

import numpy as np

from bocage.core.kernel_random import ArrayRng, PythonRng
from bocage.core.limits import Limits
from bocage.levels.genomes import BLANK, Genomes, Letters, Locks, locked
from bocage.levels.grid import scrollers
from bocage.levels.grid.grids import Numbers, Roles, Side
from bocage.levels.grid.legends import legend_of
from bocage.levels.problem import DefaultAxis, Preset, Range, Setup, Tile, TileMap, exactly
from bocage.levels.problems.scroller import PlayerOptions, Scroller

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


class CourseOptions(PlayerOptions):
    length: Side = 60
    """Slices. Under a grammar, each level has its own length."""


class Course(Scroller):
    name = "course"
    description = "A platformer level, as a letter for each slice. A pipe is two columns wide, and the rest are one."
    example = "____bbb__e__gg___p__e_p___123gg321___ggg__"
    options_model = CourseOptions
    operator_options = ("length",)
    tiles = tuple(
        map(Tile, _LETTERS, ["flat", "gap", "raised_1", "raised_2", "raised_3", "raised_4", "pipe", "enemy", "block"])
    )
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
        self.arcs, self.start = options.arcs(), options.start_in(length, _HEIGHT)

        self.targets = {"progress": exactly(1), "jumps": Range(3)}
        self.axes = DefaultAxis("jumps", 0, self.genome.length / 6), DefaultAxis("enemies", 0, self.genome.length / 8)
        self.cost = 2 * _HEIGHT * self.genome.length

    def spawn(self, rng: ArrayRng, count: int, locks: Locks | None = None) -> Genomes:
        random, length = rng.for_python(), self.genome.length
        roles = np.array([_stretch(random, 0, length, length) for _ in range(count)], np.uint8).reshape(count, length)
        return locked(self.legend.spelled(rng, roles), locks)

    def mutate(self, rng: ArrayRng, genomes: Genomes, locks: Locks | None = None) -> Genomes:
        """Writes one stretch anew, from flat ground to flat ground."""
        random, roles, length = rng.for_python(), self.legend.roles(genomes), genomes.shape[1]
        for course in roles:
            left = random.randrange(length)
            right = min(left + random.randint(4, 12), length)
            while left > 0 and course[left] != _FLAT:
                left -= 1
            while right < length and course[right - 1] != _FLAT:
                right += 1
            course[left:right] = _stretch(random, left, right, length)
        return locked(self.legend.spelled(rng, roles, genomes), locks)

    def tile_map(self, genes: Genomes, limits: Limits) -> TileMap:
        return TileMap(self.decoded(genes[None])[0][0], scrollers.TILES, "side")

    def decoded(self, genomes: Genomes) -> tuple[Roles, Numbers]:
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


def _stretch(random: PythonRng, left: int, right: int, length: int) -> list[int]:
    """Phrases with flat ground between them, and at both ends."""
    roles, end = [_FLAT] * max(_RUN_UP - left, 1), min(right - 1, length - _RUN_OUT) - left
    while len(roles) < end:
        fitting = (phrase for phrase in random.sample(_PHRASE_ROLES, 4) if len(roles) + len(phrase) <= end)
        roles += next(fitting, []) + [_FLAT] * random.randint(2, 4)
    return (roles + [_FLAT] * (right - left))[: right - left]
