"""Files with no header: the RAW of Unity and Unreal, and SRTM's `.hgt`."""

import re
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.formats.degrees import METRES_A_DEGREE
from bocage.geometry.vectors import Floats
from bocage.terrain.readers.colours import roughness, samples_of
from bocage.terrain.readers.samples import Georeference, Samples, SizeCheck, Unreadable, floats_in, heights_in

RAW_TYPES = {"r8": "u1", "r16": "<u2", "r16-be": ">u2", "r32": "<f4", "hgt": ">i2"}

_SRTM_SIDES = (1201, 3601)
_ENGINE_SIDES = [2**power + 1 for power in range(5, 14)]
_SMOOTHER = 4
_TEXT_OR_ARCHIVE = re.compile(rb"[\t\n\r -~]{64}|[\t\n\r -~]*\Z|PK\x03\x04|\x1f\x8b\x08")


def read_raw(file: bytes, check: SizeCheck, encoding: str | None, columns: int | None) -> Samples:
    if encoding == "luma" or not encoding:
        encoding = _encoding_of(file, columns)
    elif encoding not in RAW_TYPES:
        raise Unreadable(f"`{encoding}` is for a picture in 8-bit colour, and this is not one.", "encoding")
    numbers = _grid(file, encoding, columns)
    if numbers is None:
        shape = f"rows of {columns:,}" if columns else "a square. If it is oblong, give `columns`"
        raise Unreadable(f"As `{encoding}`, its {len(file):,} bytes do not make {shape}.")
    check(*numbers.shape)
    if encoding == "hgt":  # A tile is a degree across. Only its name says how far from the equator it is.
        cell = METRES_A_DEGREE / max(len(numbers) - 1, 1)
        return heights_in(numbers)._replace(georeference=Georeference((cell, cell), in_degrees=True), is_hgt=True)
    samples = floats_in(numbers) if encoding == "r32" else samples_of(numbers, "luma")
    if not columns and (width := _oblong_width(samples.values)):
        message = f"The file could be {len(numbers):,} a side, but its ground is smoother in rows of {width:,}."
        raise Unreadable(f"{message} Give `columns`.", "columns")
    return samples


def _oblong_width(square: Floats) -> int | None:
    """Cut into rows of the wrong length, ground is rough. Short rows smooth any slope, so their ends must show too."""
    side, flat = len(square), square.ravel()
    widths = [width for width in range(max(side // 8, 8), min(8 * side, flat.size // 8) + 1) if not flat.size % width]
    rough = {width: roughness(flat.reshape(-1, width)) for width in (side, *widths)}
    width = min(rough, key=rough.__getitem__)
    if width >= side:
        return width if 2 * rough[width] < rough[side] else None
    ends = np.setdiff1d(range(width, flat.size, width), range(0, flat.size, side))
    return width if np.abs(flat[ends] - flat[ends - 1]).sum() > 4 * np.abs(flat[ends + 1] - flat[ends]).sum() else None


def _grid(file: bytes, encoding: str, columns: int | None) -> NDArray[Any] | None:
    size = np.dtype(RAW_TYPES[encoding]).itemsize
    width = columns or isqrt(len(file) // size)
    rows = len(file) // size // columns if columns else width
    if not rows or rows * width * size != len(file):
        return None
    return np.frombuffer(file, RAW_TYPES[encoding]).reshape(rows, width)


def _encoding_of(file: bytes, columns: int | None) -> str:
    """The size gives the depth. Read in the wrong byte order, ground is noise."""
    little = _grid(file, "r16", columns)
    if little is not None and little.size > 1 and not _is_other_data(file):
        if _SMOOTHER * roughness(little.view(">i2")) < roughness(little.view("<i2")):
            return "hgt" if len(little) in _SRTM_SIDES and not columns else "r16-be"
        return "hgt" if len(little) in _SRTM_SIDES and not columns and not little.any() else "r16"
    for encoding in ("r8", "r32"):
        if (numbers := _grid(file, encoding, None)) is not None and len(numbers) in _ENGINE_SIDES:
            return encoding
    raise Unreadable(
        f"It is not a PNG, TIFF, WebP, JPEG or ASCII grid, and its {len(file):,} bytes are not a square of 16-bit "
        "heights. Unpack an archive first. For other raw data, give `encoding`, and `columns` if it is oblong."
    )


def _is_other_data(file: bytes) -> bool:
    """Level ground may happen to spell letters, but a whole heightmap does not."""
    return bool(_TEXT_OR_ARCHIVE.match(file)) and len(set(file[:64])) > 8
