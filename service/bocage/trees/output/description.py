"""A skeleton as plain objects, or as their JSON written straight from its arrays."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, cast

import numpy as np
import orjson
import shapely

from bocage.core.kernels import kernel
from bocage.geometry.vectors import Floats
from bocage.growth.tables import Table
from bocage.trees.skeleton import Leaves, Polygons, Segments, Skeleton

_DECIMALS = 9
_ROWS_AT_ONCE = 1 << 12
_THINNEST_FOOTPRINT = 1e-3
_COMMA = ord(",")
_POINT_ZERO = len(".0")


def as_objects(skeleton: Skeleton) -> dict[str, Any]:
    def rows(part: Segments | Leaves) -> list[dict[str, Any]]:
        columns = ((column if column.dtype.kind == "i" else _rounded(column)).tolist() for column in part)
        return [dict(zip(part._fields, row, strict=True)) for row in zip(*columns, strict=True)]

    polygons = [one for some in _polygons(skeleton.polygons) for one in some]
    return {"segments": rows(skeleton.segments), "leaves": rows(skeleton.leaves), "polygons": polygons} | _extent(
        skeleton
    )


def as_json(skeleton: Skeleton, more: Mapping[str, Any]) -> Iterator[bytes]:
    """The pieces of the answer. `more` has its other fields."""
    for opening, part in ((b'{"segments":[', skeleton.segments), (b'],"leaves":[', skeleton.leaves)):
        yield opening
        yield from _objects(part._asdict())
    yield b'],"polygons":['
    for number, some in enumerate(_polygons(skeleton.polygons)):
        yield b"," * bool(number) + orjson.dumps(some)[1:-1]
    yield b"]," + orjson.dumps({**_extent(skeleton), **more})[1:]


def _objects(columns: Mapping[str, Table]) -> Iterator[bytes]:
    """Objects with these fields. orjson writes the numbers as one list, and the names then replace its commas."""
    befores: list[str] = []
    is_whole: list[bool] = []
    closing = ""
    for name, column in columns.items():
        width = column.shape[1] if column.ndim > 1 else 1
        befores += [f'{closing}{"," if befores else "{"}"{name}":{"[" * (width > 1)}', *[","] * (width - 1)]
        is_whole += [column.dtype.kind == "i"] * width
        closing = "]" * (width > 1)
    afters = [*befores[1:], f"{closing}}},{befores[0]}"]
    joints = np.frombuffer(bytearray("".join(afters).encode()), np.uint8)
    starts, trims = np.cumsum([0, *map(len, afters)]), np.array(is_whole) * _POINT_ZERO

    for first in range(0, len(next(iter(columns.values()))), _ROWS_AT_ONCE):
        rows = _rounded(np.column_stack([column[first : first + _ROWS_AT_ONCE] for column in columns.values()]))
        numbers = np.frombuffer(orjson.dumps(rows.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b",", np.uint8)
        text = np.empty(len(numbers) + len(rows) * len(joints), np.uint8)
        size = _splice(numbers, joints, starts, trims, text)
        yield b"," * bool(first) + befores[0].encode()
        yield text[: size - len(befores[0]) - 1].tobytes()


@kernel
def _splice(numbers: Table, joints: Table, starts: Table, trims: Table, text: Table) -> int:
    size = column = 0
    for at in range(len(numbers)):
        if numbers[at] != _COMMA:
            text[size] = numbers[at]
            size += 1
            continue
        size -= trims[column]
        for letter in range(starts[column], starts[column + 1]):
            text[size] = joints[letter]
            size += 1
        column = column + 1 if column + 1 < len(trims) else 0
    return size


def _polygons(polygons: Polygons) -> Iterator[list[dict[str, Any]]]:
    corners = _rounded(polygons.corners)
    for first in range(0, len(polygons.segment), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        spans = pairwise(polygons.first_corner[first : rows.stop + 1].tolist())
        yield [
            {"corners": corners[start:end].tolist(), "segment": segment, "colour": colour}
            for (start, end), segment, colour in zip(
                spans, polygons.segment[rows].tolist(), polygons.colour[rows].tolist(), strict=True
            )
        ]


def _extent(skeleton: Skeleton) -> dict[str, Any]:
    segments, leaves = skeleton.segments, skeleton.leaves
    tips = leaves.position + leaves.direction * leaves.size[:, None]
    parts = [
        one for one in (segments.start, segments.end, leaves.position, tips, skeleton.polygons.corners) if len(one)
    ]
    if not parts:
        return {"bounds": {"min": [0.0] * 3, "max": [0.0] * 3}, "footprint": []}
    low, high = (
        _rounded(np.array([pick([pick(part[:, axis]) for part in parts]) for axis in range(3)])).tolist()
        for pick in (np.min, np.max)
    )
    hull = _hull(np.concatenate([shapely.get_coordinates(_hull(part[:, ::2])) for part in parts]))
    # A flat plant still covers some ground.
    thickness = max(float(segments.start_radius.max(initial=0)), _THINNEST_FOOTPRINT)
    if shapely.area(hull) <= shapely.length(hull) * _THINNEST_FOOTPRINT:
        hull = shapely.convex_hull(shapely.buffer(hull, thickness, quad_segs=2))
    return {"bounds": {"min": low, "max": high}, "footprint": _rounded(shapely.get_coordinates(hull)[:-1]).tolist()}


def _hull(points: Floats) -> shapely.Geometry:
    """A line through the points is far cheaper to make than a geometry for each."""
    return shapely.convex_hull(cast(shapely.LineString, shapely.linestrings(np.concatenate([points, points[:1]]))))


def _rounded(numbers: Table) -> Floats:
    """To a nanometre, which hides the noise of the arithmetic. Adding zero turns -0 into 0."""
    return np.asarray(numbers.round(_DECIMALS) + 0.0)
