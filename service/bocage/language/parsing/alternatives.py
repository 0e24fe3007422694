"""Cuts the right side of a rule at its bars, and parses each part. Text and growth grammars share this."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from bocage.core.errors import InvalidGrammar
from bocage.language.parsing.fragments import Fragment
from bocage.language.report import Report

Parsed = TypeVar("Parsed")


def cut_at_bars(rule: Fragment, first: int, bars: Iterable[tuple[int, int]]) -> Iterator[Fragment]:
    """`first` is where the right side starts, and `bars` has the start and the end of each bar."""
    start = first
    for bar_start, bar_end in bars:
        # A bar at the start of a line does not end an empty alternative on the line above, as in `name ->` alone.
        if start != first or (before := rule.masked[start:bar_start]).strip() or "\n" not in before:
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
        try:
            parsed = parse(part)
        except InvalidGrammar as mistake:
            report.note(mistake)
            spoiled_line = part.place(len(part.masked))[::2]
        else:
            spoiled_line = None
            yield part, parsed
