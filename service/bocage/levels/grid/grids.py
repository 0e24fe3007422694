"""What the problems whose DNA is a grid of tiles share."""

from abc import abstractmethod
from statistics import mode
from typing import Annotated, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bocage.core.diagnostics import TOP, Place
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.levels.draws import Draws
from bocage.levels.genomes import Genomes, Grid, Locks, rows_of, starts_of
from bocage.levels.grid.legends import legend_of
from bocage.levels.mistakes import mistake
from bocage.levels.problem import Problem, Setup, TileMap

Roles: TypeAlias = NDArray[np.uint8]
"""(levels, rows, columns), or one level of them: each cell's index in the problem's `tiles`."""
Mask: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int32]

Side = Annotated[int, Field(ge=1, le=2**31)]

WALL, FLOOR = 0, 1
"""The first two roles of every problem that is seen from above."""


class GridProblem(Problem):
    """Its measures and operators see roles, whatever letters the game has for them."""

    has_operators = True
    symmetries: ClassVar[tuple[str, ...]] = ("left_right", "top_bottom")
    is_xsb: ClassVar[bool] = False
    """As in Sokoban files: a short row ends in wall, `-` and `_` are floor, `3#` is `###`, and `|` ends a row."""
    view: ClassVar[Literal["above", "side"]] = "above"

    genome: Grid

    def lay_out(self, setup: Setup, width: int, height: int, other_floors: str = "") -> None:
        self.legend = legend = legend_of(self.tiles, setup.legend, other_floors + "-_" * self.is_xsb)
        self._sample = setup.sample or ""
        if setup.sample is not None:
            setup.limits.require("max_cells", len(setup.sample) // 3, f"A third of the length of `{setup.field}`")
            rows = rows_of(setup.sample, legend.alphabet, self.is_xsb)
            width = setup.size("width", width, max(map(len, rows)) if self.is_xsb else mode(map(len, rows)))
            height = setup.size("height", height, len(rows))
        setup.limits.require("max_cells", width * height, f"The number of cells in {width:,} x {height:,}")
        filler = legend.alphabet[0] if self.is_xsb else ""
        self.genome = Grid(width * height, legend.alphabet, legend.usable, width, height, filler, self.is_xsb)
        self.width, self.height = width, height

    @property
    def terrain(self) -> NDArray[np.uint8]:
        return self.legend.terrain

    def roles(self, genomes: Genomes) -> Roles:
        return self.legend.roles(genomes).reshape(-1, self.height, self.width)

    def tile_map(self, genes: Genomes, limits: Limits) -> TileMap:
        return TileMap(genes.reshape(self.height, self.width), self.legend.tiles, self.view)

    def spawn(self, rng: Draws, count: int, locks: Locks | None = None) -> Genomes:
        blank = np.zeros((count, self.genome.length), np.uint8)
        levels = self.roles(locks.imposed(blank) if locks else blank)
        self.build(rng, levels, self._free(locks))
        genomes = self.legend.spelled(rng, levels.reshape(blank.shape))
        return locks.imposed(genomes) if locks else genomes

    def mutate(self, rng: Draws, genomes: Genomes, locks: Locks | None = None) -> Genomes:
        levels = self.roles(genomes)
        self.alter(rng, levels, self._free(locks))
        genomes = self.legend.spelled(rng, levels.reshape(genomes.shape), genomes)
        return locks.imposed(genomes) if locks else genomes

    @abstractmethod
    def build(self, rng: Draws, levels: Roles, free: Mask) -> None:
        """Fills in levels whose free cells all have the first role."""

    @abstractmethod
    def alter(self, rng: Draws, levels: Roles, free: Mask) -> None:
        """Makes one change to each level, among its free cells."""

    def require_one(self, cells: Mask, role: int, purpose: str) -> None:
        found = np.argwhere(cells)
        message = (
            f"To be {purpose}, it needs one {self.tiles[role].role} (`{self.legend.alphabet[role]}`), "
            f"and it has {len(found)}."
        )
        if len(found) > 1:
            raise self.mistake_at(found[1], message)
        if not len(found):
            raise InvalidField.named("dna", message)

    def mistake_at(self, cell: NDArray[np.intp], message: str) -> InvalidField:
        y, x = cell.tolist()
        start = [*starts_of(self._sample, rows_of(self._sample, self.genome.alphabet))][y : y + 1] or [TOP]
        place = Place(start[0].line, start[0].column + x)
        return mistake("dna", place, message, f"Row {y + 1}, column {x + 1}:", row=y + 1, column=x + 1)

    def _free(self, locks: Locks | None) -> Mask:
        return (~locks.mask if locks else np.ones(self.genome.length, np.bool_)).reshape(self.height, self.width)


def walled(levels: Roles) -> Roles:
    """Each level inside its implied wall, as one row, so that a step is an offset that needs no check."""
    count, height, width = levels.shape
    padded = np.zeros((count, height + 2, width + 2), np.uint8)
    padded[:, 1:-1, 1:-1] = levels
    return padded.reshape(count, (height + 2) * (width + 2))


def steps_of(width: int, diagonal: bool = False) -> Numbers:
    """The offsets in a walled level: up, down, left, right, and then the diagonals."""
    row = width + 2
    return np.array([-row, row, -1, 1, -row - 1, -row + 1, row - 1, row + 1][: 8 if diagonal else 4], np.int32)


def counts_of(levels: Roles, *roles: int) -> Numbers:
    """How many cells of each level have one of these roles."""
    counts: Numbers = np.sum([(levels == role).sum(axis=(1, 2)) for role in roles], axis=0, dtype=np.int32)
    return counts


def trail_of(cells: list[int], width: int) -> tuple[tuple[int, int], ...]:
    """The column and row of each of these cells of a walled level."""
    return tuple((cell % (width + 2) - 1, cell // (width + 2) - 1) for cell in cells)
