"""The outline of what one `leaf` stands for: a leaf, or a spray of them. Textures and pictures both draw it.

The stalk is at (0, 0) and the tip at (0, 1).
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bocage.geometry.vectors import Floats, scattered
from bocage.trees.appearance import LeafShape

_LONGEST_PLAIN_TWIG = 7
"""A spray of more leaves has side twigs."""


class Blade(NamedTuple):
    outline: Floats
    """(n, 2)"""
    axis: Floats
    """(2, 2): the ends of the midrib."""


@dataclass(frozen=True)
class Figure:
    blades: list[Blade]
    twigs: list[Floats]

    @cached_property
    def width(self) -> float:
        """Of a card that holds it, with the stalk in the middle."""
        return 2.06 * max(float(np.abs(blade.outline[:, 0]).max()) for blade in self.blades)


def _mirrored(half_widths: Floats, heights: Floats) -> Floats:
    right = np.column_stack([half_widths, heights])
    return np.concatenate([right, right[::-1] * (-1, 1)])


def _oval(points: int, half_width: float, widest: float, point: float) -> tuple[Floats, Floats]:
    """`widest` is how far up that is, and a greater `point` makes the ends sharper."""
    heights = np.linspace(0, 1, points)
    swell = np.abs(np.sin(np.pi * heights ** (math.log(0.5) / math.log(widest))))
    return half_width * swell**point, heights


def _broad() -> Floats:
    return _mirrored(*_oval(13, 0.29, 0.42, 0.95))


def _lobed() -> Floats:
    half_widths, heights = _oval(37, 0.33, 0.64, 0.7)
    half_widths *= 0.5 + 0.5 * np.abs(np.sin(4.5 * np.pi * heights)) ** 0.7
    return _mirrored(half_widths, heights + 0.3 * half_widths * (1 - heights**4))


def _toothed() -> Floats:
    half_widths, heights = _oval(21, 0.38, 0.3, 1.15)
    half_widths[1::2] *= 0.86
    return _mirrored(half_widths, heights)


def _narrow() -> Floats:
    return _mirrored(*_oval(9, 0.075, 0.38, 0.8))


def _comb(roots: Floats, lengths: Floats, angles: Floats, tooth: Floats) -> Floats:
    """Teeth up both sides of a midrib. `tooth` is the outline of one, as (share of its length, offset up the rib)."""
    out = np.outer(lengths, tooth[:, 0])
    heights = roots[:, None] + out * np.cos(angles)[:, None] + tooth[:, 1]
    return _mirrored((0.006 + out * np.sin(angles)[:, None]).ravel(), heights.ravel() / heights.max())


def _needles() -> Floats:
    along = np.linspace(0, 1, 11)
    lengths = (0.36 + 0.16 * np.sqrt(along)) * (0.85 + 0.3 * scattered(len(along)))
    angles = np.radians(58 - 52 * along**2.2 + 10 * scattered(len(along), 0.377))
    return _comb(0.03 + 0.6 * along, lengths, angles, np.array([(0, -0.026), (1, 0), (0, 0.026)]))


def _frond() -> Floats:
    along = np.linspace(0, 1, 14)
    tooth = np.array([(0, -0.022), (0.6, -0.03), (1, 0), (0.65, 0.022), (0.08, 0.03)])
    return _comb(0.03 + 0.94 * along, 0.15 * (1 - along**1.7) + 0.008, np.radians(76 - 24 * along), tooth)


def _round(radius: Callable[[Floats], Floats]) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    return np.column_stack([np.sin(angles) * radius(angles), 0.5 + np.cos(angles) * radius(angles)])


_OUTLINES: dict[LeafShape, Callable[[], Floats]] = {
    "broad": _broad,
    "lobed": _lobed,
    "toothed": _toothed,
    "narrow": _narrow,
    "needles": _needles,
    "frond": _frond,
    "blossom": lambda: _round(lambda angles: 0.2 + 0.3 * np.abs(np.cos(2.5 * angles)) ** 0.6),
    "fruit": lambda: _round(lambda angles: 0.5 - 0.07 * np.cos(angles / 2 - np.pi / 2) ** 60),
}
_STALKED = {"broad", "lobed", "toothed", "fruit"}
_MIDRIB = np.array([(0.0, 0.0), (0.0, 1.0)])


@lru_cache(maxsize=64)
def figure_of(shape: LeafShape, spray: int) -> Figure:
    stalk = 0.14 if shape in _STALKED else 0.0
    blade = Blade(*(points * (1 - stalk) + (0, stalk) for points in (_OUTLINES[shape](), _MIDRIB)))
    if spray == 1:
        return Figure([blade], [_MIDRIB * 1.6 * stalk] if stalk else [])

    slender = shape == "narrow"
    twigs = [_MIDRIB] if slender or spray <= _LONGEST_PLAIN_TWIG else _branched_twig(round(math.sqrt(spray)))
    length = (1.3 if slender else 1.6) / math.sqrt(spray)
    blades = []
    for (root, heading), chance in zip(_seats(twigs, spray, 28 if slender else 52), scattered(spray), strict=True):
        turn = _turn(heading) * length * (0.8 + 0.35 * chance)
        blades.append(Blade(blade.outline @ turn + root, blade.axis @ turn + root))
        twigs = [*twigs, _MIDRIB * 1.6 * stalk @ turn + root] if stalk else twigs

    heights = np.concatenate([blade.outline[:, 1] for blade in blades])
    low, high = min(heights.min(), 0), heights.max()
    blades = [Blade(*((points - (0, low)) / (high - low) for points in blade)) for blade in blades]
    return Figure(blades, [(twig - (0, low)) / (high - low) for twig in twigs])


def _branched_twig(sides: int) -> list[Floats]:
    twigs = [_MIDRIB]
    for number, along in enumerate(np.linspace(0, 1, sides)):
        heading = (-1) ** number * (50 - 12 * along)
        twigs.append(_MIDRIB * (0.56 - 0.2 * along) @ _turn(heading) + (0, 0.12 + 0.5 * along))
    return twigs


def _seats(twigs: list[Floats], leaves: int, spread: float) -> Iterator[tuple[Floats, float]]:
    """Where each leaf sits and points: left and right by turns, and the last of a twig straight on."""
    lengths = np.cumsum([0, *(math.dist(*twig) for twig in twigs)])
    counts = np.diff(np.rint(lengths / lengths[-1] * leaves)).astype(int)
    wobbles = iter(scattered(leaves, 0.377) - 0.5)
    for (start, end), count in zip(twigs, counts, strict=True):
        heading = math.degrees(math.atan2(*(end - start)))
        for number in range(1, count + 1):
            turn = 0 if number == count else (-1) ** number * spread
            yield start + (end - start) * number / count, heading + turn + 0.5 * spread * next(wobbles)


def _turn(degrees: float) -> Floats:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([(cos, -sin), (sin, cos)])
