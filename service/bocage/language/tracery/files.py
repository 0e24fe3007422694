"""Finds a Tracery grammar's rules in the file that holds them: JSON, a tool's export, JavaScript or YAML."""

import re

from bocage.core.errors import InvalidGrammar
from bocage.language.report import Report
from bocage.language.source import Source
from bocage.language.tracery.loose_json import JsonValue, outer_keys, parse_object

_GAP = r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+"
_OBJECT = re.compile(rf"{_GAP}\{{", re.DOTALL)
_SCRIPT = re.compile(
    rf"""{_GAP}
    (?: (?: ["']use[ ]strict | import[ ] | from[ ] | (?:var|let|const) [^\n]*? require\( ) [^\n]*+ {_GAP} )*+
    (?: (?:export\s++)? (?:(?:var|let|const)\s++)? [\w$.]++ (?:\s*+:[^=\n]++)? \s*+ = | export\s++default )? \s*+
    (?: (?:new\s++)? [\w$.]++ \( \s*+ )?
    (?= \{{ {_GAP} (?: [\w$]++ | "[^"\n]*+" | '[^'\n]*+' ) \s*+ : \s*+ [\["'`] )
    """,
    re.DOTALL | re.VERBOSE,
)
_YAML = re.compile(
    r"""^(?:["']?origin["']?:(?:\s*+\[|[^#\n]*+#[^#\n]++#)|[ \t]*+[\w"']++:[ \t]*+\n\s*+- )""", re.MULTILINE
)
_RULE = re.compile(r"""^(?![ \t]*+(?:- |#))[^"'\n]*?(?:->|→|=>|::=|—>)""", re.MULTILINE)
_ALTERNATIVES = re.compile(rf"""{_GAP}\[?{_GAP}["'“`](?!\*["']|\w++://[^\s#"']*+["'])""", re.DOTALL)
"""Text, unlike a sprite's origin, which is numbers, or a web server's, which is an address."""
_QUOTED_GRAMMAR = re.compile(r'\s*+\{.*\\"origin\\"')
_WRAPPERS = ("grammar", "rules", "tracery")


def opens_an_object(text: str) -> bool:
    return bool(_OBJECT.match(text))


def is_tracery(text: str) -> bool:
    return opens_an_object(text) or bool(_SCRIPT.match(text)) or _is_yaml(text)


def has_origin(json: str) -> bool:
    """Even in a file that has a mistake further on, so that the mistake can be told."""
    origins = (value for path, value in outer_keys(json) if path[-1] == "origin" and path[0] in ("origin", *_WRAPPERS))
    return "origin" in json and any(_ALTERNATIVES.match(json, value) for value in origins)


def read_rules(source: Source, report: Report) -> list[tuple[JsonValue, JsonValue]]:
    """Each rule's name and its value."""
    if opens_an_object(source.text):
        return _unwrapped(parse_object(source), source)
    if script := _SCRIPT.match(source.text):
        return _unwrapped(parse_object(source, script.end(), report), source)
    from bocage.language.tracery.yaml_nodes import parse_mapping  # Few grammars need PyYAML.

    return _unwrapped(parse_mapping(source), source)


def _is_yaml(text: str) -> bool:
    return not _RULE.search(text) and bool(_YAML.search(text))


def _members(node: JsonValue) -> list[tuple[JsonValue, JsonValue]]:
    return list(zip(node.children[::2], node.children[1::2], strict=True)) if node.sort == "object" else []


def _unwrapped(top: JsonValue, source: Source) -> list[tuple[JsonValue, JsonValue]]:
    """An export has the rules in some member, and its title and the like in the others."""
    objects = [top]
    for node in objects:
        if any(key.written == "origin" for key, _ in _members(node)):
            return _members(node)
        objects += (value for _, value in _members(node) if value.sort == "object")
    for key, value in _members(top):
        if value.sort == "object" and key.written in _WRAPPERS:
            return _members(value)
        if _QUOTED_GRAMMAR.match(value.written):
            message, hint = f"`{key.written}` holds a grammar as text.", "Send that text alone."
            raise InvalidGrammar.at(source.place(value.offset), "invalid-json", message, hint)
    return _members(top)
