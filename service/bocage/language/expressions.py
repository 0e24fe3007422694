"""Compiles an expression to a closure. No text of a user's ever reaches `eval` or a compiler."""

import operator
from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any, TypeAlias

from bocage.core.diagnostics import Place, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.functions import ARITHMETIC, CONSTANTS, FUNCTIONS
from bocage.language.values import NO_TAGS, Phrase, Tags, Value, comparable, members, parse_number, show

Parameters: TypeAlias = Mapping[str, Value]
Formula: TypeAlias = Callable[[Any, Parameters], Any]
"""A function of some registers, which it reads by index, and of the grammar's parameters."""

Resolver: TypeAlias = Callable[[syntax.Expression], Formula | None]
"""Gives the formula for a name, a tag, a range, a call or a text, or None if it knows nothing of it."""

NUMBERS = (int, float)
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def compile_expression(node: syntax.Expression, resolve: Resolver) -> Formula:
    match node:
        case syntax.Number(value):
            return constant(value)
        case syntax.QuotedText() if node.literal is not None:
            return constant(node.literal)
        case syntax.Operation(name, operands):
            return _operation(name, [compile_expression(operand, resolve) for operand in operands], node.at)
    if formula := resolve(node):
        return formula
    match node:
        case syntax.Name(name) if name in CONSTANTS:
            return constant(CONSTANTS[name])
        case syntax.Call(name, arguments):
            check_function_call(node)
            formulas = [compile_expression(argument.value, resolve) for argument in arguments]
            return _choice(*formulas) if name == "if" else _arithmetic(FUNCTIONS[name].apply, formulas, node.at)
        case syntax.Name(name) | syntax.TagOf(syntax.Name(name)):
            raise unknown_name(name, node.at, f'Declare it with `let {name} = ...`, or write "{name}" for the text.')
    what = "A range" if isinstance(node, syntax.NumberRange) else "Text with braces"
    hint = "Draw it in a kept rule, and use that rule's name here."
    raise InvalidGrammar.at(node.at, "not-allowed-here", f"{what} cannot be used here.", hint)


def check_function_call(call: syntax.Call) -> None:
    name = call.name
    if name != "if" and name not in FUNCTIONS:
        hint = "For a random whole number, write a range: `1..6`." if name == "random" else ""
        hint = hint or did_you_mean(name, FUNCTIONS, f"The functions are if, {', '.join(FUNCTIONS)}.")
        raise InvalidGrammar.at(call.at, "unknown-function", f"There is no function `{name}`.", hint)
    fewest, most = (3, 3) if name == "if" else FUNCTIONS[name][1:]
    if not fewest <= len(call.arguments) <= most:
        takes = f"{fewest}" if fewest == most else f"{fewest} to {most}"
        message = f"`{name}` takes {takes} argument{'s' * (most > 1)}, and is given {len(call.arguments)}."
        raise InvalidGrammar.at(call.at, "wrong-arguments", message, "Separate arguments with commas.")
    if named := next((argument for argument in call.arguments if argument.name), None):
        message = f"`{name}` takes no named arguments."
        raise InvalidGrammar.at(named.value.at, "wrong-arguments", message, f"To compare, write `{named.name} == ...`.")


def unknown_name(name: str, at: Place, hint: str) -> InvalidGrammar:
    return InvalidGrammar.at(at, "unknown-name", f"Nothing is named `{excerpt(name)}`.", hint)


def constant(value: Value) -> Formula:
    return lambda registers, parameters: value


def register(index: int) -> Formula:
    return lambda registers, parameters: registers[index]


def parameter(name: str) -> Formula:
    return lambda registers, parameters: parameters[name]


def tag(index: int, node: syntax.TagOf) -> Formula:
    """Reads a tag of the text in a register, or of the `Tags` there."""
    name = node.tag

    def read(registers: Any, parameters: Parameters) -> Value:
        source = registers[index]
        tags = source if type(source) is Tags else source.tags if isinstance(source, Phrase) else NO_TAGS
        value = tags.values.get(name)
        if value is None:
            picked = f" ({listing(sorted(tags.names))})" if tags.names else ""
            message = f"The `{node.owner.name}` that was picked{picked} has no tag `{name}`."
            raise InvalidGrammar.at(node.at, "missing-tag", message, f"Give every alternative `{{{name}: ...}}`.")
        return tuple(value) if isinstance(value, list) else value

    return read


def as_number(value: Value, at: Place) -> float:
    if type(value) is int or type(value) is float:
        return float(value)
    number = parse_number(value) if isinstance(value, str) else value
    if number is None or isinstance(number, tuple):
        what = "a list" if isinstance(value, tuple) else f'the text "{excerpt(show(value))}"'
        hint = 'Arithmetic works on numbers. To join texts, write "{a}{b}".'
        raise InvalidGrammar.at(at, "not-a-number", f"A number is needed here, and this is {what}.", hint)
    return float(number)


def _operation(name: str, operands: list[Formula], at: Place) -> Formula:
    if name in ARITHMETIC:
        return _arithmetic(ARITHMETIC[name], operands, at)
    if name == "list":
        return lambda r, p: tuple(item for operand in operands for item in _items(operand(r, p)))
    left, right = operands[0], operands[-1]
    if ordered := ORDERINGS.get(name):
        return _ordering(ordered, left, right, at)
    if name == "within":
        return lambda r, p: as_number(operands[1](r, p), at) <= as_number(left(r, p), at) <= as_number(right(r, p), at)
    logic: dict[str, Formula] = {
        "not": lambda r, p: not holds(left(r, p)),
        "and": lambda r, p: holds(left(r, p)) and holds(right(r, p)),
        "or": lambda r, p: holds(left(r, p)) or holds(right(r, p)),
        "==": lambda r, p: _equal(left(r, p), right(r, p)),
        "!=": lambda r, p: not _equal(left(r, p), right(r, p)),
    }
    return logic["==" if name == "in" else name]


def _ordering(ordered: Callable[[float, float], bool], left: Formula, right: Formula, at: Place) -> Formula:
    def compare(registers: Any, parameters: Parameters) -> bool:
        first, second = left(registers, parameters), right(registers, parameters)
        if type(first) in NUMBERS and type(second) in NUMBERS:
            return ordered(first, second)
        return ordered(as_number(first, at), as_number(second, at))

    return compare


def _items(value: Value) -> tuple[syntax.Scalar, ...]:
    return value if isinstance(value, tuple) else (value,)


def holds(value: Value) -> bool:
    """Zero, `false`, `no` and empty text are false."""
    return bool(comparable(value)) and value.lower() not in ("no", "false") if isinstance(value, str) else bool(value)


def _equal(left: Value, right: Value) -> bool:
    """A list is equal to any of its values, as it is under `by`."""
    if isinstance(left, tuple) or isinstance(right, tuple):
        return not members(left).isdisjoint(members(right))
    return comparable(left) == comparable(right)


def _choice(condition: Formula, then: Formula, otherwise: Formula) -> Formula:
    return lambda r, p: then(r, p) if holds(condition(r, p)) else otherwise(r, p)


def _arithmetic(apply: Callable[..., float], operands: list[Formula], at: Place) -> Formula:
    def calculate(registers: Any, parameters: Parameters) -> float:
        numbers = [as_number(operand(registers, parameters), at) for operand in operands]
        try:
            if isfinite(result := float(apply(*numbers))):
                return result
        except ZeroDivisionError:
            hint = "Guard against it, as in `if(n == 0, 0, 1 / n)`."
            raise InvalidGrammar.at(at, "division-by-zero", "This divides by zero.", hint) from None
        except (OverflowError, ValueError):
            pass
        message = f"This gives no finite number for {' and '.join(map(show, numbers))}."
        raise InvalidGrammar.at(at, "not-finite", message, "Keep the values in range with `min`, `max` or `clamp`.")

    return calculate
