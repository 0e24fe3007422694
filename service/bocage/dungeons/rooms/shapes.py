"""The built-in shapes of room. Each is a condition on a tile's distance from the middle, or from the walls."""

from collections.abc import Callable
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from bocage.core.kernel_random import ArrayRng
from bocage.dungeons.rooms.footprint import Footprint, Mask


class Box(NamedTuple):
    """Columns and rows, ready to broadcast."""

    width: int
    height: int
    x: NDArray[np.int64]
    y: NDArray[np.int64]
    from_end: NDArray[np.int64]
    """Tiles to the nearer of the left and right walls."""
    from_side: NDArray[np.int64]
    variant: int

    def within(self, tiles: float) -> Mask:
        return np.asarray((self.from_end < tiles) & (self.from_side < tiles))

    def in_ellipse(self, x: float, y: float, width: float, height: float) -> Mask:
        across, down = (self.x - x) / (width / 2), (self.y - y) / (height / 2)
        return np.asarray(across * across + down * down <= 1)


def _oblong(box: Box) -> Mask:
    return np.ones((box.height, box.width), np.bool_)


def _ell(box: Box) -> Mask:
    return (box.x < max(3, box.width // 2)) | (box.y < max(3, box.height // 2))


def _tee(box: Box) -> Mask:
    return (box.from_side >= (box.height - 1) // 4 + (box.height == 7)) | (box.x < max(3, box.width * 2 // 5))


def _cross(box: Box) -> Mask:
    return (box.from_end >= max(1, (box.width + 1) // 4)) | (box.from_side >= max(1, (box.height + 1) // 4))


def _round(box: Box) -> Mask:
    return box.in_ellipse((box.width - 1) / 2, (box.height - 1) / 2, box.width, box.height)


def _octagon(box: Box) -> Mask:
    return box.from_end + box.from_side >= max(1, (box.height + 1) // 4)


def _diamond(box: Box) -> Mask:
    return box.from_end + box.from_side >= (box.height - 3) // 2


def _apse(box: Box) -> Mask:
    """An oblong, with a narrower half circle at one end."""
    span = box.height - 2 * (box.height > 5)
    start = box.width - 1 - span // 2
    return (box.x < start) | box.in_ellipse(start, (box.height - 1) / 2, span, span)


def _niches(box: Box) -> Mask:
    return np.asarray((box.from_side > 0) | (box.from_end % 2 == 1))


def _bastion(box: Box) -> Mask:
    """A tower at each corner."""
    out = 1 if box.height < 13 else 2
    is_pillar = (box.from_end == out + 3) & (box.from_side == out + 3) & (box.height > 11)
    return np.asarray((((box.from_end >= out) & (box.from_side >= out)) | box.within(out + 2)) & ~is_pillar)


def _pillars(box: Box) -> Mask:
    row = 1 if box.height < 9 else 2 if box.height < 13 else 3
    return np.asarray((box.from_side == row) & (box.from_end >= row) & (box.from_end % 2 == row % 2))


def _hall(box: Box) -> Mask:
    return ~_pillars(box)


def _nave(box: Box) -> Mask:
    return _apse(box) & ~(_pillars(box) & (box.x < box.width - box.height // 2))


def _cloister(box: Box) -> Mask:
    walk = 2 if box.height < 11 else 3
    return (box.from_end < walk) | (box.from_side < walk)


def _cave(box: Box) -> Mask:
    """A few overlapping ellipses, roughened, and then worn smooth by the usual cellular rule."""
    rng = ArrayRng(box.variant, box.width << 16 | box.height)
    floor = box.in_ellipse((box.width - 1) / 2, (box.height - 1) / 2, *(max(0.55 * side, 4) for side in box[:2]))
    for across, down, wide, high in rng.random((5, 4)).tolist():
        width, height = max((0.3 + 0.3 * wide) * box.width, 3), max((0.3 + 0.3 * high) * box.height, 3)
        x, y = (width - 1) / 2 + (box.width - width) * round(across * 2) / 2, (height - 1) / 2
        floor |= box.in_ellipse(x, y + (box.height - height) * round(down * 2) / 2, width + 0.6, height + 0.6)
    crowd = ndimage.correlate(floor.astype(np.int8), np.ones((3, 3), np.int8), mode="constant")
    return np.asarray(crowd + 2.6 * rng.random(floor.shape) >= 5.6)


def _cavern(box: Box) -> Mask:
    """A cave with columns of rock."""
    floor, rng = _cave(box), ArrayRng(box.variant)
    for pick, wide, high in rng.random((1 + floor.size // 110, 3)).tolist():
        inner = np.argwhere(ndimage.binary_erosion(floor, np.ones((5, 5))))
        if len(inner):
            y, x = inner[int(pick * len(inner))]
            floor[y : y + 1 + (high > 0.4), x : x + 1 + (wide > 0.4)] = False
    return floor


class Shape(NamedTuple):
    floor: Callable[[Box], Mask]
    narrowest: int
    aspects: tuple[float, ...]
    """Length over breadth."""
    fullness: float = 1
    """About what share of its box is floor."""
    is_cave: bool = False

    def sides(self, area: float, aspect: float) -> tuple[int, int]:
        """Those of a symmetrical shape are odd, so that each wall has a middle tile for a door."""
        box, odd = area / self.fullness, not (self.is_cave or self.floor in (_oblong, _ell))
        breadth = max(round(sqrt(box / aspect)), self.narrowest)
        breadth -= odd and breadth % 2 == 0
        length = breadth if self.aspects == (1,) else max(round(box / breadth), breadth)
        return length + (odd and length % 2 == 0), breadth


SHAPES = {
    "oblong": Shape(_oblong, 3, (1, 1.3, 1.6, 2)),
    "gallery": Shape(_oblong, 3, (3, 4)),
    "L": Shape(_ell, 5, (1, 1.3), 0.8),
    "T": Shape(_tee, 5, (1, 1.2), 0.8),
    "cross": Shape(_cross, 5, (1, 1, 1.3), 0.75),
    "round": Shape(_round, 5, (1,), 0.8),
    "octagon": Shape(_octagon, 5, (1, 1.4, 1.7), 0.85),
    "diamond": Shape(_diamond, 7, (1,), 0.7),
    "apse": Shape(_apse, 5, (1.3, 1.7), 0.85),
    "niches": Shape(_niches, 5, (1.4, 2, 2.4), 0.8),
    "bastion": Shape(_bastion, 9, (1, 1.3), 0.7),
    "hall": Shape(_hall, 5, (1.4, 1.8), 0.9),
    "nave": Shape(_nave, 7, (1.5, 1.8), 0.85),
    "cloister": Shape(_cloister, 7, (1, 1.3), 0.75),
    "cave": Shape(_cave, 4, (1, 1.3, 1.7, 2.2), 0.66, is_cave=True),
    "cavern": Shape(_cavern, 8, (1.1, 1.5), 0.62, is_cave=True),
}


@lru_cache(maxsize=2048)
def footprint_of(name: str, width: int, height: int, variant: int, turns: int) -> Footprint:
    y, x = np.ogrid[:height, :width]
    shape = SHAPES[name]
    floor = shape.floor(Box(width, height, x, y, np.minimum(x, x[:, ::-1]), np.minimum(y, y[::-1]), variant))
    if shape.is_cave:
        parts = ndimage.label(floor)[0]
        floor = parts == np.bincount(parts[floor]).argmax()
    floor = floor[floor.any(axis=1)][:, floor.any(axis=0)]
    return Footprint(np.rot90(floor, turns), is_cave=shape.is_cave)
