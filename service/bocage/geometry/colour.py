"""Colours, as sRGB bytes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)


def mixed(first: Colour, second: Colour, share: float) -> Colour:
    """The first colour, with this share of the second."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def shaded(colour: Colour, brightness: float) -> Colour:
    red, green, blue = (min(round(channel * brightness), 255) for channel in colour)
    return red, green, blue


def to_hex(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def to_linear(colour: ArrayLike) -> NDArray[np.float64]:
    """From sRGB bytes to amounts of light between 0 and 1."""
    level: NDArray[np.float64] = np.asarray(colour) / 255
    return np.asarray(np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4))
