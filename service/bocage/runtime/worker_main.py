"""The worker process: `python -m bocage.runtime.worker_main LANE CACHE_BYTES`. It ends when its input does."""

import gc
import logging
import os
import signal
import sys
from functools import partial
from typing import Any, BinaryIO

from bocage.core.errors import BocageError, WorkerDied
from bocage.jobs.compiled import CACHE
from bocage.jobs.orders import Encoded, Order, to_json
from bocage.jobs.table import JOBS, Job
from bocage.runtime.messages import HEADER, READY, Progress, pack, unpack

_HEAVY_NICENESS = 10


def main(lane: str, cache_bytes: int) -> None:
    # The front process decides when a worker stops, so that Ctrl-C lets running jobs finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if lane == "heavy" and hasattr(os, "nice"):
        os.nice(_HEAVY_NICENESS)
    CACHE.capacity = cache_bytes
    for job in JOBS:
        if lane in ("heavy", job.lane):
            job.warm_up()
    gc.freeze()

    reply: Any = READY
    while True:
        try:
            answers.write(pack(reply))
            answers.flush()
        except BrokenPipeError:
            return
        reply = None
        if len(header := sys.stdin.buffer.read(HEADER.size)) < HEADER.size:
            return
        reply = _reply(answers, *unpack(sys.stdin.buffer.read(*HEADER.unpack(header))))


def _report(answers: BinaryIO, progress: Any) -> None:
    answers.write(pack(Progress(to_json(progress))))
    answers.flush()


def _reply(answers: BinaryIO, job: Job, order: Order[Any], is_followed: bool) -> Encoded | BocageError:
    if is_followed:
        order.report = partial(_report, answers)
    try:
        return job.respond(order)
    except BocageError as refusal:
        return refusal.with_traceback(None)
    except Exception:
        logging.getLogger("bocage").exception("A %s job failed unexpectedly.", job.name)
        return WorkerDied("The job ran into a fault in Bocage itself. The service's log has the details.")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
