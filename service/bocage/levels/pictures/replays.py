"""The frames of a replay on a level of tiles."""

from collections.abc import Sequence

import numpy as np

from bocage.formats.drawing import Drawing, Paths, Shapes
from bocage.levels.pictures.scenes import draw_level, usual_tile
from bocage.levels.pictures.sprites import SPRITES
from bocage.levels.problem import TileMap

_PIXELS_IN_FRAME = 250_000
_CELLS_IN_ALL_FRAMES = 500_000


def moments_of(level: TileMap, moves: int, most: int) -> list[int]:
    """How many moves have been made at each frame, from none to all. A large level has fewer frames."""
    frames = min(moves + 1, most, max(_CELLS_IN_ALL_FRAMES // level.cells.size, 2))
    return [frame * moves // max(frames - 1, 1) for frame in range(frames)]


def draw_moment(scenery: TileMap, trail: Sequence[Sequence[float]]) -> Drawing:
    """The player stands at the end of the trail."""
    tile = usual_tile(scenery, _PIXELS_IN_FRAME)
    drawing = draw_level(scenery, tile, [(int(x), int(y)) for x, y in trail])
    margin = (drawing.width - scenery.cells.shape[1] * tile) // 2
    corner = np.array(trail[-1]) * tile + margin
    player = (Shapes(Paths.of([corner + outline * tile]), colour) for colour, outline in SPRITES["player"])
    return drawing._replace(marks=[*drawing.marks, *player])
