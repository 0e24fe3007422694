"""How quickly each limit refuses at its default, and in how much memory.

`python -m benchmarks.bench_limits` shows the input just under each limit instead, which takes some minutes.
"""

import resource
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import psutil

import bocage
from benchmarks.harness import HEADER, Row, at_most, duration, megabytes
from bocage.runtime.settings import ServiceLimits
from tests.support.limit_cases import CASES, Case

DEFAULTS = ServiceLimits()
QUICK = 2
"""The seconds in which a refusal must come."""
SLOWER = {"max_counting": 7, "max_rules": 4, "max_lots": 3, "max_modules": 3}
"""Just past these, only doing the work shows that it is too much, so a refusal takes as long as an answer would."""


class Outcome(NamedTuple):
    verdict: str
    """`answered`, the name of the limit that refused it, or how else it ended."""
    seconds: float
    memory: int


def _past(name: str, case: Case) -> Callable[[], Iterator[Row]]:
    def rows() -> Iterator[Row]:
        fields, seconds = case.past(getattr(DEFAULTS, name)), SLOWER.get(name, QUICK)
        if (outcome := _outcome(case, fields)).seconds > seconds:  # It may have compiled a kernel that only it needs.
            outcome = _outcome(case, fields)
        yield _row(f"Past `{name}`", outcome, name, seconds)

    rows.__name__ = name
    return rows


def _just_under(name: str, case: Case) -> Row:
    return _row(
        f"Just under `{name}`", _outcome(case, case.under(getattr(DEFAULTS, name))), "answered", DEFAULTS.deadline
    )


def _row(work: str, outcome: Outcome, expected: str, seconds: float) -> Row:
    """The ratio is the larger of the shares of the time and of the memory that are allowed."""
    memory = DEFAULTS.max_worker_bytes
    ours, allowed = f"{duration(outcome.seconds)}, {megabytes(outcome.memory)}", f"{seconds:g} s, {megabytes(memory)}"
    if outcome.verdict != expected:
        return Row(work, f"{ours}: {outcome.verdict}", allowed, float("inf"), at_most(1))
    return Row(work, ours, allowed, max(outcome.seconds / seconds, outcome.memory / memory), at_most(1))


def _outcome(case: Case, fields: Any) -> Outcome:
    """In a process of its own, which is stopped as a worker would be, but by its CPU time."""
    case.answer(case.under(case.low))  # Loads its kernels, as a worker would have.
    context = get_context("fork")
    results, sender = context.Pipe(duplex=False)
    child = context.Process(target=_run, args=(case, fields, sender))
    child.start()
    watched, seconds, memory = psutil.Process(child.pid), 0.0, 0
    while not results.poll(0.05):
        with suppress(psutil.Error):
            seconds, memory = sum(watched.cpu_times()[:2]), max(memory, watched.memory_info().rss)
        if seconds > DEFAULTS.deadline or memory > DEFAULTS.max_worker_bytes or child.exitcode:
            child.kill()
            child.join()
            return Outcome("stopped", seconds, memory)
    outcome: Outcome = results.recv()
    child.join()
    return outcome


def _run(case: Case, fields: Any, sender: Connection) -> None:
    start, verdict = time.process_time(), "answered"
    try:
        case.answer(fields)
    except bocage.BocageError as refusal:
        verdict = refusal.extra.get("limit", refusal.slug)
    sender.send(Outcome(verdict, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10))


BENCHMARKS = [_past(name, case) for name, case in CASES.items()]

if __name__ == "__main__":
    print(HEADER)
    for limit in CASES.items():
        print(_just_under(*limit).markdown(), flush=True)
