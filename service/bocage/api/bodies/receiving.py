"""Takes a request's body in, within the limits on its size and its time."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Container

from fastapi import Request

from bocage.api.problems import BodyTooSlow
from bocage.core.diagnostics import excerpt
from bocage.core.errors import BodyTooLarge, UnreadableBody
from bocage.core.limits import Limits
from bocage.jobs.fields import binary_fields
from bocage.jobs.table import Job
from bocage.runtime.allowance import QuotaShare
from bocage.runtime.settings import ServiceLimits

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_PIECE_BYTES = 1 << 20


async def read_body(request: Request, job: Job, limits: ServiceLimits, share: QuotaShare) -> bytes:
    """It is counted as it comes: a chunked or compressed body has no length, and a promised one takes no room."""
    limit, declared = size_limit(job, limits), request.headers.get("content-length", "")
    require_small(int(declared) if declared.isdecimal() else 0, limits, limit)
    coding = request.headers.get("content-encoding", "identity").strip().lower()
    if coding not in ("identity", "gzip", "x-gzip", "deflate"):
        raise UnreadableBody(f"The body is compressed as `{excerpt(coding)}`. Use gzip, or send it as it is.")
    body = bytearray()
    try:
        async with asyncio.timeout(limits.max_transfer_seconds):
            async for chunk in request.stream() if coding == "identity" else _inflated(request.stream()):
                body += chunk
                require_small(len(body), limits, limit, "at least ")
                share.grow_to(len(body))
    except TimeoutError:
        raise limits.refusal("max_transfer_seconds", "The body did not arrive in time.", kind=BodyTooSlow) from None
    return bytes(body)


def size_limit(job: Job, limits: Limits, lowered: Container[str] = ()) -> str:
    """The name of the limit on a job's whole body. One that the request has lowered holds, whatever the other is."""
    names = ["max_body_bytes", "max_image_bytes"] if binary_fields(job.request) else ["max_body_bytes"]
    return next((name for name in names if name in lowered), max(names, key=lambda name: getattr(limits, name)))


def require_small(size: int, limits: Limits, name: str = "max_body_bytes", how: str = "") -> None:
    if size > getattr(limits, name):
        raise limits.refusal(name, f"The body has {how}{size:,} bytes.", kind=BodyTooLarge)


async def _inflated(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    async for chunk in chunks:
        while chunk:
            if inflater.eof:  # A gzip file may be several, end to end.
                inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
            try:
                yield inflater.decompress(chunk, _PIECE_BYTES)
            except zlib.error:
                raise UnreadableBody("The body is not compressed as its `Content-Encoding` says.") from None
            chunk = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
            await asyncio.sleep(0)  # The other requests go on meanwhile.
    yield inflater.flush()
    if not inflater.eof:
        raise UnreadableBody("The compressed body is cut short.")


def header_of(request: Request, name: bytes) -> str | None:
    """`request.headers.get` takes several times as long over one that is absent."""
    for given, value in request.scope["headers"]:
        if given == name:
            return str(value, "latin-1")
    return None
