"""Finds the levels in a text file: grids, levels of one line, and lists of points or pieces."""

import re
from collections.abc import Callable, Sequence

from bocage.levels.files.entries import Line, indent_of, runs_of

Levels = list[list[Line]]

_COMMENT_MARKS = (";", "//", "#", "```")
_NUMBER = re.compile(r"[\d.]+")
_NUMBERING = re.compile(r"\s*(?:# ?)?\d+[.:)]?")


def grids(lines: Sequence[Line], tiles: str, starts: str = "") -> Levels:
    """An empty line parts two grids. `starts` are the tiles of which a level has one."""
    levels = []
    for paragraph in runs_of(_trimmed(lines, tiles), lambda line: line.text):
        rows = [line for line in paragraph if not _is_comment(line.text, tiles)]
        # Only at either end, so that a row with a slip in it is never passed over.
        widths = {len(row.text) for row in rows if not _is_prose(row.text, tiles)}
        kept = [at for at, row in enumerate(rows) if not _is_title(row.text, tiles, widths)]
        if kept:
            levels.append(_cells(_dedented(rows[kept[0] : kept[-1] + 1], tiles), tiles))
    rows = [row for level in levels for row in level]
    if len({len(row.text) for row in rows}) > 1 or any("/" in row.text for row in rows):
        return levels
    # An empty line inside one level, or after each of its rows.
    is_one = sum(row.text.count(tile) for row in rows for tile in starts) == 1 if starts else len(rows) == len(levels)
    return [rows] if is_one and rows else levels


def single_lines(lines: Sequence[Line], tiles: str) -> Levels:
    rows = [line for line in _trimmed(lines, tiles) if line.text and not _is_comment(line.text, tiles)]
    return [_dedented([row], tiles) for row in rows if not _is_prose(row.text, tiles + " ")]


def records(lines: Sequence[Line], is_whole: Callable[[str], bool], keywords: Sequence[str] = ()) -> Levels:
    """These may have empty lines of their own, so a file is several levels only if each paragraph is a whole one."""
    levels = []
    for paragraph in runs_of(lines, lambda line: line.text.strip()):
        rows = [line._replace(text=re.split("#|;|//|```", line.text)[0]) for line in paragraph]
        rows = [row for row in rows if row.text.strip()]
        first = next((at for at, row in enumerate(rows) if not _is_heading(row.text, keywords)), len(rows))
        if rows[first:]:
            levels.append(rows[first:])
    if all(is_whole("\n".join(row.text for row in rows)) for rows in levels):
        return levels
    return [[row for rows in levels for row in rows]]


def _trimmed(lines: Sequence[Line], tiles: str) -> list[Line]:
    return [line._replace(text=line.text.rstrip("\t" if " " in tiles else None)) for line in lines]


def _dedented(rows: list[Line], tiles: str) -> list[Line]:
    indent = len(indent_of([row.text for row in rows], "\t" if " " in tiles else None))
    return [Line(row.number, row.text[indent:], row.column + indent) for row in rows]


def _cells(rows: list[Line], tiles: str) -> list[Line]:
    """As a spreadsheet saves a grid, with one mark between any two tiles."""
    marks = {mark for row in rows for mark in set(row.text[1::2])}
    if len(marks) != 1 or not marks <= set(",;\t ").difference(tiles) or len(rows[0].text) < 5:
        return rows
    return [row._replace(text=row.text[::2], stride=2) for row in rows]


def _is_comment(text: str, tiles: str) -> bool:
    """A row of walls is no comment, even where `#` is not a tile: the legend is missing."""
    text = text.lstrip()
    is_marked = any(text.startswith(mark) and mark[0] not in tiles for mark in _COMMENT_MARKS)
    return is_marked and (text[0] != "#" or bool(re.match(r"#+ +\w", text)))


def _is_prose(text: str, tiles: str) -> bool:
    others = "".join(text.translate(dict.fromkeys(map(ord, tiles))).split())
    has_words = len({letter for letter in others if letter.isalnum()}) >= 3 and any(map(str.isalpha, others))
    return has_words and 2 * len(others) >= len("".join(text.split()))


def _is_title(text: str, tiles: str, widths: set[int]) -> bool:
    """What is as long as a row may be one, with letters that the legend lacks."""
    if _NUMBERING.fullmatch(text) and set("0123456789").isdisjoint(tiles):
        return len(text) < max(widths, default=0)
    return _is_prose(text, tiles) and (len(text) not in widths or " " in text.strip() or text.istitle())


def _is_heading(text: str, keywords: Sequence[str]) -> bool:
    has_keyword = text.split()[0].lower() in keywords
    return not has_keyword and len(_NUMBER.findall(text)) < 2 and bool(re.search(r"[^\W\d]{3}", text))
