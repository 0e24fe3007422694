"""API keys. Where any are set, the API and the metrics need one; health and the pages stay open."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from hmac import compare_digest

from fastapi import Request
from pydantic import SecretStr
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bocage.api import problems

GUARDED = ("/v1", "/metrics")


class KeyCheck:
    def __init__(self, app: ASGIApp, keys: Iterable[SecretStr]) -> None:
        self._app = app
        self._digests = [sha256(key.get_secret_value().encode()).digest() for key in keys]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(GUARDED):
            return await self._app(scope, receive, send)
        offered = list(_offered_keys(scope))
        if not any(map(self._is_known, offered)):
            cause = "That API key is not known." if offered else "This service needs an API key."
            refusal = problems.Unauthorized(f"{cause} Send one as `Authorization: Bearer KEY` or `X-API-Key: KEY`.")
            response = await problems.answer(Request(scope), refusal)
            return await response(scope, receive, send)

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                _keep_out_of_shared_caches(MutableHeaders(scope=message))
            await send(message)

        return await self._app(scope, receive, send_privately)

    def _is_known(self, key: bytes) -> bool:
        """Digests have one length, and all are compared, so the time tells nothing of any key."""
        digest = sha256(key).digest()
        return sum(compare_digest(digest, known) for known in self._digests) > 0


def _offered_keys(scope: Scope) -> Iterator[bytes]:
    headers = dict(scope["headers"])
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    if scheme.lower() == b"bearer":
        yield token.strip()
    if b"x-api-key" in headers:
        yield headers[b"x-api-key"]


def _keep_out_of_shared_caches(headers: MutableHeaders) -> None:
    headers["Cache-Control"] = headers.get("Cache-Control", "private").replace("public", "private")
