"""Levels from examples: wave function collapse beside npm's, how it scales, and a GAN's training."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bocage
from benchmarks.harness import (
    Row,
    Unavailable,
    at_least,
    at_most,
    corpus_file,
    duration,
    megabytes,
    peak_memory,
    run_node,
    timed,
    timed_in_turn,
)
from bocage.formats.editors.tiled_reading import read_tiled
from bocage.runtime.settings import Settings

SIDE, LARGER_SIDE = 48, 152
SEEDS = range(5)
OVERWORLD = ("1-1", "2-1", "3-1", "4-1", "5-1", "6-1", "8-1")


def _file(*parts: str) -> Path:
    if not (path := corpus_file("data", *parts)):
        raise Unavailable(f"BOCAGE_TEST_CORPUS has no {'/'.join(parts)}")
    return path


def _deserts(side: int) -> None:
    """The whole job, from the example's bytes to a new map's, for each seed."""
    fields = {"examples": [_file("tiled", "desert.tmx").read_bytes()], "pattern_size": 3, "wrap": True, "format": "tmx"}
    for seed in SEEDS:
        bocage.export_levels(bocage.GenerateRequest(**fields, width=side, height=side, seed=seed))


def beside_npm() -> Iterator[Row]:
    [rows] = read_tiled(_file("tiled", "desert.tmx").read_text(encoding="utf-8"), 10_000).cells.tolist()
    ours = timed(partial(_deserts, SIDE), repeats=3).cpu / len(SEEDS)
    theirs = run_node("wavefunctioncollapse.mjs", {"rows": rows, "size": 3, "side": SIDE})["cpu"]
    work = f"{SIDE} x {SIDE} from `desert.tmx`, wrapped, with patterns of 3"
    yield Row(work, duration(ours), f"wavefunctioncollapse: {duration(theirs)}", theirs / ours, at_least(8))


def ten_times_the_cells() -> Iterator[Row]:
    small, large = (
        each.cpu / len(SEEDS)
        for each in timed_in_turn(partial(_deserts, SIDE), partial(_deserts, LARGER_SIDE), repeats=2)
    )
    work = f"The same at {LARGER_SIDE} x {LARGER_SIDE}"
    yield Row(work, duration(large), f"{SIDE} x {SIDE}: {duration(small)}", large / small, at_most(15))
    added = peak_memory(partial(_deserts, LARGER_SIDE), warm_up=partial(_deserts, 3))
    yield Row("The memory that it adds", megabytes(added), "500 MB", added / 500e6, at_most(1))


def training() -> Iterator[Row]:
    examples = [_file("platformer", f"mario-{name}.txt").read_bytes() for name in OVERWORLD]
    bocage.learn_levels(bocage.LearnRequest(examples=examples, method="gan", steps=1))
    start, deadline = time.process_time(), Settings.model_fields["deadline"].default
    bocage.learn_levels(bocage.LearnRequest(examples=examples, method="gan", seed=1))
    spent = time.process_time() - start
    yield Row(
        "Training a GAN on seven levels", duration(spent), f"The deadline: {deadline} s", spent / deadline, at_most(0.5)
    )


BENCHMARKS = [beside_npm, ten_times_the_cells, training]
