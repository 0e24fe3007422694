"""A map on a drawing's page: where it lies, its areas and lines, and its scale bar."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import shapely

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Shapes
from bocage.geometry.colour import Colour
from bocage.geometry.polygons import pieces_of, rings_of
from bocage.geometry.sampling import BoundingBox
from bocage.geometry.vectors import Floats

PAPER, INK = (250, 249, 245), (84, 82, 78)
_LONGER_SIDE, _SHORTEST_SIDE, _MARGIN, _FOOT = 1400, 240, 24, 26


class MapPage(NamedTuple):
    west: float
    north: float
    scale: float
    """Pixels a metre."""
    width: int
    height: int

    @classmethod
    def of(cls, bounds: BoundingBox, longer_side: int = _LONGER_SIDE) -> Self:
        west, south, east, north = bounds
        scale = (longer_side - 2 * _MARGIN) / max(east - west, north - south)
        return cls(west, north, scale, max(round((east - west) * scale), 2), max(round((north - south) * scale), 2))

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        return _MARGIN, _MARGIN, _MARGIN + self.width, _MARGIN + self.height

    def pixels(self, points: Floats) -> Floats:
        return np.asarray((points[..., :2] - (self.west, self.north)) * (self.scale, -self.scale) + _MARGIN)

    def pixel_centres(self) -> tuple[Floats, Floats]:
        """The x and the y of each, by row and column."""
        step = 1 / self.scale
        across, down = (np.arange(count) + 0.5 for count in (self.width, self.height))
        x, y = np.meshgrid(self.west + across * step, self.north - down * step)
        return x, y

    def paths(self, lines: Iterable[Floats]) -> Paths:
        return Paths.of(map(self.pixels, lines))

    def outlines(self, areas: Any) -> Paths:
        rings = rings_of(pieces_of(areas)[0])
        return Paths(self.pixels(rings.points), rings.first)

    def filled(self, areas: Any, colour: Colour, edging: Colour | None = None) -> Iterator[Mark]:
        """What has holes is drawn apart, since an island in one of them would be wiped out with it."""
        polygons = pieces_of(areas)[0]
        has_holes = shapely.get_num_interior_rings(polygons) > 0
        if has_holes.any():
            rings = shapely.get_rings(polygons[has_holes], return_index=True)
            is_outer = np.diff(rings[1], prepend=-1) > 0
            outer, holes = (self.outlines(shapely.polygons(rings[0][chosen])) for chosen in (is_outer, ~is_outer))
            yield Shapes(outer, colour, holes)
        yield Shapes(self.outlines(polygons[~has_holes]), colour)
        if edging:
            yield Lines(self.outlines(polygons), edging, 0.6)

    def drawing(self, marks: Iterable[Mark], title: str, paper: Colour = PAPER) -> Drawing:
        """With a scale bar under the map."""
        metres = round_below(180 / self.scale)
        left, right, level = _MARGIN, _MARGIN + metres * self.scale, self.height + _MARGIN + _FOOT
        bar = Lines(Paths.of([[(left, level - 5), (left, level), (right, level), (right, level - 5)]]), INK, 1.3)
        label = Caption(f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m", (right + 8, level + 1), INK, 14)
        width, height = max(self.width, _SHORTEST_SIDE) + 2 * _MARGIN, self.height + 2 * _MARGIN + _FOOT
        return Drawing(width, height, [*marks, bar, label], paper, title)


def round_below(value: float) -> float:
    """The nearest of 1, 2, 5, 10, 20 and so on."""
    power = 10.0 ** np.floor(np.log10(value))
    return float(power * max(digit for digit in (1, 2, 5) if digit == 1 or digit * power <= value))
