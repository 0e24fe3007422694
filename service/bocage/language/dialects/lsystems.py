"""Tells whose notation an L-system is in, and respells Fractint's and L-Py's. Every character keeps its offset.

What cannot be respelled gets one error, which names the notation, in place of one for each line.
"""

import re
from string import ascii_lowercase, ascii_uppercase
from typing import Literal

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidGrammar
from bocage.language.parsing.statements import ARROW
from bocage.language.source import Source

Dialect = Literal["ours", "book", "wikipedia", "houdini", "fractint", "lpy"]

_FLAGS = re.IGNORECASE | re.MULTILINE
_FRACTINT = re.compile(
    r"^[ \t]*+(?P<head>[\w-]++[ \t]*+\{)(?:\s++|;.*+)*+(?=(?:angle|axiom|order)[ \t]++[^:=\s])", _FLAGS
)
_FRACTINT_LETTERS = str.maketrans(ascii_lowercase + "G", ascii_uppercase.replace("G", "f") + "f")
_LPY = re.compile(r"^(?:production|interpretation|homomorphism|decomposition):[ \t]*+$", _FLAGS)
_BOURKE = re.compile(r"^[ \t]*+length[ \t]++(?:scale[ \t]++)?factor[ \t]*+[:=]|->[^:(\n#]*?(?<![-~=])[<>]", _FLAGS)
_WIKIPEDIA = re.compile(r"^[ \t]*+(?:(?:variables|constants)[ \t]*+:|rules[ \t]*+:\s*+\()", _FLAGS)
_BOOK = re.compile(r"^[ \t]*+(?:p[\d₀-₉]++[ \t]*+:|#define|lsystem[ \t]*+:|derivation length)|[ωδ][ \t]*+[:=]", _FLAGS)
_EQUATION = re.compile(r"^[ \t]*+(?:rule ?\d*+:?[ \t]*+)?\S(?:\([^()\n]*+\))?[ \t]*+=.*+", _FLAGS)
_PREMISE = re.compile(r"^[ \t]*+premise[ \t]*+[:=]", _FLAGS)
_PYTHON = re.compile(r"^(?:[ \t]++n?produce\b|def |class |group |decomposition:|.*:[ \t]*+n?produce\b)", re.MULTILINE)


def dialect_of(text: str) -> Dialect:
    if _FRACTINT.search(text):
        return "fractint"
    if _LPY.search(text):
        return "lpy"
    if _WIKIPEDIA.search(text):
        return "wikipedia"
    if _BOOK.search(text):
        return "book"
    if _PREMISE.search(text):
        return "houdini"
    return "houdini" if not ARROW.search(text) and "~>" not in text and _EQUATION.search(text) else "ours"


def translated(source: Source, dialect: Dialect) -> Source:
    text = source.text
    if found := re.search(r"(?mi)^[ \t]*+axiom[ \t]*+=", text) and _BOURKE.search(text):
        hint = "Give each symbol its length: `A(l) -> F(l) [+A(l * 2)]` for `>`, and `l / 2` for `<`."
        raise _foreign(
            source, found.end() - 1, "Paul Bourke's notation, whose `>`, `<` and `length factor` are not read", hint
        )
    if dialect == "houdini" and (rule := next((one for one in _EQUATION.finditer(text) if _has_quote(one[0])), None)):
        hint = 'Give each symbol its length: `A(l) = F(l)[+A(l * 0.5)]` for `"(0.5)`.'
        raise _foreign(source, text.index('"', rule.start()), "Houdini's notation, whose `\"` is not read", hint)
    if dialect in ("fractint", "lpy"):
        return source.respelled(_from_fractint(source) if dialect == "fractint" else _from_lpy(source))
    return source


def _has_quote(rule: str) -> bool:
    return '"' in rule.partition(" # ")[0] and "==" not in rule and "!=" not in rule


def _from_fractint(source: Source) -> str:
    """It has no case, and its `G` moves without drawing. Its `Angle` is a share of a circle, which the reader knows."""
    text = re.sub(r";.*", _blank, source.text)
    first, *others = _FRACTINT.finditer(source.text)
    if others:
        raise _foreign(source, others[0].start("head"), "a Fractint file of several L-systems", "Keep one of them.")
    lines = []
    offset = 0
    for line in text.split("\n"):
        if offset <= first.start("head") < offset + len(line):
            spelled = " " * len(line)
        elif re.match(r"\s*+\w++\s*+:", line):  # A setting of ours, such as `iterations`.
            spelled = line
        else:
            own = re.match(r"(\s*+(?:angle|axiom|order))\s", line, re.IGNORECASE)
            keyword = own[1].lower().replace("order", "n    ") + ":" if own else ""
            symbols = line[len(keyword) :].replace("}", " ").translate(_FRACTINT_LETTERS)
            if sign := re.search(r"[DM@\\/!<>]|C(?=\d)", symbols):
                hint = "Write `F` for `D`, `f` for `M`, `+(30)` for `\\30` and `F(length)` for `@`, in our notation."
                what = f"Fractint's notation, whose `{sign[0]}` is not read"
                raise _foreign(source, offset + len(keyword) + sign.start(), what, hint)
            spelled = keyword + symbols
        lines.append(spelled)
        offset += len(line) + 1
    return "\n".join(lines)


def _from_lpy(source: Source) -> str:
    """Its turns are of 60 degrees, and the rules under `interpretation:` are for drawing only."""
    if found := _PYTHON.search(source.text):
        hint = "Write each rule with an arrow, and its condition as a guard: `A(n) : n > 0 --> F A(n - 1)`."
        what = f"L-Py's notation, whose Python (`{excerpt(found[0].strip(), 20)}`) is not run"
        raise _foreign(source, found.start(), what, hint)
    text = re.sub(r"(?m)^(?:from|import|module) .*|^maximum depth:.*", _blank, source.text)
    rewriting, *drawing = re.split(r"(?m)^(?=(?:interpretation|homomorphism):)", text, maxsplit=1)
    angle = "" if re.search(r"(?mi)^angle *[:=]", text) else "angle: 60"
    text = rewriting.replace("production:", angle.ljust(11), 1) + "".join(drawing).replace("-->", " ~>")
    return _LPY.sub(_blank, text)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _foreign(source: Source, offset: int, what: str, hint: str) -> InvalidGrammar:
    return InvalidGrammar.at(source.place(offset), "foreign-notation", f"This is {what}.", hint)
