"""What text grammars bring with them from BNF, NLTK and other tools, and what people type that reads two ways.

Where the other tool's meaning is plain, the masked text is respelled, and every character keeps its offset. Where ours
could be meant too, the error gives both spellings.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import isclose
from typing import NamedTuple

from bocage.core.diagnostics import excerpt, replacing
from bocage.language.parsing.scanner import MASK, Scanned
from bocage.language.parsing.statements import ARROW, Statement, rule_name
from bocage.language.report import Report

_SINGLE_QUOTED = re.compile(r"""(?<![\w'’"])['‘](?:(?! \| )[^'‘’"\n]|(?<=\w)['’](?=\w))++['’](?!\w)""")
_STANDS_ALONE = re.compile(r"(?:\A|[|:=(\[])\s*+'+\s*+(?:\Z|[|:,(){}\[\]])")
_NO_TERMINAL = re.compile(r"""'++|"[^"]*+"|\{[^{}]*+\}|\([^()]*+\)|:[^|]*+|\[[\d. ]++\]|\b(?i:nil|ε)\b""")
_ODDS = re.compile(
    r"""(?: \[ \ *+ (?P<bracketed> \d++ (?:\.\d++)? | \.\d++ ) \ *+ \]
          | [<^*] \d++ (?:\.\d++)? >? | (?<=\ ) (?: 0?\.\d++ | \d++% ) | \( 0?\.\d++ \)
        ) (?= \s*+ (?:\||\Z) )""",
    re.VERBOSE,
)
_CLOCK = re.compile(r"(?<![\w.:])\d\d?:[0-5]\d(?::[0-5]\d)?(?![\d.])")
_THOUSANDS = re.compile(r"(?<![\w,])(?<!\d\.)[1-9]\d{0,2}(?:,\d{3})++(?![\d,])")
_DECIMAL_COMMA = re.compile(r"(?<![\w,.])\d++,\d\d?(?![\w,])")
_REPEATED = re.compile(r"(?<![^\s|])[\w<>-]++(?=[*+](?![^\s|])|(?<=>)\? ++[^\s|])")
_SLASHES = re.compile(r"(?<=\s)//(?= ++\w)")
_TOUCHING = re.compile(r'"<[\w-]++>|<[\w-]++>"')
_LETTER_RANGE = re.compile(r'"x" *+\.\.\.? *+"x"')
_SEPARATOR = re.compile(r",|;|｜| /(?= )|\n *+(?:[-*•] |(?=\w++ *+$))", re.MULTILINE)
_OPTIONAL = re.compile(r"(?<![^\s|])\[")


class _Rule(NamedTuple):
    name: str
    start: int
    """Of its right side."""
    end: int
    is_bnf: bool


def respell(scanned: Scanned, statements: Sequence[Statement], report: Report) -> None:
    rules = list(_rules(scanned.masked, statements))
    names = {rule.name for rule in rules}
    _read_single_quotes(scanned, rules, names, report)
    _read_odds(scanned, rules, report)
    for rule in _showing(r"[:,]\d|//", scanned, rules):
        _refuse_split_numbers(scanned, rule, report)
        for found in _SLASHES.finditer(scanned.masked, rule.start, rule.end):
            hint = 'A comment starts with `#`. For text, write "//".'
            _refuse(scanned, found.span(), "may start a comment, or be printed.", hint, "#", report)
    _refuse_ebnf(scanned, rules, names, report)
    if not any(statement.sort == "include" for statement in statements):
        _warn_of_lists(scanned, rules, names, report)


def _rules(masked: str, statements: Sequence[Statement]) -> Iterator[_Rule]:
    for one in statements:
        if one.sort == "rule" and (arrow := ARROW.search(masked, one.start, one.end)):
            yield _Rule(rule_name(masked, one.start, arrow.start()), arrow.end(), one.end, arrow[0] == "::=")


def _showing(sign: str, scanned: Scanned, rules: list[_Rule]) -> list[_Rule]:
    """The rules that have a sign of some habit. It is far quicker to look for than the habit itself."""
    search = re.compile(sign).search
    return [rule for rule in rules if search(scanned.masked, rule.start, rule.end)]


def _overwrite(scanned: Scanned, edits: Sequence[tuple[int, str]]) -> None:
    pieces, done = list[str](), 0
    for start, text in sorted(edits):
        pieces += (scanned.masked[done:start], text)
        done = start + len(text)
    scanned.masked = "".join(pieces) + scanned.masked[done:]


def _refuse(scanned: Scanned, span: tuple[int, int], message: str, hint: str, cure: str, report: Report) -> None:
    at, written = scanned.source.place(span[0]), scanned.source.text[slice(*span)]
    report.error(at, "ambiguous", f"`{excerpt(written)}` {message}", hint, replacing(at, written, cure))


def _read_single_quotes(scanned: Scanned, rules: list[_Rule], names: set[str], report: Report) -> None:
    """In NLTK every terminal has them. Among bare words they may be a speaker's."""
    masked = scanned.masked
    if not re.search("['‘]", masked):
        return
    quoted = [found for rule in rules for found in _SINGLE_QUOTED.finditer(masked, rule.start, rule.end)]
    if not quoted:
        return
    _overwrite(scanned, [(found.start(), "'" * len(found[0])) for found in quoted])
    marked, scanned.masked = scanned.masked, masked
    sides = [marked[rule.start : rule.end] for rule in rules]
    if all(word in names for side in sides for word in re.findall(r"[^\s,|]+", _NO_TERMINAL.sub(" ", side))):
        _overwrite(scanned, [(found.start(), f'"{MASK * (len(found[0]) - 2)}"') for found in quoted])
    elif any(map(_STANDS_ALONE.search, sides)):
        for found in quoted:
            inside = scanned.source.text[found.start() + 1 : found.end() - 1]
            hint = f'Write "{excerpt(inside)}", or "\'{excerpt(inside)}\'" to print the marks.'
            _refuse(
                scanned, found.span(), "may be quoted text, or have its marks printed.", hint, f'"{inside}"', report
            )


def _read_odds(scanned: Scanned, rules: list[_Rule], report: Report) -> None:
    """NLTK's `[0.9]` is a weight if each rule's add up to 1, as they must there."""
    marks: dict[str, list[re.Match[str]]] = {}
    for rule in _showing(r"[\[<^*.%]", scanned, rules):
        for found in _ODDS.finditer(scanned.masked, rule.start, rule.end):
            if scanned.masked[max(rule.start, found.start() - 200) : found.start()].rpartition("|")[2].strip():
                marks.setdefault(rule.name, []).append(found)
    counts = Counter[str]()
    for rule in rules if marks else ():
        counts[rule.name] += 1 + scanned.masked.count("|", rule.start, rule.end)
    is_pcfg = any("." in (found["bracketed"] or "") for own in marks.values() for found in own)
    edits = []
    for name, own in marks.items():
        own = [found for found in own if not _is_weighted(scanned.masked, found.start())]
        numbers = [re.sub(r"[^\d.]", "", found[0]) for found in own]
        total, is_whole = sum(map(float, numbers)), len(own) == counts[name]
        if is_pcfg and is_whole and all(found["bracketed"] for found in own) and isclose(total, 1, abs_tol=0.011):
            edits += [(found.start(), f":{found[0][1:-1]} ") for found in own]
            continue
        adds_up = is_whole and len(own) > 1 and (isclose(total, 1, abs_tol=0.011) or isclose(total, 100))
        for found, number in zip(own, numbers, strict=True):
            is_marked = found[0][0] in "[<^*"
            if adds_up or (is_pcfg and found["bracketed"]) or (is_marked and is_whole and len(own) > 1):
                hint = f'For a weight, write `: {number}`. For text, write "{found[0]}".'
                _refuse(scanned, found.span(), "may be a weight or text.", hint, f": {number}", report)
    _overwrite(scanned, edits)


def _is_weighted(masked: str, offset: int) -> bool:
    """Whether the alternative already has its colon, after which a number is part of an expression."""
    return ":" in re.split(r"[|\n}]|::=|->", masked[max(0, offset - 200) : offset])[-1]


def _refuse_split_numbers(scanned: Scanned, rule: _Rule, report: Report) -> None:
    masked = scanned.masked
    for found in _CLOCK.finditer(masked, rule.start, rule.end):
        if not _is_bracketed(masked, rule, found.start()):
            hint = f'For a time, write "{found[0]}". For a weight, write `{found[0].replace(":", " : ", 1)}`.'
            _refuse(scanned, found.span(), "may be a time, or a number and its weight.", hint, f'"{found[0]}"', report)
    for found in _DECIMAL_COMMA.finditer(masked, rule.start, rule.end):
        if not _is_bracketed(masked, rule, found.start()) and not _is_weighted(masked, found.start()):
            hint = f'For one, write "{found[0]}". For two, write `{found[0].replace(",", ", ")}`.'
            _refuse(scanned, found.span(), "may be one number or two.", hint, f'"{found[0]}"', report)
    for found in _THOUSANDS.finditer(masked, rule.start, rule.end):
        is_named = masked[max(0, found.start() - 9) : found.start()].rstrip().endswith("=")
        if not _is_bracketed(masked, rule, found.start()) or is_named or ",0" in found[0]:
            number, apart = found[0].replace(",", ""), found[0].replace(",", ", ")
            hint = f'For one, write `{number}` or "{found[0]}". For several, write `{apart}`.'
            _refuse(scanned, found.span(), "may be one number or several.", hint, number, report)


def _is_bracketed(masked: str, rule: _Rule, offset: int) -> bool:
    """Whether a place is among arguments or tags."""
    before = masked[max(rule.start, offset - 500) : offset]
    return before.rfind("(") > before.rfind(")") or before.rfind("{") > before.rfind("}")


def _refuse_ebnf(scanned: Scanned, rules: list[_Rule], names: set[str], report: Report) -> None:
    masked, place = scanned.masked, scanned.source.place
    is_spaced = not re.search(r"(?i)\n *+join *+[:=]", f"\n{masked}")
    for rule in _showing(r"[*+\[<.>]", scanned, rules):
        for found in _REPEATED.finditer(masked, rule.start, rule.end):
            if found[0] in names and len(found[0]) > 1 and not _is_weighted(masked, found.start()):
                name, sign = found[0], masked[found.end()]
                ours = f"maybe -> {name} | nil" if sign == "?" else f"more -> {name} more | nil"
                hint = f'Give it a rule: `{ours}`. For the sign itself, write `{name} "{sign}"`.'
                report.error(place(found.start()), "ambiguous", f"`{name}{sign}` is EBNF, or text.", hint)
        for found in _OPTIONAL.finditer(masked, rule.start, rule.end) if rule.is_bnf else ():
            if not _is_bracketed(masked, rule, found.start()) and len(rule.name) > 1:
                hint = 'For an optional part, add `maybe -> part | nil`. For the bracket itself, write "[".'
                report.error(place(found.start()), "ambiguous", "This `[` is EBNF, or text.", hint)
        for found in _LETTER_RANGE.finditer(masked, rule.start, rule.end):
            hint = 'List the letters, as in `a | b | c`. For the dots themselves, write "..".'
            report.error(place(found.start()), "ambiguous", "This is a range of letters in EBNF, or text.", hint)
        for found in _TOUCHING.finditer(masked, rule.start, rule.end) if is_spaced else ():
            if (name := found[0].strip('"')) in names:
                hint = (
                    f'To join them, write one word, as in `Mc{name}`, or add `join: ""`. Or put a space between them.'
                )
                message = f"`{name}` touches quoted text, and pieces are joined by a space."
                report.error(place(found.start()), "ambiguous", message, hint)
    if rules and all(masked[rule.end - 1] == ";" for rule in rules) and (len(rules) > 1 or rules[0].is_bnf):
        for rule in rules:
            hint = 'A rule ends with its line, so take it out. To print it, write ";".'
            _refuse(scanned, (rule.end - 1, rule.end), "may end the rule, or be printed.", hint, "", report)


def _warn_of_lists(scanned: Scanned, rules: list[_Rule], names: set[str], report: Report) -> None:
    """A rule that is only words, with commas or the like between them, is most likely a list to choose from."""
    written = Counter(rule.name for rule in rules)
    for rule in rules:
        side = scanned.masked[rule.start : rule.end]
        if written[rule.name] > 1 or re.search(r"[|({:]|\.\.", side):
            continue
        cuts = [0, *(end for mark in _SEPARATOR.finditer(side) for end in mark.span()), len(side)]
        text = scanned.source.text[rule.start : rule.end]
        items = [item for start, end in zip(cuts[::2], cuts[1::2], strict=True) if (item := text[start:end].strip())]
        words = re.findall(r"\w+", re.sub('"[^"]*"', "", side))
        if items[1:] and names.isdisjoint(words) and all(names.isdisjoint(one) for one in words if one.isupper()):
            at = scanned.source.place(rule.start + len(text) - len(text.lstrip(" ")))
            message = f"Only `|` makes a choice, so `{rule.name}` is always all of these, in a row."
            hint = "For one of them, put `|` between them. To print them all, put the whole in quotes."
            barred = " " * text.startswith("\n") + " | ".join(items)
            report.warn(at, "likely-slip", message, hint, replacing(at, text.lstrip(" "), barred))
