"""A spreadsheet's CSV file as the alternatives of a rule: the text first, then its weight and its tags."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from io import StringIO
from itertools import islice
from typing import NamedTuple

from bocage.core.diagnostics import excerpt
from bocage.language.cells import AmbiguousNumber, Column, text_of
from bocage.language.source import normalise
from bocage.language.syntax import TagValue

SUFFIX = ".table.csv"

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*\r?\n', re.IGNORECASE)
_TAG_IN_A_GRAMMAR = re.compile(r"(?:\.|\bby +)(\w+)|[{,] *(\w+):")
_TOTAL = re.compile(r"(grand )?totale?|sum(me|a)?|gesamt|totaal|razem|итого|合計|合计", re.IGNORECASE)
_ROWS_SAMPLED = 20


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts them."""
    text: str
    tags: dict[str, TagValue]
    weight: float


class BadTable(Exception):
    def __init__(self, row: int, column: int, problem: str) -> None:
        super().__init__(f"Row {row}, column {column}: {problem}")


def read_table(text: str, grammar: str) -> list[Row]:
    """A column headed `Max level` is the tag `max_level`, if that is how the grammar spells it."""
    text = normalise(text)
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    delimiter = declared[1] if declared else _delimiter(text)
    (top, header), *records = _without_titles(list(_records(text, delimiter))) or [(1, [])]
    if records[1:] and _is_total(records[-1][1]):
        records.pop()
    if not records:
        raise BadTable(top, 1, "A table has a row of column names, and then a row for each thing.")
    first = min(next(at for at, cell in enumerate(cells) if cell) for cells in (header, records[0][1]))
    names = _column_names(top, header, first, _spellings(grammar))
    columns = {
        at: Column(name, [cells[at] for _, cells in records if at < len(cells)], delimiter)
        for at, name in names.items()
    }
    return [_row(number, cells, first, columns) for number, cells in records if cells != header]


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that have anything in them, without the empty cells at their ends."""
    number = 0
    try:
        reader = csv.reader(StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, written in enumerate(reader, 1):
            cells = [cell.strip() for cell in written]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells
    except (csv.Error, ValueError):
        raise BadTable(number + 1, 1, "A quote in this row is never closed, or has more text after it.") from None


def _delimiter(text: str) -> str:
    """The one that cuts the header, and most of the rows under it, into several cells."""

    def fit(delimiter: str) -> tuple[bool, int]:
        try:
            widths = [len(cells) for _, cells in _without_titles([*islice(_records(text, delimiter), _ROWS_SAMPLED)])]
        except BadTable:
            return delimiter in text.lstrip().partition("\n")[0], 0
        return widths[:1] > [1], sum(width > 1 and width <= widths[0] for width in widths)

    best = max(_DELIMITERS, key=fit)
    return best if fit(best)[0] else "\t"  # With one column, a comma is part of the text.


def _without_titles(records: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """Numbers writes the table's name above it, and people write notes there."""
    sample = records[:_ROWS_SAMPLED]
    header = next((at for at, (_, cells) in enumerate(sample) if sum(map(bool, cells)) > 1), 0)
    below = [len(cells) > 1 for _, cells in sample[header + 1 :]]
    return records[header:] if 2 * sum(below) > len(below) else records


def _is_total(cells: list[str]) -> bool:
    label, *figures = filter(None, cells)
    return bool(_TOTAL.fullmatch(label.rstrip(":")) and figures and all(figure[-1].isdigit() for figure in figures))


def _spellings(grammar: str) -> dict[str, str]:
    names = [read or written for read, written in _TAG_IN_A_GRAMMAR.findall(grammar)]
    return {_folded(name): name for name in [*reversed(names), "id", "weight"]}


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.casefold())


def _column_names(row: int, header: Sequence[str], first: int, spellings: Mapping[str, str]) -> dict[int, str]:
    """By position, for those after the text."""
    seen: dict[str, int] = {}
    for at, name in enumerate(header):
        if name and (other := seen.setdefault(_folded(name), at)) != at:
            raise BadTable(row, at + 1, f"Column {other + 1} is named `{excerpt(name)}` too. Rename one.")
    if _folded(header[first]) == "weight":
        raise BadTable(row, first + 1, "The first column is the text. Move `weight` after it.")
    return {at: spellings.get(folded, header[at]) for folded, at in seen.items() if at > first}


def _row(number: int, cells: list[str], first: int, columns: Mapping[int, Column]) -> Row:
    tags: dict[str, TagValue] = {}
    for at, cell in enumerate(cells):
        if not cell or at == first:
            continue
        if (column := columns.get(at)) is None:
            hint = "Name the column, or put quotes around a text that has the separator in it."
            raise BadTable(number, at + 1, f"The row has too many cells: `{excerpt(cell)}` is under no name. {hint}")
        try:
            tags[column.name] = column[cell]
        except AmbiguousNumber as doubt:
            raise BadTable(number, at + 1, str(doubt)) from None
    if len(cells) <= first or not cells[first]:
        raise BadTable(number, first + 1, "The row has no text.")
    weight = tags.pop("weight", 1)
    if isinstance(weight, bool) or not isinstance(weight, int | float) or weight < 0:
        at = next(at for at, column in columns.items() if column.name == "weight")
        raise BadTable(number, at + 1, f"A weight is a number, 0 or more, and this is `{excerpt(cells[at])}`.")
    return Row(number, text_of(cells[first]), tags, weight)
