"""uvicorn, with a greeting and an orderly end."""

import errno
import signal
import socket
import sys
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from bocage.core.version import ENGINE
from bocage.runtime.logs import LOGGER
from bocage.runtime.service import Service

_KEEP_ALIVE_SECONDS = 75
"""Longer than a proxy's (nginx has 60), so that it is never this end that closes a connection about to be reused."""
_LAST_WORDS_SECONDS = 1
"""For the refusals of the jobs that the drain cut short."""
_CANNOT_LISTEN = 3
_IPV4_LOCALHOST = ("127.0.0.1", "localhost", "0.0.0.0")


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, service: Service) -> None:
        settings = service.settings
        config = uvicorn.Config(
            app,
            host=settings.host,
            port=settings.port,
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_lame_duck=settings.notice_seconds,
            timeout_graceful_shutdown=settings.drain_seconds + _LAST_WORDS_SECONDS,
        )
        super().__init__(config)
        self._service = service

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        try:
            sockets = _listen(self.config.host, self.config.port)
        except OSError as error:
            LOGGER.error("Cannot listen on %s, port %d: %s", self.config.host, self.config.port, error.strerror)
            sys.exit(_CANNOT_LISTEN)
        await super().startup(sockets)
        host, port = self.servers[0].sockets[0].getsockname()[:2]
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        LOGGER.info("Bocage %s is listening. The playground is at %s/ and the reference at /docs.", ENGINE, address)
        LOGGER.info("Callers need %s key.", "an API" if self._service.settings.api_keys else "no API")

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ctrl-C needs no notice, and a second one no drain. Unlike uvicorn's own, this leaves the exit code at 0."""
        if sig == signal.SIGINT:
            self.config.timeout_lame_duck = 0
            self.force_exit = self.should_exit
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        seconds = self.config.timeout_lame_duck + self._service.settings.drain_seconds
        LOGGER.info("Stopping. Running jobs have %d seconds to finish.", seconds)
        self._service.drain(seconds)
        await super().shutdown(sockets)
        if self.force_exit:  # uvicorn would skip it, and it is what ends the workers.
            await self.lifespan.shutdown()


def _listen(host: str, port: int) -> list[socket.socket]:
    """Windows tries `localhost` as ::1 first, and takes seconds to give up, so that is listened on too."""
    first = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    if host not in _IPV4_LOCALHOST:
        return [first]
    try:
        return [first, socket.create_server(("::1", first.getsockname()[1]), family=socket.AF_INET6)]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:  # `localhost` would lead to another program.
            raise
        return [first]  # The machine has no IPv6.
