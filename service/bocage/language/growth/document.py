"""Reads the statements of a growth grammar, in our own notation and as books and other tools write them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice

from bocage.core.collector import no_collections
from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidGrammar
from bocage.language.dialects.books import respelled
from bocage.language.dialects.lsystems import dialect_of, translated
from bocage.language.document import Setting, fragment_of, read_shared_statement
from bocage.language.growth.parser import ODDS_HINT, parse_left_side, parse_right_side
from bocage.language.growth.syntax import GrowthDocument, Production
from bocage.language.parsing.alternatives import cut_at_bars, parse_each
from bocage.language.parsing.fragments import Fragment
from bocage.language.parsing.scanner import Scanned, scan
from bocage.language.parsing.statements import ARROW, SETTING, Statement, is_damaged, split_statements
from bocage.language.report import Report
from bocage.language.source import Source

_INTERPRETS = "~>"
_EQUALS = re.compile(r"(?<![<>=!])=(?!=)")
_LABEL = re.compile(r"p[\d₀-₉]+ *:")
_RULES = re.compile(r"(?:production +)?rules? *\d* *:", re.IGNORECASE)
_NEXT_SETTING = re.compile(r"(?<=[\s,;])(?:derivation length|[^\W\d]\w*+) *[:=](?!=)", re.IGNORECASE)
_BAR = re.compile(r"(?<!\S)\|(?!\S)|(?<=\n) *\|")
_NUMBER = re.compile(r" *\d+ *(?:$|[,; ])")
_TEXT_KIND = re.compile(r"kind *+[:=] *+quest", re.IGNORECASE)
_FIGURE_HEADING = re.compile(r"n *= *\d", re.IGNORECASE)
_AXIOM_SETTING = re.compile(r"(?<!\w)(?:axiom|start|ω) *+[:=]", re.IGNORECASE)
_RUN_OF_SYMBOLS = re.compile(r"(?:[^\s():=<>]|\([^()]*+\))++")
_LOOSE_FRACTION = re.compile(r"(?<!\S)0?\.\d++(?!\S)")
_LAST_FRACTION = re.compile(r"(?<=[^\W\d] )\(0?\.\d++\)$")


@no_collections()
def read_growth_grammar(
    source: Source, report: Report, *, settings: Collection[str], keywords: Collection[str] = ()
) -> GrowthDocument:
    """`settings` names those that this kind of grammar has, and `keywords` the statements of its own."""
    document = GrowthDocument(dialect=dialect_of(source.text))
    scanned = _scanned(translated(source, document.dialect), report)
    arrow = ARROW if ARROW.search(scanned.masked) else _EQUALS
    statements = _worth_reading(list(split_statements(scanned)), scanned.masked)
    bare_axiom = _bare_axiom(statements, scanned.masked)
    rules: list[tuple[Fragment, bool]] = []
    for statement in statements:
        fragment = fragment_of(statement, scanned)
        keyword = fragment.masked.split(maxsplit=1)[0]
        with report.recovering():
            if statement.sort == "pair":
                hint = "A guard or a parameter can make one rule depend on another."
                raise InvalidGrammar.at(fragment.place(), "wrong-kind", "Only a text grammar has pairings.", hint)
            if statement.sort == "unknown" and keyword in keywords:
                document.declarations.append((keyword, fragment.cut(len(keyword))))
            elif statement is bare_axiom:
                document.settings.append(Setting("axiom", fragment, fragment.place()))
            elif statement.sort == "rule" or (
                arrow is _EQUALS and statement.sort in ("setting", "unknown") and _is_equation(fragment, settings)
            ):
                damaged = is_damaged(scanned, statement.start, statement.end)
                rules += ((rule, damaged) for rule in _rules_in(fragment, arrow))
            else:
                count = len(document.settings)
                read_shared_statement(statement, fragment, scanned, document)
                if len(document.settings) > count and not _RULES.fullmatch(fragment.masked):
                    document.settings += _settings_in(document.settings.pop(), settings)
                else:
                    del document.settings[count:]
    report.count_rules(len(rules), source.bounds)
    for rule, damaged in rules:
        with report.recovering():
            _read_rule(rule, arrow, document, report, damaged=damaged)
    return document


def _scanned(source: Source, report: Report) -> Scanned:
    source, unclosed = respelled(source)
    if unclosed is not None:
        report.error(source.place(unclosed), "unclosed-comment", "This comment is never closed.", "End it with `*/`.")
    scanned = scan(source, report)
    scanned.masked = scanned.masked.replace(_INTERPRETS, "->")
    return scanned


def _worth_reading(statements: list[Statement], masked: str) -> list[Statement]:
    """Of a text grammar, only the first sign that it is one. Each of its rules would be one more mistake."""
    signs = (one for one in statements if one.sort == "pair" or _TEXT_KIND.fullmatch(masked, one.start, one.end))
    return list(islice(signs, 1)) or statements


def _bare_axiom(statements: list[Statement], masked: str) -> Statement | None:
    """A book's figure has `n=5, δ=25.7°`, then the axiom on a line by itself, and then the rules."""
    first_rule = next((number for number, one in enumerate(statements) if one.sort == "rule"), 0)
    if first_rule < 2 or _AXIOM_SETTING.search(masked):
        return None
    *above, line = statements[:first_rule]
    headed = any(_FIGURE_HEADING.match(masked, one.start) for one in above)
    bare = line.sort == "unknown" and _RUN_OF_SYMBOLS.fullmatch(masked, line.start, line.end)
    return line if headed and bare else None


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
    first = arrows[0].end()
    bars = (bar.span() for bar in _outside_parentheses(_BAR, fragment.masked) if bar.start() >= first)
    parts = () if damaged else cut_at_bars(fragment, first, bars)
    for part, alternative in parse_each(parts, parse_right_side, report):
        alternatives.append(replace(alternative, weight=alternative.weight or odds))
        if not alternatives[-1].weight:
            _doubt_odds(part, report)
        if not part.masked and part.written(0, 200).lstrip(" \t").startswith("#"):
            hint = "For an empty alternative, write `nil`."
            report.warn(part.place(), "emptied-by-comment", "A comment leaves this alternative empty.", hint)
    interprets = fragment.written(*arrows[0].span()) == _INTERPRETS
    document.productions.append(Production(head, tuple(alternatives), interprets))


def _doubt_odds(part: Fragment, report: Report) -> None:
    """Other tools write odds among the symbols, where they mean something else here."""
    if found := next(_outside_parentheses(_LOOSE_FRACTION, part.masked), None):
        reading = "as symbols"
    elif (found := _LAST_FRACTION.search(part.masked)) and part.masked.count("(") == 1:
        reading = "as an argument of the symbol before it"
    else:
        return
    message = f"`{excerpt(found[0])}` is read {reading}, and not as odds."
    report.warn(part.place(found.start()), "doubtful-odds", message, ODDS_HINT)


def _outside_parentheses(pattern: re.Pattern[str], masked: str) -> Iterator[re.Match[str]]:
    depth = done = 0
    for found in pattern.finditer(masked):
        depth += masked.count("(", done, found.start()) - masked.count(")", done, found.start())
        done = found.start()
        if depth <= 0:
            yield found
