"""A Sokoban puzzle is played until every crate is on a goal. Nothing tells the player that a push has spoilt it."""

from math import comb

import numpy as np

from bocage.core.limits import Limits
from bocage.levels.arenas import rules
from bocage.levels.arenas.grid import GridArena, rules_of
from bocage.levels.genomes import Genomes
from bocage.levels.grid.grids import FLOOR, WALL
from bocage.levels.problem import TileMap
from bocage.levels.problems.sokoban import Sokoban
from bocage.levels.solvers.sokoban import CRATE, CRATE_ON_GOAL, GOAL, PLAYER, PLAYER_ON_GOAL

_KINDS = np.full(len(Sokoban.tiles), FLOOR, np.uint8)
_KINDS[[WALL, GOAL, CRATE_ON_GOAL, PLAYER_ON_GOAL]] = WALL, GOAL, GOAL, GOAL


class SokobanArena(GridArena):
    def __init__(self, problem: Sokoban, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        roles = problem.roles(genes)[0]
        player, crates = (roles == PLAYER) | (roles == PLAYER_ON_GOAL), (roles == CRATE) | (roles == CRATE_ON_GOAL)
        problem.require_one(player, PLAYER, "played")
        grid = rules_of(_KINDS[roles], player, crates, left=int((roles == CRATE).sum()), has_crates=True)
        self.lay_out(TileMap(roles, problem.tiles, "above"), grid, max_steps, limits)

    def most_positions(self) -> int:
        floor = int(np.count_nonzero(self.grid.kinds))
        return comb(floor, self.things) * (floor - self.things)

    def scenery(self, position: rules.Position) -> TileMap:
        kinds, crates = _KINDS[self.level.cells], self.cells_of_things(position)
        cells = np.where(kinds == GOAL, np.where(crates, CRATE_ON_GOAL, GOAL), np.where(crates, CRATE, kinds))
        return self.level._replace(cells=cells.astype(np.uint8))
