"""The stretches of a file that are parsed one at a time."""

from dataclasses import dataclass

from bocage.core.diagnostics import Place
from bocage.language.source import Source


@dataclass(slots=True)
class Fragment:
    """A stretch of masked text, and where it starts in its file."""

    source: Source
    start: int
    masked: str

    def place(self, offset: int = 0) -> Place:
        return self.source.place(self.start + offset)

    def written(self, start: int, end: int) -> str:
        return self.source.text[self.start + start : self.start + end]

    def unquoted(self, start: int = 0, end: int | None = None) -> str:
        """A setting's value, or a word of it, may be written in quotes."""
        return self.written(start, len(self.masked) if end is None else end).strip('"“”')

    def cut(self, start: int, end: int | None = None) -> "Fragment":
        """A part of this one, without the spaces at its ends."""
        part = self.masked[start:end]
        trimmed = part.lstrip()
        skipped = len(part) - len(trimmed) if trimmed else 0
        return Fragment(self.source, self.start + start + skipped, trimmed.rstrip())
