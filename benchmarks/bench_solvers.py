"""Solvers: the memory and the speed of a long Sokoban search."""

from collections.abc import Iterator
from functools import partial

import bocage
from benchmarks.harness import Row, at_most, duration, megabytes, peak_memory, timed

NODES = 1_000_000
MOST_BYTES = 200e6


def sokoban() -> Iterator[Row]:
    for side in (10, 50):
        search = partial(_search, side, NODES)
        peak = peak_memory(search, warm_up=partial(_search, side, 10))
        ours = f"{megabytes(peak)}, {duration(timed(search, repeats=2).cpu)}"
        work = f"A Sokoban search of a million nodes, {side} x {side}"
        yield Row(work, ours, megabytes(MOST_BYTES), peak / MOST_BYTES, at_most(1))


def _search(side: int, nodes: int) -> None:
    """An open floor with eight crates, which no search of this size finishes."""
    rows = ["@", "", "  $ $ $ $", "", " $ $ $ $", *[""] * (side - 6), "........"]
    dna = "\n".join(row.ljust(side) for row in rows)
    answer = bocage.solve_level(bocage.SolveRequest(problem="sokoban", dna=dna, max_nodes=nodes))
    assert (answer["status"], answer["nodes"]) == ("unknown", nodes)


BENCHMARKS = [sokoban]
