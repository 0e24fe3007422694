"""Finds a Tracery grammar's rules in the file that holds them: JSON, a tool's export, JavaScript or YAML."""

import re

from bocage.language.loose_json import Node, outer_keys, parse_object
from bocage.language.report import Report
from bocage.language.source import Source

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
_YAML = re.compile(r"""^(?:["']?origin["']?:(?:\s*+\[|[^#\n]*+#[^#\n]++#)|[\w"']++:[ \t]*+\n\s*+- )""", re.MULTILINE)
_RULE = re.compile(r"""^(?![ \t]*+(?:- |#))[^"'\n]*?(?:->|→|=>|::=|—>)""", re.MULTILINE)
_WRAPPERS = ("grammar", "rules", "tracery")


def opens_an_object(text: str) -> bool:
    return bool(_OBJECT.match(text))


def is_tracery(text: str) -> bool:
    return opens_an_object(text) or bool(_SCRIPT.match(text)) or _is_yaml(text)


def has_origin(json: str) -> bool:
    """Even in a file that has a mistake further on, so that the mistake can be told."""
    return "origin" in json and any(
        path == ("origin",) or (path[1:] == ("origin",) and path[0] in _WRAPPERS) for path in outer_keys(json)
    )


def read_rules(source: Source, report: Report) -> list[tuple[Node, Node]]:
    """Each rule's name and its value."""
    if opens_an_object(source.text):
        return _unwrapped(parse_object(source))
    if script := _SCRIPT.match(source.text):
        return _unwrapped(parse_object(source, script.end(), report))
    from bocage.language.yaml_nodes import parse_mapping  # Few grammars need PyYAML.

    return _unwrapped(parse_mapping(source))


def _is_yaml(text: str) -> bool:
    return not _RULE.search(text) and bool(_YAML.search(text))


def _members(node: Node) -> list[tuple[Node, Node]]:
    return list(zip(node.children[::2], node.children[1::2], strict=True)) if node.sort == "object" else []


def _unwrapped(top: Node) -> list[tuple[Node, Node]]:
    """An export has the rules in one member, and its title and the like in the others."""
    members = _members(top)
    if _names_origin(members):
        return members
    inner = [(key.written, _members(value)) for key, value in members if value.sort == "object"]
    return next((rules for name, rules in inner if name in _WRAPPERS or _names_origin(rules)), members)


def _names_origin(members: list[tuple[Node, Node]]) -> bool:
    return any(key.written == "origin" for key, _ in members)
