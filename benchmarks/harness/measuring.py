"""Time and memory."""

import gc
import re
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

Work = Callable[[], object]


class Timing(NamedTuple):
    """Seconds on the clock, and of CPU. On a busy machine the second is the steadier."""

    wall: float
    cpu: float


def timed(work: Work, *, repeats: int = 5, cpu_clock: Callable[[], float] = time.process_time) -> Timing:
    """The best of several runs, after one to warm up. For work that a server does, give its `cpu_seconds`."""
    return timed_in_turn(work, repeats=repeats, cpu_clock=cpu_clock)[0]


def timed_in_turn(*works: Work, repeats: int = 5, cpu_clock: Callable[[], float] = time.process_time) -> list[Timing]:
    """Like `timed`. The works take turns, so that a change in the machine's load falls on them alike."""
    rounds = [[_once(work, cpu_clock) for work in works] for _ in range(1 + repeats)][1:]
    return [Timing(min(run.wall for run in runs), min(run.cpu for run in runs)) for runs in zip(*rounds, strict=True)]


def _once(work: Work, cpu_clock: Callable[[], float]) -> Timing:
    gc.collect()
    cpu, wall = cpu_clock(), time.perf_counter()
    work()
    return Timing(time.perf_counter() - wall, cpu_clock() - cpu)


def peak_memory(work: Work, *, warm_up: Work) -> int:
    """The most resident bytes that the work adds to a new process, once `warm_up` has loaded what it needs.

    Both are sent to that process, so each is a module's function, or a `partial` of one.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_added_memory, work, warm_up).result()


def _added_memory(work: Work, warm_up: Work) -> int:
    warm_up()
    gc.collect()
    before = reset_peak()
    work()
    return peak_bytes() - before


def reset_peak(process: int | str = "self") -> int:
    """Forgets the peak so far, where the system can, and gives the new one."""
    if sys.platform == "linux":
        Path(f"/proc/{process}/clear_refs").write_text("5")
    return peak_bytes(process)


def peak_bytes(process: int | str = "self") -> int:
    if sys.platform == "linux":  # There, `ru_maxrss` starts from the parent's.
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
