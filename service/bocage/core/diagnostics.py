"""Errors and warnings that point at a place in a grammar."""

import difflib
from collections.abc import Iterable
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

Severity = Literal["error", "warning"]


class Place(NamedTuple):
    """A line and a column, counted from 1. In an included grammar they are those of the `include`."""

    line: int
    column: int
    within: str = ""
    """For an included grammar, its name and the line there."""

    def shifted(self, columns: int) -> "Place":
        return self if self.within else self._replace(column=self.column + columns)


TOP = Place(1, 1)


class Remedy(TypedDict):
    """An edit that cures a diagnostic: `text` in place of the `length` characters that start at a line and column."""

    title: str
    line: int
    column: int
    length: int
    text: str


class Diagnostic(TypedDict):
    """An error or a warning about a grammar. Lines and columns count from 1."""

    severity: Severity
    code: str
    message: str
    line: int
    column: int
    hint: str
    remedy: NotRequired[Remedy]


def diagnostic(
    severity: Severity, code: str, message: str, at: Place, hint: str, remedy: Remedy | None = None
) -> Diagnostic:
    if at.within:
        message = f"In {at.within}: {message}"
    found = Diagnostic(severity=severity, code=code, message=message, line=at.line, column=at.column, hint=hint)
    if remedy and not at.within:  # An included grammar is not the text that is being edited.
        found["remedy"] = remedy
    return found


def replacing(at: Place, old: str, new: str) -> Remedy:
    """`old` must be what the grammar has at that place."""
    title = f"Write `{excerpt(new)}`" if new else f"Take out `{excerpt(old)}`"
    return Remedy(title=title, line=at.line, column=at.column, length=len(old), text=new)


def adding(statement: str) -> Remedy:
    return Remedy(title=f"Add `{statement}`", line=1, column=1, length=0, text=f"{statement}\n")


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name that this one is most likely a slip for."""
    by_folded = {candidate.casefold(): candidate for candidate in sorted(known) if len(candidate) < 100}
    matches = difflib.get_close_matches(name[:100].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


class Correction(str):
    """A hint that one name should be another. A `Report`, which has the grammar's text, makes a remedy of it."""

    old: str
    new: str


def correction(hint: str, old: str, new: str) -> str:
    made = Correction(hint)
    made.old, made.new = old, new
    return made


def did_you_mean(name: str, known: Iterable[str], otherwise: str = "") -> str:
    match = nearest(name, known)
    return correction(f"Did you mean `{match}`?", name, match) if match else otherwise


def listing(names: Iterable[object], most: int = 8) -> str:
    """Names in a sentence: `a`, `b` and 3 more."""
    quoted = [f"`{excerpt(str(name))}`" for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def excerpt(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
