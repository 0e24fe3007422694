"""Draws a tile map: the terrain, the solution over that, and the things on top. Also a replay's frames, and text."""

from collections.abc import Iterator, Sequence
from colorsys import hls_to_rgb
from math import isqrt

import numpy as np

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Points, Shapes
from bocage.geometry.colour import WHITE, Colour, mixed
from bocage.levels.grid.grids import Mask
from bocage.levels.pictures.sprites import INK, SPRITES, box, sprites_for
from bocage.levels.problem import TileMap

Trail = Sequence[tuple[int, int]]

USUAL_TILE = 32
_USUAL_PIXELS, _PIXELS_IN_FRAME, _CELLS_IN_ALL_FRAMES = 3_000_000, 250_000, 500_000
_WALL: Colour = (58, 63, 84)
_WALL_FACE: Colour = (104, 110, 138)
_FLOOR: Colour = (244, 238, 224)
_FLOOR_SHADE: Colour = (235, 227, 209)
_SKY: Colour = (208, 232, 248)
_GRASS: Colour = (112, 184, 84)
_DARK_SQUARE: Colour = (200, 178, 144)
_TRAIL: Colour = (236, 104, 52)
_LANE = 0.09
"""How far a trail keeps to its right, in tiles, where it comes back the way that it went."""


def draw_level(
    level: TileMap,
    tile: int,
    trail: Trail = (),
    *,
    title: str = "",
    framed: bool = True,
    patches: Sequence[Shapes] = (),
) -> Drawing:
    """`tile` is a cell's side in pixels. A frame shows the wall that is implied around a level seen from above.

    `patches` are measured in cells, and lie on the terrain.
    """
    height, width = level.cells.shape
    margin = tile // 2 if framed and level.view == "above" else 0
    pen = _Pen(level, tile, margin)
    terrain = {"above": pen.floor_plan, "side": pen.landscape, "board": pen.board}[level.view]
    marks = [*terrain(), *map(pen.patch, patches), *pen.trail(trail), *pen.things()]
    if level.view == "side":
        marks += pen.grass()
    background = {"above": _WALL, "side": _SKY, "board": _FLOOR}[level.view]
    return Drawing(width * tile + 2 * margin, height * tile + 2 * margin, marks, background, title)


def usual_tile(level: TileMap, most_pixels: int = _USUAL_PIXELS) -> int:
    """A large level gets smaller tiles."""
    height, width = level.cells.shape
    return max(min(USUAL_TILE, isqrt(most_pixels // ((width + 1) * (height + 1)))), 2)


def draw_tileset(level: TileMap, tile: int) -> Drawing:
    """Each of the level's tiles once, in a row."""
    row = level._replace(cells=np.arange(len(level.tiles), dtype=np.uint8)[None])
    return draw_level(row, tile, framed=False)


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


def as_text(level: TileMap, trail: Trail = ()) -> str:
    rows = [[level.tiles[index].letter for index in row] for row in level.cells.tolist()]
    for x, y in trail:
        if level.tiles[level.cells[y, x]].role in ("floor", "empty"):
            rows[y][x] = "·"
    return "\n".join(map("".join, rows))


class _Pen:
    def __init__(self, level: TileMap, tile: int, margin: int) -> None:
        self.level, self.tile, self.margin = level, tile, margin
        self.odd: Mask = np.indices(level.cells.shape).sum(axis=0) % 2 == 1

    def floor_plan(self) -> Iterator[Mark]:
        floor = ~self._having("wall")
        yield self._stamped(floor, _FLOOR, box(0, 0, 1, 1))
        yield self._stamped(floor & self.odd, _FLOOR_SHADE, box(0, 0, 1, 1))
        under_wall = floor & ~np.pad(floor, ((1, 0), (0, 0)))[:-1]
        yield self._stamped(under_wall, _WALL_FACE, box(0, -0.22, 1, 0))

    def landscape(self) -> Iterator[Mark]:
        """Pits darken toward the bottom, as they are deadly."""
        pits = self._having("empty")
        pits[: max(len(pits) - 1, 1)] = False
        for band in range(3):
            yield self._stamped(pits, mixed(_SKY, _WALL, 0.15 * (band + 1)), box(0, 0.25 * (band + 1), 1, 1))

    def grass(self) -> Iterator[Mark]:
        bare = self._having("empty") | self._having("enemy") | self._having("coin") | self._having("start")
        under_sky = np.pad(bare, ((1, 0), (0, 0)))[:-1]
        yield self._stamped(self._having("ground") & under_sky, _GRASS, box(0, 0, 1, 0.24))

    def board(self) -> Iterator[Mark]:
        """Letters with no role each get a colour, a golden turn round the wheel from the last."""
        if any(tile.role for tile in self.level.tiles):
            yield self._stamped(self.odd, _DARK_SQUARE, box(0, 0, 1, 1))
            return
        for index, tile in enumerate(self.level.tiles):
            red, green, blue = (round(255 * part) for part in hls_to_rgb((0.58 + index * 0.382) % 1, 0.78, 0.5))
            cells = self.level.cells == index
            yield self._stamped(cells, (red, green, blue), box(0.03, 0.03, 0.97, 0.97))
            if self.tile >= 12:
                for x, y in self._pixels(np.argwhere(cells)[:, ::-1] + np.array([0.5, 0.7])).tolist():
                    yield Caption(tile.letter, (x, y), INK, self.tile * 0.55, "middle")

    def patch(self, shapes: Shapes) -> Mark:
        return shapes._replace(paths=shapes.paths._replace(points=self._pixels(shapes.paths.points)))

    def things(self) -> Iterator[Mark]:
        for role, sprite in sprites_for(tile.role for tile in self.level.tiles).items():
            if (cells := self._having(role)).any():
                yield from (self._stamped(cells, colour, outline) for colour, outline in sprite)

    def trail(self, places: Trail) -> Iterator[Mark]:
        if len(places) < 2:
            return
        points = np.array(places) + 0.5
        if len(set(places)) < len(places) and self.level.view == "above":
            right = np.diff(points, axis=0)[:, ::-1] * [-_LANE, _LANE]
            ends = np.stack([points[:-1] * 0.8 + points[1:] * 0.2, points[:-1] * 0.2 + points[1:] * 0.8], axis=1)
            points = np.concatenate([points[:1], (ends + right[:, None]).reshape(-1, 2), points[-1:]])
        yield Lines(Paths.of([self._pixels(_rounded(points))]), _TRAIL, self.tile * 0.11)
        dots = Paths.alike(self._pixels(points[[0, 0, -1, -1]]).reshape(2, 2, 2))
        yield Lines(dots, _TRAIL, self.tile * 0.42)
        yield Lines(Paths.of([dots.points[:2]]), WHITE, self.tile * 0.2)

    def _having(self, role: str) -> Mask:
        cells: Mask = np.array([tile.role == role for tile in self.level.tiles])[self.level.cells]
        return cells

    def _stamped(self, cells: Mask, colour: Colour, outline: Points) -> Shapes:
        return Shapes(Paths.alike(self._pixels(np.argwhere(cells)[:, None, ::-1] + outline)), colour)

    def _pixels(self, points: Points) -> Points:
        return points * self.tile + self.margin


def _rounded(points: Points) -> Points:
    """Cuts each corner twice, by Chaikin's method."""
    for _ in range(2):
        cuts = np.stack([points[:-1] * 0.75 + points[1:] * 0.25, points[:-1] * 0.25 + points[1:] * 0.75], axis=1)
        points = np.concatenate([points[:1], cuts.reshape(-1, 2), points[-1:]])
    return points
