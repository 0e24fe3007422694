"""The functions and arithmetic operators of expressions. Angles are in degrees."""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple


class Function(NamedTuple):
    apply: Callable[..., float]
    fewest: int = 1
    most: int = 1


def _round(number: float, digits: float = 0) -> float:
    """Halves go away from zero, as they do at school."""
    scale = math.pow(10, int(digits))
    return math.copysign(math.floor(abs(number) * scale + 0.5), number) / scale


ARITHMETIC: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "^": math.pow,
    "neg": operator.neg,
}

FUNCTIONS = {
    "abs": Function(abs),
    "sign": Function(lambda x: (x > 0) - (x < 0)),
    "floor": Function(math.floor),
    "ceil": Function(math.ceil),
    "round": Function(_round, 1, 2),
    "trunc": Function(math.trunc),
    "min": Function(min, 2, 100),
    "max": Function(max, 2, 100),
    "clamp": Function(lambda x, low, high: min(max(x, low), high), 3, 3),
    "lerp": Function(lambda a, b, t: a + (b - a) * t, 3, 3),
    "sqrt": Function(math.sqrt),
    "pow": Function(math.pow, 2, 2),
    "exp": Function(math.exp),
    "log": Function(math.log),
    "log10": Function(math.log10),
    "hypot": Function(math.hypot, 2, 2),
    "sin": Function(lambda angle: math.sin(math.radians(angle))),
    "cos": Function(lambda angle: math.cos(math.radians(angle))),
    "tan": Function(lambda angle: math.tan(math.radians(angle))),
    "asin": Function(lambda x: math.degrees(math.asin(x))),
    "acos": Function(lambda x: math.degrees(math.acos(x))),
    "atan": Function(lambda x: math.degrees(math.atan(x))),
    "atan2": Function(lambda y, x: math.degrees(math.atan2(y, x)), 2, 2),
}

CONSTANTS: dict[str, bool | float] = {"true": True, "false": False, "pi": math.pi}
