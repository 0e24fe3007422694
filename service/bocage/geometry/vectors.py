"""Arithmetic on many vectors at once, one to a row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Whole = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

UP = np.array([0.0, 1.0, 0.0])


def dot(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", first, second)
    return products


def norm(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """A vector of no length stays so."""
    return vectors / np.maximum(norm(vectors), 1e-300)[:, None]


def cross(first: Floats, second: Floats) -> Floats:
    (a, b, c), (x, y, z) = first.T, second.T
    return np.stack([b * z - c * y, c * x - a * z, a * y - b * x], axis=1)


def cross_2d(first: NDArray[Any], second: NDArray[Any]) -> Floats:
    """Positive where the second vector points to the left of the first."""
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def lengths_of(segments: Floats) -> Floats:
    """Of (n, 2, 2) segments in the plane."""
    return np.asarray(np.hypot(*(segments[:, 1] - segments[:, 0]).T))


def as_complex(points: Floats) -> NDArray[np.complex128]:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def perpendicular(directions: Floats) -> Floats:
    """Duff et al., "Building an Orthonormal Basis, Revisited" (2017)."""
    x, y, z = directions.T
    sign = np.copysign(1, z)
    scale = -x / (sign + z)
    return np.stack([1 + sign * x * scale, sign * y * scale, -sign * x], axis=1)


def extent(points: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest corners. numpy finds these several times faster one axis at a time."""
    return np.array([axis.min() for axis in points.T]), np.array([axis.max() for axis in points.T])


def firsts(counts: Whole) -> Whole:
    """Where each of a row of runs starts, and where the last one ends."""
    first = np.zeros(len(counts) + 1, np.intp)
    counts.cumsum(out=first[1:])
    return first


def ragged_range(counts: Whole) -> tuple[Whole, Whole]:
    """For groups of these sizes, laid end to end: each member's group, and its rank there."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - firsts(counts)[group]


def scattered(count: int, stride: float = 0.6180339887498949) -> Floats:
    """Numbers from 0 to 1 that look random, and of which any run is evenly spread."""
    steps = np.arange(count) * stride
    return np.asarray(steps - np.floor(steps))
