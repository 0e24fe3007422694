"""What the benchmarks share: timing, memory, a loopback server, outside tools, and the table."""

from benchmarks.harness.measuring import Timing, peak_memory, timed, timed_in_turn
from benchmarks.harness.server import Server, serving
from benchmarks.harness.table import HEADER, Row, Target, at_least, at_most, duration, megabytes, rate
from benchmarks.harness.tools import Unavailable, corpus_file, released_python, run_node, run_wrk

__all__ = [
    "HEADER",
    "Row",
    "Server",
    "Target",
    "Timing",
    "Unavailable",
    "at_least",
    "at_most",
    "corpus_file",
    "duration",
    "megabytes",
    "peak_memory",
    "rate",
    "released_python",
    "run_node",
    "run_wrk",
    "serving",
    "timed",
    "timed_in_turn",
]
