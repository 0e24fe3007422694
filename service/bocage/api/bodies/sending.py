"""Sends a large answer piece by piece, so that a slow reader's is counted, and a stalled one's is dropped."""

import asyncio
from contextlib import suppress

from fastapi import Response
from starlette.types import Receive, Scope, Send

from bocage.runtime.allowance import FREE_BYTES, QuotaShare
from bocage.runtime.service import Service

_PIECE_BYTES = 256 << 10


def response_of(body: bytes, headers: dict[str, str], media_type: str, service: Service) -> Response:
    if len(body) <= FREE_BYTES:
        response = Response(body, media_type=media_type)  # Given the headers, it would search them too.
        response.raw_headers += [(name.lower().encode(), value.encode("latin-1")) for name, value in headers.items()]
        return response
    return _LargeResponse(body, headers, media_type, service)


class _LargeResponse(Response):
    def __init__(self, body: bytes, headers: dict[str, str], media_type: str, service: Service) -> None:
        super().__init__(body, headers=headers, media_type=media_type)
        self._seconds = service.settings.max_transfer_seconds
        self._share = QuotaShare(service.outgoing)
        self._share.grow_to(len(body))  # Now, while it can still be refused.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._share, suppress(TimeoutError):  # The server closes the connection of an answer that is cut short.
            await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
            await send_in_pieces(send, self.body, self._seconds)
            await send({"type": "http.response.body"})


async def send_in_pieces(send: Send, body: bytes | memoryview, seconds: float) -> None:
    """The server takes a piece only when the client has read most of the one before."""
    for start in range(0, len(body), _PIECE_BYTES):
        async with asyncio.timeout(seconds):
            await send({"type": "http.response.body", "body": body[start : start + _PIECE_BYTES], "more_body": True})
