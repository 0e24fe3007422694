"""A grammar's text, however it was saved, and the places in it."""

import re
import unicodedata
from bisect import bisect_right

from bocage.core.diagnostics import Place, excerpt
from bocage.core.errors import UnreadableBody
from bocage.language.bounds import DEFAULT_BOUNDS, Bounds

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
"""These show plainly in the bytes, so they win over a charset that a client declares out of habit."""
_ODDS = {"Windows-1252": 3}
"""Text with a lone `£` or `è` fits other code pages about as well, and stored grammars were read in this one."""
_FENCE = re.compile(r"\s*+```.*\n")
_LINE_END = re.compile("\r\r?\n|[\r\x85\u2028\u2029]")


def decode(data: bytes, charset: str | None = None) -> str:
    """The text of a file, in the charset that was declared for it, or else in the one that chardet finds."""
    import chardet  # Library grammars and JSON need none of its tables.

    try:
        guesses = chardet.detect_all(
            data,
            ignore_threshold=True,
            encoding_era=chardet.EncodingEra.ALL if charset else chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(data) + 1,
            prefer_superset=True,
            include_encodings=(charset, *_UNICODE) if charset else None,
            no_match_encoding=charset or "utf-8",
        )
    except ValueError:
        raise UnreadableBody(f"`{excerpt(charset or '')}` is not a known charset. Send the text as UTF-8.") from None
    best = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"] or "", 1))
    encoding = best["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableBody(f"Line {line} is not valid {encoding} text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise UnreadableBody("This is a binary file, where text is wanted. Save it as UTF-8 text.")
    return text.removeprefix("\ufeff")


def composed(text: str) -> str:
    """One spelling for accents, for text that does not come straight from a file: a request's, or a JSON escape's."""
    return unicodedata.normalize("NFC", text)


def normalise(text: str) -> str:
    """One spelling for line ends and accents, without the marks that editors and Markdown leave at either end."""
    text = _LINE_END.sub("\n", text.lstrip("\ufeff").rstrip("\x1a"))
    if (fence := _FENCE.match(text)) and (inside := text[fence.end() :].rstrip()).endswith("\n```"):
        text = "\n" * fence[0].count("\n") + inside.removesuffix("```")
    return composed(text)


class Source:
    """Normalised text, which knows the place of each offset."""

    def __init__(
        self, text: str, bounds: Bounds = DEFAULT_BOUNDS, *, name: str = "", included_at: Place | None = None
    ) -> None:
        self.text = text
        self.bounds = bounds
        self.name = name
        self.included_at = included_at
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", text))]

    def respelled(self, text: str) -> "Source":
        """The same file, with other characters at the same offsets."""
        return Source(text, self.bounds, name=self.name, included_at=self.included_at)

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        if self.included_at:
            return self.included_at._replace(within=f"`{self.name}`, line {line}")
        return tuple.__new__(Place, (line, offset - self._line_starts[line - 1] + 1, ""))  # Twice as fast as `Place`.
