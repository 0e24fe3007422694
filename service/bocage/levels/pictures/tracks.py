"""Pictures of a track from above: the circuit, a heat map on it, and a kart that drives it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Points, Shapes
from bocage.geometry.colour import mixed
from bocage.geometry.vectors import extent
from bocage.levels.pictures.sprites import box
from bocage.levels.tracks.circuit import Road

_GRASS, _VERGE, _GRAVEL = (98, 148, 84), (118, 166, 98), (214, 196, 150)
_ASPHALT, _PAINT, _KERB, _INK = (62, 65, 72), (244, 244, 238), (208, 52, 46), (24, 26, 30)
_KART, _TRAIL = (255, 200, 40), (90, 200, 250)

_SIDE = 900
_STATIONS_FOR_A_PIXEL = 2
"""Of the picture's side. More would only slow each frame of a replay."""
_FADING = 0.6
_MARGIN = 12.0
_KERBED_RADIUS, _GRAVELLED_RADIUS = 9.0, 5.0
"""In half widths of the road."""
_LINE, _KERB_WIDTH, _RUN_OFF = 0.3, 1.0, 4.5
_BODY = np.array([(1.0, 0.35), (0.2, 0.5), (-0.9, 0.6), (-0.9, -0.6), (0.2, -0.5), (1.0, -0.35)])
_SHORTEST_KART = 7
"""From its middle to its nose, in pixels."""


class TrackView:
    """Its methods take places in metres. `side` is the longer side of the picture, in pixels."""

    def __init__(self, road: Road, side: int = _SIDE, *, is_faded: bool = False) -> None:
        every = -(-len(road.x) // (_STATIONS_FOR_A_PIXEL * side))
        road = Road(*(values[::every] for values in road))
        self._road = road
        self._centre, self._ahead = np.column_stack([road.x, road.y]), np.column_stack([road.ahead_x, road.ahead_y])
        self._right = np.column_stack([-road.ahead_y, road.ahead_x])
        low, high = extent(self._centre)
        size = high - low + 2 * (road.half_width.max() + max(_MARGIN, (high - low).max() / 20))
        size = np.maximum(size, size.max() / 3)
        self._scale, self._origin = side / size.max(), (low + high - size) / 2
        self._width, self._height = (round(metres * self._scale) for metres in size.tolist())
        self._ground = [*self._surroundings(), *self._surface(), *self._start()]
        self._grass = _GRASS
        if is_faded:
            self._ground = [mark._replace(colour=mixed(mark.colour, _PAINT, _FADING)) for mark in self._ground]
            self._grass = mixed(_GRASS, _PAINT, _FADING)

    def with_marks(self, marks: Sequence[Mark], caption: str) -> Drawing:
        label = Caption(caption, (10, self._height - 9), _PAINT, 14)
        return Drawing(self._width, self._height, [*self._ground, *marks, label], self._grass, "track")

    def pixels(self, places: Points) -> Points:
        return np.asarray((places - self._origin) * self._scale)

    def kart(self, trail: Points) -> list[Mark]:
        """At the end of its trail, and facing the way that it last moved."""
        moves = np.concatenate([self._ahead[:1], np.diff(trail, axis=0)])
        across, down = moves[moves.any(axis=1)][-1]
        axes = np.array([(across, down), (-down, across)]) / np.hypot(across, down)
        line, size = self.pixels(trail), max(self._scale, _SHORTEST_KART)
        return [
            Lines(Paths.of([line]), _TRAIL, 1.2),
            Shapes(Paths.of([line[-1] + _BODY @ axes * (size + 2)]), _INK),
            Shapes(Paths.of([line[-1] + _BODY @ axes * size]), _KART),
            Lines(Paths.of([[line[-1], line[-1]]]), _INK, size / 2),
        ]

    def _surroundings(self) -> list[Shapes]:
        """Gravel lies outside the tight corners, and swells and fades with them."""
        half, curvature = self._road.half_width, self._road.curvature * self._road.half_width
        marks = [Shapes(Paths.alike(self._band(-half - _RUN_OFF / 2, half + _RUN_OFF / 2)), _VERGE)]
        for side in (-1, 1):
            depth = _RUN_OFF * _spread(-side * curvature > 1 / _GRAVELLED_RADIUS, 6)
            marks.append(Shapes(Paths.alike(self._band(side * half, side * (half + depth))[depth > 0]), _GRAVEL))
        return marks

    def _surface(self) -> list[Shapes]:
        half, curvature = self._road.half_width, self._road.curvature * self._road.half_width
        is_red, marks = np.arange(len(half)) % 2 == 0, list[Shapes]()
        for side in (-1, 1):
            is_kerbed = (_spread(side * curvature > 1 / _KERBED_RADIUS, 2) > 0) | (
                _spread(-side * curvature > 1 / _GRAVELLED_RADIUS, 2) > 0
            )
            kerb = self._band(side * half, side * (half + _KERB_WIDTH))
            marks += [
                Shapes(Paths.alike(kerb[is_kerbed]), _PAINT),
                Shapes(Paths.alike(kerb[is_kerbed & is_red]), _KERB),
            ]
        marks.append(Shapes(Paths.alike(self._band(-half - _LINE, half + _LINE)), _PAINT))
        return [*marks, Shapes(Paths.alike(self._band(-half, half)), _ASPHALT)]

    def _start(self) -> list[Shapes]:
        """A chequered line, and an arrow that shows the way round."""
        axes = np.array([self._ahead[0], self._right[0]]) * self._road.half_width[0] / 4
        squares = np.array([box(row, column, row + 1, column + 1) for row in (-1, 0) for column in range(-4, 4)])
        chequer = self.pixels(self._centre[0] + squares @ axes)
        is_dark = squares[:, 0].sum(axis=1) % 2 == 0
        arrow = np.array([(4, -0.4), (7, -0.4), (7, -1.4), (10, 0), (7, 1.4), (7, 0.4), (4, 0.4)])
        return [
            Shapes(Paths.of([*chequer, self.pixels(self._centre[0] + arrow @ axes)]), _PAINT),
            Shapes(Paths.alike(chequer[is_dark]), _INK),
        ]

    def _band(self, one: Points, other: Points) -> Points:
        """A four-sided piece from each station to the next, between two distances to the right of the centre line."""
        near, far = (self.pixels(self._centre + self._right * aside[:, None]) for aside in (one, other))
        return np.stack([near, far, np.roll(far, -1, axis=0), np.roll(near, -1, axis=0)], axis=1)


def _spread(marked: NDArray[np.bool_], reach: int) -> Points:
    """The share of the stations within `reach` that are marked."""
    return np.asarray(np.mean([np.roll(marked, step) for step in range(-reach, reach + 1)], axis=0))
