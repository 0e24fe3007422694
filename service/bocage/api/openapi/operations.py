"""Describes a route that runs a job."""

from functools import cache
from typing import Any

from fastapi import Response

from bocage.api import problems
from bocage.api.bodies import streaming
from bocage.api.openapi.examples import ANSWERS, LIBRARY_NAMES, REQUESTS
from bocage.jobs.fields import binary_fields
from bocage.jobs.schemas.common import GrammarRequest, Request, SeededRequest
from bocage.jobs.table import Job

REFERENCE = "#/components/schemas/{model}"
ANY_FILE = "application/octet-stream"

_TEXT = {"type": "string"}
_BYTES = {"type": "string", "format": "binary"}
_EVENT = {
    "description": "One event. Its `data` is JSON: each `progress`, and last the `answer` or an `error`.",
    "type": "object",
    "properties": {"event": _TEXT | {"enum": ["progress", "answer", "error"]}, "data": _TEXT},
    "required": ["event", "data"],
}
_IN_A_QUERY = {"string", "integer", "number", "boolean"}

HEADERS = {
    "ETag": {"description": "For `If-None-Match`, where the request has a seed.", "schema": _TEXT},
    "Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}},
    "X-Cell-Size": {"description": "Metres between the heights of a file.", "schema": {"type": "number"}},
    "X-Columns": {"description": "Heights in a row of a file.", "schema": {"type": "integer"}},
    "X-Covers": {"description": "A JSON list: the cover that each number of a `cover` map is.", "schema": _TEXT},
    "X-Engine": {"description": "The release that answered.", "schema": _TEXT},
    "X-Grammar-SHA256": {"description": "The grammar's hash, for `grammar_sha256`.", "schema": _TEXT},
    "X-Max-Error": {"description": "`max_error`, in a format other than JSON.", "schema": {"type": "number"}},
    "X-Max-Height": {"description": "The height of white, in a file of heights.", "schema": {"type": "number"}},
    "X-Min-Height": {"description": "The height of black, in a file of heights.", "schema": {"type": "number"}},
    "X-Next-Offset": {"description": "`next_offset`, in a format other than JSON.", "schema": {"type": "integer"}},
    "X-Seed": {"description": "The seed that was given or drawn.", "schema": {"type": "integer"}},
    "X-Solution": {"description": "The solver's status, where `solution` was asked for.", "schema": _TEXT},
    "X-Stopped": {"description": "`stopped`, in a format other than JSON.", "schema": _TEXT},
    "X-Warning-List": {"description": "The warnings as a JSON list, as many as fit in 2.5 KB.", "schema": _TEXT},
    "X-Warnings": {"description": "How many warnings, in a format other than JSON.", "schema": {"type": "integer"}},
}
_OWN_HEADERS = {
    "quests": ("X-Next-Offset", "X-Warning-List", "X-Warnings"),
    "trees": ("X-Warning-List", "X-Warnings"),
    "roads": ("X-Stopped", "X-Warning-List", "X-Warnings"),
    "terrain": ("X-Max-Error", "X-Warning-List", "X-Warnings"),
    "land": ("X-Cell-Size", "X-Columns", "X-Max-Height", "X-Min-Height"),
    "dungeons": ("X-Warning-List", "X-Warnings"),
    "worlds": ("X-Cell-Size", "X-Columns", "X-Covers", "X-Max-Height", "X-Min-Height", "X-Warning-List", "X-Warnings"),
    "generate": ("X-Warning-List", "X-Warnings"),
    "render": ("X-Solution",),
}


def operation(job: Job, method: str, path: str) -> dict[str, Any]:
    """The arguments of `add_api_route` that only the document reads."""
    responses = problems.documented(404, 409, 422, 429, 503) | {200: _answer(job, method)}
    if method == "POST":
        responses |= problems.documented(400, 408, 413)
        extra = {"parameters": _query(job, job.file_field), "requestBody": _body(job)}
    elif "{name}" in path:
        responses[304] = {"description": "The answer is the one that `If-None-Match` names."}
        etag = {"name": "If-None-Match", "in": "header", "description": "An earlier answer's `ETag`.", "schema": _TEXT}
        extra = {"parameters": [_library_name(job), *_query(job, job.file_field, "library"), etag]}
    else:
        extra = {"parameters": _query(job)}
    arguments = {"description": job.request.__doc__, "responses": responses, "openapi_extra": extra}
    return arguments | {"response_class": Response} if _is_export(job) else arguments  # Or FastAPI would add JSON.


def header_references(*names: str) -> dict[str, Any]:
    return {name: {"$ref": f"#/components/headers/{name}"} for name in names}


def _is_export(job: Job) -> bool:
    return set(job.formats.values()) == {ANY_FILE}


def _answer(job: Job, method: str) -> dict[str, Any]:
    headers = ["X-Engine", *_OWN_HEADERS.get(job.name, ())]
    if issubclass(job.request, GrammarRequest):
        headers.append("X-Grammar-SHA256")
    if issubclass(job.request, SeededRequest):
        headers += ["X-Seed", "ETag"] if method == "GET" else ["X-Seed"]
    media_types = {media_type.partition(";")[0] for media_type in job.formats.values()}
    content = {one: {"schema": _schema_of(one)} for one in sorted(media_types - {"application/json"})}
    answer = {"description": _formats(job), "headers": header_references(*sorted(headers)), "content": content}
    if _is_export(job):
        return answer
    if method == "POST" and job.name in ANSWERS:
        content["application/json"] = {"examples": {name: {"value": one} for name, one in ANSWERS[job.name].items()}}
    return answer | {"model": job.answer}


def _formats(job: Job) -> str:
    if _is_export(job):
        return "The bytes of the `format` that was asked for."
    each = (f"`{name}` is {media_type.partition(';')[0]}" for name, media_type in job.formats.items())
    return f"By `format`: {', '.join(each)}." if len(job.formats) > 1 else "The answer."


def _schema_of(media_type: str) -> dict[str, Any]:
    if media_type == streaming.MEDIA_TYPE:
        return _EVENT
    if media_type.endswith("+json"):
        return {"type": "object"}
    return _TEXT if media_type.startswith("text/") or media_type.endswith(("json", "xml")) else _BYTES


def _body(job: Job) -> dict[str, Any]:
    """A file may have any media type. The one that is named here is the one that every generator knows."""
    examples = {name: {"value": one} for name, one in REQUESTS[job.name].items() if _suits(one, job)}
    file = "The file" if job.file_field in binary_fields(job.request) else f"The text of `{job.file_field}`"
    content = {
        "application/json": {"schema": {"$ref": REFERENCE.format(model=job.request.__name__)}, "examples": examples},
        ANY_FILE: {"schema": _BYTES | {"description": f"{file}, under any media type. Other fields go in the query."}},
        "multipart/form-data": {"schema": _form(job)},
    }
    return {"required": True, "content": content}


def _suits(example: dict[str, Any], job: Job) -> bool:
    return "format" in example or not _is_export(job)


def _library_name(job: Job) -> dict[str, Any]:
    described = {"description": "A library grammar's name.", "schema": _TEXT, "example": LIBRARY_NAMES[job.name]}
    return {"name": "name", "in": "path", "required": True} | described


def _form(job: Job) -> dict[str, Any]:
    """It lists every field, since TypeScript would let any body at all pass as a form that does not."""
    fields = {name: _as_text(field) for name, field in _fields(job.request).items()}
    return {"type": "object", "properties": fields | {job.file_field: _BYTES}}


def _query(job: Job, *elsewhere: str) -> list[dict[str, Any]]:
    return [_parameter(name, field) for name, field in _fields(job.request).items() if name not in elsewhere]


def _parameter(name: str, field: dict[str, Any]) -> dict[str, Any]:
    """Every field can be in the query string: an object or a list as JSON, or by members as `params.level=12`."""
    description, given = field.get("description", ""), _when_given(field)
    if given.get("items", {}).get("type") in ("string", "number"):
        description += " With commas."
    elif given.get("type") not in _IN_A_QUERY:
        description += f" As JSON, or as `{name}.member=value`."
    parameter, typed = {"name": name, "in": "query", "description": description}, {"schema": _as_text(field)}
    # In openapi-python-client, an argument named `params` clashes with a local and spoils every call.
    # It passes over a parameter that is written with `content`, which means the same on the wire.
    return parameter | ({"content": {"text/plain": typed}} if name == "params" else typed)


@cache
def _fields(request: type[Request]) -> dict[str, Any]:
    fields: dict[str, Any] = request.model_json_schema()["properties"]
    return fields


def _when_given(field: dict[str, Any]) -> dict[str, Any]:
    return next((one for one in field.get("anyOf", ()) if one.get("type") != "null"), field)


def _as_text(field: dict[str, Any]) -> dict[str, Any]:
    """Its schema in a query or a form. With a default, a client would send it, and clash with the body's own value."""
    given = _when_given(field)
    if given.get("type") not in _IN_A_QUERY:
        return _TEXT
    return {key: value for key, value in given.items() if key not in ("title", "description", "default")}
