"""Reads a job's request from the query string and the body, which may be JSON, a form or a file."""

import re
from collections.abc import AsyncGenerator
from typing import Any
from urllib.parse import parse_qsl

import orjson
from fastapi import Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from bocage.core.errors import BodyTooLarge, InvalidField, UnreadableBody
from bocage.core.limits import Limits
from bocage.jobs.fields import from_text, merge
from bocage.jobs.table import Job
from bocage.language.files import is_tracery
from bocage.language.source import decode

_ORIGIN = re.compile(r'["“]origin["”]\s*:')
_NAMES_A_GRAMMAR = re.compile(r'"(?:grammar"\s*:\s*["{]|library"\s*:\s*")')
_NOT_JSON = re.compile(r"-?(?:NaN|Infinity)|-?[\d.]+[eE]\+?\d{3,}")


async def read_fields(request: Request, job: Job, limits: Limits) -> dict[str, Any]:
    fields = from_text(job.request, _query(request.scope["query_string"]))
    if request.method == "POST":
        body = await _limited_body(request, limits)
        if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
            merge(fields, await _form(request, body, job))
        elif body:
            merge(fields, _json_or_file(body, job, has_start="start" in fields))
    if "format" not in fields and len(job.formats) > 1 and (accepted := _accepted_format(request, job)):
        fields["format"] = accepted
    return fields


def _query(query: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise InvalidField("The query string is not UTF-8.") from None


async def _limited_body(request: Request, limits: Limits) -> bytes:
    """A chunked body has no length to go by, so it is counted as it comes."""
    declared = request.headers.get("content-length", "")
    size = int(declared) if declared.isdecimal() else 0
    body = bytearray()
    if size <= limits.max_body_bytes:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.max_body_bytes:
                break
        else:
            return bytes(body)
    cause = f"The body has {size:,} bytes." if size else "The body is too large."
    raise limits.refusal("max_body_bytes", cause, kind=BodyTooLarge)


def _json_or_file(body: bytes, job: Job, *, has_start: bool) -> dict[str, Any]:
    """A JSON object is a request, unless it is a bare Tracery file. Anything else is the file."""
    text = decode(body)
    if not is_tracery(text):
        return {job.file_field: text}
    try:
        fields: dict[str, Any] = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if job.reads_tracery and (has_start or _ORIGIN.search(text)) and not _NAMES_A_GRAMMAR.search(text):
            return {job.file_field: text}  # Its own reader allows comments and trailing commas.
        number = _NOT_JSON.match(text, error.pos)
        cause = f"`{number[0][:20]}` is not a finite number" if number else error.msg
        raise UnreadableBody(
            f"The JSON cannot be read at line {error.lineno}, column {error.colno}: {cause}."
        ) from None
    names_a_grammar = isinstance(fields.get("grammar"), str | dict) or isinstance(fields.get("library"), str)
    if job.reads_tracery and ("origin" in fields or (has_start and not names_a_grammar)):
        return {job.file_field: text}
    if (
        job.reads_tracery
        and fields
        and fields.keys().isdisjoint(job.request.model_fields)
        and all(isinstance(value, list) for value in fields.values())
    ):
        raise InvalidField.named(
            "start", "This looks like a Tracery file with no `origin` rule: add `?start=` and a rule's name."
        )
    return fields


class _InMemoryParser(MultiPartParser):
    spool_max_size = 0  # Never to disk, which may be read-only.


async def _form(request: Request, body: bytes, job: Job) -> dict[str, Any]:
    async def stream() -> AsyncGenerator[bytes, None]:
        yield body

    try:
        form = await _InMemoryParser(request.headers, stream(), max_part_size=len(body)).parse()
    except (MultiPartException, ValueError) as error:
        raise UnreadableBody(f"The multipart form cannot be read. {error}") from None
    pairs = [
        (name, decode(await value.read()) if isinstance(value, UploadFile) else value)
        for name, value in form.multi_items()
    ]
    await form.close()
    return from_text(job.request, pairs)


def _accepted_format(request: Request, job: Job) -> str | None:
    """The format that `Accept` likes best. One that names none of ours gets the default."""
    accept = request.headers.get("accept", "*/*")
    if accept == "*/*":
        return None
    formats = {media_type.partition(";")[0]: name for name, media_type in reversed(list(job.formats.items()))}
    best, best_quality = None, 0.0
    for choice in accept.lower().split(","):
        media_type, _, options = choice.partition(";")
        given = re.search(r"q=([01](?:\.\d*)?)", options)
        quality = float(given[1]) if given else 1.0
        if media_type.strip() in formats and quality > best_quality:
            best, best_quality = formats[media_type.strip()], quality
    return best
