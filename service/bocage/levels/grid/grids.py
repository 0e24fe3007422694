"""What the problems whose DNA is a grid of tiles share."""

from abc import abstractmethod
from collections.abc import Collection
from statistics import mode
from typing import Annotated, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from bocage.core.diagnostics import TOP
from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import Limits
from bocage.levels.genomes import Genomes, Grid, Locks, locked, rows_of, starts_of
from bocage.levels.grid.legends import legend_of
from bocage.levels.mistakes import tile_mistake
from bocage.levels.problem import USUAL_NODES, Metrics, Problem, Setup, TileMap

Roles: TypeAlias = NDArray[np.uint8]
"""(levels, rows, columns), or one level of them: each cell's index in the problem's `tiles`."""
Mask: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[np.int32]

Side = Annotated[int, Field(ge=1, le=2**31)]

WALL, FLOOR = 0, 1
"""The first two roles of every problem that is seen from above."""
MOVES = "udlr7913"
"""In the order of `steps_of`. A diagonal is named by its place on a numeric keypad."""


class GridProblem(Problem):
    """Its measures and operators see roles, whatever letters the game has for them."""

    symmetries: ClassVar[tuple[str, ...]] = ("left_right", "top_bottom")
    is_xsb: ClassVar[bool] = False
    """As in Sokoban files: a short row ends in wall, `-` and `_` are floor, `3#` is `###`, and `|` ends a row."""
    view: ClassVar[Literal["above", "side", "board"]] = "above"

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
        self.width, self.height, self.terrain = width, height, legend.terrain

    def roles(self, genomes: Genomes) -> Roles:
        return self.legend.roles(genomes).reshape(-1, self.height, self.width)

    def tile_map(self, genes: Genomes, limits: Limits) -> TileMap:
        return TileMap(genes.reshape(self.height, self.width), self.legend.tiles, self.view)

    def spawn(self, rng: ArrayRng, count: int, locks: Locks | None = None) -> Genomes:
        blank = np.zeros((count, self.genome.length), np.uint8)
        levels = self.roles(locked(blank, locks))
        self.build(rng, levels, self._free(locks))
        return locked(self.legend.spelled(rng, levels.reshape(blank.shape)), locks)

    def mutate(self, rng: ArrayRng, genomes: Genomes, locks: Locks | None = None) -> Genomes:
        levels = self.roles(genomes)
        self.alter(rng, levels, self._free(locks))
        return locked(self.legend.spelled(rng, levels.reshape(genomes.shape), genomes), locks)

    @abstractmethod
    def build(self, rng: ArrayRng, levels: Roles, free: Mask) -> None:
        """Fills in levels whose free cells all have the first role."""

    @abstractmethod
    def alter(self, rng: ArrayRng, levels: Roles, free: Mask) -> None:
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
        return tile_mistake("dna", start[0], y + 1, x + 1, message)

    def _free(self, locks: Locks | None) -> Mask:
        return (~locks.mask if locks else np.ones(self.genome.length, np.bool_)).reshape(self.height, self.width)


class SearchedProblem(GridProblem):
    """Some of its metrics come from a search, which goes less far for an estimate."""

    def limit_search(self, setup: Setup, given: int | None, quick: int) -> None:
        """A level is measured as far as a solver goes, unless a number of states is given."""
        if given is not None:
            setup.limits.require("max_nodes", given, "`options.search_nodes`")
        self.quick_nodes, self.nodes = (given or min(usual, setup.limits.max_nodes) for usual in (quick, USUAL_NODES))

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return self.search(self.roles(genomes), wanted, self.nodes, np.nan)

    def estimate(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return self.search(self.roles(genomes), wanted, self.quick_nodes, 0)

    @abstractmethod
    def search(self, levels: Roles, wanted: Collection[str], nodes: int, unknown: float) -> Metrics:
        """`unknown` may stand for a metric whose search ran out of states."""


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


def moves_along(cells: ArrayLike, width: int, are_pushes: Mask | bool = False) -> str:
    """A letter for each step from one cell of a walled level to the next. A push is a capital."""
    moves = (np.diff(cells)[:, None] == steps_of(width, diagonal=True)).argmax(axis=1) + len(MOVES) * are_pushes
    return bytes(np.frombuffer((MOVES + MOVES.upper()).encode(), np.uint8)[moves]).decode()


def trail_of(cells: list[int], width: int) -> tuple[tuple[int, int], ...]:
    """The column and row of each of these cells of a walled level."""
    return tuple((cell % (width + 2) - 1, cell // (width + 2) - 1) for cell in cells)
