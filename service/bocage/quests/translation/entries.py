"""Compiles one translation: text in our notation, which reads what its source drew and draws nothing itself."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeAlias

from bocage.core.diagnostics import TOP, excerpt, listing
from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.expressions import Formula, Parameters, as_number, compile_expression
from bocage.language.functions import CONSTANTS
from bocage.language.parsing.parser import Fragment, parse
from bocage.language.parsing.scanner import mask
from bocage.language.source import Source
from bocage.language.values import NO_TAGS, Tags, parse_number, show
from bocage.quests.rules.program import Program
from bocage.quests.rules.templates import Origin
from bocage.quests.translation.messages import Message
from bocage.quests.wording.modifiers import COUNTED, ENGLISH_ONLY, Irregulars, modifiers, replacing

_MARKS = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|[{}])")
_TAGS = re.compile(r"\{\s*\w+\s*:[^{}]*\}")
_MOST_PIECES = 200
_MODIFIERS = modifiers(Irregulars())


class Mistranslation(Exception):
    """A mistake in a translation. Whoever catches it knows which entry it is in."""


class Reader(Protocol):
    """What a translation asks of the derivation."""

    parameters: Parameters

    def kept(self, rule: int, origin: Origin) -> Any: ...
    def words(self, value: Any) -> str: ...
    def tag(self, value: Any, name: str) -> Any: ...
    def printed_tag(self, value: Any, name: str) -> str | None: ...
    def counted(self, value: Any, number: float) -> str: ...
    def lacks(self, value: Any, tag: str) -> Mistranslation: ...


Piece: TypeAlias = Callable[[Origin, Any], Any]
"""A function of an origin and a `Reader`."""


class Entry(NamedTuple):
    message: Message
    line: int
    """In the gettext file."""
    parts: list[str | Piece]
    pieces: list[Piece]
    pattern: str
    """The parts, with `%s` for each piece."""
    tags: Tags
    forms: list[tuple[str, str]]
    """The names whose tags it prints, each with the tag."""


class EntryCompiler:
    def __init__(self, message: Message, program: Program, *, is_english: bool) -> None:
        self._message, self._program = message, program
        self._modifiers = {name: one for name, one in _MODIFIERS.items() if is_english or name not in ENGLISH_ONLY}
        self._forms: list[tuple[str, str]] = []

    def compile(self, text: str, line: int) -> Entry:
        written, tags = [one for one in _MARKS.split(text) if one], NO_TAGS
        if len(written) > 1 and written[-1].isspace() and _TAGS.fullmatch(written[-2]):
            written.pop()
        try:
            if written and _TAGS.fullmatch(written[-1]):
                tags = Tags(_parsed("alternative", written.pop()).tags)
                written[-1:] = [last for one in written[-1:] if (last := one.rstrip(" "))]
            parts = [self._part(one) for one in written]
        except InvalidGrammar as mistake:
            raise Mistranslation("{message} {hint}".format_map(mistake.diagnostics[0])) from None
        pieces = [part for part in parts if not isinstance(part, str)]
        if len(pieces) > _MOST_PIECES:
            raise Mistranslation(f"It has more than {_MOST_PIECES} pieces. Split its source into several rules.")
        pattern = "".join(part.replace("%", "%%") if isinstance(part, str) else "%s" for part in parts)
        return Entry(self._message, line, parts, pieces, pattern, tags, self._forms)

    def _part(self, written: str) -> str | Piece:
        if written in ("{", "}"):
            raise Mistranslation(f"A `{written}` has no partner. For the brace itself, write it twice.")
        if written in ("{{", "}}"):
            return written[0]
        if not written.startswith("{"):
            return written
        if _TAGS.fullmatch(written):
            raise Mistranslation(f"The tags `{excerpt(written)}` must stand at the end, in one pair of braces.")
        hole = _parsed("hole", written[1:-1])
        if isinstance(hole, syntax.Printed):
            formula = compile_expression(hole.expression, self._resolve)
            return lambda origin, reader: _printed(formula(origin, reader), reader)
        if isinstance(hole.target, syntax.Call):
            raise self._would_draw(hole.target.name)
        read = self._value(hole.target.name)
        if not hole.modifiers and (register := self._message.pieces.get(hole.target.name)) is not None:
            return lambda origin, reader: reader.words(origin.registers[register])
        if not hole.modifiers:
            return lambda origin, reader: reader.words(read(origin, reader))
        for position, modifier in enumerate(hole.modifiers):
            if not position and modifier.name not in (*self._modifiers, "replace"):
                self._forms.append((hole.target.name, modifier.name))
            read = self._modified(read, modifier)
        return read

    def _modified(self, read: Piece, modifier: syntax.Modifier) -> Piece:
        """A tag wins over a modifier of its name."""
        name, arguments = modifier.name, modifier.arguments
        if name == COUNTED and arguments:
            number = parse_number(written := ",".join(arguments).strip())
            count: Piece = self._value(written) if number is None else lambda origin, reader: number
            return lambda origin, reader: reader.counted(read(origin, reader), as_number(count(origin, reader), TOP))
        change = replacing(*arguments[:2]) if name == "replace" and arguments[1:] else self._modifiers.get(name)

        def form(origin: Origin, reader: Reader) -> str:
            if (tagged := reader.printed_tag(value := read(origin, reader), name)) is not None:
                return tagged
            if change is None:
                raise reader.lacks(value, name)
            return change(reader.words(value))

        return form

    def _resolve(self, leaf: syntax.Expression) -> Formula | None:
        """In an expression a pick is its source, so that a comparison reads as it does in the grammar."""
        match leaf:
            case syntax.Name(name) if name not in CONSTANTS:
                return self._value(name)
            case syntax.TagOf(owner, tag):
                read = self._value(owner.name)
                self._forms.append((owner.name, tag))
                tagged: Piece = lambda origin, reader: reader.tag(read(origin, reader), tag)  # noqa: E731
                return tagged
            case syntax.Call(name) if name in self._program.by_name:
                raise self._would_draw(name)
        return None

    def _value(self, name: str) -> Piece:
        rule = self._program.by_name.get(name)
        if (register := self._message.pieces.get(name)) is not None:
            return lambda origin, reader: origin.registers[register]
        if name in self._program.parameters.names:
            return lambda origin, reader: reader.parameters[name]
        if rule and rule.keep:
            return lambda origin, reader: reader.kept(rule.index, origin)
        if rule:
            raise self._would_draw(name)
        raise Mistranslation(f"Nothing is named `{excerpt(name)}`. {self._on_offer}")

    def _would_draw(self, name: str) -> Mistranslation:
        return Mistranslation(f"It would have to draw `{name}`, and a translation never draws. {self._on_offer}")

    @property
    def _on_offer(self) -> str:
        own = f"{listing(self._message.pieces)}, " if self._message.pieces else ""
        return f"It can use {own}parameters and kept picks."


def _printed(value: Any, reader: Reader) -> str:
    """Quoted text in a translation's expression is in its language already."""
    return reader.words(value) if hasattr(value, "origin") else show(value)


def _parsed(start: str, text: str) -> Any:
    return parse(start, Fragment(Source(text), 0, mask(text.replace("\n", " "))))
