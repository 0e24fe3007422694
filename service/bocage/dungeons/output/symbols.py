"""The signs on a dungeon's map. Each is some layers of polygons about the origin, in tiles. A door faces along x."""

from collections.abc import Mapping

import numpy as np

from bocage.dungeons.key_colours import colours_for
from bocage.dungeons.mission.graph import Door, Mission, Thing
from bocage.formats.drawing import Paths, Points
from bocage.geometry.colour import Colour

Layers = list[tuple[Paths, Colour]]

PAPER, FLAGSTONE, INK = (238, 231, 213), (253, 250, 240), (48, 40, 36)
_WOOD, _BLOOD, _GOLD, _GREEN, _SLATE = (205, 170, 120), (176, 48, 44), (240, 190, 50), (52, 140, 84), (128, 132, 142)


def key_colours(mission: Mission) -> dict[str, Colour]:
    return colours_for(dict.fromkeys(key.name for key in mission.keys))


def of_door(door: Door, colours: Mapping[str, Colour], *, is_open: bool) -> Layers:
    """A plain door that `is_open` is a mere gap."""
    layers: Layers = []
    if door.secret:
        layers += [(_SLAB, INK), (_LETTER_S, FLAGSTONE)]
    if door.lock is not None and not door.secret:
        layers += [(_LOCK_RIM, INK), (_LOCK, colours[door.lock])] + [(_KEYHOLE, INK)] * (not door.one_way)
    elif door.lock is not None:
        layers = [(_LOCK_RIM, INK), (_LOCK, colours[door.lock]), (_LETTER_S, INK)]
    if door.one_way:
        layers += [(_ARROW, _BLOOD if door.secret else INK)]
    return layers or ([] if is_open else [(_LEAF_RIM, INK), (_LEAF, _WOOD)])


def of_thing(thing: Thing, colours: Mapping[str, Colour]) -> Layers:
    if thing.type == "key":
        return [(_disc(0.74), INK), (_disc(0.64), colours[thing.name]), (_KEY, INK), (_EYE, colours[thing.name])]
    return _THINGS.get(thing.type) or [(_disc(0.3, 4), _SLATE)]


def colour_of(thing: Thing, colours: Mapping[str, Colour]) -> Colour:
    """The first of its sign that is not the outline."""
    return next(colour for _, colour in of_thing(thing, colours) if colour != INK)


def _box(left: float, top: float, right: float, bottom: float) -> list[tuple[float, float]]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _ring(radius: float, corners: int = 16, x: float = 0, y: float = 0) -> Points:
    turns = np.arange(corners) * 2 * np.pi / corners
    return np.column_stack([x + radius * np.sin(turns), y - radius * np.cos(turns)])


def _disc(radius: float, corners: int = 16) -> Paths:
    return Paths.of([_ring(radius, corners)])


_SLAB = Paths.of([_box(-0.5, -0.6, 0.5, 0.6)])
_LEAF_RIM, _LEAF = Paths.of([_box(-0.24, -0.55, 0.24, 0.55)]), Paths.of([_box(-0.14, -0.42, 0.14, 0.42)])
_LOCK_RIM, _LOCK = Paths.of([_box(-0.56, -0.72, 0.56, 0.72)]), Paths.of([_box(-0.44, -0.6, 0.44, 0.6)])
_KEYHOLE = _disc(0.18)
_ARROW = Paths.of([[(-0.42, -0.42), (0.46, 0), (-0.42, 0.42), (-0.18, 0)]])
_BARS = [_box(-0.24, y - 0.06, 0.24, y + 0.06) for y in (-0.32, 0, 0.32)]
_LETTER_S = Paths.of([*_BARS, _box(-0.24, -0.32, -0.12, 0), _box(0.12, 0, 0.24, 0.32)])
_TEETH = [_box(x, 0, x + 0.12, 0.26) for x in (0.16, 0.36)]
_KEY, _EYE = Paths.of([_ring(0.25, x=-0.26), _box(-0.1, -0.07, 0.48, 0.07), *_TEETH]), Paths.of([_ring(0.1, x=-0.26)])
_STAR = np.stack([_ring(0.95, 8), _ring(0.6, 16)[1::2]], axis=1).reshape(-1, 2)
_STAIRS = Paths.of([_box(-0.5 + 0.1 * at, -0.52 + 0.28 * at, 0.5 - 0.1 * at, -0.34 + 0.28 * at) for at in range(4)])
_THINGS: dict[str, Layers] = {
    "start": [(_disc(0.74), INK), (_disc(0.64), _GREEN), (Paths.of([_ring(0.44, 3)]), FLAGSTONE)],
    "exit": [(Paths.of([_box(-0.68, -0.68, 0.68, 0.68)]), INK), (_STAIRS, FLAGSTONE)],
    "enemy": [(_disc(0.3), _BLOOD)],
    "boss": [(Paths.of([_STAR]), _BLOOD), (Paths.of([_ring(0.13, x=x, y=-0.05) for x in (-0.22, 0.22)]), FLAGSTONE)],
    "treasure": [
        (Paths.of([_box(-0.42, -0.32, 0.42, 0.32)]), INK),
        (Paths.of([_box(-0.33, -0.23, 0.33, -0.08), _box(-0.33, 0.02, 0.33, 0.23)]), _GOLD),
    ],
}
