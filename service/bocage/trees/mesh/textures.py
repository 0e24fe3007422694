"""The materials of bark and leaves, whose small textures are made here."""

import hashlib
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from PIL import Image, ImageFilter

from bocage.formats.drawing import Drawing, Lines, Mark, Paths, Shapes
from bocage.formats.png import encode_image, render
from bocage.geometry.colour import WHITE, Colour, mixed, shaded
from bocage.geometry.vectors import Floats, scattered
from bocage.trees.appearance import Bark, BarkStyle, Foliage
from bocage.trees.mesh.leaf_shapes import Blade, figure_of

_SIZE = 256
_TWIG: Colour = (84, 68, 44)
_SUNLIT: Colour = (214, 220, 110)
_POLLEN: Colour = (238, 196, 72)
_ACROSS, _UP = np.meshgrid(np.arange(_SIZE) / _SIZE, np.arange(_SIZE) / _SIZE)


@lru_cache(maxsize=64)
def bark_texture(bark: Bark) -> bytes:
    """It tiles both ways. Sixty-four shades of one colour make a small file."""
    image = Image.fromarray(np.rint(_brightness(bark.style) * 40).clip(0, 63).astype(np.uint8))
    image.putpalette([channel for level in range(64) for channel in shaded(bark.colour, level / 40)])
    return encode_image(image)


@lru_cache(maxsize=64)
def leaf_texture(foliage: Foliage) -> bytes:
    figure = figure_of(foliage.shape, foliage.spray)
    width = 2 ** int(np.clip(np.rint(np.log2(_SIZE * figure.width)), 5, 8))

    def placed(points: Floats) -> Floats:
        return np.column_stack([(points[:, 0] / figure.width + 0.5) * width, _SIZE - 2 - points[:, 1] * (_SIZE - 4)])

    twigs = Paths.of(map(placed, figure.twigs))
    blades = [Blade(*map(placed, blade)) for blade in figure.blades]
    twig_width = 4 if foliage.spray == 1 else 2
    marks: list[Mark] = [Lines(twigs, mixed(_TWIG, foliage.colour, 0.2), twig_width)]
    for blade, chance in zip(blades, (scattered(len(blades), 0.377) + 0.5) % 1, strict=True):
        marks += _painted(blade, foliage, mixed(shaded(foliage.colour, 0.8 + 0.36 * chance), _SUNLIT, 0.1 * chance**3))
    # The holes have the leaves' colour too, or filtering would give each leaf a dark edge.
    image = render(Drawing(width, _SIZE, marks, foliage.colour))
    cover: list[Mark] = [Lines(twigs, WHITE, twig_width), Shapes(Paths.of(blade.outline for blade in blades), WHITE)]
    mask = render(Drawing(width, _SIZE, cover, (0, 0, 0))).getchannel(0)
    image.putalpha(mask.filter(ImageFilter.BoxBlur(0.3)))
    return encode_image(image)


def _painted(blade: Blade, foliage: Foliage, colour: Colour) -> Iterator[Mark]:
    outline, (root, tip) = blade
    length, middle = float(np.linalg.norm(tip - root)), (root + tip) / 2
    yield Shapes(Paths.of([outline]), colour)
    if foliage.shape == "fruit":
        shine = middle + (outline[len(outline) // 3] - middle) * 0.45
        for step in np.linspace(0.1, 0.9, 9):
            yield Shapes(Paths.of([outline + (shine - outline) * step]), mixed(colour, (255, 226, 150), 0.6 * step**2))
    elif foliage.shape == "blossom":
        yield Lines(Paths.of([(middle, middle)]), _POLLEN, length * 0.2)
    else:
        half = len(outline) // 2
        yield Shapes(Paths.of([[root, *outline[:half], tip]]), shaded(colour, 0.86))
        vein = mixed(colour, _SUNLIT, 0.3)
        if foliage.shape in ("broad", "lobed", "toothed"):
            starts = [(root + (tip - root) * (share - 0.16), round(share * half)) for share in (0.25, 0.42, 0.6, 0.78)]
            veins = [(start, start + (outline[end] - start) * 0.8) for start, at in starts for end in (at, -1 - at)]
            yield Lines(Paths.of(veins), mixed(colour, vein, 0.6), length / 110)
        rib_end = 0.62 if foliage.shape == "needles" else 0.92
        rib = _TWIG if foliage.shape == "needles" else vein
        yield Lines(Paths.of([(root, root + (tip - root) * rib_end)]), rib, length / 60)


@lru_cache
def _brightness(style: BarkStyle) -> Floats:
    grain = 0.8 + 0.2 * _noise(64, 24) + 0.2 * _noise(128, 96)
    return _PATTERNS[style]() * grain


def _furrowed() -> Floats:
    ridges = np.abs(np.sin(np.pi * (8 * _ACROSS + 1.7 * _noise(9, 3) + 0.45 * _noise(17, 11))))
    height = np.minimum(ridges * (0.9 + _noise(12, 14)), 1) ** 0.8
    lit_side = height - np.roll(height, 2, axis=1)
    return np.asarray(0.35 + 0.68 * height + 0.5 * lit_side + 0.14 * _noise(3, 3))


def _plated() -> Floats:
    columns = (_ACROSS + 0.07 * _noise(6, 7) + 0.015 * _noise(20, 30)) * 7
    column = np.floor(columns) % 7
    rows = (_UP + 0.05 * _noise(21, 5)) * 3 + column * 0.618
    edge = np.minimum(np.abs(columns % 1 - 0.5) * -2 + 1, (np.abs(rows % 1 - 0.5) * -2 + 1) * 3)
    plate = (column * 0.377 + np.floor(rows) % 3 * 0.618) % 1
    return np.asarray(0.36 + np.minimum(edge * 3.2, 1) * (0.56 + 0.3 * plate))


def _papery() -> Floats:
    dashes = _rising(_noise(6, 56), 0.8, 0.9)
    scars = _rising(0.6 * _noise(3, 7) + 0.25 * _noise(7, 28) + 0.15 * _noise(40, 50), 0.58, 0.64)
    return (0.9 + 0.14 * _noise(2, 12)) * (1 - 0.55 * dashes) * (1 - 0.84 * scars)


def _ringed() -> Floats:
    within = (_UP * 6 + 0.3 * _noise(3, 6)) % 1
    return 0.55 + 0.6 * _rising(within, 0.05, 0.3) - 0.3 * within**3 + 0.1 * _noise(40, 6)


_PATTERNS: dict[BarkStyle, Callable[[], Floats]] = {
    "smooth": lambda: 0.8 + 0.22 * _noise(4, 3) + 0.18 * _noise(22, 4),
    "furrowed": _furrowed,
    "plated": _plated,
    "papery": _papery,
    "ringed": _ringed,
}


def _rising(values: Floats, low: float, high: float) -> Floats:
    return np.clip((values - low) / (high - low), 0, 1)


def _noise(columns: int, rows: int, across: Floats = _ACROSS) -> Floats:
    """Smooth noise from 0 to 1, over a lattice that wraps round."""
    drawn = hashlib.shake_128(f"{columns} by {rows}".encode()).digest(columns * rows)
    lattice = np.frombuffer(drawn, np.uint8).reshape(rows, columns) / 255
    (x, column), (y, row) = np.modf(across * columns), np.modf(_UP * rows)
    x, y = x * x * (3 - 2 * x), y * y * (3 - 2 * y)
    corners = ((0, 0, (1 - x) * (1 - y)), (0, 1, x * (1 - y)), (1, 0, (1 - x) * y), (1, 1, x * y))
    below, left = row.astype(int), column.astype(int)
    return np.asarray(sum(lattice[(below + j) % rows, (left + i) % columns] * weight for j, i, weight in corners))
