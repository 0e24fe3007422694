"""Reads a PNG's brightness at its full depth.

`Image.open` drops 16-bit colour to 8 bits, and pads missing rows with black. So the chunks are read and checked here,
and Pillow only undoes the filters.
"""

import struct
import zlib
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_MODES = {_GREY: "L", _RGB: "RGB", _PALETTE: "P", _GREY_ALPHA: "LA", _RGBA: "RGBA"}
_DEPTHS = {_GREY: (1, 2, 4, 8, 16), _RGB: (8, 16), _PALETTE: (1, 2, 4, 8), _GREY_ALPHA: (8, 16), _RGBA: (8, 16)}
_LUMA_THOUSANDTHS = (299, 587, 114)
_INTERLACE_PASSES = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
"""The first column and row of each, and the steps between its columns and rows."""


class _Header(NamedTuple):
    width: int
    height: int
    depth: int
    colour_type: int
    compression: int
    filtering: int
    interlaced: int


class _Unreadable(Exception):
    pass


def read_brightness(png: bytes, limits: Limits, field: str) -> NDArray[np.float64]:
    """(rows, columns) from the top left: 0 for black and 1 for white. Alpha and gamma are ignored.

    `field` is the request's field, for an error to name.
    """
    try:
        chunks = _chunks(png)
        header = _header(chunks[b"IHDR"])
        if header.width * header.height > limits.max_pixels:
            raise limits.refusal("max_pixels", f"`{field}` claims {header.width:,} x {header.height:,} pixels.")
        return _brightness(header, _whole_stream(header, chunks[b"IDAT"]), chunks[b"PLTE"])
    except _Unreadable as cause:
        raise InvalidField.named(field, str(cause)) from None


def _chunks(png: bytes) -> dict[bytes, bytearray]:
    """The contents of each kind of chunk, joined."""
    if not png.startswith(_SIGNATURE):
        raise _Unreadable("It is not a PNG file: it does not start with the PNG signature.")
    chunks: dict[bytes, bytearray] = defaultdict(bytearray)
    start, view = len(_SIGNATURE), memoryview(png)
    while b"IEND" not in chunks:
        end = start + 8 + int.from_bytes(view[start : start + 4])
        if end + 4 > len(png):
            raise _Unreadable(f"The PNG is cut off: it ends after {len(png):,} bytes, before its last chunk.")
        if zlib.crc32(view[start + 4 : end]) != int.from_bytes(view[end : end + 4]):
            raise _Unreadable(f"The PNG is damaged: the chunk at byte {start:,} fails its checksum.")
        chunks[png[start + 4 : start + 8]] += view[start + 8 : end]
        start = end + 4
    return chunks


def _header(chunk: bytearray) -> _Header:
    if len(chunk) != 13:
        raise _Unreadable("The PNG is damaged: it must have one header, of 13 bytes.")
    header = _Header(*struct.unpack(">IIBBBBB", chunk))
    if not header.width or not header.height:
        raise _Unreadable(f"The PNG is empty: it has {header.width:,} x {header.height:,} pixels.")
    is_known = header.depth in _DEPTHS.get(header.colour_type, ())
    if not is_known or header.compression or header.filtering or header.interlaced > 1:
        raise _Unreadable("The PNG is damaged: its header names a kind of pixel or a method that PNG does not have.")
    return header


def _whole_stream(header: _Header, compressed: bytearray) -> bytes:
    """The pixel data, known to be all there, and stored so that Pillow need not inflate it again."""
    bits = header.depth * len(_MODES[header.colour_type])
    size = 0
    for left, top, across, down in _INTERLACE_PASSES if header.interlaced else [(0, 0, 1, 1)]:
        if columns := len(range(left, header.width, across)):
            size += len(range(top, header.height, down)) * (1 + (columns * bits + 7) // 8)
    try:
        rows = zlib.decompressobj().decompress(compressed, size + 1)
    except zlib.error:
        raise _Unreadable("The PNG is damaged: its pixels cannot be decompressed.") from None
    if len(rows) != size:
        fault = "cut off: it holds fewer" if len(rows) < size else "damaged: it holds more"
        raise _Unreadable(f"The PNG is {fault} than the {header.width:,} x {header.height:,} pixels that it claims.")
    return zlib.compress(rows, 0)


def _brightness(header: _Header, stream: bytes, palette: bytearray) -> NDArray[np.float64]:
    def unfiltered(mode: str, layout: str) -> NDArray[Any]:
        try:
            return np.asarray(Image.frombytes(mode, header[:2], stream, "zip", layout, header.interlaced))
        except ValueError:
            raise _Unreadable("The PNG is damaged: a row names a filter that PNG does not have.") from None

    mode, white = _MODES[header.colour_type], float((1 << header.depth) - 1)
    if header.colour_type in (_GREY, _PALETTE) and header.depth <= 8:
        values = unfiltered("P", "P" if header.depth == 8 else f"P;{header.depth}")
        return np.asarray(values / white) if header.colour_type == _GREY else _looked_up(values, palette)
    if header.colour_type == _GREY:
        return np.asarray(unfiltered("I;16", "I;16B") / white)
    if header.colour_type == _GREY_ALPHA:
        pairs = unfiltered(mode, mode) if header.depth == 8 else unfiltered("RGBA", "RGBA").view(">u2")
        return np.asarray(pairs[..., 0] / white)
    if header.depth == 8:
        return _luma(unfiltered(mode, mode)) / (1000 * white)
    # Pillow keeps one byte of each sample. Told the wrong byte order, it keeps the other.
    high, low = (_luma(unfiltered(mode, f"{mode};16{order}")) for order in "BL")
    return (high * 256 + low) / (1000 * white)


def _looked_up(indices: NDArray[Any], palette: bytearray) -> NDArray[np.float64]:
    colours = np.frombuffer(palette, np.uint8, len(palette) // 3 * 3).reshape(-1, 3)
    if indices.max() >= len(colours):
        raise _Unreadable(f"The PNG is damaged: a pixel has colour {indices.max()}, which its palette lacks.")
    return np.asarray(_luma(colours)[indices] / (1000 * 255))


def _luma(colours: NDArray[Any]) -> NDArray[np.int32]:
    """In whole thousandths, so that a grey pixel gives the same height in every kind of PNG."""
    red, green, blue = (colours[..., channel] * np.int32(share) for channel, share in enumerate(_LUMA_THOUSANDTHS))
    return np.asarray(red + green + blue)
