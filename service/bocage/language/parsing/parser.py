"""Runs the Lark grammar over one part of a statement, and builds its parsed form."""

import re
from contextvars import ContextVar
from functools import cache, reduce
from importlib.resources import files
from math import isfinite
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from bocage.core.diagnostics import Place
from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.parsing import shortcuts
from bocage.language.parsing.fragments import Fragment
from bocage.language.parsing.quoted import datum, quoted_text, unescaped
from bocage.language.parsing.syntax_errors import explain
from bocage.language.syntax import Expression, Scalar, TagValue

__all__ = ["Fragment", "parse", "parse_alternative", "parse_head"]

_STARTS = ["head", "alternative", "let", "pair", "hole", "expression"]
_SPELLINGS = {"&&": "and", "||": "or", "!": "not", "=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_SPELLINGS |= {"**": "^", "×": "*"}
_COMPARISONS = {"==", "!=", "<", "<=", ">", ">=", "in", "within"}

# The builder runs inside the parser, which is shared, so the fragment in hand cannot be an attribute of it.
_fragment: ContextVar[Fragment] = ContextVar("fragment")


def parse_head(fragment: Fragment) -> syntax.Head:
    head: syntax.Head = shortcuts.head(fragment) or parse("head", fragment)
    return head


def parse_alternative(fragment: Fragment) -> syntax.Alternative:
    alternative: syntax.Alternative = shortcuts.alternative(fragment, _parse_hole) or parse("alternative", fragment)
    return alternative


def _parse_hole(fragment: Fragment) -> syntax.TextPart:
    hole: syntax.TextPart = shortcuts.hole(fragment) or parse("hole", fragment)
    return hole


def parse(start: str, fragment: Fragment) -> Any:
    """The parsed form of a fragment, by one of the Lark grammar's start rules."""
    outer = _fragment.set(fragment)
    try:
        return _parser().parse(fragment.masked, start=start)
    except UnexpectedInput as surprise:
        offset, code, message, hint = explain(start, fragment.masked, surprise)
        raise InvalidGrammar.at(fragment.place(offset), code, message, hint) from None
    finally:
        _fragment.reset(outer)


@cache
def _parser() -> Lark:
    notation = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(notation, parser="lalr", start=_STARTS, transformer=_Builder())


def _at(token: Token) -> Place:
    return _fragment.get().place(token.start_pos or 0)


def _depth(at: Place, *children: object) -> int:
    depth = 1 + max((getattr(child, "depth", 0) for child in children), default=0)
    if depth > (bounds := _fragment.get().source.bounds).max_nesting:
        message = f"This expression is more than {bounds.max_nesting} operations deep."
        raise bounds.too_deep(at, message, "Split it over several rules or parameters.")
    return depth


def _operation(operator: str, operands: tuple[Expression, ...], at: Place) -> syntax.Operation:
    return syntax.Operation(operator, operands, at, _depth(at, *operands))


def _number(written: str, at: Place) -> syntax.Number:
    if not isfinite(value := float(written)):
        raise InvalidGrammar.at(at, "not-finite", "This number is too large.", "Numbers go up to about 1e308.")
    return syntax.Number(value, at)


def _bound(written: str, at: Place) -> Expression:
    if written[0] == "-" or written[0].isdecimal():
        return _number(written, at)
    owner, _, tag = written.partition(".")
    return syntax.TagOf(syntax.Name(owner, at), tag, at) if tag else syntax.Name(owner, at)


def _call(name: str, arguments: tuple[syntax.Argument, ...] | None, at: Place) -> syntax.Call:
    return syntax.Call(name, arguments or (), at, _depth(at, *(argument.value for argument in arguments or ())))


def _span(token: Token) -> tuple[int, int]:
    start = token.start_pos or 0
    return start, start + len(token)


def _parameter(written: Expression, position: int) -> tuple[str, Expression | None]:
    """A parameter's name, and the guard that it is short for, if any."""
    match written:
        case syntax.Name(name):
            return name, None
        case syntax.Operation(operator, (syntax.Name(name), *_)) if operator in _COMPARISONS:
            return name, written
        case syntax.Number() | syntax.QuotedText() | syntax.Operation("neg", (syntax.Number(),)):
            unnamed = syntax.Name(f"#{position + 1}", written.at)
            return unnamed.name, _operation("==", (unnamed, written), written.at)
    hint = "Write `name(n)` or `name(n > 0)`. A longer guard goes after a colon: `name(n) : n > 0 and n < 9`."
    raise InvalidGrammar.at(written.at, "bad-parameter", "A parameter starts with its name.", hint)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """Has a method for each rule and alias of the Lark grammar."""

    def head(self, name: Token, written: tuple[Expression, ...] | None, guard: Expression | None) -> syntax.Head:
        parameters = [_parameter(parameter, position) for position, parameter in enumerate(written or ())]
        names = tuple(parameter for parameter, _ in parameters)
        if len(set(names)) < len(names):
            raise InvalidGrammar.at(_at(name), "bad-parameter", "Two parameters have the same name.", "Rename one.")
        otherwise = isinstance(guard, syntax.Name) and guard.name == "else"
        guards = [part for part in (*(short for _, short in parameters), None if otherwise else guard) if part]
        joined = reduce(lambda left, right: _operation("and", (left, right), right.at), guards) if guards else None
        return syntax.Head(str(name), _at(name), names, joined, otherwise)

    def alternative(self, *children: Any) -> syntax.Alternative:
        *pieces, weight, tags, late_weight = children
        fragment = _fragment.get()
        if weight and late_weight:
            raise InvalidGrammar.at(late_weight.at, "syntax", "This alternative has two weights.", "Keep one.")
        symbols = re.split("[:{]", fragment.masked, maxsplit=1)[0].rstrip()
        bare = symbols
        while "(" in bare and (shorter := re.sub(r"\([^()]*\)", "", bare)) != bare and len(bare) < 1000:
            bare = shorter
        spaced = len(pieces) > 1 and len(re.sub(r" ?\.\. ?", "..", re.sub(" +", " ", bare)).split()) > 1
        written = " ".join(fragment.written(0, len(symbols)).split())
        return syntax.Alternative(tuple(pieces), fragment.place(), written, weight or late_weight, tags or {}, spaced)

    def weight(self, expression: Expression) -> Expression:
        return expression

    def word(self, token: Token) -> syntax.Word:
        return syntax.Word(str(token), _at(token))

    def text(self, quoted: Token) -> syntax.QuotedText:
        return quoted_text(_fragment.get(), *_span(quoted), _parse_hole)

    def symbol_call(self, callee: Token, arguments: tuple[syntax.Argument, ...] | None) -> syntax.Call:
        return _call(callee[:-1], arguments, _at(callee))

    def range_from(self, low: Token, high: Expression) -> syntax.NumberRange:
        return self.range(_bound(low.rstrip(" ."), _at(low)), low, high)

    def range(self, low: Expression, _dots: Token, high: Expression) -> syntax.NumberRange:
        return syntax.NumberRange(low, high, low.at, _depth(low.at, low, high))

    def bound(self, token: Token) -> Expression:
        return _bound(str(token), _at(token))

    def tags(self, *written: tuple[syntax.Label, TagValue] | None) -> dict[str, TagValue]:
        tags: dict[str, TagValue] = {}
        for name, value in filter(None, written):
            if name.text in tags:
                hint = f"For several values, write a list: `{name.text}: [a, b]`."
                raise InvalidGrammar.at(name.at, "duplicate-tag", f"The tag `{name.text}` is given twice.", hint)
            tags[name.text] = value
        return tags

    def data(self, *values: Scalar | None) -> list[Scalar]:
        return [value for value in values if value is not None]

    def datum(self, token: Token) -> Scalar:
        return datum(_fragment.get(), *_span(token))

    def label(self, token: Token) -> syntax.Label:
        text = unescaped(_fragment.get(), *_span(token)) if token.type == "STRING" else " ".join(token.split())
        return syntax.Label(text, _at(token))

    def let(
        self, name: Token, _equals: Token, default: Expression, _in: Token, allowed: Expression | None, whole: Token
    ) -> syntax.Let:
        return syntax.Let(str(name), default, allowed, _at(name), whole=bool(whole))

    def pair_by(self, leader: syntax.Name, follower: syntax.Name, *tags: syntax.Name | Token) -> syntax.Pair:
        by = tuple(tag for tag in tags if isinstance(tag, syntax.Name))
        return syntax.Pair(leader, follower, _fragment.get().place(), by=by)

    def pair_where(self, leader: syntax.Name, follower: syntax.Name, condition: Expression) -> syntax.Pair:
        return syntax.Pair(leader, follower, _fragment.get().place(), where=condition)

    def pair_table(self, leader: syntax.Name, follower: syntax.Name, *rows: Any) -> syntax.Pair:
        return syntax.Pair(leader, follower, _fragment.get().place(), table=rows)

    def hole(self, target: syntax.Name | syntax.Call, *modifiers: syntax.Modifier) -> syntax.Hole:
        return syntax.Hole(target, modifiers, target.at)

    def printed(self, _equals: Token, expression: Expression) -> syntax.Printed:
        return syntax.Printed(expression)

    def modifier(self, name: Token, arguments: Token | None) -> syntax.Modifier:
        if arguments is None:
            return syntax.Modifier(str(name))
        start, end = _span(arguments)
        written = re.findall(r'(?:^|,)(?:\s*["“]([^"”]*)["”]\s*|([^,]*))', _fragment.get().written(start + 1, end - 1))
        return syntax.Modifier(str(name), tuple(quoted or bare for quoted, bare in written))

    def binary(self, left: Expression, operator: Token, right: Expression) -> syntax.Operation:
        if operator == "in" and isinstance(right, syntax.NumberRange):
            return _operation("within", (left, right.low, right.high), _at(operator))
        return _operation(_SPELLINGS.get(operator, str(operator)), (left, right), _at(operator))

    def unary(self, operator: Token, operand: Expression) -> Expression:
        return (
            operand if operator == "+" else _operation("neg" if operator == "-" else "not", (operand,), _at(operator))
        )

    def number(self, token: Token) -> syntax.Number:
        return _number(token, _at(token))

    def name(self, token: Token) -> syntax.Name:
        return syntax.Name(str(token), _at(token))

    def tag_of(self, owner: syntax.Name, tag: Token) -> syntax.TagOf:
        return syntax.TagOf(owner, str(tag), owner.at)

    def call(self, name: Token, arguments: tuple[syntax.Argument, ...] | None) -> syntax.Call:
        return _call(str(name), arguments, _at(name))

    def argument(self, name: Token | None, value: Expression) -> syntax.Argument:
        return syntax.Argument(name[:-1].strip() if name else None, value)

    def list_of(self, bracket: Token, *items: Expression | None) -> syntax.Operation:
        return _operation("list", tuple(filter(None, items)), _at(bracket))

    def arguments(self, *children: Any) -> tuple[Any, ...]:
        return children

    parameters = tag = row = labels = arguments
