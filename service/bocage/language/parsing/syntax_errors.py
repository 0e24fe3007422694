"""Turns the parser's surprise into a designer's words."""

import re
from typing import NamedTuple

from lark import UnexpectedInput, UnexpectedToken

from bocage.core.diagnostics import excerpt

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_FORMS = {
    "head": "A rule's left side is one name, as in `quest ->`, `hunt(n) ->` or `foe : level > 3 ->`.",
    "alternative": 'An alternative is its symbols, then `{tag: value}`, then `: weight`. Put other text in "quotes".',
    "let": 'Write `let level = 1`, `let level = 1 in 1..20` or `let sky = "rain" in ["rain", "sun"]`.',
    "pair": "Write `pair a with b by tag`, `pair a with b where b.cost <= a.purse` or `pair a with b: x -> y | z`. "
    "Indent a table's rows.",
    "hole": "Between braces, write `{name}`, `{name.modifier}` or `{= 2 * level}`. For a brace itself, write `{{`.",
    "expression": "An expression is made of numbers, names, operators and calls, such as `2 * max(level, 1)`.",
}


class Explanation(NamedTuple):
    offset: int
    code: str
    message: str
    hint: str


def explain(start: str, masked: str, surprise: UnexpectedInput) -> Explanation:
    at_end = isinstance(surprise, UnexpectedToken) and surprise.token.type == "$END"
    offset = len(masked) if at_end else surprise.pos_in_stream or 0
    before, rest = masked[:offset].rstrip(), masked[offset:]

    if placeholder := re.search(r"\.\.\.|…", masked[max(0, offset - 2) : offset + 3]):
        at = max(0, offset - 2) + placeholder.start()
        return Explanation(
            at, "placeholder", "`...` is a placeholder.", "Write out what it stands for, or take it out."
        )
    if (opened := _unclosed_bracket(masked)) is not None and opened < offset:
        bracket = masked[opened]
        hint = f"Close it with `{_CLOSERS[bracket]}`." + (" A `|` cannot stand inside it." if at_end else "")
        return Explanation(opened, "unclosed-bracket", f"This `{bracket}` is never closed.", hint)
    if start == "alternative" and (hole := re.search(r"\{\w[\w.]*\}", masked)) and hole.start() <= offset:
        hint = "Put quotes round the whole text, or write the name without braces."
        return Explanation(hole.start(), "syntax", f"`{excerpt(hole[0])}` works only inside quotes.", hint)
    if start == "alternative" and (weight := re.search(r":\s*\d+(?:%|,\d+)$", masked)):
        return Explanation(weight.start(), "bad-weight", "A weight is a plain number.", "Write `: 70` or `: 0.7`.")
    if re.match("[<>]", rest) and re.search("[<>]", before):
        return Explanation(offset, "syntax", "Comparisons cannot be chained.", "Write `5 < n and n < 10`.")
    if not before and at_end:
        missing = "This rule has no name before its arrow." if start == "head" else "Nothing is written here."
        return Explanation(0, "syntax", missing, _FORMS[start])
    if at_end:
        return Explanation(len(before) - 1, "syntax", f"Something is missing after {_last(before)}.", _FORMS[start])
    after = f" after {_last(before)}" if before else " here"
    return Explanation(offset, "syntax", f"{_first(rest)} cannot stand{after}.", _FORMS[start])


def _unclosed_bracket(masked: str) -> int | None:
    opened: list[int] = []
    for found in re.finditer(r"[(\[{}\])]", masked):
        if found[0] in _CLOSERS:
            opened.append(found.start())
        elif opened and _CLOSERS[masked[opened[-1]]] == found[0]:
            opened.pop()
    return opened[-1] if opened else None


def _first(masked: str) -> str:
    found = re.match(r"\w+|.", masked, re.DOTALL)
    word = found[0] if found else ""
    if word == '"':
        return "Quoted text"
    return f"`{excerpt(word)}`" if word.isprintable() else f"The character U+{ord(word[0]):04X}"


def _last(masked: str) -> str:
    word = re.findall(r"\w+|[^\w\s]+", masked[-60:])[-1]
    return "the quoted text" if word.endswith('"') else f"`{word}`"
