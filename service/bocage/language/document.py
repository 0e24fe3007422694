"""Reads the statements that every kind of grammar shares, and the rules and pairings of a text grammar."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bocage.core.diagnostics import Place, excerpt
from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.dialects.bnf import respell
from bocage.language.parsing.alternatives import cut_at_bars, parse_each
from bocage.language.parsing.parser import Fragment, parse, parse_alternative, parse_head
from bocage.language.parsing.scanner import Scanned, scan
from bocage.language.parsing.statements import ARROW, SETTING, Statement, is_damaged, rule_name, split_statements
from bocage.language.report import Report
from bocage.language.source import Source

_INCLUDE = re.compile(r'include *+:? *+"(?P<name>[^"]*)"', re.IGNORECASE)
_STRAY_BAR = re.compile(r"\|(?: *\n\s*)?\|")
_BAR = re.compile(r"\|\|?")


@dataclass(frozen=True)
class Setting:
    name: str
    """In lower case."""
    value: Fragment
    at: Place

    def set_twice(self, name: str, first: "Setting") -> InvalidGrammar:
        message = f"`{name}` is already set, on line {first.at.line}."
        return InvalidGrammar.at(self.at, "duplicate-setting", message, "Keep one of the two.")


@dataclass
class Document:
    """One file's statements, by sort, each in the order written."""

    rules: list[syntax.Rule] = field(default_factory=list)
    lets: list[syntax.Let] = field(default_factory=list)
    pairs: list[syntax.Pair] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    includes: list[syntax.Name] = field(default_factory=list)
    broken: set[str] = field(default_factory=set)
    """Names whose statements have a reported mistake. Using one is no further mistake."""
    broken_lets: set[str] = field(default_factory=set)
    tracery: bool = False


def read_text_grammar(source: Source, report: Report) -> Document:
    document = Document()
    scanned = scan(source, report)
    statements = list(split_statements(scanned))
    report.count_rules(sum(statement.sort == "rule" for statement in statements), source.bounds)
    respell(scanned, statements, report)
    for statement in statements:
        fragment = fragment_of(statement, scanned)
        with report.recovering():
            if statement.sort == "rule":
                _read_rule(fragment, scanned, document, report)
            elif statement.sort != "pair":
                read_shared_statement(statement, fragment, scanned, document)
            elif not is_damaged(scanned, statement.start, statement.end):
                document.pairs.append(parse("pair", _with_rows_ended(fragment)))
    return document


def read_parameters(source: Source, report: Report) -> Document:
    """Only the `let`s and includes, of a grammar of any kind: a quick look, which passes over every mistake."""
    document = Document()
    with suppress(InvalidGrammar):
        scanned = scan(source, Report())
        for statement in split_statements(scanned):
            if statement.sort in ("let", "include"):
                with suppress(InvalidGrammar):
                    read_shared_statement(statement, fragment_of(statement, scanned), scanned, document)
    return document


def fragment_of(statement: Statement, scanned: Scanned) -> Fragment:
    return Fragment(scanned.source, statement.start, scanned.masked[statement.start : statement.end])


def read_shared_statement(statement: Statement, fragment: Fragment, scanned: Scanned, document: Document) -> None:
    """Adds a `let`, an `include` or a setting to the document."""
    words = re.findall(r"\w+", fragment.masked[:200])
    if is_damaged(scanned, statement.start, statement.end):
        document.broken_lets.update(words[1:2] if statement.sort == "let" else ())
    elif statement.sort == "let":
        try:
            let = parse("let", fragment)
        except InvalidGrammar:
            document.broken_lets.update(words[1:2])
            raise
        document.lets.append(replace(let, description=_comment_after(scanned, statement.end) or ""))
    elif statement.sort == "include":
        if not (found := _INCLUDE.fullmatch(fragment.masked)):
            hint = 'Write `include "names"`, one to a line.'
            raise InvalidGrammar.at(fragment.place(), "syntax", "`include` takes one name, in quotes.", hint)
        document.includes.append(syntax.Name(fragment.written(*found.span("name")), fragment.place()))
    elif found := SETTING.match(fragment.masked):
        name = " ".join(found["name"].lower().split())
        document.settings.append(Setting(name, fragment.cut(found.end()), fragment.place()))
    else:
        document.broken.update(words[:1])
        shown = excerpt(fragment.written(0, len(fragment.masked)).split("\n")[0])
        hint = "A rule has an arrow: `name -> a | b`. To continue the rule above, indent the line or start it with `|`."
        if re.fullmatch(r"\S+\.(?:grammar|json|txt)", scanned.masked.strip()):
            hint = "To send a file with curl, put `@` before its name."
        raise InvalidGrammar.at(fragment.place(), "not-a-statement", f"`{shown}` is no rule or setting.", hint)


def _comment_after(scanned: Scanned, offset: int) -> str | None:
    while scanned.masked[offset : offset + 1] == " ":
        if offset in scanned.comments:
            return scanned.comments[offset]
        offset += 1
    return None


def _with_rows_ended(fragment: Fragment) -> Fragment:
    """In a table, a new line with an arrow starts a new row."""
    first, *others = fragment.masked.split("\n")
    return replace(fragment, masked=first + "".join((";" if ARROW.search(line) else "\n") + line for line in others))


def _read_rule(fragment: Fragment, scanned: Scanned, document: Document, report: Report) -> None:
    arrow, *more_arrows = ARROW.finditer(fragment.masked)
    try:
        head = parse_head(fragment.cut(0, arrow.start()))
        if more_arrows:
            hint = "Give each rule its own line, or quote the arrow. curl's `-d` joins lines: use `--data-binary`."
            raise InvalidGrammar.at(fragment.place(more_arrows[0].start()), "syntax", "A rule has one arrow.", hint)
    except InvalidGrammar:
        document.broken.add(rule_name(fragment.masked, 0, arrow.start()))
        raise

    alternatives = []
    written = list(cut_at_bars(fragment, arrow.end(), _bars(fragment.masked, arrow.end())))
    whole = written
    if scanned.unclosed:
        whole = [part for part in written if not is_damaged(scanned, part.start, part.start + len(part.masked))]
    for part, alternative in parse_each(whole, parse_alternative, report):
        alternatives.append(alternative)
        if not part.masked and _comment_after(scanned, part.start) is not None:
            hint = 'If the `#` is text, write "#". For an empty alternative, write `nil`.'
            report.warn(part.place(), "emptied-by-comment", "A comment leaves this alternative empty.", hint)
        elif not part.masked and _STRAY_BAR.match(scanned.masked, part.start - 1):
            hint = "Take out one of the two. For an empty alternative, write `nil`."
            report.warn(part.place(), "stray-bar", "Two bars together leave an empty alternative.", hint)
    if len(alternatives) < len(written):
        document.broken.add(rule_name(fragment.masked, 0, arrow.start()))
    document.rules.append(syntax.Rule(head, tuple(alternatives)))


def _bars(masked: str, start: int) -> Iterator[tuple[int, int]]:
    """In a weight or an argument, `||` is the operator. Elsewhere it is two bars."""
    if "||" not in masked:
        yield from map(re.Match.span, _BAR.finditer(masked, start))
        return
    has_weight, depth = False, 0
    for bar in _BAR.finditer(masked, start):
        passed, start = masked[start : bar.start()], bar.end()
        has_weight, depth = has_weight or ":" in passed, depth + passed.count("(") - passed.count(")")
        if bar[0] == "|" or not (has_weight or depth > 0):
            has_weight, depth = False, 0
            yield from ((at, at + 1) for at in range(*bar.span()))
