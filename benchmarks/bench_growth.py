"""Growth: plain and parametric rewriting, a million segments, and many obstacles."""

import random
import re
from collections.abc import Iterator
from functools import partial

import bocage
from benchmarks.harness import (
    Row,
    Timing,
    at_least,
    at_most,
    duration,
    megabytes,
    peak_memory,
    run_node,
    serving,
    timed,
    timed_in_turn,
)

# Figures 1.24f and 2.6a of The Algorithmic Beauty of Plants, with more iterations.
PLANT = "X -> F-[[X]+X]+F[+FX]-X\nF -> FF"
MONOPODIAL = """
axiom: A(1, 10)
A(l, w) -> !(w) F(l) [ &(45) B(l * 0.6, w * 0.707) ] /(137.5) A(l * 0.9, w * 0.707)
B(l, w) -> !(w) F(l) [ -(45) $ C(l * 0.6, w * 0.707) ] C(l * 0.9, w * 0.707)
C(l, w) -> !(w) F(l) [ +(45) $ B(l * 0.6, w * 0.707) ] B(l * 0.9, w * 0.707)
"""
FORKS = """
let segments = 1000
axiom: A(segments, 3)
A(n > 0, l) -> branch(l, l / 20) /(random(60, 120)) [ +(28) A(ceil((n - 1) / 2), l * 0.8) ]
               [ -(28) A(floor((n - 1) / 2), l * 0.8) ]
"""
ROOMY = bocage.Limits(max_output_bytes=1 << 30)
MOST_BYTES = 500e6


def plain() -> Iterator[Row]:
    theirs, modules = _lindenmayer("plant", 9)
    request = bocage.TreesRequest(grammar=PLANT, iterations=9, format="string")
    assert len(bocage.export_tree(request)) == modules
    yield _beside(f"1.24f as a string, {modules:,} symbols", timed(partial(bocage.export_tree, request)), theirs, 3)

    with serving(workers=1, warm_up="trees") as server:

        def fetch() -> None:
            answer = server.client.post("/v1/trees?iterations=9&format=string", content=PLANT)
            assert len(answer.raise_for_status().content) == modules

        yield _beside("The same over HTTP", timed(fetch, repeats=10, cpu_clock=server.cpu_seconds), theirs, 2)


def parametric() -> Iterator[Row]:
    theirs, modules = _lindenmayer("monopodial", 14)
    request = bocage.TreesRequest(grammar=MONOPODIAL, iterations=14, format="string")
    assert len(re.sub(rb"\(.*?\)", b"", bocage.export_tree(request))) == modules
    ours = timed(partial(bocage.export_tree, request), repeats=20)
    yield _beside(f"2.6a as a string of {modules:,} modules, which the peer leaves as an array", ours, theirs, 10)


def million() -> Iterator[Row]:
    small, large = timed_in_turn(partial(_forks, 100_000), partial(_forks, 1_000_000), repeats=3)
    work = "A skeleton of a million segments, as JSON"
    yield Row(work, duration(large.wall), f"100,000: {duration(small.wall)}", large.wall / small.wall, at_most(12))
    added = peak_memory(partial(_forks, 1_000_000), warm_up=partial(_forks, 10))
    yield Row("The memory that it adds", megabytes(added), megabytes(MOST_BYTES), added / MOST_BYTES, at_most(1))


def obstacles() -> Iterator[Row]:
    for segments, target in ((100_000, at_most(2)), (10_000, None)):
        few, many = timed_in_turn(*(partial(_forks, segments, _scattered(count)) for count in (10, 1000)))
        work = f"{segments:,} segments among 1,000 obstacles, from the fields to JSON"
        yield Row(work, duration(many.wall), f"Among 10: {duration(few.wall)}", many.wall / few.wall, target)


def _forks(segments: int, volumes: list[object] | None = None) -> None:
    fields = {"grammar": FORKS, "params": {"segments": segments}, "seed": 1, "obstacles": volumes or []}
    body = bocage.export_tree(bocage.TreesRequest.model_validate(fields), limits=ROOMY)
    assert len(body) > 0.9 * 170 * segments, "so much is blocked that there is less to do"


def _scattered(count: int) -> list[object]:
    """Small boxes and spheres all through the crown, so that they are near many segments and block few."""
    draws, size = random.Random(1), 0.03
    volumes: list[object] = []
    for number in range(count):
        corner = [draws.uniform(-8, 8), draws.uniform(7, 14), draws.uniform(-8, 8)]
        box = {"min": corner, "max": [one + size for one in corner]}
        volumes.append({"box": box} if number % 2 else {"sphere": {"center": corner, "radius": size}})
    return volumes


def _lindenmayer(system: str, iterations: int) -> tuple[Timing, int]:
    found = run_node("lindenmayer.mjs", {"system": system, "iterations": iterations})
    return Timing(found["wall"], found["cpu"]), found["modules"]


def _beside(work: str, ours: Timing, theirs: Timing, times: float) -> Row:
    peer = f"`lindenmayer` in Node: {duration(theirs.wall)}"
    return Row(work, duration(ours.wall), peer, theirs.wall / ours.wall, at_least(times))


BENCHMARKS = [plain, parametric, million, obstacles]
