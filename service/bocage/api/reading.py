"""Reads a job's request from the query string and the body, which may be JSON, a form or a file."""

import asyncio
import re
from typing import Any
from urllib.parse import parse_qsl

import orjson
from fastapi import Request

from bocage.api.forms import read_form
from bocage.api.negotiation import accepted_format
from bocage.api.problems import BodyTooSlow
from bocage.core.diagnostics import excerpt
from bocage.core.errors import BocageError, BodyTooLarge, InvalidField, UnreadableBody
from bocage.core.limits import Limits
from bocage.jobs.fields import from_text, merge, nested, takes_bytes
from bocage.jobs.table import Job
from bocage.language.files import is_tracery
from bocage.language.source import decode
from bocage.runtime.allowance import Share
from bocage.runtime.settings import ServiceLimits

_PNG_FIELDS = ("heightmap", "terrain.heightmap", "density.image")
_OPENS_AN_OBJECT = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{")
_ORIGIN = re.compile(r'["“]origin["”]\s*:')
_NAMES_A_GRAMMAR = re.compile(r'"(?:grammar"\s*:\s*["{]|library"\s*:\s*")')
_NOT_JSON = re.compile(r"-?(?:NaN|Infinity)|-?[\d.]+[eE]\+?\d{3,}")


def read_fields(request: Request, body: bytes, job: Job) -> dict[str, Any]:
    fields = from_text(job.request, _query(request.scope["query_string"]))
    if body:
        content_type = request.headers.get("content-type", "")
        if content_type.lower().startswith("multipart/form-data"):
            _add_form(fields, read_form(body, content_type), job)
        elif takes_bytes(job.request, job.file_field) and not _OPENS_AN_OBJECT.match(body):
            merge(fields, {job.file_field: body})
        else:
            merge(fields, _json_or_file(body, job, has_start="start" in fields))
    if request.path_params:
        merge(fields, {"library": request.path_params["name"]})
    is_open = "format" not in fields and len(job.formats) > 1
    if is_open and (accepted := accepted_format(request.headers.get("accept", "*/*"), job.formats)):
        fields["format"] = accepted
    return fields


def _add_form(fields: dict[str, Any], parts: list[tuple[str, bytes]], job: Job) -> None:
    """A part that is a picture stays as bytes, unless it is plain text and so must be base64."""
    texts = []
    for name, content in parts:
        if takes_bytes(job.request, name) and not content.isascii():
            merge(fields, nested(name, content))
        elif content.startswith(b"\x89PNG"):
            homes = [f"`{one}`" for one in _PNG_FIELDS if takes_bytes(job.request, one)]
            hint = f" Name it {' or '.join(homes)}." if homes else ""
            message = f"The part `{excerpt(name)}` is a binary file, a PNG, and no such field takes one."
            raise UnreadableBody(message + hint)
        else:
            texts.append((name, decode(content)))
    merge(fields, from_text(job.request, texts))


def _query(query: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise InvalidField("The query string is not UTF-8.") from None


async def read_body(request: Request, limits: ServiceLimits, share: Share) -> bytes:
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise UnreadableBody("The body is compressed. Send it as it is, with no `Content-Encoding`.")
    try:
        async with asyncio.timeout(limits.max_transfer_seconds):
            return await _gather_body(request, limits, share)
    except TimeoutError:
        raise limits.refusal("max_transfer_seconds", "The body did not arrive in time.", kind=BodyTooSlow) from None


async def _gather_body(request: Request, limits: Limits, share: Share) -> bytes:
    """It is counted as it comes: a chunked body has no length to go by, and a promised one takes no room."""
    declared = request.headers.get("content-length", "")
    size = int(declared) if declared.isdecimal() else 0
    body = bytearray()
    if size <= limits.max_body_bytes:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.max_body_bytes:
                break
            share.grow_to(len(body))
        else:
            return bytes(body)
    raise too_large(size, limits)


def too_large(size: int, limits: Limits) -> BocageError:
    cause = f"The body has {size:,} bytes." if size else "The body is too large."
    return limits.refusal("max_body_bytes", cause, kind=BodyTooLarge)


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
