"""A dungeon is played from its start to an exit, by way of its keys and doors."""

import numpy as np

from bocage.core.limits import Limits
from bocage.levels.arenas import rules
from bocage.levels.arenas.grid import GridArena, rules_of
from bocage.levels.genomes import Genomes
from bocage.levels.grid.dungeon import DOOR, KEY, START
from bocage.levels.grid.grids import FLOOR
from bocage.levels.problem import TileMap
from bocage.levels.problems.dungeon import Dungeon


class DungeonArena(GridArena):
    def __init__(self, problem: Dungeon, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        roles = problem.roles(genes)[0]
        problem.require_one(roles == START, START, "played")
        keys_needed = int((roles == KEY).sum()) if problem.options.exit_needs_keys else 0
        grid = rules_of(roles, roles == START, (roles == KEY) | (roles == DOOR), left=keys_needed)
        self.lay_out(TileMap(roles, problem.tiles, "above"), grid, max_steps, limits)

    def scenery(self, position: rules.Position) -> TileMap:
        roles = self.level.cells
        is_gone = np.isin(roles, (START, KEY, DOOR)) & ~self.cells_of_things(position)
        return self.level._replace(cells=np.where(is_gone, FLOOR, roles))
