"""A cap on the memory of the test's own process."""

from contextlib import contextmanager

import psutil


@contextmanager
def memory_cap(megabytes=100):
    """Taking so much more than this process has now is a `MemoryError`. Only Linux can enforce that."""
    if not psutil.LINUX:
        yield
        return
    process = psutil.Process()
    before = process.rlimit(psutil.RLIMIT_DATA)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + (megabytes << 20), before[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_DATA, before)
