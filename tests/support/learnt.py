"""Judges of learnt levels, which share nothing with the code that makes them."""

from collections import Counter
from math import log
from pathlib import Path

import bocage

BUNDLED = Path(bocage.__file__).parent / "levels" / "learning" / "inputs" / "bundled"


def bundled(name):
    return (BUNDLED / f"{name}.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]


def learn(examples, **fields):
    return bocage.learn_levels(bocage.LearnRequest(examples=examples, **{"seed": 1} | fields))


def generate(**fields):
    return bocage.generate_levels(bocage.GenerateRequest(**{"seed": 1} | fields))


def export(**fields):
    return bocage.export_levels(bocage.GenerateRequest(**{"seed": 1} | fields))


def dnas(**fields):
    return [level["dna"] for level in generate(**fields)["levels"]]


def _rows(level):
    return level.splitlines() if isinstance(level, str) else level


def counted_windows(levels, height, width):
    """A level is text, or a list of rows."""
    return Counter(
        tuple(tuple(row[x : x + width]) for row in rows[y : y + height])
        for rows in map(_rows, levels)
        for y in range(len(rows) - height + 1)
        for x in range(len(rows[0]) - width + 1)
    )


def windows_of(levels, size):
    return set(counted_windows(levels, size, size))


def divergence(levels, examples):
    """Equations 1 and 2 of Lucas and Volz (2019)."""

    def one_way(ones, others):
        def share(counts, window):
            return (counts[window] + 1e-5) / ((totals[id(counts)] + 1e-5) * (1 + 1e-5))

        return sum(share(ones, each) * log(share(ones, each) / share(others, each)) for each in ones)

    made, given = counted_windows(levels, 3, 3), counted_windows(examples, 3, 3)
    totals = {id(counts): counts.total() for counts in (made, given)}
    return (one_way(made, given) + one_way(given, made)) / 2


def longest_run(level, examples):
    def columns(text):
        return ["".join(column) for column in zip(*text.splitlines(), strict=True)]

    known, own, run = "||".join("|".join(columns(each)) for each in examples), columns(level), 0
    for start in range(len(own)):
        while start + run < len(own) and "|".join(own[start : start + run + 1]) in known:
            run += 1
    return run


def largest_square(level, examples):
    size = 0
    while windows_of([level], size + 1) & windows_of(examples, size + 1):
        size += 1
    return size
