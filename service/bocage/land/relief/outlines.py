"""The broad form of each shape of land: up to 1 where it is highest, and below 0 under the sea.

An outline is a function of x and y, which run from -1 to 1 across the map.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from bocage.core.streams import Randomness
from bocage.geometry.noise import fractal_noise
from bocage.geometry.sampling import bilinear
from bocage.geometry.vectors import Floats
from bocage.land.results import ShapeName

SKETCH_SEA_LEVEL = 0.2
"""The brightness under which a sketch is sea."""


class Plane(NamedTuple):
    x: Floats
    y: Floats
    span: float
    """The map's shorter side, in usual maps. A larger map has more hills and bays, and not only larger ones."""
    aspect: float
    """Its width over its height. Noise is stretched against this, so that hills stay round."""
    randomness: Randomness

    def noise(self, name: bytes, wavelength: float, octaves: int = 4) -> Floats:
        key = self.randomness.below(2**64, name)
        return fractal_noise(
            key,
            self.x * max(self.aspect, 1),
            self.y / min(self.aspect, 1),
            wavelength / max(self.span, 1) ** 0.5,
            octaves,
        )

    def turned(self) -> tuple[Floats, Floats]:
        angle = self.randomness.uniform(0, math.tau, b"turn")
        cos, sin = math.cos(angle), math.sin(angle)
        return self.x * cos + self.y * sin, self.y * cos - self.x * sin


class Shape(NamedTuple):
    outline: Callable[[Plane], Floats]
    relief: float
    """Metres, on a map of the usual size."""
    ruggedness: float = 1
    """More sharpens the ridges, and cuts more gullies."""
    hillslope: float = 4
    """More makes the sides of valleys longer and straighter."""
    outlet_band: float = 0.16
    """Where there is no sea, rivers leave by the dips of the rim that are within this of the lowest."""
    most_correction: float = 1.2
    """How far the uplift may be raised, where the land stays under its outline."""


def _island(plane: Plane) -> Floats:
    along, across = plane.turned()
    reach = np.hypot(along / 0.95, across / 0.75) + 0.36 * plane.noise(b"shore", 1.0, 5)
    to_edge = 1 - (plane.x**4 + plane.y**4) ** 0.25
    return _uplands(1 - reach - 0.8 * np.exp(-10 * to_edge.clip(-0.05)), plane)


def _archipelago(plane: Plane) -> Floats:
    """An island that winding sounds have parted."""
    reach = np.hypot(plane.x, plane.y) + 0.16 * plane.noise(b"reach", 0.8, 3)
    shelf = 0.62 + 0.3 * plane.noise(b"shore", 0.5, 4) - 1.1 * np.exp(7 * (reach.clip(0, 1.2) - 0.95))
    sounds = [np.abs(plane.noise(name, 1.45, 3)) for name in (b"sound", b"strait")]
    ragged = 0.07 * plane.noise(b"bays", 0.25, 3)
    return _uplands(np.minimum(shelf, 4 * np.minimum(*sounds) - 0.17 + ragged), plane)


def _coast(plane: Plane) -> Floats:
    return _uplands(0.6 * (plane.turned()[0] + 0.5 + 0.3 * plane.noise(b"shore", 1.3, 5)), plane)


def _valley(plane: Plane) -> Floats:
    along, across = plane.turned()
    sides = np.clip(np.abs(across + 0.3 * plane.noise(b"bends", 2.0, 2)) * 1.4 - 0.04, 0, 1)
    return np.asarray(0.06 + 0.03 * along.clip(-1.3, 1.3) + _uplands(sides * (2 - sides), plane))


def _hills(plane: Plane) -> Floats:
    return np.asarray(np.exp(0.2 * plane.turned()[0] + 0.7 * plane.noise(b"swell", 0.8, 2)))


def _mountains(plane: Plane) -> Floats:
    along, across = plane.turned()
    ridge = np.exp(-(((across + 0.45 * plane.noise(b"range", 1.8, 2)) / 0.8) ** 2))
    return np.asarray((0.12 + ridge) * np.exp(0.3 * plane.noise(b"peaks", 0.8, 2) + 0.1 * along))


def _uplands(inland: Floats, plane: Plane) -> Floats:
    """Plains by the shore, and uneven high ground behind them."""
    rise = inland.clip(0)
    return np.where(inland < 0, inland, np.tanh(rise * np.exp(0.65 * plane.noise(b"uplands", 0.9, 3))))


SHAPES: dict[ShapeName, Shape] = {
    "island": Shape(_island, 260),
    "archipelago": Shape(_archipelago, 130, hillslope=3.5),
    "coast": Shape(_coast, 220, 0.85),
    "valley": Shape(_valley, 400, 1.1, hillslope=8, outlet_band=0),
    "hills": Shape(_hills, 170, 0.85),
    "mountains": Shape(_mountains, 720, 1.3, hillslope=13),
}


def sketched(brightness: Floats) -> Shape:
    """From 0 for black to 1 for white, with north at the top."""
    return Shape(partial(_follow, brightness), 300, most_correction=4)


def _follow(brightness: Floats, plane: Plane) -> Floats:
    """The brush's hard edges become slopes, and its smooth ones are roughened."""
    x, y = (axis + 0.035 * plane.noise(name, 0.3) for axis, name in ((plane.x, b"east"), (plane.y, b"north")))
    form = bilinear(brightness, (-1, -1, 1, 1), x, y) - SKETCH_SEA_LEVEL
    is_land = ndimage.gaussian_filter(np.sign(form), len(form) / 200) > 0
    soft = ndimage.gaussian_filter(np.abs(form), len(form) / 80) + 0.01
    return np.asarray(np.where(is_land, soft, -soft))
