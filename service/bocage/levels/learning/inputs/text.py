"""Levels that are written as rows of letters, or of numbers with commas between them. The tiles are not known yet."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from statistics import mode

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import Place, excerpt
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.language.source import normalise
from bocage.levels.files import plain
from bocage.levels.files.entries import Line, runs_of
from bocage.levels.mistakes import mistake

_SEPARATORS = ",;\t"
_NUMBERS = re.compile(r"""[ "]{0,9}[-−]?\d[^,;\t]{0,20}[,;\t][ "]{0,9}[-−]?\d""")
"""How a row of CSV starts."""
_WHOLE = re.compile(r"([-−]?)(\d{1,9})(?:\.0+)?")


def lines_of(text: str, limits: Limits, field: str) -> list[Line]:
    limits.require("max_example_cells", len(text) // 8, f"An eighth of the length of `{field}`")
    text = normalise(text)
    lines = text.split("/" if "\n" not in text.strip() else "\n")
    return [Line(number, line) for number, line in enumerate(lines, 1)]


def is_csv(lines: Sequence[Line]) -> bool:
    rows = [line.text for line in lines if line.text.strip(_SEPARATORS + " ")]
    return 2 * sum(bool(_NUMBERS.match(row)) for row in rows) > len(rows)


def numbers_in(lines: Sequence[Line], field: str) -> list[NDArray[np.int32]]:
    """Lines above a level that have no row of numbers are its title."""
    levels = []
    for paragraph in runs_of(lines, lambda line: line.text.strip(_SEPARATORS + " ")):
        if rows := [*dropwhile(lambda line: not _NUMBERS.search(line.text), paragraph)]:
            numbers = [[*_numbers(row, field)] for row in rows]
            _require_even(rows, [*map(len, numbers)], field)
            levels.append(np.array(numbers, np.int32))
    return levels


def _numbers(row: Line, field: str) -> Iterator[int]:
    column = 1
    for cell in re.split(f"[{_SEPARATORS}]", row.text.rstrip(_SEPARATORS + " ")):
        if not (number := _WHOLE.fullmatch(cell.strip(' "'))):
            found = f"`{excerpt(cell.strip())}`" if cell.strip() else "an empty cell"
            raise mistake(field, Place(row.number, column), f"A tile must be a whole number, and this is {found}.")
        yield -int(number[2]) if number[1] else int(number[2])
        column += len(cell) + 1


def letters_in(lines: Sequence[Line], field: str, tiles: str | None = None) -> list[NDArray[np.int32]]:
    """Each level as code points. Titles and comments are passed over."""
    levels = []
    for rows in plain.grids(lines, _tiles_among(lines) if tiles is None else tiles):
        _require_even(rows, [len(row.text) for row in rows], field)
        for row in rows:
            if not row.text.isprintable():
                at = next(at for at, letter in enumerate(row.text) if not letter.isprintable())
                message = f"U+{ord(row.text[at]):04X} cannot be a tile, as it cannot be printed."
                raise mistake(field, Place(row.number, row.column + at), message)
        levels.append(code_points("".join(row.text for row in rows)).reshape(len(rows), -1))
    if not levels:
        raise InvalidField.named(field, "It holds no level. Send rows of tiles, a Tiled or LDtk file, or a picture.")
    return levels


def code_points(text: str) -> NDArray[np.int32]:
    return np.frombuffer(text.encode("utf-32-le"), "<i4")


def _tiles_among(lines: Sequence[Line]) -> str:
    """A line is a row if the next is as long, or the last. A space is a tile if the rows need it to be."""
    texts = [line.text for line in lines]
    beside = zip(["", *texts], texts, [*texts[1:], ""], strict=False)
    rows = [text for before, text, after in beside if len(text) in (len(before), len(after))] or texts
    trimmed = [row.strip() for row in rows if row]
    between = {mark for row in trimmed for mark in row[1::2]}
    if len(between) == 1 and between <= set(_SEPARATORS + " "):  # As a spreadsheet saves letters.
        return "".join(set("".join(trimmed)) - between)
    has_spaces = any(" " in row for row in trimmed) or len({*map(len, trimmed)}) > len({*map(len, filter(None, rows))})
    return "".join(set("".join(trimmed)) - {"\t"}) + " " * has_spaces


def _require_even(rows: Sequence[Line], widths: Sequence[int], field: str) -> None:
    usual = mode(widths)
    for number, (row, width) in enumerate(zip(rows, widths, strict=True), 1):
        if width != usual:
            message = f"Row {number} has {width:,} tiles, and the level is {usual:,} wide."
            raise mistake(field, Place(row.number, row.column + min(len(row.text), usual)), message)
