"""A map's signs and lettering."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bocage.formats.drawing import Caption, Glyph, Lines, Mark, Paths, Shapes, Stamps
from bocage.formats.map_page import MapPage
from bocage.geometry.colour import Colour
from bocage.geometry.polygons import as_points
from bocage.geometry.vectors import Floats

SEPIA, PARCHMENT = (66, 48, 32), (243, 233, 206)
_EM = 0.46
"""A letter's usual width, over its size."""


def _lobed(lobes: int, depth: float) -> Floats:
    turns = np.linspace(0, 2 * np.pi, 3 * lobes, endpoint=False)
    return as_points(np.exp(1j * turns) * (1 - depth * (np.arange(len(turns)) % 3 == 0)))


CROWN = Glyph(Paths.of([_lobed(5, 0.2)]))
FIR = Glyph(Paths.of([[(0, -1.5), (0.55, -0.3), (0.3, -0.3), (0.85, 0.9), (-0.85, 0.9), (-0.3, -0.3), (-0.55, -0.3)]]))
TUFT = Glyph(Paths.of([[(-1, -0.7), (-0.3, 0.1), (0, -1.1), (0.3, 0.1), (1, -0.7), (0.45, 0.5), (-0.45, 0.5)]]))
CRAG = Glyph(Paths.of([[(-1, 0.6), (-0.3, -0.8), (0.1, -0.1), (0.45, -0.45), (1, 0.6), (0, 0.25)]]))
_TOWER = [(-6, 6), (-5, -4), (-6, -4), (-6, -9), (-3.4, -9), (-3.4, -6.5), (-1, -6.5), (-1, -9), (1.4, -9), (2, -5)]
_TOWER += [(4.4, -3), (4, 0), (6, 2), (6, 6)]


def stamps(glyph: Glyph, pixels: Floats, sizes: Floats, colours: Floats) -> Stamps:
    placings = np.zeros((len(pixels), 3, 2))
    placings[:, 0, 0], placings[:, 1, 1], placings[:, 2] = sizes, sizes, pixels
    return Stamps(glyph, placings, np.broadcast_to(colours, (len(pixels), 3)).clip(0, 255).astype(np.uint8))


def outlined(shapes: list[Floats], fill: Colour, width: float = 1.1) -> Iterator[Mark]:
    yield Shapes(Paths.of(shapes), fill)
    yield Lines(Paths.of(np.vstack([shape, shape[:1]]) for shape in shapes), SEPIA, width)


def sign_of(kind: str, at: Floats) -> Iterator[Mark]:
    """For a site, a hill or a far-off settlement."""
    if kind == "ruin":
        yield from outlined([at + np.array(_TOWER)], (222, 210, 186))
        yield Shapes(Paths.of([at + np.array([(-2, 6), (-2, 1.5), (-0.4, 0), (1.2, 1.5), (1.2, 6)])]), SEPIA)
    elif kind == "hill":
        yield Shapes(Paths.of([at + np.array([(-4, 3), (0, -4), (4, 3)])]), SEPIA)
    else:
        yield from outlined([at + 4.5 * _lobed(5, 0)], (176, 70, 48) if kind == "settlement" else PARCHMENT)


def frame(page: MapPage) -> Iterator[Mark]:
    left, top, right, bottom = page.box
    for out, width in ((0, 1.4), (5, 3.2), (9, 0.8)):
        corners = [
            (left - out, top - out),
            (right + out, top - out),
            (right + out, bottom + out),
            (left - out, bottom + out),
        ]
        yield Lines(Paths.of([[*corners, corners[0]]]), SEPIA, width)


def compass(at: Floats) -> Iterator[Mark]:
    yield Lines(Paths.of([at + 27 * as_points(np.exp(1j * np.linspace(0, 2 * np.pi, 49)))]), SEPIA, 0.9)
    for length, first in ((28, np.pi / 4), (46, 0)):
        tips = np.exp(1j * (first + np.arange(4) * np.pi / 2))
        for side, fill in ((1, SEPIA), (-1, PARCHMENT)):
            points = np.column_stack([0 * tips, length * tips, length / 5 * tips * np.exp(0.25j * np.pi * side)])
            yield from outlined([*(at + as_points(points))], fill, 0.7)
    yield Caption("N", (at[0], at[1] - 51), SEPIA, 19, "middle", "bold", PARCHMENT)


class Label(NamedTuple):
    caption: Caption
    """At the place that it names."""
    clearance: float
    """Pixels to keep from there."""


def lettering(labels: list[Label], page: MapPage, taken: list[tuple[float, ...]]) -> Iterator[Mark]:
    """In order, each where it covers no earlier one. One that has no such place is left out."""
    left, top, right, bottom = page.box
    for caption, out in labels:
        (x, y), half, size = caption.at, _EM * caption.size * len(caption.text) / 2 + 3, caption.size
        places = [
            (x, y - out - 3),
            (x, y + out + size * 0.8),
            (x + out + half, y + size / 3),
            (x - out - half, y + size / 3),
        ]
        for x, y in places if out else [(caption.at[0], caption.at[1] + size / 3), *places]:
            x = min(max(x, left + half), right - half)
            box = x - half, y - size * 0.8, x + half, y + size * 0.25
            is_free = all(box[0] > one[2] or box[2] < one[0] or box[1] > one[3] or box[3] < one[1] for one in taken)
            if is_free and top < box[1] and box[3] < bottom:
                taken.append(box)
                yield caption._replace(at=(x, y))
                break
