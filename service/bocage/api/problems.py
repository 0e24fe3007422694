"""Errors, as RFC 9457 problem details."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NotRequired

import orjson
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from typing_extensions import TypedDict

from bocage.core import errors
from bocage.core.diagnostics import Diagnostic, did_you_mean, excerpt
from bocage.runtime.service import Abandoned

MEDIA_TYPE = "application/problem+json"
EXPECTED = (errors.BocageError, Abandoned, ClientDisconnect)
NOTE = "bocage.refusal"
"""Where a request's scope notes the problem that it was answered with, for the log and the metrics."""


class Unauthorized(errors.BocageError):
    slug = "unauthorized"
    title = "An API key is needed"


class BodyTooSlow(errors.BocageError):
    slug = "body-too-slow"
    title = "The body came too slowly"


_STATUSES: dict[type[errors.BocageError], int] = {
    errors.UnreadableBody: 400,
    Unauthorized: 401,
    errors.NotFound: 404,
    BodyTooSlow: 408,
    errors.GrammarChanged: 409,
    errors.BodyTooLarge: 413,
    errors.QueueFull: 429,
    errors.DeadlinePassed: 503,
    errors.WorkerDied: 503,
    errors.NotReady: 503,
}
_MEANINGS = {
    400: "The body cannot be read.",
    401: "The operator has set API keys, and the request has none of them.",
    404: "Nothing has that name.",
    408: "The body came too slowly.",
    409: "The grammar has changed since `grammar_sha256`.",
    413: "The body is too large.",
    422: "A bad field, a bad grammar, nothing fits, or a limit would be passed.",
    429: "The queue is full. `Retry-After` says when to try again.",
    500: "Bocage has a bug. Its log has the details.",
    503: "The deadline passed, a worker died, or the service is not ready.",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
_CLIENT_CLOSED_REQUEST = 499


class FieldError(TypedDict):
    """What is wrong with one field."""

    field: str
    message: str


class Problem(TypedDict):
    """An error (RFC 9457). `type` is `urn:bocage:<slug>`. A limit comes with its name, its value and its setting."""

    type: str
    title: str
    status: int
    detail: str
    diagnostics: NotRequired[list[Diagnostic]]
    errors: NotRequired[list[FieldError]]
    limit: NotRequired[str]
    value: NotRequired[int | float]
    setting: NotRequired[str]
    grammar_sha256: NotRequired[str]


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI responses for some errors."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def answer_errors_as_problems(app: FastAPI) -> None:
    for kind in EXPECTED:
        app.exception_handler(kind)(answer)
    app.exception_handler(HTTPException)(_not_routed)
    app.exception_handler(Exception)(_faulted)


async def answer(request: Request, error: Exception) -> Response:
    """The answer to one of the `EXPECTED` errors."""
    if not isinstance(error, errors.BocageError):
        return Response(status_code=_CLIENT_CLOSED_REQUEST)
    status = _STATUSES.get(type(error), 422)
    more = error.extra | ({"diagnostics": error.diagnostics} if error.diagnostics else {})
    return _problem(request, status, error.slug, error.title, error.detail, more, _HEADERS.get(status, {}))


async def _not_routed(request: Request, error: HTTPException) -> Response:
    title, path = HTTPStatus(error.status_code).phrase, request.scope["path"]
    if allowed := (error.headers or {}).get("Allow"):
        hint = f"That path takes {allowed}."
    else:
        hint = did_you_mean(path, request.app.openapi()["paths"], "See /docs.")
    detail = f"There is no route {request.method} {excerpt(path)}. {hint}"
    return _problem(request, error.status_code, title.lower().replace(" ", "-"), title, detail, {}, error.headers or {})


async def _faulted(request: Request, error: Exception) -> Response:
    """Starlette goes on to log the error."""
    detail = "The request ran into a fault in Bocage itself. The service's log has the details."
    return _problem(request, 500, "internal-error", "Bocage has a fault", detail, {}, {})


def _problem(
    request: Request,
    status: int,
    slug: str,
    title: str,
    detail: str,
    more: Mapping[str, Any],
    headers: Mapping[str, str],
) -> Response:
    request.scope[NOTE] = {"problem": slug} | ({"limit": more["limit"]} if "limit" in more else {})
    body = {"type": f"urn:bocage:{slug}", "title": title, "status": status, "detail": detail, **more}
    return Response(orjson.dumps(body), status, {"Cache-Control": "no-store", **headers}, MEDIA_TYPE)
