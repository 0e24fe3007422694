"""The one handler behind every route that runs a job."""

import asyncio
from functools import partial
from hashlib import blake2b
from time import perf_counter
from typing import Any

from fastapi import APIRouter, Request, Response

from bocage.api.bodies import streaming
from bocage.api.bodies.reading import read_fields
from bocage.api.bodies.receiving import header_of, read_body, require_small, size_limit
from bocage.api.bodies.sending import response_of
from bocage.api.middleware.shortcut import Handler, JobRoute
from bocage.api.openapi.operations import operation
from bocage.core.version import ENGINE
from bocage.jobs.preparing import PreparedRequest, prepare
from bocage.jobs.schemas.common import SeededRequest, validated
from bocage.jobs.table import Job
from bocage.runtime.allowance import QuotaShare
from bocage.runtime.service import Service

# A library grammar can change, so an answer is good for long only when the request says which one it means.
_CACHE_BRIEFLY, _CACHE_A_DAY = "public, max-age=60", "public, max-age=86400"

_MOST_BYTES_READ_ON_THE_LOOP = 32 << 10
"""A larger body is read in a thread, so that the other requests go on meanwhile."""


def add_job_route(router: APIRouter, method: str, path: str, job: Job, *, operation_id: str, summary: str) -> None:
    """A `{name}` in the path is the library grammar's."""
    router.add_api_route(
        path,
        _handler(job),
        methods=[method],
        operation_id=operation_id,
        summary=summary,
        route_class_override=JobRoute,
        **operation(job, method, path),
    )
    if method == "GET":
        router.add_api_route(
            path, _handler(job), methods=["HEAD"], include_in_schema=False, route_class_override=JobRoute
        )


def _handler(job: Job) -> Handler:
    default_format = next(iter(job.formats))

    async def handle(request: Request) -> Response:
        service: Service = request.app.state.service
        if request.method != "POST":
            return await answer(request, b"", service)
        with QuotaShare(service.incoming) as share:
            return await answer(request, await read_body(request, job, service.settings, share), service)

    async def answer(request: Request, body: bytes, service: Service) -> Response:
        started = perf_counter()
        read = partial(_prepared, request, body, job, service)
        prepared = read() if len(body) <= _MOST_BYTES_READ_ON_THE_LOOP else await asyncio.to_thread(read)

        headers = _headers(prepared, None if request.method == "POST" else request.scope["query_string"])
        if "ETag" in headers and _matches(header_of(request, b"if-none-match"), headers["ETag"]):
            return Response(status_code=304, headers=headers)
        media_type = job.formats[getattr(prepared.request, "format", default_format)]
        client_leaves = partial(_until_disconnected, request)
        if media_type == streaming.MEDIA_TYPE:
            return await streaming.begin(request, partial(service.run, job, prepared, client_leaves), headers)
        encoded = await service.run(job, prepared, client_leaves)
        headers["Server-Timing"] = f"total;dur={(perf_counter() - started) * 1000:.2f}"
        return response_of(encoded.body, headers | encoded.headers, media_type, service)

    return handle


def _prepared(request: Request, body: bytes, job: Job, service: Service) -> PreparedRequest[Any]:
    asked = validated(job.request, read_fields(request, body, job, service.limits), service.limits)
    prepared = prepare(asked, service.library, service.limits)
    if asked.limits:
        require_small(len(body), prepared.limits, size_limit(job, prepared.limits, lowered=asked.limits))
    return prepared


async def _until_disconnected(request: Request) -> None:
    """A GET's empty body is a message too, and comes first."""
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _headers(prepared: PreparedRequest[Any], query: bytes | None) -> dict[str, str]:
    """`query` is that of a request that may be cached."""
    request, grammar = prepared.request, prepared.files.sha256 if prepared.files else ""
    headers = {"X-Engine": ENGINE, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if grammar:
        headers["X-Grammar-SHA256"] = grammar
    if isinstance(request, SeededRequest):
        headers["X-Seed"] = str(prepared.seed)
        if query is not None and request.seed is not None:
            # The same request gives the same bytes, so the tag is known before any work is done.
            inputs = f"{ENGINE}{grammar}{getattr(request, 'format', '')}{prepared.translation}"
            for files in prepared.others.values():
                inputs += files.sha256
            digest = blake2b(inputs.encode() + query, digest_size=16).hexdigest()
            lasting = getattr(request, "grammar_sha256", None)
            headers |= {
                "ETag": f'"{digest}"',
                "Cache-Control": _CACHE_A_DAY if lasting else _CACHE_BRIEFLY,
                "Vary": "Accept",
            }
    return headers


def _matches(if_none_match: str | None, tag: str) -> bool:
    return if_none_match is not None and (tag in if_none_match or if_none_match.strip() == "*")
