"""A server whose log, metrics and workers a test looks at, and requests that it need not wait for."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bocage.jobs.table import JOB_NAMES
from tests.support.server import free_port, wait_until

_MOST_SECONDS_TO_START = 600
EVERY_JOB = ",".join(JOB_NAMES)
HEAVY_JOB = "/v1/terrain", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n"
"""The one that loads soonest in a heavy worker that has warmed nothing up: it needs no numba."""


class Watched:
    """It has a process group of its own, and can be stopped and started again on its port."""

    def __init__(self, folder, **settings):
        settings = {"workers": 1, "host": "127.0.0.1", "port": free_port(), "warm_up": "quests"} | settings
        self.port = settings["port"]
        self.log_path = folder / f"{self.port}.log"
        self.client = httpx.Client(base_url=f"http://{settings['host']}:{self.port}", timeout=120, trust_env=False)
        self._variables = {f"BOCAGE_{name.upper()}": str(value) for name, value in settings.items()}

    def start(self):
        if sys.platform == "win32":
            pytest.skip("Windows has no process groups.")
        with self.log_path.open("ab") as log:
            command = [sys.executable, "-m", "bocage", "serve"]
            self.process = subprocess.Popen(command, env=os.environ | self._variables, stderr=log, process_group=0)

    def wait_for(self, path="/readyz"):
        def answers():
            assert self.process.poll() is None, self.log_path.read_text()
            with suppress(httpx.TransportError):
                return self.client.get(path).is_success

        wait_until(answers, _MOST_SECONDS_TO_START)

    def end(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.client.close()

    def log(self):
        return [json.loads(line) for line in self.log_path.read_text().split("\n")[:-1]]

    def samples(self):
        families = text_string_to_metric_families(self.client.get("/metrics").raise_for_status().text)
        return [sample for family in families for sample in family.samples]

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        named = (one for one in self.samples() if one.name == f"bocage_{name}")
        return sum(one.value for one in named if one.labels.items() >= labels.items())

    def worker(self, lane):
        return next(child for child in psutil.Process(self.process.pid).children() if lane in child.cmdline())


@contextmanager
def watched(folder, until="/readyz", **settings):
    server = Watched(folder, **settings)
    server.start()
    try:
        server.wait_for(until)
        yield server
    finally:
        server.end()


@contextmanager
def frozen(process):
    """Whatever job the worker has or gets lasts until the end of the `with`, however fast the machine is."""
    process.suspend()
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            process.resume()


def sent(port, path, body=None, headers=None):
    """Sends a request, and does not wait for its answer."""
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request("POST" if body else "GET", path, body, headers or {})
    return closing(connection)
