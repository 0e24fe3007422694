"""A real `bocage serve` on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import httpx

_MOST_SECONDS_TO_START = 600  # The very first start compiles the kernels.


@dataclass
class Server:
    process: subprocess.Popen
    client: httpx.Client
    port: int


def wait_until(condition, seconds=120):
    stop_at = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < stop_at, "it never came about"
        time.sleep(0.02)


def wait_until_ready(client):
    wait_until(lambda: client.get("/readyz").status_code == 200, _MOST_SECONDS_TO_START)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*flags, until="/readyz", command=(sys.executable, "-m", "bocage"), **settings):
    """Starts a server with these flags and `BOCAGE_*` settings, and waits for a route to answer."""
    port = free_port()
    environment = os.environ | {
        f"BOCAGE_{name.upper()}": str(value) for name, value in ({"workers": 1} | settings).items()
    }
    process = subprocess.Popen([*command, "serve", "--port", str(port), *map(str, flags)], env=environment)

    def answers():
        assert process.poll() is None, "the server stopped"
        with suppress(httpx.TransportError):
            return client.get(until).status_code == 200
        return False

    try:
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=_MOST_SECONDS_TO_START, trust_env=False
        ) as client:
            wait_until(answers, _MOST_SECONDS_TO_START)
            yield Server(process, client, port)
    finally:
        process.terminate()
        process.wait(120)


def problem(answer, status, slug):
    """The body of an answer that must be this error, in the form of RFC 9457."""
    assert answer.status_code == status, answer.text
    assert answer.headers["content-type"] == "application/problem+json"
    assert answer.headers["cache-control"] == "no-store"
    body = answer.json()
    assert (body["type"], body["status"]) == (f"urn:bocage:{slug}", status), body
    assert body["title"] and body["detail"]
    return body
