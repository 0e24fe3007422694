"""A grammar's `let` parameters: their defaults and ranges, and a request's values for them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField, InvalidGrammar
from bocage.language import expressions, syntax
from bocage.language.expressions import Formula, as_number, compile_expression
from bocage.language.report import Report
from bocage.language.source import composed
from bocage.language.syntax import Scalar
from bocage.language.values import comparable, parse_number, plain_number, show


class ParameterInfo(TypedDict):
    """A `let` parameter, with what a control for it needs."""

    name: str
    type: Literal["number", "text", "boolean"]
    default: bool | int | float | str
    min: NotRequired[int | float]
    max: NotRequired[int | float]
    whole: NotRequired[bool]
    choices: NotRequired[list[bool | int | float | str]]
    description: NotRequired[str]


@dataclass(frozen=True)
class _Declared:
    let: syntax.Let
    default: Formula
    bounds: tuple[Formula, Formula] | None
    choices: Formula | None


class ParameterSet:
    """The parameters of one grammar. A default or a range may use the parameters before it."""

    def __init__(self, lets: Iterable[syntax.Let], report: Report, broken: Iterable[str] = ()) -> None:
        self.names = set(broken)
        self._declared: dict[str, _Declared] = {}
        self.defaults: dict[str, Scalar] = {}
        self.described: list[ParameterInfo] = []
        for let in lets:
            with report.recovering():
                self._declare(let)
            self.names.add(let.name)

    def bind(self, given: Mapping[str, Scalar]) -> dict[str, Scalar]:
        """The value of every parameter under a request's `params`."""
        if not given:
            return self.defaults
        given = {composed(name): value for name, value in given.items()}
        for name in given:
            if name not in self._declared:
                known = f"It has {listing(self._declared)}." if self._declared else "It has none."
                message = f"The grammar has no such parameter. {did_you_mean(name, self._declared, known)}"
                raise InvalidField.named(f"params.{name}", message)
        values: dict[str, Scalar] = {}
        for name, declared in self._declared.items():
            info = _describe(declared, values)
            value = _convert(given[name], info) if name in given else info["default"]
            if complaint := _out_of_range(value, info):
                raise InvalidField.named(f"params.{name}", complaint)
            values[name] = value
        return values

    def described_under(self, given: Mapping[str, Scalar]) -> list[ParameterInfo]:
        """With the defaults and ranges that follow from a request's values for the parameters before them."""
        try:
            values = self.bind(given)
        except InvalidField:
            return self.described
        return [_describe(declared, values) for declared in self._declared.values()]

    def _declare(self, let: syntax.Let) -> None:
        if let.name in self._declared:
            if let.at.within:  # The including grammar's own `let` wins.
                return
            message = f"`{let.name}` is already declared, on line {self._declared[let.name].let.at.line}."
            raise InvalidGrammar.at(let.at, "duplicate-parameter", message, "Keep one of the two.")
        declared = _Declared(let, self._compile(let.default), *self._compile_allowed(let))
        try:
            info = _describe(declared, self.defaults)
        except KeyError:  # It uses a parameter whose own mistake has been reported.
            return
        self._declared[let.name] = declared
        self.defaults[let.name] = info["default"]
        self.described.append(info)
        if complaint := _out_of_range(info["default"], info):
            raise InvalidGrammar.at(let.default.at, "bad-default", complaint, "Change the default, or the range.")

    def _compile_allowed(self, let: syntax.Let) -> tuple[tuple[Formula, Formula] | None, Formula | None]:
        match let.allowed:
            case None:
                return None, None
            case syntax.NumberRange(low, high):
                return (self._compile(low), self._compile(high)), None
            case syntax.Operation("list"):
                return None, self._compile(let.allowed)
        hint = 'Write `in 1..20` or `in ["rain", "sun"]`.'
        raise InvalidGrammar.at(let.allowed.at, "syntax", "After `in` comes a range or a list.", hint)

    def _compile(self, node: syntax.Expression) -> Formula:
        def resolve(leaf: syntax.Expression) -> Formula | None:
            if isinstance(leaf, syntax.Name) and leaf.name in self.names:
                return expressions.parameter(leaf.name)
            return None

        if isinstance(node, syntax.Operation) and node.operator == "list" and not node.operands:
            raise InvalidGrammar.at(node.at, "syntax", "This list is empty.", "List the values that are allowed.")
        return compile_expression(node, resolve)


def _describe(declared: _Declared, earlier: Mapping[str, Scalar]) -> ParameterInfo:
    let, default = declared.let, declared.default((), earlier)
    if isinstance(default, tuple):
        hint = 'For a choice, write `let sky = "rain" in ["rain", "sun"]`.'
        raise InvalidGrammar.at(let.default.at, "bad-default", "A default is one value, not a list.", hint)
    info = ParameterInfo(
        name=let.name,
        type="boolean" if isinstance(default, bool) else "text" if isinstance(default, str) else "number",
        default=_plain(default),
    )
    if declared.bounds:
        as_number(default, let.default.at)
        info["min"], info["max"] = (plain_number(as_number(bound((), earlier), let.at)) for bound in declared.bounds)
    if let.whole:
        as_number(default, let.default.at)
        info["whole"] = True
    if declared.choices:
        info["choices"] = [_plain(choice) for choice in declared.choices((), earlier)]
    if let.description:
        info["description"] = let.description
    return info


def _plain(value: Scalar) -> Scalar:
    return plain_number(value) if isinstance(value, float) else value


def _convert(value: Scalar, info: ParameterInfo) -> Scalar:
    """A query string has only text, so text may spell a number or a truth value."""
    if info["type"] == "text":
        return composed(show(value))
    if info["type"] == "boolean":
        if show(value).lower() in ("true", "false", "1", "0"):
            return show(value).lower() in ("true", "1")
    elif (
        not isinstance(value, bool) and (number := parse_number(value) if isinstance(value, str) else value) is not None
    ):
        return _plain(number)
    if "choices" in info:
        return value
    wanted = "true or false" if info["type"] == "boolean" else "a finite number"
    raise InvalidField.named(f"params.{info['name']}", f"It must be {wanted}, and is `{excerpt(show(value))}`.")


def _out_of_range(value: Scalar, info: ParameterInfo) -> str | None:
    shown = f"`{info['name']}` is {excerpt(show(value))}"
    number = comparable(value)
    if "choices" in info and number not in map(comparable, info["choices"]):
        return f"{shown}, and must be one of {listing(map(show, info['choices']), most=20)}."
    if "whole" in info and (isinstance(number, str) or number % 1):
        return f"{shown}, and must be a whole number."
    if "min" in info and (isinstance(number, str) or not info["min"] <= number <= info["max"]):
        return f"{shown}, and must be from {show(info['min'])} to {show(info['max'])}."
    return None
