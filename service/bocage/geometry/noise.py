"""Fractal noise, which depends only on its key and the place."""

import math

import numpy as np

from bocage.core.kernel_random import Word, noise, word
from bocage.core.kernels import kernel
from bocage.geometry.vectors import Floats

_COS, _SIN = math.cos(0.9), math.sin(0.9)
_LACUNARITY = 2.03


def fractal_noise(key: int, x: Floats, y: Floats, wavelength: float, octaves: int = 4, gain: float = 0.5) -> Floats:
    """Mostly from -1 to 1. Each octave is turned, so that its lattice does not show."""
    x, y = (np.array(axis, float, order="C") for axis in np.broadcast_arrays(x, y))
    _sum_octaves(np.uint64(key), x.reshape(-1), y.reshape(-1), 2 / wavelength, octaves, float(gain))
    return x


@kernel
def _sum_octaves(key: Word, xs: Floats, ys: Floats, frequency: float, octaves: int, gain: float) -> None:
    """Writes over `xs`."""
    for at in range(len(xs)):
        x, y, total, weight = xs[at] * frequency, ys[at] * frequency, 0.0, 1.0
        for octave in range(octaves):
            x, y = x * _COS - y * _SIN + 0.37, x * _SIN + y * _COS + 0.71
            total += weight * noise(word(key, octave), x, y)
            x, y, weight = x * _LACUNARITY, y * _LACUNARITY, weight * gain
        xs[at] = total
