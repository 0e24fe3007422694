"""The worker process: `python -m bocage.runtime.worker_main ROLE CACHE_BYTES LOG_FORMAT LOG_LEVEL JOB...`.

ROLE is a lane, or `interim`. It warms those jobs up, and ends when its input does.
"""

import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from threading import Thread
from typing import Any, BinaryIO, cast

from bocage.core.cache import CACHE
from bocage.core.collector import no_full_collections
from bocage.core.errors import BocageError, WorkerDied
from bocage.core.kernel_cache import PROGRESS
from bocage.jobs.preparing import Encoded, PreparedRequest, to_json
from bocage.jobs.table import Job, warm_up
from bocage.runtime.logs import LOGGER, REQUEST_ID, Format, Level, Log
from bocage.runtime.messages import HEADER, RESTART, RESTARTED, STOP, Loading, Progress, Reply, pack, unpack

_LOW_PRIORITY = 10


def main(role: str, cache_bytes: int, log: Log, jobs: Sequence[str], *, may_restart: bool) -> None:
    # The front process decides when a worker stops, so that a signal to the whole group lets running jobs finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    log.install()
    # Whatever a library prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    CACHE.capacity = cache_bytes
    PROGRESS.say = partial(LOGGER.info, "%s")
    if may_restart:  # A request may be waiting for an interim worker, which needs the CPU more.
        PROGRESS.on_compile = _lower_priority
    _warm_up(jobs)
    if may_restart and PROGRESS.has_compiled:
        sys.exit(RESTART)  # Compiling doubles a process's memory for good, and its priority cannot be raised again.
    PROGRESS.on_compile = lambda: None
    gc.collect()
    gc.freeze()
    # Only now, or on a busy machine a dead worker's queue would wait many times as long for its successor.
    if role == "heavy":
        _lower_priority()
    PROGRESS.fetching = _LoadingNotices(answers).around

    with suppress(BrokenPipeError):
        _send(answers, Reply(None, CACHE.use))
        while len(header := sys.stdin.buffer.read(HEADER.size)) == HEADER.size:
            _run(answers, *unpack(sys.stdin.buffer.read(*HEADER.unpack(header))))


def _warm_up(jobs: Sequence[str]) -> None:
    try:
        with no_full_collections():
            warm_up(jobs)
    except Exception as error:  # Its message is safe to log, as no caller's text has come yet.
        LOGGER.exception("A worker cannot warm up: %s", error)
        sys.exit(1)


def _lower_priority() -> None:
    """To a fixed step below the front process's, however often it is called."""
    if hasattr(os, "nice"):
        os.nice(max(os.getpriority(os.PRIO_PROCESS, os.getppid()) + _LOW_PRIORITY - os.nice(0), 0))


class _LoadingNotices:
    """Tells the front process when the time that passes is not the job's own."""

    def __init__(self, answers: BinaryIO) -> None:
        self._answers, self._depth = answers, 0

    @contextmanager
    def around(self) -> Iterator[None]:
        if not self._depth:
            _send(self._answers, Loading(has_begun=True))
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            if not self._depth:
                _send(self._answers, Loading(has_begun=False))


def _send(answers: BinaryIO, message: Reply | Progress | Loading, body: bytes = b"") -> None:
    answers.write(pack(message))
    answers.write(body)
    answers.flush()


def _run(
    answers: BinaryIO, job: Job, prepared: PreparedRequest[Any], is_followed: bool, request_id: str | None
) -> None:
    REQUEST_ID.set(request_id)
    if is_followed:
        prepared.report = lambda progress: _send(answers, Progress(to_json(progress)))
    if job.can_stop:
        waiting = Thread(target=sys.stdin.buffer.read, args=[len(STOP)])
        waiting.start()
        prepared.should_stop = lambda: not waiting.is_alive()
    outcome, body = _outcome(job, prepared), b""
    if isinstance(outcome, Encoded):
        outcome, body = replace(outcome, body=b""), outcome.body
    _send(answers, Reply(outcome, CACHE.use, len(body)), body)
    if job.can_stop:
        waiting.join()


def _outcome(job: Job, prepared: PreparedRequest[Any]) -> Encoded | BocageError:
    try:
        if not job.is_imported:
            with PROGRESS.fetching():
                job.imported()
        return job.respond(prepared)
    except BocageError as refusal:
        return refusal.with_traceback(None)
    except Exception:
        LOGGER.exception("A %s job failed unexpectedly.", job.name)
        return WorkerDied("The job ran into a fault in Bocage itself. The service's log has the details.")


if __name__ == "__main__":
    log = Log(cast(Format, sys.argv[3]), cast(Level, sys.argv[4]))
    main(sys.argv[1], int(sys.argv[2]), log, sys.argv[5:], may_restart=RESTARTED not in os.environ)
