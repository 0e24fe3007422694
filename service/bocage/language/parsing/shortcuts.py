"""Reads the plain forms that make up most of a large grammar, several times as fast as Lark does.

grammar.lark defines the language. Each function here gives just what Lark would, or else None, and Lark is asked.
So none of them finds a mistake.
"""

import re

from bocage.language import syntax
from bocage.language.parsing.fragments import Fragment
from bocage.language.parsing.quoted import ParseHole, datum, quoted_text

_NAME = r"[A-Za-z_][A-Za-z0-9_]*+"
_NUMBER = r"[0-9]{1,18}+(?:\.[0-9]++)?+"
_DATUM = r'"[^"]*+"|[^\s,"{}\[\]:]++(?:[ ]++[^\s,"{}\[\]:]++)*+'
_LIST = rf"\[\s*+(?:{_DATUM})(?:\s*+,\s*+(?:{_DATUM}))*+\s*+\]"

_ALTERNATIVE = re.compile(
    rf"""(?P<symbols> (?: [^|"(){{}}:]++ | "x*+" )++ )
         (?: : \s*+ (?P<weight> {_NUMBER} ) \s*+ )?+
         (?: \{{ (?P<tags> [^{{}}]++ \}} ) (?(weight) | (?: \s*+ : \s*+ (?P<late_weight> {_NUMBER} ) )?+ ) )?+""",
    re.VERBOSE,
)
_QUOTED = re.compile(r'"x*+"')
_PIECE = re.compile(r'"x*+"|[^\s,"]++')
_TAG = re.compile(rf"\s*+(\w++) *+:\s*+({_DATUM}|{_LIST})\s*+[,}}]")
_DATA = re.compile(_DATUM)
_HEAD = re.compile(r'[^\s,|"(){}:=]++')
_HOLE = re.compile(rf"{_NAME}(?:\.{_NAME})*+")


def head(fragment: Fragment) -> syntax.Head | None:
    """A name alone."""
    return syntax.Head(fragment.masked, fragment.place()) if _HEAD.fullmatch(fragment.masked) else None


def hole(fragment: Fragment) -> syntax.Hole | None:
    """A name, and modifiers that take no arguments."""
    if not _HOLE.fullmatch(fragment.masked):
        return None
    (name, *modifiers), at = fragment.masked.split("."), fragment.place()
    return syntax.Hole(syntax.Name(name, at), tuple(map(syntax.Modifier, modifiers)), at)


def alternative(fragment: Fragment, parse_hole: ParseHole) -> syntax.Alternative | None:
    """Words and quoted text, with tags, and with a number for a weight."""
    masked, at = fragment.masked, fragment.source.place(fragment.start)
    if masked.isalnum():
        return syntax.Alternative((syntax.Word(masked, at),), at, masked, None, {})
    if _QUOTED.fullmatch(masked):
        written = " ".join(fragment.written(0, len(masked)).split())
        return syntax.Alternative((quoted_text(fragment, 0, len(masked), parse_hole),), at, written, None, {})
    found = _ALTERNATIVE.fullmatch(masked)
    if not found or ".." in (symbols := found["symbols"].rstrip()):
        return None
    tags = _tags(fragment, *found.span("tags")) if found["tags"] else {}
    if tags is None:
        return None

    pieces: list[syntax.Piece] = []
    for piece in _PIECE.finditer(symbols):
        text, start = piece[0], piece.start()
        if text[0] == '"':
            pieces.append(quoted_text(fragment, start, piece.end(), parse_hole))
        else:
            pieces.append(syntax.Word(text, fragment.place(start) if start else at))
    number = "weight" if found["weight"] else "late_weight"
    weight = syntax.Number(float(found[number]), fragment.place(found.start(number))) if found[number] else None
    written = " ".join(fragment.written(0, len(symbols)).split())
    return syntax.Alternative(tuple(pieces), at, written, weight, tags, len(pieces) > 1 and len(symbols.split()) > 1)


def _tags(fragment: Fragment, start: int, end: int) -> dict[str, syntax.TagValue] | None:
    tags: dict[str, syntax.TagValue] = {}
    while start < end:
        tag = _TAG.match(fragment.masked, start, end)
        if not tag or tag[1] in tags:
            return None
        if tag[2][0] == "[":
            tags[tag[1]] = [datum(fragment, *one.span()) for one in _DATA.finditer(fragment.masked, *tag.span(2))]
        else:
            tags[tag[1]] = datum(fragment, *tag.span(2))
        start = tag.end()
    return tags
