"""Compiles an expression to a function of many candidates. It means what `language/expressions.py` makes it mean."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from bocage.core.diagnostics import Place, correction, did_you_mean, listing
from bocage.core.errors import InvalidGrammar
from bocage.geometry.vectors import Floats
from bocage.language import expressions, syntax
from bocage.language.functions import CONSTANTS
from bocage.language.values import Value, comparable, members
from bocage.placement.candidates import Candidates

ArrayFormula: TypeAlias = Callable[[Candidates], Floats]
"""A truth value is 1 or 0."""

_TEXTS = ("cover", "settlement")
_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "%": np.mod, "^": np.power}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **_COMPARISONS,
    **_ARITHMETIC,
    "neg": np.negative,
    **{name: getattr(np, name) for name in ("abs", "sign", "floor", "ceil", "trunc", "sqrt", "exp", "log", "log10")},
    "not": np.logical_not,
    "within": lambda x, low, high: (low <= x) & (x <= high),
    "round": lambda x, digits=0: np.copysign(np.floor(abs(x) * (scale := 10.0 ** np.trunc(digits)) + 0.5), x) / scale,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
    "clamp": np.clip,
    "lerp": lambda a, b, t: a + (b - a) * t,
    "pow": np.power,
    "hypot": np.hypot,
    "sin": lambda angle: np.sin(np.radians(angle)),
    "cos": lambda angle: np.cos(np.radians(angle)),
    "tan": lambda angle: np.tan(np.radians(angle)),
    "asin": lambda x: np.degrees(np.arcsin(x)),
    "acos": lambda x: np.degrees(np.arccos(x)),
    "atan": lambda x: np.degrees(np.arctan(x)),
    "atan2": lambda y, x: np.degrees(np.arctan2(y, x)),
}


class FormulaCompiler:
    """For the expressions of one clause. A part that is the same everywhere is left to the language's own compiler."""

    def __init__(self, readable: Collection[str], constants: Mapping[str, Value], arguments: Mapping[str, int]) -> None:
        self._readable, self._constants, self._arguments = readable, constants, arguments
        self.reads: set[str] = set()
        self.tests: list[tuple[str, str, Place]] = []
        self.size = 0
        """Operations, as a measure of the work."""

    def varies(self, node: syntax.Expression) -> bool:
        """Whether it may differ between candidates."""
        return any(name == "noise" or name in self._arguments or self._is_reading(name) for name in _names_in(node))

    def constant(self, node: syntax.Expression) -> Callable[[], Value]:
        """It is worked out only when it is needed, so that `if` can guard a division."""
        formula = expressions.compile_expression(node, self._resolve)
        return lambda: formula((), {})

    def condition(self, node: syntax.Expression) -> ArrayFormula:
        if self.varies(node):
            return self.number(node)
        value = self.constant(node)
        return lambda some: np.full(len(some), float(expressions.holds(value())))

    def number(self, node: syntax.Expression) -> ArrayFormula:
        self.size += 1
        if not self.varies(node):
            value = self.constant(node)
            return lambda some: np.full(len(some), expressions.as_number(value(), node.at))
        match node:
            case syntax.Name(name) if name in self._arguments:
                return lambda some: some.arguments[self._arguments[name]]
            case syntax.Name(name) if self._is_reading(name) and name not in _TEXTS:
                self.reads.add(name)
                return lambda some: some.numbers(name)
            case syntax.Name("noise") | syntax.Call("noise"):
                return self._noise(node)
            case syntax.Call(name, arguments):
                expressions.check_function_call(node)
                return self._operation(name, [argument.value for argument in arguments], node.at)
            case syntax.Operation(name, operands) if name != "list":
                return self._operation(name, list(operands), node.at)
            case syntax.Name(name):
                hint = f'Compare it with some text: `{name} == "..."`.'
                raise InvalidGrammar.at(node.at, "not-a-number", f"`{name}` is text, and a number is needed.", hint)
        hint = "A list or a range can only come after `in`."
        raise InvalidGrammar.at(node.at, "not-a-number", "A number is needed here.", hint)

    def _is_reading(self, name: str) -> bool:
        return name in self._readable and name not in self._constants

    def _resolve(self, leaf: syntax.Expression) -> expressions.Formula | None:
        if not isinstance(leaf, syntax.Name) or (leaf.name in CONSTANTS and leaf.name not in self._constants):
            return None
        if leaf.name in self._constants:
            return expressions.constant(self._constants[leaf.name])
        otherwise = f"This rule can read {listing([*self._readable, 'noise(scale)'], most=20)}, and any `let`."
        known = [*self._readable, *self._constants, *self._arguments]
        raise expressions.unknown_name(leaf.name, leaf.at, did_you_mean(leaf.name, known, otherwise))

    def _operation(self, name: str, operands: list[syntax.Expression], at: Place) -> ArrayFormula:
        if name in ("==", "!=", "in"):
            equal = self._equality(*operands)
            return (lambda some: 1 - equal(some)) if name == "!=" else equal
        if name == "if":
            return _choice(self.condition(operands[0]), *map(self.number, operands[1:]))
        if name in ("and", "or"):
            left, right = map(self.condition, operands)
            either = _choice(left, right, _zeros) if name == "and" else _choice(left, _ones, right)
            return lambda some: (either(some) != 0).astype(float)
        return _arithmetic(name, [*map(self.number, operands)], at)

    def _equality(self, left: syntax.Expression, right: syntax.Expression) -> ArrayFormula:
        if not self.varies(left):
            left, right = right, left
        if self.varies(right):
            first = self.number(left)
            items = right.operands if isinstance(right, syntax.Operation) and right.operator == "list" else [right]
            others = [*map(self.number, items)]
            return lambda some: np.any(first(some) == np.array([other(some) for other in others]), axis=0) * 1.0
        if isinstance(left, syntax.Name) and left.name in _TEXTS and left.name not in self._arguments:
            return self._text_equality(left.name, right)
        number, wanted = self.number(left), self.constant(right)
        return lambda some: np.isin(number(some), [n for n in members(wanted()) if type(n) is not str]).astype(float)

    def _text_equality(self, name: str, other: syntax.Expression) -> ArrayFormula:
        if isinstance(other, syntax.Name) and (word := other.name) not in self._constants:
            raise expressions.unknown_name(word, other.at, correction(f'Write "{word}".', word, f'"{word}"'))
        self.reads.add(name)
        wanted = self.constant(other)
        self.tests += ((name, text, other.at) for text in sorted(map(str, members(wanted()))))
        return lambda some: some.passes(name, lambda text: comparable(text) in members(wanted())).astype(float)

    def _noise(self, node: syntax.Name | syntax.Call) -> ArrayFormula:
        if isinstance(node, syntax.Name) or len(node.arguments) != 1:
            hint = "Write `noise(200)`, for noise that changes over about 200 metres."
            raise InvalidGrammar.at(node.at, "wrong-arguments", "`noise` takes one argument.", hint)
        self.reads |= {"x", "y"}
        scale = self.number(node.arguments[0].value)
        x, y = (_arithmetic("/", [_reading(axis), scale], node.at) for axis in "xy")
        return lambda some: some.noise(x(some), y(some))


def _names_in(node: syntax.Expression) -> Iterator[str]:
    match node:
        case syntax.Name(name):
            yield name
        case syntax.Call(name, arguments):
            yield from [name] if name == "noise" else ()
            yield from (name for argument in arguments for name in _names_in(argument.value))
        case syntax.Operation(_, operands):
            yield from (name for operand in operands for name in _names_in(operand))


def _reading(name: str) -> ArrayFormula:
    return lambda some: some.numbers(name)


def _zeros(some: Candidates) -> Floats:
    return np.zeros(len(some))


def _ones(some: Candidates) -> Floats:
    return np.ones(len(some))


def _choice(condition: ArrayFormula, then: ArrayFormula, otherwise: ArrayFormula) -> ArrayFormula:
    """Each branch sees only the candidates that take it."""

    def choose(some: Candidates) -> Floats:
        holds, values = condition(some) != 0, np.empty(len(some))
        for takes, branch in ((holds, then), (~holds, otherwise)):
            if takes.any():
                values[takes] = branch(some.where(takes))
        return values

    return choose


def _arithmetic(name: str, operands: list[ArrayFormula], at: Place) -> ArrayFormula:
    def calculate(some: Candidates) -> Floats:
        numbers = [operand(some) for operand in operands]
        with np.errstate(all="ignore"):
            result = np.asarray(_OPERATIONS[name](*numbers), float)
        if np.isfinite(result).all():
            return result
        # The language's own arithmetic fails at that candidate too, and has the words for it.
        failed = tuple(syntax.Number(values[np.isfinite(result).argmin()].item(), at) for values in numbers)
        call = syntax.Call(name, tuple(syntax.Argument(None, number) for number in failed), at)
        node = call if name.isalnum() else syntax.Operation(name, failed, at)
        result[~np.isfinite(result)] = expressions.compile_expression(node, lambda _: None)((), {})
        return result

    return calculate
