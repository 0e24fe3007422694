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


def place_at(text: str, offset: int) -> Place:
    return Place(text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def place_of_word(text: str, number: int) -> Place:
    """Words count from 0. One that is missing is at the end."""
    word = next(islice(re.finditer(r"\S+", text), number, None), None)
    return place_at(text, word.start() if word else len(text.rstrip()))
