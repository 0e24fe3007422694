"""A compiled growth grammar, and its numbers under a request's parameters."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from bocage.core.diagnostics import Diagnostic, Place
from bocage.core.errors import InvalidGrammar
from bocage.growth.compile.alphabet import Symbol
from bocage.growth.compile.bytecode import STEP_SLOT, Code
from bocage.growth.compile.notation import Notation
from bocage.growth.tables import LARGEST_LENGTH, Tables
from bocage.growth.vocabulary import WorldCall
from bocage.language.expressions import Formula
from bocage.language.parameters import ParameterSet
from bocage.language.syntax import Scalar
from bocage.language.values import show


class NumberSetting(NamedTuple):
    formula: Formula
    at: Place


class BoundProgram(NamedTuple):
    """All that depends on the grammar's parameters."""

    parameters: Mapping[str, Scalar]
    constants: list[float]
    """`NaN` for one that cannot be worked out, which is an error only if a rule comes to use it."""
    iterations: int | None
    angle: float
    step: float
    width: float
    tropism: tuple[float, ...]


@dataclass(frozen=True)
class GrowthProgram:
    tables: Tables
    code: Code
    symbols: list[Symbol]
    item_places: list[Place]
    frame_size: int
    functional: bool
    notation: Notation
    calls: list[WorldCall]
    """The vocabulary's, with those that the grammar declares."""
    parameters: ParameterSet
    numbers: Mapping[str, NumberSetting]
    tropism: tuple[NumberSetting, ...]
    own_settings: Any
    warnings: list[Diagnostic]
    undrawable: list[Diagnostic]
    """Errors that bear only on the turtle, and so leave the derived string as it is."""
    from_a_book: bool

    def bind(self, given: Mapping[str, Scalar], iterations: int | None = None) -> BoundProgram:
        bound = self._bind(given) if given else self._by_default
        return bound if iterations is None else bound._replace(iterations=iterations)

    @cached_property
    def _by_default(self) -> BoundProgram:
        return self._bind({})

    def _bind(self, given: Mapping[str, Scalar]) -> BoundProgram:
        parameters = self.parameters.bind(given)
        constants = [math.nan] * len(self.code.constants)
        for slot, formula in enumerate(self.code.constants):
            with suppress(InvalidGrammar):
                constants[slot] = formula((), parameters)
        numbers = {name: _checked(name, setting, parameters) for name, setting in self.numbers.items()}
        constants[STEP_SLOT] = numbers["step"]
        return BoundProgram(
            parameters,
            constants,
            int(numbers["iterations"]) if "iterations" in numbers else None,
            numbers["angle"],
            numbers["step"],
            numbers["width"],
            tuple(_checked("tropism", setting, parameters) for setting in self.tropism) or (0.0,) * 4,
        )


def _checked(name: str, setting: NumberSetting, parameters: Mapping[str, Scalar]) -> float:
    value = float(setting.formula((), parameters))
    lowest = -LARGEST_LENGTH if name in ("angle", "tropism") else 0
    if name == "iterations" and (value < 0 or not value.is_integer()):
        hint = "It is a whole number, from 0. `round(...)` makes one."
    elif name != "iterations" and not lowest <= value <= LARGEST_LENGTH:
        hint = f"It is from {lowest:,.0f} to {LARGEST_LENGTH:,.0f}."
    else:
        return value
    raise InvalidGrammar.at(setting.at, "bad-setting", f"`{name}` cannot be {show(value)}.", hint)
