"""Jobs that a real worker runs, and that only pretend to compile. The worker needs the repository on its path."""

import os
import time

from bocage.core.kernel_cache import PROGRESS
from bocage.jobs.preparing import Encoded


class FakeJob:
    """It answers with its worker's process id. What it allocates as it compiles is kept, as numba's is."""

    name, can_stop, is_imported = "fake", True, True

    def __init__(self, compiling=0.0, compiler_bytes=0, working=0.0):
        self._compiling, self._compiler_bytes, self._working = compiling, compiler_bytes, working

    def lane_of(self, prepared):
        return "heavy"

    def respond(self, prepared):
        with PROGRESS.fetching():
            with PROGRESS.fetching():  # A kernel that calls another.
                _kept = b"x" * self._compiler_bytes
            time.sleep(self._compiling)
        time.sleep(self._working)
        return Encoded(b"stopped" if prepared.should_stop() else b"%d" % os.getpid())
