"""Errors that have a place in a level's text."""

import re
from itertools import islice
from typing import Any

from bocage.core.diagnostics import Place, diagnostic
from bocage.core.errors import InvalidField

_WRITTEN_FIELDS = ("dna", "fixed")
"""DNA that comes from a grammar or a state is no text of the caller's."""


def mistake(field: str, place: Place, message: str, lead: str = "", /, **extra: Any) -> InvalidField:
    """`lead` says where it is in the level's own terms, in place of the line and the column."""
    said = f"{lead or f'Line {place.line:,}, column {place.column:,}:'} {message}"
    found = [diagnostic("error", "bad-level", message, place, "")] if field in _WRITTEN_FIELDS else []
    return InvalidField(f"`{field}`: {said}", found, errors=[{"field": field, "message": said}], **extra)


def tile_mistake(field: str, start: Place, row: int, column: int, message: str) -> InvalidField:
    """Rows and columns count from 1, and `start` is where the row stands in its text."""
    place = Place(start.line, start.column + column - 1)
    return mistake(field, place, message, f"Row {row}, column {column}:", row=row, column=column)


def word_mistake(field: str, word: re.Match[str], message: str) -> InvalidField:
    return mistake(field, place_at(word.string, word.start()), message)


def refuse_commas(dna: str, field: str, example: str) -> None:
    if comma := re.search(",", dna):
        raise word_mistake(field, comma, f"It has a comma. Put spaces between the numbers, as in `{example}`.")


def place_at(text: str, offset: int) -> Place:
    return Place(text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def place_of_word(text: str, number: int) -> Place:
    """Words count from 0. One that is missing is at the end."""
    word = next(islice(re.finditer(r"\S+", text), number, None), None)
    return place_at(text, word.start() if word else len(text.rstrip()))
