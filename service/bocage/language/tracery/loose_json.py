"""JSON as people save it, with comments, trailing commas, bare keys and any quotes.

A JSON5 library would not give the offset of every value, which the diagnostics need, and would drop the `\\` of `\\#`.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidGrammar
from bocage.language.report import Report
from bocage.language.source import Source

_NOTATION = r"""
start: OPEN_OBJECT members "}" [REST]
?value: object | array | STRING -> string | LITERAL -> literal
object: OPEN_OBJECT members "}"
members: (member ("," member)* ","?)?
member: (STRING | KEY) ":" value
array: OPEN_ARRAY (value ("," value)* ","?)? "]"
     | STRINGS -> strings

// The usual array, as one token. It means what it would as many, and is read far faster.
STRINGS.2: /\[(?:\s*+"(?:[^"\\\n]++|\\.)*+"\s*+(?:,|(?=\])))++\s*+\](?=\s*+[,}\]])/
OPEN_OBJECT: "{"
OPEN_ARRAY: "["
STRING: /"(?:[^"\\\n]++|\\.)*+"|“(?:[^”\\\n]++|\\.)*+”|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\$]++|\\.|\$(?!\{))*+`/
KEY: /[\w$]+/
LITERAL: /-?\d+(\.\d+)?([eE][-+]?\d+)?|true|false|null/
REST: /(?!\/[\/*])\S[\s\S]*/
%ignore /\s+|\/\/[^\n]*|\/\*(.|\n)*?\*\//
"""
_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|[][{}]|(?P<key>"(?:[^"\\\n]|\\.)*+"?|[“'\w$][\w$]*+[”']?)(?P<colon>\s*+:)?"""
)
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\.")


@dataclass(slots=True)
class JsonValue:
    sort: Literal["object", "array", "string", "literal"]
    offset: int
    written: str = ""
    """A literal, or what stands between a string's quotes."""
    children: tuple["JsonValue", ...] = ()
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
    if escape in ("\\'", "\\`"):
        return escape[1]
    try:
        character: str = json.loads(f'"{escape}"')
    except ValueError:
        return escape  # `\#` is no JSON escape, but it is plain what was meant.
    return "\ufffd" if "\ud800" <= character <= "\udfff" else character


def parse_object(source: Source, start: int = 0, script: Report | None = None) -> JsonValue:
    """With `script`, code may follow the object, and is reported there."""
    try:
        parsed: Any = _parser().parse(" " * start + source.text[start:])
    except UnexpectedInput as surprise:
        raise _explained(source, surprise) from None
    node, rest = parsed
    if rest and not script:
        message = f"`{excerpt(rest.split()[0], 20)}` stands after the grammar's closing `}}`."
        raise InvalidGrammar.at(source.place(rest.start_pos), "invalid-json", message, "Take out one or the other.")
    if rest and script and (code := rest.lstrip("); \n")):
        at, hint = source.place(len(source.text) - len(code)), "Put any rules that it adds into the object."
        script.warn(at, "not-read", "The script's object is the grammar, and this code is not run.", hint)
    assert isinstance(node, JsonValue)
    return node


def outer_keys(text: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """The path of each member of the outer two levels, and where its value starts. No mistake stops it."""
    depth, outer = 0, ""
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if token["colon"] and depth in (1, 2):
            key = token["key"].strip("\"'“”")
            outer = key if depth == 1 else outer
            yield (outer, key)[-depth:], token.end()


def _explained(source: Source, surprise: UnexpectedInput) -> InvalidGrammar:
    offset = surprise.pos_in_stream or 0
    found = source.text[offset : offset + 1]
    if isinstance(surprise, UnexpectedToken) and surprise.token.type == "$END":
        message, hint = "The JSON ends before its brackets are closed.", "Close each `[` and `{`."
    elif found in ('"', "“", "'") and isinstance(surprise, UnexpectedToken):
        message, hint = "A comma or a colon is missing before this text.", 'A quote inside text is written \\".'
    elif found in ('"', "“", "'"):
        message, hint = "This quote is never closed.", "End it on the same line."
    else:
        message, hint = f"`{found}` cannot stand here in JSON.", 'A rule is written "name": ["text", "more text"].'
    return InvalidGrammar.at(source.place(offset), "invalid-json", message, hint)


@v_args(inline=True)
class _JsonBuilder(Transformer[Token, Any]):
    def string(self, token: Token) -> JsonValue:
        return JsonValue("string", token.start_pos or 0, token[1:-1])

    def literal(self, token: Token) -> JsonValue:
        return JsonValue("literal", token.start_pos or 0, str(token))

    def member(self, key: Token, value: JsonValue) -> tuple[JsonValue, JsonValue]:
        return self.string(key) if key.type == "STRING" else self.literal(key), value

    def members(self, *members: tuple[JsonValue, JsonValue]) -> tuple[JsonValue, ...]:
        return tuple(node for member in members for node in member)

    def array(self, bracket: Token, *values: JsonValue) -> JsonValue:
        return JsonValue("array", bracket.start_pos or 0, children=values)

    def strings(self, array: Token) -> JsonValue:
        start = array.start_pos or 0
        values = [JsonValue("string", start + found.start(), found[1]) for found in _STRING.finditer(array)]
        return JsonValue("array", start, children=tuple(values))

    def object(self, brace: Token, members: tuple[JsonValue, ...]) -> JsonValue:
        return JsonValue("object", brace.start_pos or 0, children=members)

    def start(self, brace: Token, members: tuple[JsonValue, ...], rest: Token | None) -> tuple[JsonValue, Token | None]:
        return self.object(brace, members), rest


@cache
def _parser() -> Lark:
    return Lark(_NOTATION, parser="lalr", transformer=_JsonBuilder())
