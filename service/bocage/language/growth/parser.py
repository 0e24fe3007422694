"""Runs the Lark grammar over one side of a growth rule."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.bounds import Bounds
from bocage.language.growth.syntax import LeftSide, Module, Pattern, RightSide
from bocage.language.parsing.parser import Fragment, parse
from bocage.language.parsing.syntax_errors import explain
from bocage.language.syntax import Expression

_FORMS = {
    "left_side": "A left side is one symbol, as in `A ->`, `A(n) : n > 0 ->`, `A(n) = false ->` or `L < A > R ->`.",
    "right_side": "A right side is symbols, such as `F(2) [ +(30) A ]`, and then perhaps `: weight`. It has no text.",
}
_CLOSERS = {"[": "]", "{": "}"}
_LATE_OUTCOME = re.compile(r"(?<![<>=!])=\s*(true|false)$", re.IGNORECASE)
_ODDS = re.compile(r"(?:(?<= )\( *+(0?\.\d++) *+\)|(?:(?<= )|: *+)(0?\.\d++)(?: *+-)?)$")
"""The last dash is the shaft of a long arrow, as it is copied from a book: `F .33−→`."""
_FRACTION = re.compile(r"(?<!\w)0?\.\d")
ODDS_HINT = "Odds follow a colon at the end of the rule, as in `F -> F[+F] : 0.3`."
_ANY = "*"

_Written = tuple[Token, tuple[int, int] | None]
"""A word or a sign, and the span of its parentheses."""


def parse_right_side(fragment: Fragment) -> RightSide:
    written, weight = _parse("right_side", fragment)
    _check_brackets(written, fragment)
    modules = tuple(_module(one, fragment) for one in written)
    odds = parse("expression", _after_colon(weight, fragment)) if weight else None
    return RightSide(modules, fragment.place(), odds, fragment.masked.partition(":")[0].strip())


def parse_left_side(fragment: Fragment) -> tuple[LeftSide, Expression | None]:
    """The left side, and the odds that some books write there: `F (0.3) ->`, `F .3 ->` or `F : 0.3 ->`."""
    odds = None
    if (found := _ODDS.search(fragment.masked)) and ":" not in fragment.masked[: found.start()]:
        odds = syntax.Number(float(found[1] or found[2]), fragment.place(found.start()))
        fragment = fragment.cut(0, found.start())
    first, before, second, _, right, outcome, condition = _parse("left_side", fragment)
    left, middle = (first, second) if before else ([], first)
    if len(middle) != 1:
        message = "A rule rewrites one symbol." if middle else "This rule has no symbol before its arrow."
        at = fragment.place(middle[1][0].start_pos if middle else 0)
        raise InvalidGrammar.at(at, "syntax", message, _form("left_side", fragment))
    _check_brackets(right or [], fragment)
    guards: list[Expression] = []
    head = LeftSide(
        left=tuple(_patterns(left, fragment, guards)),
        subject=_pattern(middle[0], fragment, guards),
        right=tuple(_patterns(right or [], fragment, guards)),
        fallback=bool(outcome) and outcome.lower().endswith("false"),
    )
    if condition:
        head = _with_condition(head, _after_colon(condition, fragment), guards)
    return replace(head, guard=_all_of(guards, fragment.source.bounds)), odds


def _with_condition(head: LeftSide, condition: Fragment, guards: list[Expression]) -> LeftSide:
    late = _LATE_OUTCOME.search(condition.masked)
    # In `A : ripe = false`, it is the parameter that is false.
    if late and re.search(r"[<>=≤≥≠*][^&|]*$", re.split(r"\b(?:and|or)\b", condition.masked[: late.start()])[-1]):
        head, condition = replace(head, fallback=late[1].lower() == "false"), condition.cut(0, late.start())
    if condition.masked not in (_ANY, "else"):
        guards.append(parse("expression", condition))
    return replace(head, otherwise=condition.masked == "else")


def _all_of(guards: list[Expression], bounds: Bounds) -> Expression | None:
    if len(guards) > bounds.max_nesting:
        message = f"This rule has more than {bounds.max_nesting} guards."
        raise bounds.too_deep(guards[bounds.max_nesting].at, message, "Split it over several rules.")
    joined = None
    for guard in guards:
        joined = syntax.Operation("and", (joined, guard), guard.at) if joined else guard
    return joined


def _patterns(written: list[_Written], fragment: Fragment, guards: list[Expression]) -> Iterator[Pattern]:
    if written != [(_ANY, None)]:
        yield from (_pattern(one, fragment, guards) for one in written)


def _pattern(written: _Written, fragment: Fragment, guards: list[Expression]) -> Pattern:
    name, span = written
    at = fragment.place(name.start_pos or 0)
    if not span:
        return Pattern(str(name), at)
    head: syntax.Head = parse("head", _as_call(fragment, span))
    # A value in place of a parameter is named by its position, which another symbol of the context may share.
    own = {one: f"{one}.{len(guards)}" for one in head.parameters if one.startswith("#")}
    guards += [_renamed(head.guard, own)] if head.guard else []
    return Pattern(str(name), at, tuple(own.get(one, one) for one in head.parameters))


def _renamed(node: Expression, names: dict[str, str]) -> Expression:
    if isinstance(node, syntax.Operation) and names:
        return replace(node, operands=tuple(_renamed(operand, names) for operand in node.operands))
    return replace(node, name=names.get(node.name, node.name)) if isinstance(node, syntax.Name) else node


def _module(written: _Written, fragment: Fragment) -> Module:
    name, span = written
    arguments = parse("expression", _as_call(fragment, span)).arguments if span else ()
    return Module(str(name), fragment.place(name.start_pos or 0), arguments, called=bool(span))


def _as_call(fragment: Fragment, span: tuple[int, int]) -> Fragment:
    """Parentheses with a letter before them, since a sign such as `+` cannot name a call in an expression."""
    return Fragment(fragment.source, fragment.start + span[0] - 1, "F" + fragment.masked[span[0] : span[1]])


def _after_colon(token: Token, fragment: Fragment) -> Fragment:
    return fragment.cut((token.start_pos or 0) + 1)


def _check_brackets(written: list[_Written], fragment: Fragment) -> None:
    """Branches and polygons each pair up, though the one may overlap the other."""
    for opener, closer in _CLOSERS.items():
        opened: list[int] = []
        for token, _ in written:
            if token == opener:
                opened.append(token.start_pos or 0)
            elif token == closer and opened:
                opened.pop()
            elif token == closer:
                at, hint = fragment.place(token.start_pos or 0), f"Take it out, or add `{opener}` before it."
                raise InvalidGrammar.at(at, "unopened-bracket", f"This `{closer}` closes nothing.", hint)
        if opened:
            hint = f"Close it with `{closer}` in the same alternative."
            if fragment.written(len(fragment.masked), len(fragment.masked) + 20).lstrip().startswith("|"):
                hint += " A `|` between spaces starts another; for an about-turn, write it against a symbol."
            message = f"This `{opener}` is never closed."
            raise InvalidGrammar.at(fragment.place(opened[-1]), "unclosed-bracket", message, hint)


def _parse(start: str, fragment: Fragment) -> Any:
    try:
        return _parser().parse(fragment.masked, start=start)
    except UnexpectedInput as surprise:
        # Square brackets and braces are symbols here, and are checked apart.
        offset, code, message, hint = explain("expression", re.sub(r"[][{}]", "F", fragment.masked), surprise)
        if code == "syntax":
            message, hint = _unexpected(fragment.masked, offset), _form(start, fragment)
        raise InvalidGrammar.at(fragment.place(offset), code, message, hint) from None


def _form(start: str, fragment: Fragment) -> str:
    """How a side is written, and where odds go if it seems to have some."""
    return f"{_FORMS[start]} {ODDS_HINT}" if _FRACTION.search(fragment.masked) else _FORMS[start]


def _unexpected(masked: str, offset: int) -> str:
    character = masked[offset : offset + 1]
    if character == "(":
        return "This `(` follows no symbol."
    shown = f"`{character}`" if character.isprintable() else f"The character U+{ord(character):04X}"
    return "Quoted text cannot stand here." if character == '"' else f"{shown} cannot stand here."


@cache
def _parser() -> Lark:
    notation = files(__package__).joinpath("growth.lark").read_text(encoding="utf-8")
    return Lark(notation, parser="lalr", start=list(_FORMS), transformer=_GrowthBuilder())


@v_args(inline=True)
class _GrowthBuilder(Transformer[Token, Any]):
    def arguments(self, *parentheses: Token) -> tuple[int | None, int | None]:
        return parentheses[0].start_pos, parentheses[-1].end_pos

    def modules(self, *written: _Written) -> list[_Written]:
        return list(written)

    def module(self, *children: Any) -> tuple[Any, ...]:
        return children

    left_side = right_side = module
