"""Gathers the diagnostics of one pass over a grammar."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any, Self

from bocage.core.diagnostics import Correction, Diagnostic, Place, Remedy, Severity, diagnostic, did_you_mean, replacing
from bocage.core.errors import InvalidGrammar
from bocage.language.bounds import Bounds

_MOST_OF_A_SEVERITY = 100
_MOST_NAMES_COMPARED = 20_000


class Report:
    def __init__(self) -> None:
        self._found: dict[Severity, dict[tuple[int, int, str], Diagnostic]] = {"error": {}, "warning": {}}
        self._names_compared = self._rules = 0
        self._limit_passed: dict[str, Any] = {}
        self.text = ""
        """The grammar's own, in which a misspelt name is looked for."""

    @property
    def failed(self) -> bool:
        return bool(self._found["error"])

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the file."""
        found = self._found["error"] | self._found["warning"]
        return [found[key] for key in sorted(found)]

    def error(self, at: Place, code: str, message: str, hint: str, remedy: Remedy | None = None) -> None:
        self.add(diagnostic("error", code, message, at, hint, remedy))

    def warn(self, at: Place, code: str, message: str, hint: str, remedy: Remedy | None = None) -> None:
        self.add(diagnostic("warning", code, message, at, hint, remedy))

    def add(self, found: Diagnostic) -> None:
        """Raises once there are so many errors that the file is plainly no grammar."""
        alike = self._found[found["severity"]]
        if len(alike) < _MOST_OF_A_SEVERITY:
            alike[found["line"], found["column"], found["message"]] = self._with_remedy(found)
        elif found["severity"] == "error":
            self.raise_errors()

    def supersede(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Adds another pass's diagnostics. An error takes the place of the warning that foresaw it."""
        for found in diagnostics:
            warnings = self._found["warning"]
            same = [key for key, old in warnings.items() if _subject(old) == _subject(found)]
            for key in same if found["severity"] == "error" else ():
                del warnings[key]
            self._found[found["severity"]][found["line"], found["column"], found["message"]] = found

    def count_rules(self, more: int, bounds: Bounds) -> None:
        """A file's rules are counted before they are parsed, which is what takes the time."""
        self._rules += more
        bounds.require_rules(self._rules)

    def suggest(self, name: str, known: Collection[str], otherwise: str) -> str:
        """A hint with the nearest name, while comparing names has not taken too long."""
        self._names_compared += len(known)
        return did_you_mean(name, known, otherwise) if self._names_compared < _MOST_NAMES_COMPARED else otherwise

    def recovering(self) -> Self:
        """Notes a mistake raised inside the block, so that the pass can go on to the next statement."""
        return self

    def __enter__(self) -> None:
        """A `contextmanager` would cost as much as reading a plain alternative does."""

    def __exit__(self, kind: object, raised: BaseException | None, traceback: object) -> bool:
        if isinstance(raised, InvalidGrammar):
            self.note(raised)
            return True
        return False

    def note(self, mistake: InvalidGrammar) -> None:
        self._limit_passed |= mistake.extra
        for found in mistake.diagnostics:
            self.add(found)

    def raise_errors(self) -> None:
        if self.failed:
            mistakes = InvalidGrammar.of(self.diagnostics)
            mistakes.extra = self._limit_passed
            raise mistakes

    def _with_remedy(self, found: Diagnostic) -> Diagnostic:
        """A diagnostic points at the name, or at what holds it, so the name is the next on that line."""
        hint, line, column = found["hint"], found["line"], found["column"]
        if not isinstance(hint, Correction):
            return found
        found["hint"] = hint[:]
        written = self._lines[line - 1] if line <= len(self._lines) else ""
        if name := re.compile(rf"(?<!\w){re.escape(hint.old)}(?!\w)").search(written, column - 1):
            found["remedy"] = replacing(Place(line, name.start() + 1), hint.old, hint.new)
        return found

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")


def _subject(found: Diagnostic) -> tuple[int, int, str]:
    return found["line"], found["column"], found["code"]
