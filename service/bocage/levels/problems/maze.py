"""Mazes. The default targets are the pass rule of the PCG Benchmark's binary problem (Khalifa and others, 2025)."""

from collections.abc import Collection
from itertools import pairwise

from pydantic import Field

from bocage.levels.draws import Draws
from bocage.levels.genomes import Genomes
from bocage.levels.grid.floors import SHAPE_METRICS, longest_trail, shapes_of, spans_of
from bocage.levels.grid.grids import GridProblem, Mask, Roles, Side
from bocage.levels.operators.joining import join_regions
from bocage.levels.operators.maze import alter_mazes, dig_mazes
from bocage.levels.problem import Axis, Metrics, Options, Preset, Range, Setup, Solution, Tile, exactly

_MOVES = {(0, -1): "u", (0, 1): "d", (-1, 0): "l", (1, 0): "r", (-1, -1): "7", (1, -1): "9", (-1, 1): "1", (1, 1): "3"}


class MazeOptions(Options):
    width: Side = 14
    """Columns."""
    height: Side = 14
    """Rows."""
    diagonal: bool = False
    """Whether a step may be diagonal."""
    chambers: int = Field(default=0, ge=0, le=1000)
    """How many open chambers a maze has at least. The default targets follow it."""


class Maze(GridProblem):
    name = "maze"
    description = "Walls and floor, in one piece, with a long way from end to end."
    example = "......./.#####./.#...#./.#.#.#./.#.#.../.#.####/.#....."
    options_model = MazeOptions
    estimated = frozenset({"path"})
    tiles = (Tile("#", "wall"), Tile(".", "floor"))
    metrics = {
        "regions": "Separate areas of floor.",
        "path": "Steps in the longest shortest path between two cells.",
        **SHAPE_METRICS,
    }
    presets = {
        "labyrinth": Preset(
            "Long winding corridors, with few side turnings.",
            {"path / (width * height)": Range(0.42), "room_share": exactly(0), "specks": exactly(0)},
        ),
        "branching": Preset(
            "Many forks and dead ends.",
            {"dead_ends / (width * height)": Range(0.08), "room_share": exactly(0), "specks": exactly(0)},
        ),
        "braided": Preset("Loops, and no dead end.", {"dead_ends": exactly(0), "openness": Range(0.5, 0.62)}),
        "chambers": Preset(
            "Open chambers among the corridors.",
            {"room_share": Range(0.25, 0.5), "specks": exactly(0)},
            {"chambers": 3},
        ),
    }

    def __init__(self, setup: Setup) -> None:
        self.options = setup.read(MazeOptions)
        self.lay_out(setup, self.options.width, self.options.height)

    @property
    def targets(self) -> dict[str, Range]:
        rooms = {"rooms": Range(self.options.chambers)} if self.options.chambers else {}
        return {"regions": exactly(1), "path": Range(self.width + self.height)} | rooms

    @property
    def axes(self) -> tuple[Axis, ...]:
        return Axis("path", 0, self.genome.length * 0.55), Axis("dead_ends", 0, self.genome.length / 8)

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return self._measured(genomes, wanted, exact="path" in wanted)

    def estimate(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return self._measured(genomes, wanted, exact=False)

    def _measured(self, genomes: Genomes, wanted: Collection[str], *, exact: bool) -> Metrics:
        levels = self.roles(genomes)
        spans = spans_of(levels, diagonal=self.options.diagonal, exact=exact)
        return {"regions": spans.regions, "path": spans.path, **shapes_of(levels, wanted)}

    def build(self, rng: Draws, levels: Roles, free: Mask) -> None:
        dig_mazes(rng, levels, free, self.options.chambers)
        if not free.all():
            join_regions(rng, levels, free)

    def alter(self, rng: Draws, levels: Roles, free: Mask) -> None:
        alter_mazes(rng, levels, free, self.options.chambers)

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        """A maze has no start or exit, so this is the walk that `path` measures."""
        level = self.roles(genes)[0]
        nodes = int(level.sum())
        if nodes > max_nodes:
            return Solution("unknown", max_nodes)
        if not (trail := longest_trail(level, diagonal=self.options.diagonal)):
            return Solution("unsolvable", 0)
        moves = "".join(_MOVES[x - last_x, y - last_y] for (last_x, last_y), (x, y) in pairwise(trail))
        return Solution("solved", nodes, moves, trail)
