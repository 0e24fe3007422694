"""A server's start, with its kernels compiled already. `make image-test` measures the same in the image."""

import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.harness import Row, at_most, duration, megabytes, serving, timed
from scripts.image_test import IMPORTS, MOST_IDLE_BYTES, MOST_TIMES_THE_IMPORTS, heavy_worker_bytes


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


BENCHMARKS = [start]
