"""A dungeon is played from its start to an exit, by way of its keys and doors."""

import numpy as np

from bocage.core.limits import Limits
from bocage.levels.arenas import rules
from bocage.levels.arenas.grid import GridArena, rules_of
from bocage.levels.genomes import Genomes
from bocage.levels.grid.dungeon import DOOR, KEY, ROLES, START
from bocage.levels.grid.grids import FLOOR
from bocage.levels.problem import TileMap
from bocage.levels.problems.dungeon import Dungeon


class DungeonArena(GridArena):
    def __init__(self, problem: Dungeon, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        kinds = problem.kinds(genes)[0]
        roles = kinds % ROLES
        problem.require_one(roles == START, START, "played")
        keys_needed = int((roles == KEY).sum()) if problem.options.exit_needs_keys else 0
        grid = rules_of(kinds, roles == START, (roles == KEY) | (roles == DOOR), left=keys_needed)
        suffixes = ["", *(f":{name}" for name in problem.legend.names)]
        tiles = [tile._replace(role=tile.role + suffix) for suffix in suffixes for tile in problem.tiles]
        self.lay_out(TileMap(kinds, tiles, "above"), grid, max_steps, limits)

    def scenery(self, position: rules.Position) -> TileMap:
        kinds = self.level.cells
        is_gone = np.isin(kinds % ROLES, (START, KEY, DOOR)) & ~self.cells_of_things(position)
        return self.level._replace(cells=np.where(is_gone, FLOOR, kinds))
