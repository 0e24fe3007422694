"""Reads a job's request from the query string and the body, which may be JSON, a form or a file."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

import orjson
from fastapi import Request

from bocage.api.bodies.forms import Part, charset_of, is_urlencoded, read_multipart, read_urlencoded
from bocage.api.bodies.negotiation import accepted_format
from bocage.api.bodies.receiving import header_of, require_small
from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField, UnreadableBody
from bocage.core.limits import Limits
from bocage.jobs.fields import binary_fields, file_lists, from_text, merge, nested
from bocage.jobs.table import Job
from bocage.language.source import decode
from bocage.language.tracery.files import opens_an_object

_OPENS_AN_OBJECT = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{[\s\0]*[\"}]")
_BASE64 = re.compile(rb"(?:data:[\w/+.-]*;base64,)?[A-Za-z\d+/=\r\n]++\s*")
_ORIGIN = re.compile(r"""[{,\s]["'“]?origin["'”]?\s*:""")
_NAMES_A_GRAMMAR = re.compile(r'"(?:grammar"\s*:\s*["{]|library"\s*:\s*")')
_NOT_JSON = re.compile(r"-?(?:NaN|Infinity)|-?[\d.]+[eE]\+?\d{3,}")
_BESIDES_PICTURES = "besides its pictures "


def read_fields(request: Request, body: bytes, job: Job, limits: Limits) -> dict[str, Any]:
    fields = from_text(job.request, _query(request.scope["query_string"]))
    if body:
        _add_body(fields, body, request.headers.get("content-type", ""), job, limits)
    if request.path_params:
        merge(fields, {"library": request.path_params["name"]})
    is_open = "format" not in fields and len(job.formats) > 1
    if is_open and (accepted := accepted_format(header_of(request, b"accept") or "*/*", job.formats)):
        fields["format"] = accepted
    return fields


def _query(query: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise InvalidField("The query string is not UTF-8.") from None


def _add_body(fields: dict[str, Any], body: bytes, content_type: str, job: Job, limits: Limits) -> None:
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type == "multipart/form-data":
        _add_form(fields, read_multipart(body, content_type), job, limits)
    elif media_type.endswith("x-www-form-urlencoded") and is_urlencoded(body, job.request.model_fields, job.file_field):
        _add_form(fields, read_urlencoded(body, charset_of(content_type)), job, limits)
    elif job.file_field in (*binary_fields(job.request), *file_lists(job.request)) and not _OPENS_AN_OBJECT.match(body):
        merge(fields, {job.file_field: body})
    else:
        if len(body) > limits.max_body_bytes:
            _require_mostly_pictures(body, job, limits)
        merge(fields, _json_or_file(body, content_type, job, has_start="start" in fields))


def _require_mostly_pictures(json: bytes, job: Job, limits: Limits) -> None:
    """Before it is parsed, as each value takes far more memory than its text. base64 has none of these marks."""
    if not any(b'"%b"' % path.rpartition(".")[2].encode() in json for path in binary_fields(job.request)):
        require_small(len(json), limits)
    require_small(2 * sum(map(json.count, b",[{")), limits, how=f"{_BESIDES_PICTURES}at least ")


def _add_form(fields: dict[str, Any], parts: list[Part], job: Job, limits: Limits) -> None:
    homes = binary_fields(job.request)
    for part in parts:
        if part.name in file_lists(job.request):
            fields.setdefault(part.name, []).append(part.content)
    parts = [part for part in parts if part.name not in file_lists(job.request)]
    texts = [part for part in parts if part.name not in homes]
    for name, content, _ in parts:
        if name in homes:
            merge(fields, nested(name, content.decode() if _BASE64.fullmatch(content) else content))
        elif content.startswith(b"\x89PNG"):
            hint = f" Name it {' or '.join(f'`{home}`' for home in homes)}." if homes else ""
            message = f"The part `{excerpt(name)}` is a binary file, a PNG, and no such field takes one."
            raise UnreadableBody(message + hint)
    require_small(sum(len(part.content) for part in texts), limits, how=_BESIDES_PICTURES)
    merge(fields, from_text(job.request, [(name, decode(content, charset)) for name, content, charset in texts]))


def _json_or_file(body: bytes, content_type: str, job: Job, *, has_start: bool) -> dict[str, Any]:
    """A JSON object is a request, unless it is a bare Tracery file or a map. Anything else is the file."""
    fields = None
    with suppress(orjson.JSONDecodeError):
        fields = orjson.loads(body)
    if isinstance(fields, dict):
        return {job.file_field: body.decode()} if _is_file(fields, job, has_start=has_start) else fields
    text = decode(body, charset_of(content_type))
    if not opens_an_object(text):
        return {job.file_field: text}
    try:
        fields = dict(orjson.loads(text))
    except orjson.JSONDecodeError as error:
        if job.reads_tracery and (has_start or _ORIGIN.search(text)) and not _NAMES_A_GRAMMAR.search(text):
            return {job.file_field: text}  # Its own reader allows comments, bare keys and trailing commas.
        number = _NOT_JSON.match(text, error.pos)
        cause = f"`{number[0][:20]}` is not a finite number" if number else error.msg
        raise UnreadableBody(
            f"The JSON cannot be read at line {error.lineno}, column {error.colno}: {cause}."
        ) from None
    return {job.file_field: text} if _is_file(fields, job, has_start=has_start) else fields


def _is_file(fields: dict[str, Any], job: Job, *, has_start: bool) -> bool:
    is_map = "jsonVersion" in fields or {"layers", "tilewidth"} <= fields.keys()  # LDtk's or Tiled's.
    return (is_map and job.file_field in ("dna", "examples")) or _is_tracery(fields, job, has_start=has_start)


def _is_tracery(fields: dict[str, Any], job: Job, *, has_start: bool) -> bool:
    if not job.reads_tracery:
        return False
    if "origin" in fields or fields.get("format") == "tracery":
        return True
    if isinstance(fields.get("grammar"), str | dict) or isinstance(fields.get("library"), str):
        return False
    is_request = fields.keys() <= job.request.model_fields.keys()
    if has_start or (not is_request and any(map(_holds_origin, fields.values()))):
        return True
    if fields and fields.keys().isdisjoint(job.request.model_fields) and {*map(type, fields.values())} == {list}:
        raise InvalidField.named(
            "start", "This looks like a Tracery file with no `origin` rule: add `?start=` and a rule's name."
        )
    return False


def _holds_origin(value: Any, depth: int = 3) -> bool:
    inner = value.values() if isinstance(value, dict) and depth else ()
    return bool(inner) and ("origin" in value or any(_holds_origin(one, depth - 1) for one in inner))
