"""Esri's ASCII grid, `.asc`."""

import re

import numpy as np

from bocage.core.diagnostics import excerpt
from bocage.language.source import decode
from bocage.terrain.readers.samples import Georeference, Samples, SizeCheck, Unreadable, heights_in

_START = re.compile(rb"\W*n(cols|rows)\s", re.IGNORECASE)
_HEADER_LINE = re.compile(r"\s*(n(?:cols|rows)|[xy]llc\w+|cellsize|d[xy]|nodata_value)[ \t]+(\S+)", re.IGNORECASE)
_NOT_A_NUMBER = re.compile(r"(?<!\S)(?![-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)(?!\S))\S+", re.IGNORECASE)
_COARSEST_IN_DEGREES = 0.02
"""The file does not say its units. Nobody surveys at 2 cm, and a minute of arc is finer than this."""


def is_ascii_grid(file: bytes) -> bool:
    return bool(_START.match(file[:200].replace(b"\0", b"")))


def read_ascii_grid(file: bytes, check: SizeCheck) -> Samples:
    text = decode(file).replace(",", ".")  # ArcGIS writes the decimal mark of its locale.
    header, start = _header(text)
    rows, columns = int(header["nrows"]), int(header["ncols"])
    check(rows, columns)
    try:
        numbers = np.fromstring(text[start:].rstrip("\x1a"), sep=" ")
    except ValueError:
        raise _not_a_number(text, start) from None
    if len(numbers) != rows * columns:
        raise Unreadable(f"The ASCII grid has {len(numbers):,} heights, and its header says {columns:,} x {rows:,}.")
    samples = heights_in(numbers.reshape(rows, columns), header.get("nodata_value"))
    return samples._replace(georeference=_georeference(header, rows, columns))


def _header(text: str) -> tuple[dict[str, float], int]:
    """Its values, and where it ends."""
    header, end = {}, 0
    while line := _HEADER_LINE.match(text, end):
        try:
            header[line[1].lower()], end = float(line[2]), line.end()
        except ValueError:
            raise _not_a_number(text, line.start(2)) from None
    for name in ("ncols", "nrows"):
        if not (header.get(name, 0) >= 1 and header[name].is_integer()):
            raise Unreadable(f"The ASCII grid's header needs `{name}`, a whole number from 1.")
    return header, end


def _not_a_number(text: str, start: int) -> Unreadable:
    found = _NOT_A_NUMBER.search(text, start)
    line, word = text.count("\n", 0, found.start() if found else start) + 1, excerpt(found[0]) if found else "text"
    return Unreadable(f"Line {line:,} of the ASCII grid has `{word}`, which is not a number.")


def _georeference(header: dict[str, float], rows: int, columns: int) -> Georeference | None:
    across, down = (header.get(name, header.get("cellsize")) for name in ("dx", "dy"))
    if across is None or down is None:
        return None
    x, y = (
        header.get(f"{axis}llcorner", header.get(f"{axis}llcenter", 0) - cell / 2) + cell * count / 2
        for axis, cell, count in (("x", across, columns), ("y", down, rows))
    )
    in_degrees = down < _COARSEST_IN_DEGREES and abs(x) <= 360 and abs(y) < 90
    return Georeference.of((across, down), (x, y), in_degrees=in_degrees)
