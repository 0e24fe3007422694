"""Reads Tracery's JSON into the same parsed form as a text grammar."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bocage.core.diagnostics import Place
from bocage.language import syntax
from bocage.language.document import Document
from bocage.language.report import Report
from bocage.language.source import Source, composed
from bocage.language.syntax import TextPart
from bocage.language.tracery.files import read_rules
from bocage.language.tracery.loose_json import JsonValue

_MARK = re.compile(r"\\.|[\[\]#]", re.DOTALL)
_ANY_MARK = re.compile(r"[\\\[\]#]")
_MARK_OR_COMMA = re.compile(r"\\.|[\[\]#,]", re.DOTALL)
_COLON = re.compile(r"\\.|:", re.DOTALL)
_PROTECTED = re.compile(r"\\(.?)", re.DOTALL)
_MODIFIER = re.compile(r"(?P<name>[^(]+)\((?P<arguments>[^)]+)\)")
_PROTECT = "For the character itself, put \\\\ before it."


def read_tracery(source: Source, report: Report) -> Document:
    members = read_rules(source, report)
    report.count_rules(len(members), source.bounds)
    rules: dict[str, syntax.Rule] = {}
    for key, value in members:
        head = syntax.Head(composed(key.unescaped()[0]), source.place(key.offset))
        if head.name in rules:
            message = f"`{head.name}` is given twice, and the first, on line {rules[head.name].head.at.line}, is lost."
            report.warn(head.at, "duplicate-rule", message, "Put all of its alternatives in one list.")
        rules[head.name] = syntax.Rule(head, _alternatives(value, head, source, report))
    return Document(rules=list(rules.values()), tracery=True)


def _alternatives(
    value: JsonValue, head: syntax.Head, source: Source, report: Report
) -> tuple[syntax.Alternative, ...]:
    alternatives = []
    for node in value.children if value.sort == "array" else [value]:
        at = source.place(node.offset)
        if node.sort in ("object", "array") or (node.sort, node.written) == ("literal", "null"):
            report.warn(at, "not-text", f"This alternative of `{head.name}` is not text, and is left out.", "Quote it.")
            continue
        if node.written and not _ANY_MARK.search(node.written):
            text = syntax.QuotedText((composed(node.written),), source.place(node.offset + (node.sort == "string")))
            alternatives.append(syntax.Alternative((text,), at, node.written))
            continue
        with report.recovering():
            reader = _Reader(node, source, report)
            alternatives.append(syntax.Alternative((reader.text(0, len(reader.written)),), at, reader.written))
    if value.sort == "array" and not value.children:
        report.warn(head.at, "empty-rule", f"`{head.name}` has no alternatives, and prints nothing.", "Give it some.")
    return tuple(alternatives) or (syntax.Alternative((), head.at, ""),)


class _Section(NamedTuple):
    sort: Literal["text", "tag", "action"]
    start: int
    end: int


class _Reader:
    """Reads one alternative."""

    def __init__(self, node: JsonValue, source: Source, report: Report) -> None:
        self.written, self._offsets = node.unescaped()
        self._source = source
        self._report = report

    def text(self, start: int, end: int, depth: int = 0) -> syntax.QuotedText:
        if depth > (bounds := self._source.bounds).max_nesting:
            message = f"Brackets nest more than {bounds.max_nesting} deep."
            raise bounds.too_deep(self._place(start), message, "Move the inner ones to a rule.")
        parts: list[TextPart] = []
        for section in self._sections(start, end):
            if section.sort == "text":
                parts.append(self._plain(section.start, section.end))
            elif section.sort == "action":
                parts.append(self._action(section, depth))
            else:
                parts += self._tag(section, depth)
        return syntax.QuotedText(tuple(part for part in parts if part), self._place(start))

    def _sections(self, start: int, end: int) -> Iterator[_Section]:
        """As in Tracery, an opening mark that is never closed is dropped, and what follows it is text."""
        depth, in_tag, stray = 0, False, None
        for mark in _MARK.finditer(self.written, start, end):
            depth += (mark[0] == "[") - (mark[0] == "]")
            if depth < 0 and stray is None:
                stray = mark.start()
            if mark[0] == "#" and depth == 0:
                yield _Section("tag" if in_tag else "text", start, mark.start())
                start, in_tag = mark.end(), not in_tag
            elif not in_tag and (mark[0], depth) in (("[", 1), ("]", 0)):
                yield _Section("text" if depth else "action", start, mark.start())
                start = mark.end()
        yield _Section("text", start, end)
        if stray is not None:
            self._report.warn(self._place(stray), "unclosed-tag", "This `]` closes nothing.", _PROTECT)
        elif in_tag or depth:
            message = f"This `{'#' if in_tag else '['}` is never closed, and is dropped."
            self._report.warn(self._place(start - 1), "unclosed-tag", message, f"Close it. {_PROTECT}")

    def _tag(self, tag: _Section, depth: int) -> list[TextPart]:
        """`#[k:v]name.modifier#`: the actions, the expansion, and a pop for each push."""
        sections = list(self._sections(tag.start, tag.end))
        actions = [self._action(section, depth) for section in sections if section.sort != "text"]
        main = "".join(self._plain(section.start, section.end) for section in sections if section.sort == "text")
        name, *modifiers = (main or "undefined").split(".")
        at = self._place(tag.start - 1)
        hole = syntax.Hole(syntax.Name(name, at), tuple(map(_modifier, modifiers)), at)
        return [*actions, hole, *(syntax.Pop(action.name) for action in actions if isinstance(action, syntax.Push))]

    def _action(self, action: _Section, depth: int) -> TextPart:
        colons = (mark.start() for mark in _COLON.finditer(self.written, action.start, action.end) if mark[0] == ":")
        if (colon := next(colons, None)) is None:
            return syntax.Unprinted(self.text(action.start, action.end, depth + 1))
        name = self._plain(action.start, colon)
        if "[" in name or "#" in name:
            message = f"As in Tracery, all before the first colon is the name: `{name}`."
            self._report.warn(self._place(action.start), "likely-slip", message, "Move the inner action to a rule.")
        if self.written[colon + 1 : action.end] == "POP":
            return syntax.Pop(name)
        cuts = [colon, *self._commas(colon + 1, action.end), action.end]
        values = (self.text(cuts[index] + 1, cuts[index + 1], depth + 1) for index in range(len(cuts) - 1))
        return syntax.Push(name, tuple(values))

    def _commas(self, start: int, end: int) -> Iterator[int]:
        """Those that are not protected, and that no inner tag or action holds."""
        depth, in_tag = 0, False
        for mark in _MARK_OR_COMMA.finditer(self.written, start, end):
            depth += (mark[0] == "[") - (mark[0] == "]")
            if depth == 0 and mark[0] == "#":
                in_tag = not in_tag and self.written.find("#", mark.end(), end) >= 0
            elif depth == 0 and mark[0] == "," and not in_tag:
                yield mark.start()

    def _plain(self, start: int, end: int) -> str:
        return composed(_PROTECTED.sub(r"\1", self.written[start:end]))

    def _place(self, index: int) -> Place:
        return self._source.place(self._offsets[index])


def _modifier(written: str) -> syntax.Modifier:
    found = _MODIFIER.match(written)
    return syntax.Modifier(found["name"], tuple(found["arguments"].split(","))) if found else syntax.Modifier(written)
