"""What the problems whose levels are games share."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bocage.formats.drawing import Drawing
from bocage.levels.games.game import NO_ACTION, Game
from bocage.levels.genomes import Genomes
from bocage.levels.problem import Problem, Solution
from bocage.levels.solvers.minimax import Minimax


class GameProblem(Problem):
    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        """`solved` means that the value is proved, whoever wins."""
        game = self.game(genes)
        search = Minimax(game)
        found = search.solve(max_nodes)
        nodes, best_move = search.nodes, None if found.action == NO_ACTION else game.moves_of([found.action])[0]
        extra = {"value": found.value, "best_move": best_move, "depth": found.depth}
        if found.value is None:
            return Solution("unknown", nodes, extra=extra)
        return Solution("solved", nodes, game.moves_of(search.line_of_play(found, max_nodes)), extra=extra)

    def drawing(self, genes: Genomes, solution: Solution | None) -> Drawing | None:
        """A solution is shown as its game, or as its best move where there is no proof."""
        if solution and solution.status == "unknown":
            return self.draw_game(genes, [solution.extra["best_move"]])
        return self.draw_game(genes, solution.moves if solution and isinstance(solution.moves, list) else [])

    @abstractmethod
    def game(self, genes: Genomes) -> Game:
        """Raises `InvalidField` for a level that cannot be played."""

    @abstractmethod
    def draw_game(self, genes: Genomes, moves: Sequence[Sequence[int]]) -> Drawing:
        """The level after these moves. Its size does not depend on them."""

    @abstractmethod
    def draw_heat(self, genes: Genomes, counts: NDArray[np.int64]) -> Drawing: ...
