"""Mazes. The default targets are the pass rule of the PCG Benchmark's binary problem (Khalifa and others, 2025)."""

from collections.abc import Collection

from pydantic import Field

from bocage.core.kernel_random import ArrayRng
from bocage.levels.genomes import Genomes
from bocage.levels.grid.floors import SHAPE_METRICS, longest_walk, shapes_of, spans_of
from bocage.levels.grid.grids import GridProblem, Mask, Roles, Side, moves_along, trail_of
from bocage.levels.operators.joining import join_regions
from bocage.levels.operators.maze import alter_mazes, dig_mazes
from bocage.levels.problem import DefaultAxis, Metrics, Options, Preset, Range, Setup, Solution, Tile, exactly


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

        rooms = {"rooms": Range(self.options.chambers)} if self.options.chambers else {}
        self.targets = {"regions": exactly(1), "path": Range(self.width + self.height)} | rooms
        self.axes = (
            DefaultAxis("path", 0, self.genome.length * 0.55),
            DefaultAxis("dead_ends", 0, self.genome.length / 8),
        )

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return self.estimate(genomes, wanted, exact="path" in wanted)

    def estimate(self, genomes: Genomes, wanted: Collection[str], *, exact: bool = False) -> Metrics:
        levels = self.roles(genomes)
        spans = spans_of(levels, diagonal=self.options.diagonal, exact=exact)
        return {"regions": spans.regions, "path": spans.path, **shapes_of(levels, wanted)}

    def build(self, rng: ArrayRng, levels: Roles, free: Mask) -> None:
        dig_mazes(rng, levels, free, self.options.chambers)
        if not free.all():
            join_regions(rng, levels, free)

    def alter(self, rng: ArrayRng, levels: Roles, free: Mask) -> None:
        alter_mazes(rng, levels, free, self.options.chambers)

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        """A maze has no start or exit, so this is the walk that `path` measures."""
        level = self.roles(genes)[0]
        nodes = int(level.sum())
        if nodes > max_nodes:
            return Solution("unknown", max_nodes)
        if not (cells := longest_walk(level, diagonal=self.options.diagonal)):
            return Solution("unsolvable", 0)
        return Solution("solved", nodes, moves_along(cells, self.width), trail_of(cells, self.width))
