"""Reads the statements of a growth grammar, in our own notation and as books and other tools write them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from bocage.core.errors import InvalidGrammar
from bocage.language.document import Setting, fragment_of, read_shared_statement
from bocage.language.growth_parser import parse_left_side, parse_right_side
from bocage.language.growth_syntax import GrowthDocument, Production
from bocage.language.parser import Fragment
from bocage.language.pasted import respelled
from bocage.language.report import Report
from bocage.language.scanner import scan
from bocage.language.source import Source
from bocage.language.statements import ARROW, SETTING, is_damaged, split_statements

_INTERPRETS = "~>"
_EQUALS = re.compile(r"(?<![<>=!])=(?!=)")
_LABEL = re.compile(r"p[\d₀-₉]+ *:")
_RULES = re.compile(r"(?:production +)?rules? *\d* *:", re.IGNORECASE)
_NEXT_SETTING = re.compile(r"(?<=[\s,;])(?:derivation length|[^\W\d]\w*+) *[:=](?!=)", re.IGNORECASE)
_BAR = re.compile(r"(?<!\S)\|(?!\S)|(?<=\n) *\|")
_NUMBER = re.compile(r" *\d+ *(?:$|[,; ])")


def read_growth_grammar(
    source: Source, report: Report, *, settings: Collection[str], keywords: Collection[str] = ()
) -> GrowthDocument:
    """`settings` names those that this kind of grammar has, and `keywords` the statements of its own."""
    document = GrowthDocument()
    source, unclosed = respelled(source)
    if unclosed is not None:
        report.error(source.place(unclosed), "unclosed-comment", "This comment is never closed.", "End it with `*/`.")
    scanned = scan(source, report)
    scanned.masked = scanned.masked.replace(_INTERPRETS, "->")
    arrow = ARROW if ARROW.search(scanned.masked) else _EQUALS
    for statement in split_statements(scanned):
        fragment = fragment_of(statement, scanned)
        keyword = fragment.masked.split(maxsplit=1)[0]
        with report.recovering():
            if statement.sort == "pair":
                hint = "A guard or a parameter can make one rule depend on another."
                raise InvalidGrammar.at(fragment.place(), "wrong-kind", "Only a text grammar has pairings.", hint)
            if statement.sort == "unknown" and keyword in keywords:
                document.declarations.append((keyword, fragment.cut(len(keyword))))
            elif statement.sort == "rule" or (
                arrow is _EQUALS and statement.sort in ("setting", "unknown") and _is_equation(fragment, settings)
            ):
                damaged = is_damaged(scanned, statement.start, statement.end)
                for rule in _rules_in(fragment, arrow):
                    with report.recovering():
                        _read_rule(rule, arrow, document, report, damaged=damaged)
            else:
                count = len(document.settings)
                read_shared_statement(statement, fragment, scanned, document)
                if len(document.settings) > count and not _RULES.fullmatch(fragment.masked):
                    document.settings += _settings_in(document.settings.pop(), settings)
                else:
                    del document.settings[count:]
    return document


def _is_equation(fragment: Fragment, settings: Collection[str]) -> bool:
    """Whether a statement is a rule such as `F = FF`."""
    masked = fragment.masked
    found = SETTING.match(masked)
    if not found or _RULES.match(masked) or _LABEL.match(masked):
        return bool(_EQUALS.search(masked))
    name = " ".join(found["name"].lower().split())
    if not found[0].endswith("="):
        return False
    return not _NUMBER.match(masked, found.end()) if name == "n" else name not in settings


def _settings_in(setting: Setting, names: Collection[str]) -> Iterator[Setting]:
    """A line may have several: `n=5, δ=25.7°`."""
    value, start = setting.value, 0
    for found in _outside_parentheses(_NEXT_SETTING, value.masked):
        if (name := found[0][:-1].strip().lower()) in names:
            yield replace(setting, value=_without_comma(value.cut(start, found.start())))
            setting, start = Setting(name, value, value.place(found.start())), found.end()
    yield replace(setting, value=_without_comma(value.cut(start)))


def _without_comma(fragment: Fragment) -> Fragment:
    return fragment.cut(0, len(fragment.masked.rstrip(",;")))


def _rules_in(fragment: Fragment, arrow: re.Pattern[str]) -> Iterator[Fragment]:
    """One rule, or each of a list: `rules : (A → AB), (B → A)`."""
    listed = _RULES.match(fragment.masked)
    if not listed and not fragment.masked.startswith("("):
        yield fragment
        return
    start = listed.end() if listed else 0
    separators = _outside_parentheses(re.compile(r"[,;\n]|(?<=\)) +(?=\()|$"), fragment.masked + "\n")
    parts = []
    for separator in separators:
        parts.append(fragment.cut(start, separator.start()))
        start = separator.end()
    for part in (*parts, fragment.cut(start)):
        if part.masked.startswith("(") and part.masked.endswith(")") and arrow.search(part.masked):
            yield part.cut(1, -1)
        elif part.masked:
            yield part


def _read_rule(
    fragment: Fragment, arrow: re.Pattern[str], document: GrowthDocument, report: Report, *, damaged: bool
) -> None:
    label = _LABEL.match(fragment.masked)
    fragment = fragment.cut(label.end()) if label else fragment
    arrows = list(arrow.finditer(fragment.masked) if arrow is ARROW else _outside_parentheses(arrow, fragment.masked))
    try:
        if len(arrows) != 1:
            hint = "Give each rule its own line, as `A -> B`. curl's `-d` joins lines: use `--data-binary`."
            at = fragment.place(arrows[1].start() if arrows else 0)
            raise InvalidGrammar.at(at, "syntax", "A rule has one arrow.", hint)
        head, odds = parse_left_side(fragment.cut(0, arrows[0].start()))
    except InvalidGrammar:
        document.broken.update(re.findall(r"\w+", fragment.masked[: arrows[0].start() if arrows else 100]))
        raise

    alternatives = []
    spoiled_line = None  # After a mistake, where the line's other alternatives begin is a guess.
    for part in () if damaged else _alternatives_in(fragment, arrows[0].end()):
        if part.place()[::2] == spoiled_line:
            continue
        with report.recovering():
            spoiled_line = part.place(len(part.masked))[::2]
            alternative = parse_right_side(part)
            alternatives.append(replace(alternative, weight=alternative.weight or odds))
            spoiled_line = None
        if not part.masked and part.written(0, 200).lstrip(" \t").startswith("#"):
            hint = "For an empty alternative, write `nil`."
            report.warn(part.place(), "emptied-by-comment", "A comment leaves this alternative empty.", hint)
    interprets = fragment.written(*arrows[0].span()) == _INTERPRETS
    document.productions.append(Production(head, tuple(alternatives), interprets))


def _alternatives_in(fragment: Fragment, start: int) -> Iterator[Fragment]:
    first = start
    for bar in _outside_parentheses(_BAR, fragment.masked):
        if bar.start() >= first:
            before = fragment.masked[start : bar.start()]
            # A bar at the start of a line does not end an empty alternative on the line above, as in `A ->` alone.
            if before.strip() or "\n" not in before or start != first:
                yield fragment.cut(start, bar.start())
            start = bar.end()
    yield fragment.cut(start)


def _outside_parentheses(pattern: re.Pattern[str], masked: str) -> Iterator[re.Match[str]]:
    depth = done = 0
    for found in pattern.finditer(masked):
        depth += masked.count("(", done, found.start()) - masked.count(")", done, found.start())
        done = found.start()
        if depth <= 0:
            yield found
