"""From a request's file and fields to a heightmap, for terrain and for roads."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.schemas.terrain import BLACK, WHITE, RasterFields, TerrainFields
from bocage.terrain.generate import require_room_for_every_pixel
from bocage.terrain.heightmap import Heightmap
from bocage.terrain.readers import read_samples
from bocage.terrain.readers.holes import fill_holes
from bocage.terrain.readers.pictures import read_picture
from bocage.terrain.readers.samples import Samples, SizeCheck, Unreadable

_FARTHEST = 1e7


def samples_in(file: bytes, fields: RasterFields, limits: Limits, field: str, *, every_pixel: bool = False) -> Samples:
    """At least 2 x 2. `field` is where the file stands in the request, for an error to name."""
    with _reading(field, limits, every_pixel=every_pixel) as check:
        samples = read_samples(file, check, fields.encoding, fields.columns)
    values = samples.values
    if np.isnan(values).all():
        raise InvalidField.named(field, "Every pixel of it is marked as having no data.")
    for axis in (0, 1):
        if values.shape[axis] == 1:  # A line has no surface, so it becomes a strip one cell wide.
            values = values.repeat(2, axis)
    return samples._replace(values=values)


def pixels_in(picture: bytes, limits: Limits, field: str) -> NDArray[Any]:
    """(rows, columns, channels) of a PNG, WebP or JPEG: grey or colour, with or without alpha, of 8 or 16 bits."""
    with _reading(field, limits) as check:
        return np.atleast_3d(read_picture(picture, check))


@contextmanager
def _reading(field: str, limits: Limits, *, every_pixel: bool = False) -> Iterator[SizeCheck]:
    def check(rows: int, columns: int) -> None:
        if rows * columns > limits.max_pixels:
            raise limits.refusal("max_pixels", f"`{field}` claims {columns:,} x {rows:,} pixels.")
        if every_pixel:  # Such a mesh is refused by the file's header alone.
            require_room_for_every_pixel(rows, columns, limits)

    try:
        yield check
    except Unreadable as cause:
        raise InvalidField.named(_beside(field, cause.field) if cause.field else field, str(cause)) from None


def heightmap_of(samples: Samples, fields: TerrainFields, field: str = "heightmap") -> Heightmap:
    """It takes over the samples' array."""
    heights, cell, center = samples.values, _cell(samples, fields, field), (fields.center[0], fields.center[1])
    low, high = fields.min_height, fields.white
    fill_holes(heights)
    if not samples.in_metres:
        heights *= high - low
        heights += low
        return Heightmap(heights, cell, center, (low, high), samples.step * (high - low))
    lowest, highest = heights.min(), heights.max()
    if max(-lowest, highest) > _FARTHEST:
        raise InvalidField.named(field, f"Its heights run from {lowest:g} to {highest:g}, which cannot be metres.")
    if (low, high) != (BLACK, WHITE):
        message = f"The file has heights of its own, from {lowest:,.6g} to {highest:,.6g} m. Leave it out."
        raise InvalidField.named(_beside(field, "max_height" if high != WHITE else "min_height"), message)
    return Heightmap(heights, cell, center, None, samples.step)


def size_warnings(samples: Samples, fields: TerrainFields) -> Iterator[Diagnostic]:
    """What the file cannot say of its size, and the request does not."""
    if fields.cell_size is None and samples.is_hgt and fields.latitude is None:
        hint = "Give its `latitude`: 46.5 for N46E007.hgt."
        yield diagnostic("warning", "no-latitude", "The tile is taken to be as wide as on the equator.", TOP, hint)
    elif fields.cell_size is None and samples.in_metres and not samples.georeference:
        hint = "Give `cell_size`. For a map tile it is 40,075,017 * cos(latitude) / (2^zoom * pixels across)."
        yield diagnostic("warning", "no-cell-size", "The file has heights, but not the size of a cell.", TOP, hint)


def _cell(samples: Samples, fields: TerrainFields, field: str) -> tuple[float, float]:
    across, down = samples.georeference.cell if samples.georeference else (1, 1)
    if fields.cell_size:
        across = down = fields.cell_size
    if not (1e-4 < across < _FARTHEST and 1e-4 < down < _FARTHEST):
        raise InvalidField.named(field, f"It says that a cell is {across:g} by {down:g} m. Give `cell_size`.")
    if fields.latitude is None:
        return across, down
    if not samples.is_hgt:
        raise InvalidField.named(_beside(field, "latitude"), "It is for an `.hgt` tile, and the file is not one.")
    return across * max(math.cos(math.radians(fields.latitude)), 0.001), down


def _beside(field: str, name: str) -> str:
    return "".join([*field.rpartition(".")[:2], name])
