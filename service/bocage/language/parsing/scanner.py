"""Takes out the comments, masks quoted text and straightens typographic characters.

Every character keeps its offset, so a place in the masked text is the same place in the file.
"""

import re
from dataclasses import dataclass, field

from bocage.language.report import Report
from bocage.language.source import Source

_SPACES = "\t\f\v\xa0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\u3000\ufeff"
_PLAIN = str.maketrans(
    dict.fromkeys(_SPACES, " ") | dict.fromkeys("−–‐‑", "-") | dict.fromkeys("“”„", '"') | {"⟶": "→", "⇒": "→"}
)
_QUOTE_OR_COMMENT = re.compile(r'"|#(?<= #)(?= |$)')
_COMMENT_LINE = re.compile(" *+#")
_INSIDE_QUOTES = re.compile(r'\\.|\{\{|[{}"“”]')
_SIMPLE_QUOTES = re.compile(r'"(?:[^"“”{}\\]++|\{[\w.]++\})*+"')
_DOTTED_NAME = re.compile(r"[\w.]++")
MASK = "x"


@dataclass
class Scanned:
    source: Source
    masked: str
    comments: dict[int, str] = field(default_factory=dict)
    """The text of each comment, by the offset of its `#`."""
    unclosed: list[int] = field(default_factory=list)
    """The offsets of quotes that are never closed, in order. Each has been reported."""


def scan(source: Source, report: Report) -> Scanned:
    scanned = Scanned(source, "")
    lines, start = [], 0
    for line in source.text.split("\n"):
        lines.append(_mask_line(line, start, scanned))
        start += len(line) + 1
    scanned.masked = "\n".join(lines)
    for offset in scanned.unclosed:
        hint = 'End it with " on the same line. For a new line in the text, write \\n.'
        report.error(source.place(offset), "unclosed-quote", "This quote is never closed.", hint)
    return scanned


def mask(fragment: str) -> str:
    """The masked form of what stands between braces in quoted text."""
    return fragment if _DOTTED_NAME.fullmatch(fragment) else _mask_line(fragment, 0, Scanned(Source(""), ""))


def _mask_line(line: str, start: int, scanned: Scanned) -> str:
    plain = line if line.isascii() and line.isprintable() else line.translate(_PLAIN)
    if "#" not in plain and '"' not in plain:
        return plain
    kept, done = [], 0
    while found := (not done and _COMMENT_LINE.match(plain)) or _QUOTE_OR_COMMENT.search(plain, done):
        opening = found.end() - 1
        kept.append(plain[done:opening])
        closing = _closing_quote(line, opening) if plain[opening] == '"' else None
        if closing is None:
            if plain[opening] == '"':
                scanned.unclosed.append(start + opening)
            else:
                scanned.comments[start + opening] = line[opening:].lstrip("#").strip()
            return "".join(kept).ljust(len(line))
        kept.append(f'"{MASK * (closing - opening - 1)}"')
        done = closing + 1
    return "".join(kept) + plain[done:]


def _closing_quote(line: str, opening: int) -> int | None:
    """A quote inside braces belongs to the expression there, and curly quotes inside straight ones are just text."""
    curly = line[opening] != '"'
    if simple := _SIMPLE_QUOTES.match(line, opening):
        return simple.end() - 1
    in_braces, inner_quotes = False, 0
    fallback = None  # For a brace that is never closed, or a word processor that curled only one quote.
    for found in _INSIDE_QUOTES.finditer(line, opening + 1):
        mark = found.group()
        if mark in "{}":
            in_braces = mark == "{"
        elif len(mark) > 1:
            continue
        elif in_braces or (mark != '"' and not curly):
            fallback = found.start()
        elif mark == "“" and line[opening] == "“":
            inner_quotes += 1
            fallback = found.start()
        elif mark == "”" and inner_quotes:
            inner_quotes -= 1
            fallback = found.start()
        else:
            return found.start()
    return fallback
