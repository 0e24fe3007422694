"""The materials of buildings and streets, whose small textures are drawn here.

A wall's texture is one bay of one storey, with its window or door. So a wall of any size is one quad.
"""

from collections.abc import Iterator
from functools import cache
from hashlib import shake_128

import numpy as np
from PIL import Image

from bocage.formats.drawing import Drawing, Lines, Mark, Paths, Shapes
from bocage.formats.png import encode_image, render
from bocage.geometry.colour import Colour, shaded
from bocage.geometry.mesh import Material
from bocage.geometry.vectors import Floats

COLOURS: dict[str, Colour] = {
    "plaster": (244, 236, 218),
    "timber": (244, 236, 218),
    "stone": (208, 196, 172),
    "brick": (172, 116, 92),
    "boards": (132, 98, 68),
    "tile": (176, 106, 76),
    "slate": (108, 114, 126),
    "thatch": (190, 160, 100),
    "setts": (158, 150, 138),
    "earth": (184, 162, 124),
    "hedge": (84, 122, 58),
}
_COURSES = {  # Rows, stones in a row, the brightness of the joints, and how much the stones differ.
    "stone": (13, 7, 0.78, 0.2),
    "brick": (20, 9, 1.22, 0.22),
    "boards": (1, 11, 0.6, 0.25),
    "tile": (10, 12, 0.66, 0.24),
    "slate": (10, 9, 0.72, 0.2),
    "thatch": (4, 64, 0.9, 0.18),
    "setts": (32, 26, 0.84, 0.2),
}
_Strokes = list[list[tuple[float, float]]]
_SIZE = 128
_OAK, _DOOR, _GLASS, _PAINT, _DRESSED = (84, 60, 42), (112, 72, 44), (58, 76, 96), (246, 242, 230), (222, 214, 194)
_SHUTTER, _GILT, _IRON = (84, 118, 98), (226, 178, 70), (44, 40, 40)


@cache
def material(stuff: str, opening: str = "") -> Material:
    marks = [*_pattern(stuff, opening), *_opening(opening, stuff)]
    image = render(Drawing(_SIZE, _SIZE, marks, COLOURS[stuff]))
    grain = 96 + 64 * _chances(32, 32)
    mottled = Image.fromarray(grain.astype(np.uint8)).resize(image.size).convert("RGB")
    strength = {"earth": 0.3, "hedge": 1.1}.get(stuff, 0.12)
    pixels = np.asarray(image) * (1 + strength * (np.asarray(mottled) / 128 - 1))
    png = encode_image(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).quantize(48))
    return Material(f"{stuff} {opening}".strip(), COLOURS[stuff], png)


def paving(name: str, *, is_earth: bool = False) -> Material:
    own = material("earth" if is_earth else "setts")
    return Material(name, own.colour, own.texture)


@cache
def fence() -> Material:
    """Posts and rails, with holes between."""
    image = Image.new("RGB", (_SIZE, _SIZE), COLOURS["boards"])
    timbers = [_box(0.46, 0, 0.54, 1, _PAINT), _box(0, 0.3, 1, 0.43, _PAINT), _box(0, 0.7, 1, 0.83, _PAINT)]
    image.putalpha(render(Drawing(_SIZE, _SIZE, timbers, (0, 0, 0))).getchannel(0))
    return Material("fence", COLOURS["boards"], encode_image(image), cut_out=True, double_sided=True)


def _pattern(stuff: str, opening: str) -> Iterator[Mark]:
    if stuff == "timber":
        frame: _Strokes = [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], [(0, 0.34), (1, 0.34)]]
        braces: _Strokes = [[(0, 0.34), (0.28, 1)], [(1, 0.34), (0.72, 1)], [(0.5, 0), (0.5, 1)]]
        studs = [[(0.28, 0), (0.28, 1)], [(0.72, 0), (0.72, 1)], [(0.28, 0), (0.5, 0.34), (0.72, 0)]]
        yield _lines([*frame, *(studs if opening else braces)], _OAK, 7)
    elif stuff in _COURSES:
        rows, columns, joints, variety = _COURSES[stuff]
        rows *= 2 if opening == "lancet" else 1  # A nave's one storey is twice as high.
        yield _box(0, 0, 1, 1, shaded(COLOURS[stuff], joints))
        chances, gap = _chances(rows, columns), 1 / _SIZE
        for row, column in np.ndindex(rows, columns + 1):
            left, colour = (
                (column - row % 2 / 2) / columns,
                shaded(COLOURS[stuff], 1 + variety * (chances[row, column % columns] - 0.5)),
            )
            yield _box(left + gap / 2, row / rows + gap, left + 1 / columns, (row + 1) / rows, colour)


def _opening(opening: str, stuff: str) -> Iterator[Mark]:
    trim = _DRESSED if stuff in ("stone", "brick") else _OAK
    if opening == "window":
        if stuff == "plaster":
            yield _box(0.19, 0.36, 0.81, 0.8, _SHUTTER)
        yield _box(0.3, 0.32, 0.7, 0.85, trim)
        yield from _panes(0.34, 0.37, 0.66, 0.79, 2, 3)
    elif opening == "shopfront":
        yield _box(0.08, 0.2, 0.92, 0.92, _SHUTTER)
        yield _lines([[(0.25, 0.85), (0.75, 0.85)]], _GILT, 3)
        yield from _panes(0.13, 0.27, 0.87, 0.77, 4, 3)
    elif opening in ("door", "gate"):
        half, top = (0.18, 0.74) if opening == "door" else (0.44, 0.82)
        yield _box(0.46 - half, 0, 0.54 + half, top + 0.06, trim)
        yield _box(0.5 - half, 0, 0.5 + half, top, _DOOR)
        yield _lines([[(x, 0), (x, top)] for x in np.linspace(0.5 - half, 0.5 + half, 5)], _OAK, 1.2)
        braces = [[(0.5, 0.04), (x, 0.41), (0.5, 0.78), (0.5, 0.04)] for x in (0.08, 0.92)]
        yield _lines(braces, _DRESSED, 3) if opening == "gate" else _lines([[(0.62, 0.35)] * 2], _GILT, 4)
    elif opening in ("lancet", "belfry", "portal"):
        half, low, top, colour = {
            "lancet": (0.15, 0.28, 0.82, _GLASS),
            "belfry": (0.17, 0.2, 0.8, _IRON),
            "portal": (0.2, 0, 0.72, _DOOR),
        }[opening]
        yield _arch(half + 0.05, low - 0.03, top + 0.05, _DRESSED)
        yield _arch(half, low, top, colour)
        yield _lines([[(0.5, low), (0.5, top)]], _OAK if opening == "portal" else _DRESSED, 2.5)
    elif opening == "sign":
        yield _box(0, 0, 1, 1, _GILT)
        yield _box(0.07, 0.07, 0.93, 0.93, (132, 40, 40))
        yield _box(0.28, 0.24, 0.6, 0.74, _GILT)
        yield _lines([[(0.6, 0.64), (0.74, 0.62), (0.74, 0.38), (0.6, 0.36)]], _GILT, 7)


def _panes(left: float, low: float, right: float, top: float, columns: int, rows: int) -> Iterator[Mark]:
    yield _box(left, low, right, top, _GLASS)
    upright = [[(x, low), (x, top)] for x in np.linspace(left, right, columns + 1)]
    yield _lines([*upright, *([(left, y), (right, y)] for y in np.linspace(low, top, rows + 1))], _PAINT, 2)


def _arch(half: float, low: float, top: float, colour: Colour) -> Mark:
    side = [(half, low), (half, top - 1.3 * half), (0.7 * half, top - 0.55 * half)]
    outline = [*((0.5 + x, y) for x, y in side), (0.5, top), *((0.5 - x, y) for x, y in reversed(side))]
    return Shapes(Paths.of([_pixels(outline)]), colour)


def _box(left: float, low: float, right: float, top: float, colour: Colour) -> Mark:
    return Shapes(Paths.of([_pixels([(left, low), (right, low), (right, top), (left, top)])]), colour)


def _lines(lines: _Strokes, colour: Colour, width: float) -> Mark:
    return Lines(Paths.of(map(_pixels, lines)), colour, width)


def _chances(rows: int, columns: int) -> Floats:
    return np.asarray(np.frombuffer(shake_128().digest(rows * columns), np.uint8).reshape(rows, columns) / 256)


def _pixels(points: list[tuple[float, float]]) -> Floats:
    """From shares of the picture, with y up."""
    return np.asarray(np.array(points) * (_SIZE, -_SIZE) + (0, _SIZE))
