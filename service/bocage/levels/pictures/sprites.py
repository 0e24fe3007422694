"""What each role looks like: flat shapes in a unit square, with y down."""

from collections.abc import Iterable

import numpy as np

from bocage.dungeons.key_colours import colours_for
from bocage.formats.drawing import Points
from bocage.geometry.colour import WHITE, Colour, mixed, shaded

Sprite = list[tuple[Colour, Points]]

INK: Colour = (43, 45, 60)
GOLD: Colour = (240, 180, 41)
_WOOD: Colour = (178, 121, 66)
_RED: Colour = (205, 66, 66)
_BLUE: Colour = (48, 110, 205)
_GREEN: Colour = (62, 160, 92)
_CLAY: Colour = (196, 104, 66)
SIDE_COLOURS = (_RED, _BLUE)
"""Those of a game's two players."""


def box(left: float, top: float, right: float, bottom: float) -> Points:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def _oval(x: float, y: float, across: float, down: float | None = None) -> Points:
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    return np.column_stack([x + across * np.cos(angles), y + (down or across) * np.sin(angles)])


def _polygon(*coordinates: float) -> Points:
    return np.array(coordinates).reshape(-1, 2)


def _arch(colour: Colour, inset: float) -> Sprite:
    return [(colour, _oval(0.5, 0.45, 0.5 - inset, 0.47 - inset)), (colour, box(inset, 0.45, 1 - inset, 0.92))]


def _crate(colour: Colour) -> Sprite:
    dark = shaded(colour, 0.68)
    return [
        (dark, box(0.1, 0.1, 0.9, 0.9)),
        (colour, box(0.19, 0.19, 0.81, 0.81)),
        (dark, _polygon(0.15, 0.22, 0.22, 0.15, 0.85, 0.78, 0.78, 0.85)),
        (dark, _polygon(0.85, 0.22, 0.78, 0.15, 0.15, 0.78, 0.22, 0.85)),
    ]


def _block(colour: Colour) -> Sprite:
    return [(shaded(colour, 0.65), box(0, 0, 1, 1)), (colour, box(0.07, 0.07, 0.93, 0.93))]


def _pipe(is_left: bool, is_top: bool) -> Sprite:
    edge = 0.02 if is_top else 0.14
    shapes = [
        (shaded(_GREEN, 0.55), box(edge, 0, 1, 1)),
        (_GREEN, box(edge + 0.07, 0.07 * is_top, 1, 1 - 0.1 * is_top)),
        (
            mixed(_GREEN, WHITE, 0.4) if is_left else shaded(_GREEN, 0.82),
            box(edge + 0.2, 0.1 * is_top, edge + 0.4, 1 - 0.1 * is_top),
        ),
    ]
    return shapes if is_left else [(colour, points * [-1, 1] + [1, 0]) for colour, points in shapes]


def _cross() -> Sprite:
    ends = [(_RED, _oval(x, y, 0.065)) for x in (0.29, 0.71) for y in (0.29, 0.71)]
    bar = _polygon(0.244, 0.336, 0.336, 0.244, 0.756, 0.664, 0.664, 0.756)
    return [*ends, (_RED, bar), (_RED, bar * [-1, 1] + [1, 0])]


PAPER: Colour = (252, 249, 241)
_SQUARE: Sprite = [((205, 196, 176), box(0, 0, 1, 1)), (PAPER, box(0.03, 0.03, 0.97, 0.97))]
_PERSON: Sprite = [
    (_BLUE, _oval(0.5, 0.5, 0.38)),
    (WHITE, _oval(0.5, 0.37, 0.11)),
    (WHITE, _polygon(0.31, 0.73, 0.35, 0.57, 0.43, 0.52, 0.57, 0.52, 0.65, 0.57, 0.69, 0.73)),
]
_GOAL: Sprite = [(_GREEN, _oval(0.5, 0.5, 0.24)), (mixed(_GREEN, WHITE, 0.75), _oval(0.5, 0.5, 0.14))]
_BRICKS = [(0, 0.04, 0.46, 0.47), (0.54, 0.04, 1, 0.47), (0.04, 0.55, 0.96, 0.96)]

SPRITES: dict[str, Sprite] = {
    "start": _PERSON,
    "player": _PERSON,
    "player_on_goal": [(_GREEN, _oval(0.5, 0.5, 0.47)), *_PERSON],
    "goal": _GOAL,
    "crate": _crate((214, 158, 88)),
    "crate_on_goal": _crate((104, 190, 122)),
    "key": [
        (shaded(GOLD, 0.85), _oval(0.29, 0.5, 0.21)),
        (shaded(GOLD, 0.85), box(0.4, 0.44, 0.92, 0.56)),
        (
            shaded(GOLD, 0.85),
            _polygon(0.62, 0.5, 0.92, 0.5, 0.92, 0.74, 0.81, 0.74, 0.81, 0.6, 0.73, 0.6, 0.73, 0.7, 0.62, 0.7),
        ),
        (WHITE, _oval(0.29, 0.5, 0.085)),
    ],
    "door": [
        *_block(_WOOD),
        (GOLD, _oval(0.5, 0.5, 0.27)),
        (INK, _oval(0.5, 0.43, 0.09)),
        (INK, _polygon(0.5, 0.4, 0.58, 0.68, 0.42, 0.68)),
    ],
    "exit": [
        *_arch(_GREEN, 0.1),
        *_arch(shaded(_GREEN, 0.35), 0.24),
        (WHITE, _polygon(0.5, 0.4, 0.66, 0.68, 0.34, 0.68)),
    ],
    "enemy": [
        (_RED, _oval(0.5, 0.52, 0.34)),
        (_RED, _polygon(0.16, 0.52, 0.84, 0.52, 0.84, 0.97, 0.67, 0.84, 0.5, 0.97, 0.33, 0.84, 0.16, 0.97)),
        *((WHITE, _oval(x, 0.5, 0.1, 0.12)) for x in (0.37, 0.63)),
        *((INK, _oval(x, 0.53, 0.05)) for x in (0.35, 0.61)),
    ],
    "treasure": [
        ((150, 88, 200), _polygon(0.3, 0.22, 0.7, 0.22, 0.87, 0.43, 0.5, 0.85, 0.13, 0.43)),
        ((200, 160, 238), _polygon(0.3, 0.22, 0.7, 0.22, 0.87, 0.43, 0.13, 0.43)),
        ((176, 122, 220), _polygon(0.5, 0.22, 0.66, 0.43, 0.5, 0.85, 0.34, 0.43)),
    ],
    "queen": [
        (INK, _polygon(0.24, 0.7, 0.12, 0.28, 0.35, 0.48, 0.5, 0.16, 0.65, 0.48, 0.88, 0.28, 0.76, 0.7)),
        (INK, box(0.24, 0.75, 0.76, 0.85)),
    ],
    "free": _SQUARE,
    "x": [*_SQUARE, *_cross()],
    "o": [*_SQUARE, (_BLUE, _oval(0.5, 0.5, 0.3)), (PAPER, _oval(0.5, 0.5, 0.18))],
    "blocked": [((58, 63, 84), box(0, 0, 1, 1)), ((72, 78, 102), box(0.06, 0.06, 0.94, 0.94))],
    "ground": [((134, 96, 68), box(0, 0, 1, 1)), ((150, 110, 78), box(0.05, 0.05, 0.95, 0.95))],
    "brick": [(shaded(_CLAY, 0.6), box(0, 0, 1, 1)), *((_CLAY, box(*brick)) for brick in _BRICKS)],
    "power_block": [
        *_block(GOLD),
        (WHITE, _polygon(0.5, 0.17, 0.6, 0.4, 0.83, 0.5, 0.6, 0.6, 0.5, 0.83, 0.4, 0.6, 0.17, 0.5, 0.4, 0.4)),
    ],
    "coin_block": [*_block(GOLD), (shaded(GOLD, 0.7), _oval(0.5, 0.5, 0.17, 0.24))],
    "coin": [(shaded(GOLD, 0.8), _oval(0.5, 0.5, 0.24, 0.32)), ((255, 214, 84), _oval(0.5, 0.5, 0.16, 0.24))],
    "cannon": [(INK, box(0.22, 0.6, 0.78, 1)), (INK, box(0, 0.15, 1, 0.72)), ((130, 136, 158), _oval(0.5, 0.44, 0.15))],
    "cannon_base": [(INK, box(0.14, 0, 0.86, 1)), ((92, 97, 118), box(0.24, 0.08, 0.76, 0.92))],
    "pipe_top_left": _pipe(is_left=True, is_top=True),
    "pipe_top_right": _pipe(is_left=False, is_top=True),
    "pipe_left": _pipe(is_left=True, is_top=False),
    "pipe_right": _pipe(is_left=False, is_top=False),
}


def sprites_for(roles: Iterable[str]) -> dict[str, Sprite]:
    """A named key, such as `key:red`, has the colour of its doors. A role that is only terrain has no sprite."""
    parts = {role: role.partition(":") for role in roles}
    colours = colours_for(sorted({name for _, _, name in parts.values() if name}))
    sprites = {role: SPRITES[role] for role in parts if role in SPRITES}
    for role, (base, _, name) in parts.items():
        if name and base == "key":
            sprites[role] = [(colour if colour == WHITE else colours[name], shape) for colour, shape in SPRITES[base]]
        elif name and base == "door":
            sprites[role] = [*_block(colours[name]), (WHITE, SPRITES[base][-3][1]), *SPRITES[base][-2:]]
    return sprites
