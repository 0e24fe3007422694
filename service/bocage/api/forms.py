"""Reads a multipart form into bytes.

Starlette's own reader drops the last part of a form that was cut short, takes a field that is not UTF-8 for Latin-1,
and spools to a disk that may be read-only.
"""

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from bocage.core.errors import UnreadableBody

_MOST_PARTS = 1000
_NO_PARTS = "it is not laid out in parts, with the boundary that its `Content-Type` gives"


def read_form(body: bytes, content_type: str) -> list[tuple[str, bytes]]:
    """Each part's name and content, be it a field or a file."""
    boundary = parse_options_header(content_type)[1].get(b"boundary")
    if not boundary:
        raise _unreadable("its `Content-Type` has no `boundary`")
    form = _Form()
    try:
        form.parser(boundary).write(body)
    except FormParserError:
        raise _unreadable(_NO_PARTS) from None
    if not form.parts and not form.is_whole:
        raise _unreadable(_NO_PARTS)
    if not form.is_whole:
        raise _unreadable("it ends before its closing boundary")
    return [(name, bytes(content)) for name, content in form.parts]


class _Form:
    def __init__(self) -> None:
        self.parts: list[tuple[str, bytearray]] = []
        self.is_whole = False
        self._header, self._value = bytearray(), bytearray()
        self._name: bytes | None = None

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_content,
                "on_part_data": lambda data, start, end: self.parts[-1][1].extend(data[start:end]),
                "on_end": self._end,
            },
        )

    def _end_header(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._name = parse_options_header(bytes(self._value))[1].get(b"name")
        self._header.clear()
        self._value.clear()

    def _begin_content(self) -> None:
        if self._name is None:
            raise _unreadable(f"part {len(self.parts) + 1} has no name")
        if len(self.parts) == _MOST_PARTS:
            raise _unreadable(f"it has more than {_MOST_PARTS:,} parts")
        self.parts.append((self._name.decode(errors="replace"), bytearray()))
        self._name = None

    def _end(self) -> None:
        self.is_whole = True


def _unreadable(cause: str) -> UnreadableBody:
    return UnreadableBody(f"The multipart form cannot be read: {cause}.")
