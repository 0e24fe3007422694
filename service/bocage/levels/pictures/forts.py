"""A fort in its landscape: as it was built, under fire, and with a heat map over it."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Points, Shapes
from bocage.geometry.colour import WHITE, Colour, mixed
from bocage.levels.forts.bodies import Snapshot
from bocage.levels.forts.measures import height, span
from bocage.levels.forts.shots import MUZZLE, Flight
from bocage.levels.forts.simulation import FortSimulation
from bocage.levels.pictures.fort_parts import IRON, cannon, disc, piece_marks
from bocage.levels.pictures.sprites import box

_WIDTH, _LOWEST, _HIGHEST, _EARTH_DEPTH = 960, 300, 720, 44
_BEHIND_CANNON, _BEHIND_FORT, _HEADROOM = 2.5, 4.0, 1.5
_SKY, _HAZE, _EARTH, _GRASS = (168, 208, 232), (244, 240, 222), (128, 98, 72), (112, 156, 78)
_HILLS: tuple[Colour, ...] = ((203, 219, 208), (180, 206, 172))
_SHOT_COLOURS: tuple[Colour, ...] = ((205, 62, 52), (38, 92, 170), (126, 66, 160))
_SKY_BANDS = 24
_STEPS_BETWEEN_DOTS = 4


class FortView:
    """One view, which holds the cannon, the fort and as much of the flights as fits."""

    def __init__(
        self, siege: FortSimulation, flights: Sequence[Flight] = (), width: int = _WIDTH, sky: float = 0
    ) -> None:
        self._siege, self._flights, self._width = siege, flights, width
        self.left, self.right = siege.cannon - _BEHIND_CANNON, span(siege.fort)[1] + _BEHIND_FORT
        lowest, highest, earth = (pixels * width / _WIDTH for pixels in (_LOWEST, _HIGHEST, _EARTH_DEPTH))
        tall = max(height(siege.fort), 0) + _HEADROOM
        self._scale = min(width / (self.right - self.left), highest / tall)
        top = max([sky, tall, *(flight.places[:, 1].max() + _HEADROOM for flight in flights)])
        self._ground = round(min(max(top * self._scale, lowest), highest))
        self._height = self._ground + round(earth)
        self._landscape = [*self._draw_landscape()]

    def plan(self) -> Drawing:
        """The fort unharmed, with every flight, numbered."""
        numbers = [mark for number in range(len(self._flights)) for mark in self._number(number)]
        return self.frame(self._siege.start, self._flights, over=numbers)

    def frame(
        self, snapshot: Snapshot, flights: Sequence[Flight] = (), under: Sequence[Mark] = (), over: Sequence[Mark] = ()
    ) -> Drawing:
        """The cannon points along the last of the flights."""
        siege, marks = self._siege, [*self._landscape, *under]
        for flight, colour in zip(flights, _SHOT_COLOURS, strict=False):
            marks += self._arc(flight, colour)
        for at, (piece, corners) in enumerate(zip(siege.fort, self.pixels(siege.corners(snapshot)), strict=True)):
            if at not in snapshot.out:
                marks += piece_marks(piece, corners, self._scale)
        if snapshot.ball is not None:
            marks.append(disc(self.pixels(snapshot.ball), siege.physics.shot_radius * self._scale, IRON))
        aim = flights[-1].velocities[0] if flights else np.array([5, 3])
        marks += cannon(self.pixels((siege.cannon, MUZZLE)), aim, self._scale)
        return Drawing(self._width, self._height, [*marks, *over], _HAZE, "siege")

    def burst(self, place: ArrayLike, age: int) -> Mark:
        """A star, where a target was knocked out so many frames ago."""
        spokes = np.exp(2j * np.pi * np.arange(16) / 16) * np.tile([1, 0.5], 8) * (0.6 + 0.15 * age) * self._scale
        star = self.pixels(place) + np.stack([spokes.real, spokes.imag], axis=1)
        return Shapes(Paths.of([star]), mixed((255, 196, 48), WHITE, age / 5))

    def caption(self, text: str) -> Mark:
        return Caption(text, (12, self._height - 9), _HAZE, 13)

    def pixels(self, places: ArrayLike) -> Points:
        return np.asarray(
            (np.asarray(places, float) - (self.left, 0)) * (self._scale, -self._scale) + (0, self._ground)
        )

    def _arc(self, flight: Flight, colour: Colour) -> Iterator[Mark]:
        """Dots at even times, and a ring where the boost came."""
        dots = self.pixels(flight.places[::-_STEPS_BETWEEN_DOTS])
        yield Lines(Paths.alike(dots[:, None].repeat(2, axis=1)), colour, 3.5 * self._width / _WIDTH)
        if flight.boosted_at < len(flight.places):
            place = self.pixels(flight.places[flight.boosted_at])
            yield from (disc(place, 5.5, colour), disc(place, 3, WHITE))

    def _number(self, number: int) -> Iterator[Mark]:
        x, y = self.pixels(self._flights[number].places[-1]).tolist()
        yield from (disc(np.array([x, y]), 11, WHITE), disc(np.array([x, y]), 9.5, _SHOT_COLOURS[number]))
        yield Caption(str(number + 1), (x, y + 4.5), WHITE, 13, "middle")

    def _draw_landscape(self) -> Iterator[Mark]:
        width, ground = self._width, self._ground
        for band in range(_SKY_BANDS):
            share = band / _SKY_BANDS
            yield Shapes(Paths.of([box(0, ground * share, width, ground)]), mixed(_SKY, _HAZE, share))
        along = np.linspace(0, 1, 65)
        for near, colour in enumerate(_HILLS):
            swell = np.sin(along * (7 + 2 * near) + 3 * near) + 0.4 * np.sin(along * 17 + near)
            ridge = np.stack([along * width, ground - width * (0.075 - 0.04 * near + 0.014 * swell)], axis=1)
            yield Shapes(Paths.of([[*ridge, (width, ground), (0, ground)]]), colour)
        yield Shapes(Paths.of([box(0, ground, width, self._height)]), _EARTH)
        yield Shapes(Paths.of([box(0, ground, width, ground + (self._height - ground) / 5)]), _GRASS)
