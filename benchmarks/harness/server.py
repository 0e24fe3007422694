"""A server on loopback, in a process of its own."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

_MOST_SECONDS_TO_START = 600  # The very first start compiles the kernels.


@dataclass
class Server:
    url: str
    client: httpx.Client
    process: psutil.Process

    def cpu_seconds(self) -> float:
        """What the front process and its workers have used so far."""
        return sum(sum(process.cpu_times()[:2]) for process in [self.process, *self.process.children()])

    def resident_bytes(self) -> int:
        """Of the front process alone."""
        return self.process.memory_info().rss


@contextmanager
def serving(
    module: str = "bocage", *, python: str | None = None, until: str = "/readyz", **settings: object
) -> Iterator[Server]:
    """Runs `python -m MODULE serve` with these `BOCAGE_*` settings, and waits until a route answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host, port = probe.getsockname()
    variables = {
        f"BOCAGE_{name.upper()}": str(value) for name, value in (settings | {"host": host, "port": port}).items()
    }
    process = psutil.Popen(
        [python or sys.executable, "-m", module, "serve"],
        env=os.environ | variables | ({"PYTHONPATH": ""} if python else {}),
        cwd=Path(__file__).parents[2],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    url = f"http://{host}:{port}"
    try:
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
            stop_at = time.monotonic() + _MOST_SECONDS_TO_START
            while not _answers(client, until):
                if process.poll() is not None or time.monotonic() > stop_at:
                    raise RuntimeError(f"`python -m {module} serve` did not start. Run it by hand to see why.")
                time.sleep(0.05)
            yield Server(url, client, process)
    finally:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            process.wait(30)


def _answers(client: httpx.Client, route: str) -> bool:
    with suppress(httpx.TransportError):
        return client.get(route).is_success
    return False
