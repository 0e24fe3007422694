"""Reads a form, multipart or URL-encoded, into bytes.

Starlette's own reader drops the last part of a form that was cut short, takes a field that is not UTF-8 for Latin-1,
and spools to a disk that may be read-only.
"""

import re
from collections.abc import Container
from typing import NamedTuple
from urllib.parse import parse_qsl

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from bocage.core.errors import UnreadableBody

_MOST_PARTS = 1000
_NAME = re.compile(rb"(?:\A|&)([\w.]++)=")
_NO_PARTS = "it is not laid out in parts, with the boundary that its `Content-Type` gives"


class Part(NamedTuple):
    """A field or a file."""

    name: str
    content: bytes
    charset: str | None


def charset_of(content_type: str | bytes) -> str | None:
    return parse_options_header(content_type)[1].get(b"charset", b"").decode("latin-1") or None


def is_urlencoded(body: bytes, fields: Container[str], file_field: str) -> bool:
    """curl labels every body as such a form, so it is one only if it names a field, and is not a file's lines."""
    if not _NAME.match(body):
        return False
    names = {name.decode().partition(".")[0] for name in _NAME.findall(body)}
    return file_field in names or (b"\n" not in body.strip() and any(name in fields for name in names))


def read_urlencoded(body: bytes, charset: str | None) -> list[Part]:
    if b" " in body and b"+" in body:
        raise UnreadableBody("The form has spaces, so its `+` may be a plus or a space. Use curl's `--data-urlencode`.")
    written = body.rstrip(b"\r\n").decode("latin-1")
    try:
        pairs = parse_qsl(written, keep_blank_values=True, encoding="latin-1", max_num_fields=_MOST_PARTS)
    except ValueError:
        raise UnreadableBody(f"The form has more than {_MOST_PARTS:,} fields.") from None
    return [Part(name.encode("latin-1").decode(errors="replace"), it.encode("latin-1"), charset) for name, it in pairs]


def read_multipart(body: bytes, content_type: str) -> list[Part]:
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
    return [Part(name, bytes(content), charset) for name, content, charset in form.parts]


class _Form:
    def __init__(self) -> None:
        self.parts: list[tuple[str, bytearray, str | None]] = []
        self.is_whole = False
        self._header, self._value = bytearray(), bytearray()
        self._name: bytes | None = None
        self._charset: str | None = None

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
        elif self._header.lower() == b"content-type":
            self._charset = charset_of(bytes(self._value))
        self._header.clear()
        self._value.clear()

    def _begin_content(self) -> None:
        if self._name is None:
            raise _unreadable(f"part {len(self.parts) + 1} has no name")
        if len(self.parts) == _MOST_PARTS:
            raise _unreadable(f"it has more than {_MOST_PARTS:,} parts")
        self.parts.append((self._name.decode(errors="replace"), bytearray(), self._charset))
        self._name = self._charset = None

    def _end(self) -> None:
        self.is_whole = True


def _unreadable(cause: str) -> UnreadableBody:
    return UnreadableBody(f"The multipart form cannot be read: {cause}.")
