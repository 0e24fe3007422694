"""Games of `k` in a row, such as tic-tac-toe and connect four, on boards that may have blocked cells."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from math import nan

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.formats.drawing import Drawing
from bocage.levels.games.boards import FREE, Board, O, X
from bocage.levels.games.game import DRAW
from bocage.levels.games.lines import MOST_FREE, LineGame
from bocage.levels.genomes import Genomes
from bocage.levels.grid.floors import spans_of
from bocage.levels.grid.grids import Mask, Roles, SearchedProblem
from bocage.levels.operators.connect import alter_boards, block_idle_cells, lay_boards, symmetry_of
from bocage.levels.pictures.games import draw_board, draw_board_heat
from bocage.levels.problem import DefaultAxis, Metrics, Options, Preset, Range, Setup, Tile, exactly
from bocage.levels.problems.game import GameProblem
from bocage.levels.solvers.minimax import Minimax

_LONGEST_SIDE = 32
_SMALL_BOARD = 16
_TIDY = {"symmetry": exactly(1), "regions": exactly(1), "idle": exactly(0)}


class ConnectOptions(Options):
    width: int = Field(default=4, ge=1, le=_LONGEST_SIDE)
    """Columns."""
    height: int = Field(default=4, ge=1, le=_LONGEST_SIDE)
    """Rows."""
    k: int = Field(default=3, ge=2, le=_LONGEST_SIDE)
    """How many in a row win: across, down or on a diagonal."""
    gravity: bool = False
    """Whether a piece drops down its column, until it meets a piece or a blocked cell."""
    search_nodes: int | None = Field(default=None, ge=1)
    """The most positions searched to measure a level: a million, as in `solve`, and 100,000 to steer breeding."""


class Connect(SearchedProblem, GameProblem):
    name = "connect"
    description = "Two players place pieces, and `k` in a row wins. `x` moves first. A fair board has no forced win."
    example = "..../.##./.##./...."
    options_model = ConnectOptions
    view = "board"
    estimated = frozenset({"value", "nodes"})
    tiles = (Tile("#", "blocked"), Tile(".", "free"), Tile("x", "x", "free"), Tile("o", "o", "free"))
    metrics = {
        "value": "With best play, 1 if the side to move wins, 0 for a draw and -1 if it loses. Only where proved.",
        "legal": "1 if play could have led to this position.",
        "free": "Cells that can still be played.",
        "lines": "Lines that either side can still make.",
        "idle": "Empty cells that are on none of those lines.",
        "regions": "Separate areas that are not blocked.",
        "symmetry": "The share of cells that are blocked as their image is, in the best mirror or half turn.",
        "nodes": "Positions that the search went through.",
    }
    presets = {
        "tidy": Preset(
            "Three in a row on a symmetric board in one piece, where every cell counts.",
            {**_TIDY, "free": Range(15), "lines": Range(8)},
            {"width": 5, "height": 5},
        ),
        "drop": Preset(
            "Four in a row with gravity, on uneven ground.",
            {**_TIDY, "lines": Range(12), 'count("#")': Range(3)},
            {"width": 6, "height": 5, "k": 4, "gravity": True},
        ),
    }

    def __init__(self, setup: Setup) -> None:
        self.options, self._limits = setup.read(ConnectOptions), setup.limits
        self.lay_out(setup, self.options.width, self.options.height)
        if max(self.width, self.height) > _LONGEST_SIDE:
            size = f"{self.width:,} x {self.height:,}"
            raise InvalidField.named(setup.field, f"It is {size}, and a side may have {_LONGEST_SIDE} cells.")
        self.limit_search(setup, self.options.search_nodes, 100_000)
        self.genome = replace(self.genome, usable=X)  # Breeding blocks and frees cells, and places no piece.

        # The easy way to make a large board fair is to cut it to pieces, which is ruled out.
        whole = {"regions": exactly(1)} if self.genome.length > _SMALL_BOARD else {}
        self.targets = {"value": exactly(DRAW), "free": Range(10), "lines": Range(4)} | whole
        self.axes = DefaultAxis("free", 0, self.genome.length + 1), DefaultAxis("lines", 0, self.genome.length * 1.5)
        nodes = min(2 ** min(self.genome.length * (self.options.k - 1) // 5, 64), self.quick_nodes)
        self.cost = 10_000 + 15 * nodes

    def search(self, levels: Roles, wanted: Collection[str], nodes: int, unknown: float) -> Metrics:
        different, copy_of = np.unique(levels, axis=0, return_inverse=True)
        nodes *= "value" in wanted or "nodes" in wanted
        rows = np.array([self._measures(self._board(level), nodes) for level in different])[copy_of.ravel()]
        metrics: Metrics = dict(zip(("value", "nodes", "legal", "free", "lines", "idle"), rows.T, strict=True))
        if "regions" in wanted:
            metrics["regions"] = spans_of(np.minimum(levels, FREE), paths=False).regions
        return metrics | {"symmetry": symmetry_of(levels, self.options.gravity)}

    def build(self, rng: ArrayRng, levels: Roles, free: Mask) -> None:
        lay_boards(rng, levels, free, self.options.gravity)
        if not self.options.gravity:
            block_idle_cells(levels, free, self.options.k)

    def alter(self, rng: ArrayRng, levels: Roles, free: Mask) -> None:
        alter_boards(rng, levels, free, self.options.gravity)

    def game(self, genes: Genomes) -> LineGame:
        board = self._board(self.roles(genes)[0])
        if board.fault:
            message, cell = board.fault
            if cell is None:
                raise InvalidField.named("dna", message)
            raise self.mistake_at(np.array(divmod(cell, self.width)), message)
        if (free := np.count_nonzero(board.open)) > MOST_FREE:
            raise InvalidField.named(
                "dna", f"It has {free:,} free cells. To be solved or played, it may have {MOST_FREE}."
            )
        return LineGame(board, genes)

    def draw_game(self, genes: Genomes, moves: Sequence[Sequence[int]]) -> Drawing:
        start, after = self._board(self.roles(genes)[0]), genes.copy()
        for number, (column, row) in enumerate(moves):
            after[(row - 1) * self.width + column - 1] = start.waiter if number % 2 else start.mover
        end = self._board(self.roles(after)[0])
        lines = np.concatenate([end.made_lines(X), end.made_lines(O)])
        return draw_board(self.tile_map(after, self._limits), moves, lines)

    def draw_heat(self, genes: Genomes, counts: NDArray[np.int64]) -> Drawing:
        return draw_board_heat(self.tile_map(genes, self._limits), counts)

    def _board(self, level: Roles) -> Board:
        return Board(level, self.options.k, self.options.gravity)

    def _measures(self, board: Board, max_nodes: int) -> tuple[float, ...]:
        value, nodes, free = None, 0, int(board.open.sum())
        if max_nodes and not board.fault and free <= MOST_FREE:
            search = Minimax(LineGame(board, board.roles.ravel()))
            value, nodes = search.solve(max_nodes).value, search.nodes
        is_idle = board.roles.ravel() == FREE
        is_idle[board.live_lines] = False
        return nan if value is None else value, nodes, not board.fault, free, len(board.live_lines), is_idle.sum()
