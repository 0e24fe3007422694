"""Shows how often something happened at each place."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.formats.drawing import Caption, Drawing, Mark, Paths, Points, Shapes
from bocage.geometry.colour import Colour
from bocage.levels.pictures.sprites import INK, box
from bocage.levels.pictures.tile_maps import draw_level, usual_tile
from bocage.levels.problem import TileMap

Counts: TypeAlias = NDArray[np.int64]
"""(rows, columns): how often something happened at each place."""

RAMP: tuple[Colour, ...] = (
    (253, 226, 163),
    (252, 203, 121),
    (250, 174, 92),
    (244, 141, 76),
    (232, 106, 72),
    (210, 73, 78),
    (178, 47, 88),
    (138, 32, 94),
)
"""From rare to common. It darkens steadily, so it reads in grey too."""

_KEY_HEIGHT, _CAPTION_HEIGHT, _SWATCH, _DIGIT = 30, 20, 14, 7
_PAPER: Colour = (250, 248, 242)


def heat_over(level: TileMap, counts: Counts) -> Drawing:
    """The level, with each cell's heat under the things that stand on it."""
    patches = heat_patches(counts, box(0.05, 0.05, 0.95, 0.95))
    return with_key(draw_level(level, usual_tile(level), title="heat map", patches=patches), counts)


def heat_patches(counts: Counts, square: Points, placed: Callable[[Points], Points] = np.asarray) -> list[Shapes]:
    """A `square` in each cell that has a count. `placed` takes their corners from cells to the picture."""
    shades = shades_of(counts)
    cells = (np.argwhere(shades == shade)[:, None, ::-1] for shade in range(len(RAMP)))
    return [Shapes(Paths.alike(placed(each + square)), colour) for each, colour in zip(cells, RAMP, strict=True)]


def shades_of(counts: Counts, *, linear: bool = False) -> Counts:
    """Each count's place in `RAMP`, or -1 for none. The usual scale is logarithmic, as a start is visited the most."""
    least, most = _span_of(counts)
    if linear:
        share = (counts - least) / (most - least)
    else:
        share = np.log(np.maximum(counts, least) / least) / np.log(most / least)
    return np.where(counts > 0, np.rint(share * (len(RAMP) - 1)), -1).astype(np.int64)


def _span_of(counts: Counts) -> tuple[int, int]:
    """The counts that the two ends of `RAMP` stand for."""
    most = int(counts.max(initial=1))
    least = int(counts[counts > 0].min(initial=most))
    return (least, most) if least < most else (1, max(most, 2))


def with_key(drawing: Drawing, counts: Counts) -> Drawing:
    """Adds a strip below, which says what the colours stand for."""
    top, (least, most) = drawing.height, (f"{end:,}" for end in _span_of(counts))
    marks: list[Mark] = [Shapes(Paths.of([box(0, top, drawing.width, top + _KEY_HEIGHT)]), _PAPER)]
    if counts.any():
        swatch = min(_SWATCH, max(drawing.width - _DIGIT * len(least + most) - 24, 16) / len(RAMP))
        edges = 13 + _DIGIT * len(least) + swatch * np.arange(len(RAMP) + 1)
        marks += [Shapes(Paths.of([box(edges[n], top + 9, edges[n + 1], top + 21)]), c) for n, c in enumerate(RAMP)]
        marks += [Caption(least, (8, top + 19), INK), Caption(most, (edges[-1] + 5, top + 19), INK)]
    else:
        marks.append(Caption("0 everywhere", (8, top + 19), INK))
    return drawing._replace(height=top + _KEY_HEIGHT, marks=[*drawing.marks, *marks])


def captioned(drawing: Drawing, caption: str) -> Drawing:
    """Adds a strip below, which says what was counted."""
    top, bottom = drawing.height, drawing.height + _CAPTION_HEIGHT
    marks = Shapes(Paths.of([box(0, top, drawing.width, bottom)]), _PAPER), Caption(caption, (8, bottom - 7), INK)
    return drawing._replace(height=bottom, marks=[*drawing.marks, *marks])
