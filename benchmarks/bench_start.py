"""A server's first start, and one with its kernels compiled. `make image-test` measures the second in the image."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.harness import Row, at_most, duration, megabytes, serving, timed
from bocage.core.kernel_cache import SETTING
from scripts.image_test import IMPORTS, MOST_IDLE_BYTES, MOST_TIMES_THE_IMPORTS, heavy_worker_bytes


def first_oak() -> Iterator[Row]:
    """Each begins with an empty cache of kernels, and ends with the same file."""
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "bocage", "trees", "oak", "--seed", "1", "--format", "glb"]
        started = time.perf_counter()
        made = subprocess.run(command, env=os.environ | {SETTING: cache}, capture_output=True, check=True).stdout
        alone = time.perf_counter() - started
    with tempfile.TemporaryDirectory() as cache:
        started = time.perf_counter()
        with serving(until="/healthz", kernel_cache=cache) as server:
            assert server.client.get("/v1/trees/oak?seed=1&format=glb").content == made
            served = time.perf_counter() - started
    peer = f"`bocage trees oak` on an empty cache: {duration(alone)}"
    yield Row("The first oak, from a server's first start", duration(served), peer, served / alone, at_most(1.3))


def start() -> Iterator[Row]:
    importing = timed(lambda: subprocess.run([sys.executable, "-c", IMPORTS], check=True), repeats=3).wall
    ready, idle = min(_start_once() for _ in range(3))
    imports, allowed = f"importing its dependencies: {duration(importing)}", f"allowed: {megabytes(MOST_IDLE_BYTES)}"
    yield Row("From the command to ready", duration(ready), imports, ready / importing, at_most(MOST_TIMES_THE_IMPORTS))
    yield Row("A warm worker, idle", megabytes(idle), allowed, idle / MOST_IDLE_BYTES, at_most(1))


def _start_once() -> tuple[float, float]:
    started = time.perf_counter()
    with serving(workers=1) as server:
        return time.perf_counter() - started, heavy_worker_bytes(server.client)


BENCHMARKS = [first_oak, start]
