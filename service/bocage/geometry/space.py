"""Three-dimensional vectors in compiled code. They are tuples, and are stored as records of x, y and z, or as rows."""

import math
from typing import Any, TypeAlias

from bocage.core.kernels import inlined

Record: TypeAlias = Any
Vector: TypeAlias = tuple[float, float, float]


@inlined
def load(record: Record) -> Vector:
    return record.x, record.y, record.z


@inlined
def store(record: Record, vector: Vector) -> None:
    record.x, record.y, record.z = vector


@inlined
def blend(a: Vector, times_a: float, b: Vector, times_b: float) -> Vector:
    return a[0] * times_a + b[0] * times_b, a[1] * times_a + b[1] * times_b, a[2] * times_a + b[2] * times_b


@inlined
def scaled(a: Vector, times: float) -> Vector:
    return a[0] * times, a[1] * times, a[2] * times


@inlined
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def length_of(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@inlined
def unit(a: Vector) -> Vector:
    """A vector of no length stays so."""
    length = max(length_of(a), 1e-300)
    return a[0] / length, a[1] / length, a[2] / length


@inlined
def row(vectors: Any, index: int) -> Vector:
    """Of an (n, 3) array."""
    return vectors[index, 0], vectors[index, 1], vectors[index, 2]


@inlined
def set_row(vectors: Any, index: int, a: Vector) -> None:
    vectors[index, 0], vectors[index, 1], vectors[index, 2] = a[0], a[1], a[2]
