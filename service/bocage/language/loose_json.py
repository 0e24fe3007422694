"""JSON as people save it, with comments and trailing commas, and with the offset of every value."""

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from bocage.core.errors import InvalidGrammar
from bocage.language.source import Source

_NOTATION = r"""
?start: object
?value: object | array | STRING -> string | LITERAL -> literal
object: OPEN_OBJECT (member ("," member)* ","?)? "}"
member: STRING ":" value
array: OPEN_ARRAY (value ("," value)* ","?)? "]"

OPEN_OBJECT: "{"
OPEN_ARRAY: "["
STRING: /"(?:[^"\\\n]++|\\.)*+"|“(?:[^”\\\n]++|\\.)*+”/
LITERAL: /-?\d+(\.\d+)?([eE][-+]?\d+)?|true|false|null/
%ignore /\s+|\/\/[^\n]*|\/\*(.|\n)*?\*\//
"""
_ESCAPE = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\.")


@dataclass(frozen=True, slots=True)
class Node:
    sort: Literal["object", "array", "string", "literal"]
    offset: int
    written: str = ""
    """A literal, or what stands between a string's quotes."""
    children: tuple["Node", ...] = ()
    """An array's values, or an object's keys and values by turns."""

    def unescaped(self) -> tuple[str, list[int] | range]:
        """A string's text, and the offset in the file of each of its characters and of its end."""
        start = self.offset + (self.sort == "string")
        if "\\" not in self.written:
            return self.written, range(start, start + len(self.written) + 1)
        text, offsets, done = [], list[int](), 0
        for escape in _ESCAPE.finditer(self.written):
            character = _character(escape[0])
            text += [self.written[done : escape.start()], character]
            offsets += range(start + done, start + escape.start() + len(character))
            done = escape.end()
        offsets += range(start + done, start + len(self.written) + 1)
        return "".join(text) + self.written[done:], offsets


def _character(escape: str) -> str:
    try:
        character: str = json.loads(f'"{escape}"')
    except ValueError:
        return escape  # `\#` is no JSON escape, but it is plain what was meant.
    return "\ufffd" if "\ud800" <= character <= "\udfff" else character


def parse_object(source: Source) -> Node:
    try:
        node: Any = _parser().parse(source.text)
    except UnexpectedInput as surprise:
        raise _explained(source, surprise) from None
    assert isinstance(node, Node)
    return node


def _explained(source: Source, surprise: UnexpectedInput) -> InvalidGrammar:
    offset = surprise.pos_in_stream or 0
    found = source.text[offset : offset + 1]
    if isinstance(surprise, UnexpectedToken) and surprise.token.type == "$END":
        message, hint = "The JSON ends before its brackets are closed.", "Close each `[` and `{`."
    elif found in ('"', "“") and isinstance(surprise, UnexpectedToken):
        message, hint = "A comma or a colon is missing before this text.", 'A quote inside text is written \\".'
    elif found in ('"', "“"):
        message, hint = "This quote is never closed.", 'End it with " on the same line.'
    else:
        message, hint = f"`{found}` cannot stand here in JSON.", 'A rule is written "name": ["text", "more text"].'
    return InvalidGrammar.at(source.place(offset), "invalid-json", message, hint)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def string(self, token: Token) -> Node:
        return Node("string", token.start_pos or 0, token[1:-1])

    def literal(self, token: Token) -> Node:
        return Node("literal", token.start_pos or 0, str(token))

    def member(self, key: Token, value: Node) -> tuple[Node, Node]:
        return self.string(key), value

    def array(self, bracket: Token, *values: Node) -> Node:
        return Node("array", bracket.start_pos or 0, children=values)

    def object(self, brace: Token, *members: tuple[Node, Node]) -> Node:
        return Node("object", brace.start_pos or 0, children=tuple(node for member in members for node in member))


@cache
def _parser() -> Lark:
    return Lark(_NOTATION, parser="lalr", transformer=_Builder())
