"""The n queens puzzle, which is the usual trial of a search over permutations."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import kernel
from bocage.core.limits import Limits
from bocage.levels.genomes import Genomes, Permutation
from bocage.levels.grid.grids import Numbers, Side
from bocage.levels.problem import DefaultAxis, Metrics, Options, Problem, Setup, Tile, TileMap, exactly


class QueensOptions(Options):
    n: Side = 8
    """Queens, rows and columns."""


class Queens(Problem):
    name = "queens"
    description = "A queen in each row, and none attacking another. DNA is each row's column, from 1."
    example = "1 5 8 6 3 7 2 4"
    options_model = QueensOptions
    metrics = {
        "conflicts": "Pairs of queens that share a column or a diagonal.",
        "stride": "The mean number of columns from a queen to that of the next row.",
        "lean": "The mean number of columns from a queen to the main diagonal.",
    }

    def __init__(self, setup: Setup) -> None:
        n = setup.read(QueensOptions).n
        if setup.sample is not None:
            n = setup.size("n", n, len(setup.sample.split()))
        setup.limits.require("max_cells", n, "The number of queens")
        self.genome = Permutation(n)

        self.targets = {"conflicts": exactly(0)}
        self.axes = DefaultAxis("stride", 0, self.genome.length * 0.6), DefaultAxis("lean", 0, self.genome.length / 2)
        self.cost = self.genome.length // 4 + 1

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        n, conflicts = self.genome.length, np.empty(len(genomes), np.int64)
        _count_conflicts(np.ascontiguousarray(genomes, np.int32), np.empty((3, 2 * n), np.int32), conflicts)
        metrics: Metrics = {"conflicts": conflicts}
        if "stride" in wanted:
            metrics["stride"] = np.abs(np.diff(genomes)).sum(axis=1) / max(n - 1, 1)
        if "lean" in wanted:
            metrics["lean"] = np.abs(genomes - np.arange(n)).mean(axis=1)
        return metrics

    def tile_map(self, genes: Genomes, limits: Limits) -> TileMap:
        n = self.genome.length
        limits.require("max_cells", n * n, "The number of squares on the board")
        cells = np.zeros((n, n), np.uint8)
        cells[np.arange(n), genes] = 1
        return TileMap(cells, [Tile(".", "square"), Tile("Q", "queen")], "board")


@kernel
def _count_conflicts(boards: Numbers, lines: Numbers, conflicts: NDArray[np.int64]) -> None:
    n = boards.shape[1]
    columns, rising, falling = lines[0], lines[1], lines[2]
    for board in range(len(boards)):
        for line in range(2 * n):
            columns[line] = rising[line] = falling[line] = 0
        pairs = 0
        for row in range(n):
            column = np.uint32(boards[board, row])
            up, down = np.uint32(row + column), np.uint32(n + row - column)
            pairs += columns[column] + rising[up] + falling[down]
            columns[column] += 1
            rising[up] += 1
            falling[down] += 1
        conflicts[board] = pairs
