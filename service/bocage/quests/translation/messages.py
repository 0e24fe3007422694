"""What a translator is given: a message for each text of a grammar, known by its context and its source."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bocage.core.diagnostics import Place
from bocage.language import syntax
from bocage.quests.compile.lint import used_rules
from bocage.quests.rules.program import CompiledAlternative, CompiledRule, Program
from bocage.quests.rules.templates import Placeholder, Template
from bocage.quests.wording.joining import spaced

Written = Template | CompiledAlternative
"""An alternative stands for itself where its text is constant."""

VALUES = "(value)"
"""The context of text that is passed around: a quoted argument, or a parameter's value."""

_LETTER = re.compile(r"[^\W\d_]")
_LONE_PIECE = re.compile(r"\{\w+\}")


class Message(NamedTuple):
    context: str
    source: str
    """In our notation, without the quotes."""
    at: Place
    pieces: dict[str, int]
    """The register of each name that a translation may use, besides parameters and kept picks."""
    rule: int | None = None
    has_words: bool = True
    """If not, the source will do in any language."""
    is_listed: bool = True
    """Empty text is not, nor is an alternative that only names another rule."""

    @property
    def key(self) -> tuple[str, str]:
        return self.context, self.source


def tag_context(tag: str) -> str:
    return f"(tag {tag})"


def escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def message_of(written: Written, program: Program) -> Message:
    """A piece that is drawn a second time is numbered, so that the two can change places: `{foe} and {foe_2}`."""
    rule = program.rules[written.rule]
    if isinstance(written, CompiledAlternative):
        text = str(written.constant)
        return Message(
            rule.name, escaped(text), written.at, rule.positions, rule.index, has_words(text), bool(text.strip())
        )
    pieces: dict[str, int] = {}

    def spelled(part: str | Placeholder) -> str:
        if isinstance(part, str):
            return escaped(part)
        name = stem = re.sub(r"^(?=\d)|\W", "_", part.name)
        is_kept = (
            part.name in program.by_name and program.by_name[part.name].keep and part.name not in written.arguments
        )
        number = 1
        while part.register is not None and pieces.setdefault(name, part.register) != part.register:
            if is_kept or part.name in program.parameters.names:
                break
            name = f"{stem}_{(number := number + 1)}"
        return f"{{{name}{''.join(map(_spelled_modifier, part.modifiers))}}}"

    symbols = [text for symbol in written.symbols if (text := "".join(map(spelled, symbol)))]
    source = spaced(symbols) if written.separator is None else written.separator.join(symbols)
    parts = (part for symbol in written.symbols for part in symbol)
    worded = has_words(written.separator) or any(
        has_words(one) if isinstance(one, str) else one.modifiers for one in parts
    )
    is_alias = _LONE_PIECE.fullmatch(source) and source[1:-1] not in written.arguments
    is_listed = bool(source.strip()) and not is_alias
    return Message(rule.name, source, written.at, written.arguments | pieces, rule.index, worded, is_listed)


def has_words(text: object) -> bool:
    return isinstance(text, str) and bool(_LETTER.search(text))


def written_in(rule: CompiledRule) -> Iterator[Written]:
    for one in rule.alternatives():
        yield from (one.template, *one.template.inner) if one.template else (one,)


def rules_to_translate(program: Program) -> list[CompiledRule]:
    """The grammar's own, and those of its includes that they use."""
    own = [rule.index for rule in program.rules if not rule.at.within]
    return [program.rules[index] for index in sorted(used_rules(program.rules, [*own, program.start]))]


def value_messages(program: Program) -> dict[tuple[str, str], Message]:
    """Those of the tags that are printed, and of the texts that are passed as arguments."""
    rules = rules_to_translate(program)
    templates = [one for rule in rules for one in written_in(rule) if isinstance(one, Template)]
    parts = (part for template in templates for symbol in template.symbols for part in symbol)
    printed = {part.modifiers[0].name for part in parts if isinstance(part, Placeholder) and part.modifiers}
    sources = [source for template in templates for value in template.values for source in _text_sources(value)]
    passed = {source.tag for source in sources if isinstance(source, syntax.TagOf)}
    allowed = {one["name"]: [one["default"], *one.get("choices", ())] for one in program.parameters.described_under({})}

    found: list[tuple[str, object, Place]] = []
    for source in sources:
        if isinstance(source, syntax.QuotedText):
            found.append((VALUES, source.literal, source.at))
        elif isinstance(source, syntax.Name):
            found += ((VALUES, value, source.at) for value in allowed.get(source.name, ()))
    for one in (one for rule in rules for one in rule.alternatives()):
        for tag, value in one.tags.values.items():
            contexts = [tag_context(tag)] * (tag in printed) + [VALUES] * (tag in passed)
            items = value if isinstance(value, list) else [value]
            found += ((context, item, one.at) for context in contexts for item in items)
    messages = (Message(context, escaped(str(text)), at, {}) for context, text, at in found if has_words(text))
    return {message.key: message for message in messages}


def _text_sources(value: syntax.Expression) -> Iterator[syntax.Expression]:
    """The parts of an expression that it may come to."""
    match value:
        case syntax.Call("if", (_, then, otherwise)):
            yield from _text_sources(then.value)
            yield from _text_sources(otherwise.value)
        case syntax.Operation("list", items):
            yield from (source for item in items for source in _text_sources(item))
        case syntax.QuotedText() | syntax.Name() | syntax.TagOf():
            yield value


def _spelled_modifier(modifier: syntax.Modifier) -> str:
    return f".{modifier.name}({','.join(modifier.arguments)})" if modifier.arguments else f".{modifier.name}"
