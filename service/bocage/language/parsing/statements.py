"""Cuts a scanned file into statements, and says what sort each one is."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bocage.language.parsing.scanner import Scanned

Sort = Literal["rule", "let", "pair", "include", "setting", "unknown"]

ARROW = re.compile(r"-->|->|→|=>|::=|—>")
SETTING = re.compile(r"(?P<name>[^\W\d][\w ]*+)[:=]")

_PAIR = re.compile(r"pair +\S+ +with\b", re.IGNORECASE)
_KEYWORD = re.compile(r"(?P<let>let +(?![ :=]))|(?P<pair>pair +(?![ :=]))|(?P<include>include\b)", re.IGNORECASE)
_NAME = re.compile(r"[^\s(:]+")
_LINE = re.compile(r"^(?P<indent> *+)(?P<content>.*\S)", re.MULTILINE)


@dataclass
class Statement:
    sort: Sort
    start: int
    end: int
    indent: int


def split_statements(scanned: Scanned) -> Iterator[Statement]:
    current: Statement | None = None
    for line in _LINE.finditer(scanned.masked):
        content, indent = line["content"], len(line["indent"])
        if current and _continues(current, content, indent):
            current.end = line.end()
            continue
        if current:
            yield current
        current = Statement(_sort_of(content), line.start("content"), line.end(), indent)
    if current:
        yield current


def _continues(current: Statement, content: str, indent: int) -> bool:
    """Indents count from the statement's own, so that a file that is indented as a whole reads the same."""
    indented = indent > current.indent
    if current.sort == "pair":
        return content.startswith("|") or (indented and not _PAIR.match(content))
    if current.sort == "rule":
        return content.startswith("|") or (indented and _sort_of(content) != "rule" and not _PAIR.match(content))
    return indented and _sort_of(content) == "unknown"


def _sort_of(content: str) -> Sort:
    if _PAIR.match(content):
        return "pair"
    if ARROW.search(content):
        return "rule"
    if keyword := _KEYWORD.match(content):
        return "let" if keyword["let"] else "pair" if keyword["pair"] else "include"
    return "setting" if SETTING.match(content) else "unknown"


def rule_name(masked: str, start: int, arrow: int) -> str:
    """What a left side starts with, even one that has a mistake."""
    found = _NAME.match(masked, start, arrow)
    return found[0] if found else ""


def is_damaged(scanned: Scanned, start: int, end: int) -> bool:
    """Whether an unclosed quote, which has been reported, cuts this stretch short."""
    if not scanned.unclosed:
        return False
    while end < len(scanned.masked) and scanned.masked[end] == " ":
        end += 1
    return bisect_left(scanned.unclosed, start) < bisect_left(scanned.unclosed, end)
