"""Reads what stands between quotes, and the values of tags."""

import re
from collections.abc import Callable, Iterator

from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.parsing.fragments import Fragment
from bocage.language.parsing.scanner import mask
from bocage.language.values import parse_number

ParseHole = Callable[[Fragment], syntax.TextPart]

_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "“": "“", "”": "”", "\\": "\\", "{": "{", "}": "}"}
_TEXT_MARK = re.compile(r'\\(?P<escaped>.)|(?P<doubled>\{\{|\}\})|\{(?P<hole>(?:"[^"]*+"|[^{}"])*+)\}|\{')


def quoted_text(fragment: Fragment, start: int, end: int, parse_hole: ParseHole) -> syntax.QuotedText:
    """`start` and `end` take in the quotes."""
    inside = fragment.written(start + 1, end - 1)
    if inside and "{" not in inside and "}" not in inside and "\\" not in inside:
        return syntax.QuotedText((inside,), fragment.place(start))
    parts = _text_parts(fragment, inside, start + 1, parse_hole)
    return syntax.QuotedText(tuple(filter(None, parts)), fragment.place(start))


def _text_parts(fragment: Fragment, inside: str, start: int, parse_hole: ParseHole) -> Iterator[syntax.TextPart]:
    done = 0
    for mark in _TEXT_MARK.finditer(inside):
        yield inside[done : mark.start()]
        done = mark.end()
        if mark["escaped"]:
            yield _ESCAPES.get(mark["escaped"], mark[0])
        elif mark["doubled"]:
            yield mark[0][0]
        elif mark["hole"] is not None:
            yield parse_hole(Fragment(fragment.source, fragment.start + start + mark.start("hole"), mask(mark["hole"])))
        else:
            at = fragment.place(start + mark.start())
            raise InvalidGrammar.at(
                at, "unclosed-bracket", "This `{` is never closed.", "Add `}`, or write `{{` for a brace."
            )
    yield inside[done:]


def unescaped(fragment: Fragment, start: int, end: int) -> str:
    """A label or a tag's value in quotes, in which braces are only text."""
    inside = fragment.written(start + 1, end - 1)
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), inside) if "\\" in inside else inside


def datum(fragment: Fragment, start: int, end: int) -> syntax.Scalar:
    """A tag's value, or one of a list of them."""
    masked = fragment.masked[start:end]
    if masked[0] == '"':
        return unescaped(fragment, start, end)
    if masked in ("true", "false"):
        return masked == "true"
    number = parse_number(masked)
    return fragment.written(start, end) if number is None else number
