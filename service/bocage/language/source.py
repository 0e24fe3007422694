"""A grammar's text, however it was saved, and the places in it."""

import codecs
import re
import unicodedata
from bisect import bisect_right

from bocage.core.diagnostics import Place
from bocage.core.errors import UnreadableBody
from bocage.language.bounds import DEFAULT_BOUNDS, Bounds

_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LINE_END = re.compile("\r\r?\n|[\r\x85\u2028\u2029]")
_MULTIBYTE_UTF8 = re.compile(rb"[\xc2-\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}")


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableBody(f"Line {line} is not valid {encoding} text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise UnreadableBody("This is a binary file, and a grammar is plain text. Save it as UTF-8 text.")
    return text


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKED_ENCODINGS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each space, line end and ASCII character.
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) > 4 * min(even, odd) + len(data[:4096]) // 16:
        return "utf-16-be" if even > odd else "utf-16-le"
    # A file that is partly UTF-8 is damaged, and reading it as Windows-1252 would hide that.
    return "utf-8" if _is_utf8(data) or _MULTIBYTE_UTF8.search(data) else "windows-1252"


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def composed(text: str) -> str:
    """One spelling for accents, for text that does not come straight from a file: a request's, or a JSON escape's."""
    return unicodedata.normalize("NFC", text)


def normalise(text: str) -> str:
    """One spelling for line ends and accents, without the marks that editors leave at either end."""
    return composed(_LINE_END.sub("\n", text.lstrip("\ufeff").rstrip("\x1a")))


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

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        if self.included_at:
            return self.included_at._replace(within=f"`{self.name}`, line {line}")
        return Place(line, offset - self._line_starts[line - 1] + 1)
