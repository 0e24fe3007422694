"""A level of a file: its rows, where they stand, and its title."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from bocage.core.diagnostics import Place, excerpt
from bocage.core.errors import InvalidField
from bocage.levels.mistakes import mistake

_TITLE = re.compile(r"\W*title\s*:(.*)", re.IGNORECASE)
_PROPERTY = re.compile(r"\W*[\w -]{1,30}:(?!\S)|\s*```")
_NUMBERED = re.compile(r"\W*(?:level|puzzle|map|stage)\b", re.IGNORECASE)
_LONGEST_TITLE = 200


class Line(NamedTuple):
    number: int
    text: str
    column: int = 1
    """Where `text` starts in the file's line."""
    stride: int = 1
    """The file's columns for each letter of `text`."""


class Entry(NamedTuple):
    rows: Sequence[Line]
    title: str = ""
    decode: Callable[[str], str] = str
    """From the rows to DNA. It is put off, since most requests want one level of a collection."""

    @property
    def dna(self) -> str:
        return self.decode("\n".join(row.text for row in self.rows))

    @contextmanager
    def located(self, field: str = "dna") -> Iterator[None]:
        """Moves an error's place from the level's own rows to the file."""
        try:
            yield
        except InvalidField as error:
            if not error.diagnostics or error.extra["errors"][0]["field"] != field:
                raise
            found = error.diagnostics[0]
            row = self.rows[min(found["line"], len(self.rows)) - 1]
            place = Place(row.number, row.column + min(found["column"] - 1, len(row.text)) * row.stride)
            if place[:2] == (found["line"], found["column"]):
                raise
            extra = {name: value for name, value in error.extra.items() if name != "errors"}
            raise mistake(field, place, found["message"], **extra) from None


def runs_of(lines: Sequence[Line], belongs: Callable[[Line], object]) -> list[list[Line]]:
    return [list(run) for is_in, run in groupby(lines, lambda line: bool(belongs(line))) if is_in]


def indent_of(texts: Sequence[str], blanks: str | None = None) -> str:
    """The least that these are indented by."""
    return min((text[: len(text) - len(text.lstrip(blanks))] for text in texts), key=len)


def titled(lines: Sequence[Line], levels: Sequence[Sequence[Line]]) -> list[Entry]:
    """A title is the last line of text before its level or, as in a `.sok` file, a `Title:` just under it."""
    ends = [0, *(rows[-1].number for rows in levels)]
    starts = [*(rows[0].number - 1 for rows in levels), len(lines)]
    gaps = [[line.text.strip() for line in lines[end:start]] for end, start in zip(ends, starts, strict=True)]
    are_titled_above = bool(gaps[0]) and any(map(_TITLE.match, _first_paragraph(gaps[0][::-1])))
    entries = []
    for number, rows in enumerate(levels):
        above, under = gaps[number], _first_paragraph(gaps[number + 1])
        if number and "" in above:
            above = above[above.index("") :]  # The rest is about the level before.
        named = [found[1] for found in map(_TITLE.match, above[::-1] if are_titled_above else under) if found]
        plain = [text for text in reversed(above) if re.search(r"\w", text) and not _is_property(text)]
        title = next(iter(named + plain), "").strip(";/#=-* \t'\"")
        entries.append(Entry(rows, excerpt(title, _LONGEST_TITLE)))
    return entries


def _first_paragraph(texts: list[str]) -> list[str]:
    return texts[: texts.index("")] if "" in texts else texts


def _is_property(text: str) -> bool:
    """Such as `Author: Ann`, and unlike `Level 1: The cellar`."""
    return bool(_PROPERTY.match(text)) and not _NUMBERED.match(text)
