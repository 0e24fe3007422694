"""What a spreadsheet's cell means, in whichever country it was saved, and how to write one that stays text."""

import re
from collections.abc import Sequence
from functools import cached_property

from bocage.language.syntax import Scalar, TagValue
from bocage.language.values import LARGEST_WHOLE, parse_number, plain_number

_TRUE = ("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda", "истина")
_FALSE = ("false", "falsch", "faux", "falso", "onwaar", "fałsz", "ложь")
_TRUTHS = {word.upper(): word in _TRUE for word in (*_TRUE, *_FALSE)} | {"true": True, "false": False}
_TRUTHS |= {"True": True, "False": False}

_NUMBERS = {
    mark: re.compile(rf"[-+]?(?:0|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d*)(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?")
    for mark, group in (".,", ",.")
}
"""By decimal mark. The other mark then groups thousands."""
_PLAIN = str.maketrans("\xa0\u202f−０１２３４５６７８９", "  -0123456789")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_KEPT_AS_TEXT = re.compile(r"""'(?=[=+\-@]|\d+$)(.*)|="([^"]*)\"""", re.DOTALL)


class AmbiguousNumber(Exception):
    pass


def as_text(cell: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean that no formula follows."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def text_of(cell: str) -> str:
    """Without the marks that keep a spreadsheet from reading it as a number or a formula."""
    marked = cell[:1] in "'=" and _KEPT_AS_TEXT.fullmatch(cell)
    return marked[1] or marked[2] or "" if marked else cell


class Column(dict[str, TagValue]):
    """The value of each cell, worked out once. `1,250` is read as the column's other numbers say."""

    def __init__(self, name: str, cells: Sequence[str], delimiter: str) -> None:
        self.name = name
        self._cells, self._delimiter = cells, delimiter

    def __missing__(self, cell: str) -> TagValue:
        if self.name == "id":
            number = parse_number(cell)
            is_plain = type(number) is int and str(number) == cell and abs(number) <= LARGEST_WHOLE
            return int(cell) if is_plain else text_of(cell)
        items = [self._scalar(item) for written in cell.translate(_PLAIN).split(";") if (item := written.strip())]
        value = self[cell] = items if ";" in cell else items[0]
        return value

    def _scalar(self, cell: str) -> Scalar:
        if not cell[-1].isdigit():
            return _TRUTHS.get(cell, text_of(cell))
        readings = _readings(cell)
        if len(set(readings.values())) > 1:
            if self._decimal_mark is None:
                low, high = sorted(readings.values())
                raise AmbiguousNumber(f"`{cell}` may be {low:g} or {high:.0f}. Write {high:.0f}, or {cell}0.")
            return readings[self._decimal_mark]
        return next(iter(readings.values()), text_of(cell))

    @cached_property
    def _decimal_mark(self) -> str | None:
        """Where no number shows it, a point in a comma-separated file is a decimal point."""
        marks = {mark for cell in set(self._cells) if len(readings := _readings(cell)) == 1 for mark in readings}
        if not marks and self._delimiter == "," and not any("," in cell for cell in self._cells):
            return "."
        return marks.pop() if len(marks) == 1 else None


def _readings(cell: str) -> dict[str, int | float]:
    """The number that a cell spells under each decimal mark."""
    cell, readings = cell.translate(_PLAIN), {}
    for mark, pattern in _NUMBERS.items():
        plain = pattern.fullmatch(cell) and re.sub(rf"[^-+\deE{mark}]", "", cell).replace(",", ".")
        if plain and (number := parse_number(plain)) is not None and abs(number) <= LARGEST_WHOLE:
            readings[mark] = plain_number(number)
    return readings
