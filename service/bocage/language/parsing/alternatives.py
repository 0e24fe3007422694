"""Cuts the right side of a rule at its bars, and parses each part. Text and growth grammars share this."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from bocage.language.parsing.parser import Fragment
from bocage.language.report import Report

Parsed = TypeVar("Parsed")


def cut_at_bars(rule: Fragment, first: int, bars: Iterable[tuple[int, int]]) -> Iterator[Fragment]:
    """`first` is where the right side starts, and `bars` has the start and the end of each bar."""
    start = first
    for bar_start, bar_end in bars:
        before = rule.masked[start:bar_start]
        # A bar at the start of a line does not end an empty alternative on the line above, as in `name ->` alone.
        if before.strip() or "\n" not in before or start != first:
            yield rule.cut(start, bar_start)
        start = bar_end
    yield rule.cut(start)


def parse_each(
    parts: Iterable[Fragment], parse: Callable[[Fragment], Parsed], report: Report
) -> Iterator[tuple[Fragment, Parsed]]:
    """After a mistake, where the other alternatives of its line begin is a guess, so they are passed over."""
    spoiled_line = None
    for part in parts:
        if spoiled_line and part.place()[::2] == spoiled_line:
            continue
        parsed = None
        with report.recovering():
            parsed = parse(part)
        if parsed is None:
            spoiled_line = part.place(len(part.masked))[::2]
        else:
            spoiled_line = None
            yield part, parsed
