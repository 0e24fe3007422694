"""Answers small text jobs in the front process, which is several times cheaper than a trip to a worker.

A job that turns out not to be small is called off, and starts again in a worker. The answer is the same either way.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from time import perf_counter

from bocage.core.cache import SizedCache
from bocage.core.errors import BocageError, LimitExceeded
from bocage.core.limits import Limits
from bocage.jobs.preparing import Encoded, PreparedRequest
from bocage.jobs.schemas.quests import QuestsRequest
from bocage.jobs.table import BATCHES, JOBS, Job, warm_up
from bocage.language.files import GrammarFiles
from bocage.quests.loading import is_compiled, text_program

_MOST_SECONDS = 0.005
_MOST_GRAMMAR_BYTES = 128 << 10
_MOST_THINGS = 200
_SMALL = {"max_count": 200, "max_steps": 2000, "max_text": 50_000, "max_output_bytes": 1 << 20, "max_work": 50_000}
_MOST_REMEMBERED = 1000
_SAMPLE, _BUSY_SHARE = 1000, 0.25
"""Once so many attempts have taken this share of the time, the text kernel is worth numba's memory here too."""


class _TakingTooLong(Exception):
    pass


class InlineRunner:
    def __init__(self, limits: Limits, kernels_are_compiled: Callable[[], bool]) -> None:
        self._limits = limits.model_copy(
            update={name: min(most, getattr(limits, name)) for name, most in _SMALL.items()}
        )
        self._compiler = ThreadPoolExecutor(1, "bocage-compile")
        self._compiling: Future[None] | None = None
        self._seen_once: SizedCache[bool] = SizedCache(_MOST_REMEMBERED)
        self._kernels_are_compiled = kernels_are_compiled
        self._loading: Future[None] | None = None
        self._attempts, self._seconds, self._counted_from = 0, 0.0, perf_counter()

    def warm_up(self, grammars: Iterable[GrammarFiles]) -> Future[None]:
        self._compiling = self._compiler.submit(self._compile, grammars)
        return self._compiling

    def stop(self) -> None:
        self._compiler.shutdown(cancel_futures=True)

    def attempt(self, job: Job, prepared: PreparedRequest[QuestsRequest]) -> Encoded | None:
        request = prepared.request
        if request.limits or not is_compiled(prepared.grammar) or sum(map(len, request.rules.values())) > _MOST_THINGS:
            return None
        if request.locale or request.translation:  # Reading a gettext file is too slow for this process.
            return None
        started = perf_counter()

        def watch() -> None:
            if perf_counter() - started > _MOST_SECONDS:
                raise _TakingTooLong

        try:
            return job.respond(PreparedRequest(request, self._limits, prepared.seed, prepared.files, watch=watch))
        except (_TakingTooLong, LimitExceeded):
            return None
        finally:
            self._note_attempt(started, perf_counter())

    def note_answered(self, files: GrammarFiles) -> None:
        """Once a worker has run a grammar twice, it is worth compiling here too, off the event loop."""
        if is_compiled(files) or (self._compiling and not self._compiling.done()):
            return
        if self._seen_once.get(files.sha256):
            self.warm_up([files])
        self._seen_once.put(files.sha256, True, 1)

    def _note_attempt(self, started: float, ended: float) -> None:
        self._attempts += 1
        self._seconds += ended - started
        if self._attempts == _SAMPLE and not self._loading:
            if self._seconds > _BUSY_SHARE * (ended - self._counted_from) and self._kernels_are_compiled():
                self._loading = self._compiler.submit(warm_up, [BATCHES])
            self._attempts, self._seconds, self._counted_from = 0, 0.0, ended

    @staticmethod
    def _compile(grammars: Iterable[GrammarFiles]) -> None:
        warm_up(job.name for job in JOBS if job.may_run_inline)
        for files in grammars:
            if files.size <= _MOST_GRAMMAR_BYTES:
                with suppress(BocageError):  # Whoever asks for it will be told.
                    text_program(files)
