"""A dungeon as a map in ink, with its keys and locks in colour."""

from collections.abc import Iterator
from math import isqrt
from textwrap import wrap

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from bocage.dungeons.dungeon import Dungeon
from bocage.dungeons.furnish.tiles import FLOOR, WALL
from bocage.dungeons.output import symbols
from bocage.dungeons.output.symbols import FLAGSTONE, INK, PAPER, key_colours
from bocage.dungeons.rooms.footprint import Mask
from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Points, Shapes
from bocage.geometry.colour import mixed

USUAL_TILE = 16

_MASONRY, _GRID, _SHADOW, _ROUTE = (196, 183, 158), (226, 219, 201), (222, 215, 198), (224, 106, 36)
_CAVE_FLOOR, _PLATE = (250, 243, 224), (255, 255, 252)
_A_LETTER = 0.32
"""About its width in a label, in tiles."""
_MOST_PIXELS = 3_000_000
_MARGIN = 1


def picture_of(dungeon: Dungeon, *, solution: bool = False, labels: bool = False, tile: int | None = None) -> Drawing:
    height, width = dungeon.tiles.shape
    tile = tile or max(1, min(USUAL_TILE, isqrt(_MOST_PIXELS // dungeon.tiles.size)))
    marks = [*_ground(dungeon), *_doors(dungeon), *_route(dungeon) * solution, *_things(dungeon)]
    marks += _labels(dungeon) if labels else ()
    size = round((width + 2 * _MARGIN) * tile), round((height + 2 * _MARGIN) * tile)
    return Drawing(*size, [_in_pixels(mark, tile) for mark in marks], PAPER, "dungeon")


def _ground(dungeon: Dungeon) -> Iterator[Mark]:
    """Marks are in tiles until the end."""
    floor = dungeon.tiles == FLOOR
    caves = _caves(dungeon, floor)
    built = floor & ~caves
    cave_floor = _smoothed(caves, built)
    outlines = [Paths.alike(_edges(built, np.not_equal)), *([_rings(cave_floor)] if cave_floor else [])]
    for colour, width in ((mixed(PAPER, _MASONRY, 0.35), 3.2), (_MASONRY, 2.3)):
        yield from (Lines(outline, colour, width) for outline in outlines)
    yield Shapes(_boxes((dungeon.tiles == WALL) & ndimage.maximum_filter(built, 3)), _MASONRY)
    yield from (Lines(outline, INK, 0.5) for outline in outlines)
    if cave_floor:
        holes = Paths.of(ring.coords for polygon in cave_floor for ring in polygon.interiors)
        yield Shapes(Paths.of(polygon.exterior.coords for polygon in cave_floor), _CAVE_FLOOR, holes)
    yield Shapes(_boxes(built), FLAGSTONE)
    yield Lines(Paths.alike(_edges(built, np.logical_and)), _GRID, 0.06)
    below_a_wall, beside_a_wall = (built & ~np.roll(floor, 1, axis) for axis in (0, 1))
    yield Shapes(_boxes(below_a_wall, depth=0.22), _SHADOW)
    yield Shapes(Paths.alike(_boxes(beside_a_wall.T, depth=0.22).points.reshape(-1, 4, 2)[..., ::-1]), _SHADOW)


def _caves(dungeon: Dungeon, floor: Mask) -> Mask:
    """The floor of caves, and of the passages into them."""
    plan, caves = dungeon.plan, floor.copy()
    for shape, (x, y) in zip(plan.shapes, plan.corners.tolist(), strict=True):
        caves[y : y + shape.height, x : x + shape.width] &= ~shape.floor | shape.is_cave
    for door, corridor in zip(dungeon.mission.doors, plan.corridors, strict=True):
        caves[corridor[:, 1], corridor[:, 0]] = plan.shapes[door.target].is_cave
    return caves


def _smoothed(caves: Mask, built: Mask) -> list[shapely.Polygon]:
    """Their corners are cut, except where they meet masonry. No tile's middle changes sides."""
    if not caves.any():
        return []
    top, left, right = _runs(caves | (built & ndimage.binary_dilation(caves)))
    outline = shapely.union_all(shapely.box(left, top, right, top + 1))
    rounded = outline.buffer(-0.45, quad_segs=1).buffer(0.92, quad_segs=2).buffer(-0.47, quad_segs=2)
    return list(shapely.get_parts(rounded))


def _rings(polygons: list[shapely.Polygon]) -> Paths:
    return Paths.of(ring.coords for ring in shapely.get_rings(polygons))


def _doors(dungeon: Dungeon) -> Iterator[Mark]:
    colours, doors = key_colours(dungeon.mission), dungeon.mission.doors
    in_caves = [all(dungeon.plan.shapes[room].is_cave for room in door[:2]) for door in doors]
    for door, place, step, in_cave in zip(doors, dungeon.door_places, dungeon.door_steps, in_caves, strict=True):
        for symbol, colour in symbols.of_door(door, colours, is_open=in_cave):
            yield Shapes(Paths(symbol.points @ [step, (-step[1], step[0])] + place + 0.5, symbol.first), colour)


def _things(dungeon: Dungeon) -> Iterator[Mark]:
    colours = key_colours(dungeon.mission)
    for thing, place in zip(dungeon.mission.things, dungeon.thing_places, strict=True):
        for symbol, colour in symbols.of_thing(thing, colours):
            yield Shapes(Paths(symbol.points + place + 0.5, symbol.first), colour)


def _route(dungeon: Dungeon) -> list[Mark]:
    return [Lines(Paths.of([dungeon.walk + 0.5]), _ROUTE, 0.2)]


def _labels(dungeon: Dungeon) -> Iterator[Mark]:
    """Each on a plate, across the top of its room."""
    placed = zip(dungeon.mission.rooms, dungeon.plan.shapes, dungeon.plan.corners.tolist(), strict=True)
    for room, shape, (x, y) in placed:
        lines = wrap(room.name, max(round(shape.width / _A_LETTER), 10), max_lines=3, placeholder="…")
        for row, line in enumerate(lines):
            middle, top, reach = x + shape.width / 2, y + 0.75 * (row - len(lines) + 1.5), len(line) * _A_LETTER / 2
            yield Lines(Paths.of([[(middle - reach, top), (middle + reach, top)]]), _PLATE, 0.85)
            yield Caption(line, (middle, top + 0.22), INK, 0.72, "middle", "bold")


def _in_pixels(mark: Mark, tile: int) -> Mark:
    if isinstance(mark, Caption):
        return mark._replace(at=((mark.at[0] + _MARGIN) * tile, (mark.at[1] + _MARGIN) * tile), size=mark.size * tile)
    assert isinstance(mark, Lines | Shapes)

    def scaled(paths: Paths) -> Paths:
        return Paths((paths.points + _MARGIN) * tile, paths.first)

    if isinstance(mark, Lines):
        return Lines(scaled(mark.paths), mark.colour, mark.width * tile)
    return Shapes(scaled(mark.paths), mark.colour, mark.holes and scaled(mark.holes))


def _runs(mask: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """The row, the first column and the end of each unbroken run."""
    rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    return rows[::2], columns[::2], columns[1::2]


def _boxes(mask: Mask, depth: float = 1) -> Paths:
    top, left, right = _runs(mask)
    corners = [left, top, right, top, right, top + depth, left, top + depth]
    return Paths.alike(np.column_stack(corners).astype(float).reshape(-1, 4, 2))


def _edges(mask: Mask, between: np.ufunc) -> Points:
    """The lines that part two tiles which stand in this relation, as (lines, 2, 2)."""
    y, left, right = _runs(between(mask[1:], mask[:-1]))
    x, top, bottom = _runs(between(mask.T[1:], mask.T[:-1]))
    lines = [np.column_stack([left, y + 1, right, y + 1]), np.column_stack([x + 1, top, x + 1, bottom])]
    return np.concatenate(lines).astype(float).reshape(-1, 2, 2)
