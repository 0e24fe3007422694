"""A maze is played from one end of its longest shortest path to the other."""

import numpy as np

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.levels.arenas.grid import GridArena, rules_of
from bocage.levels.arenas.rules import Position
from bocage.levels.genomes import Genomes
from bocage.levels.grid.dungeon import EXIT
from bocage.levels.grid.floors import spans_of
from bocage.levels.grid.grids import FLOOR, trail_of
from bocage.levels.problem import Tile, TileMap
from bocage.levels.problems.maze import Maze

_TILES = (*Maze.tiles, Tile("X", "exit"), Tile("@", "start"))
_SHOWN_EXIT, _SHOWN_START = 2, 3


class MazeArena(GridArena):
    def __init__(self, problem: Maze, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        kinds, diagonal = problem.roles(genes)[0], problem.options.diagonal
        spans = spans_of(kinds[None], diagonal=diagonal, exact=True)
        if not spans.regions[0]:
            raise InvalidField.named("dna", "To be played, it needs some floor.")
        start, end = ((y, x) for x, y in trail_of([spans.start[0], spans.end[0]], problem.width))
        shown = kinds.copy()
        kinds[end], shown[end], shown[start] = EXIT, _SHOWN_EXIT, _SHOWN_START
        grid = rules_of(kinds, shown == _SHOWN_START, np.zeros(kinds.shape, np.bool_), diagonal=diagonal)
        self.lay_out(TileMap(shown, _TILES, "above"), grid, max_steps, limits)

    def scenery(self, position: Position) -> TileMap:
        return self.level._replace(cells=np.where(self.level.cells == _SHOWN_START, FLOOR, self.level.cells))
