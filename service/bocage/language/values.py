"""The values that expressions work on, and how they read as numbers and as text."""

import re
from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any, TypeAlias

from bocage.language.syntax import Scalar, TagValue

Value: TypeAlias = Scalar | tuple[Scalar, ...]

_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,17})(?P<fraction>(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)|[-+]?\.[0-9]+")
LARGEST_WHOLE = 2**53


class Tags:
    """The data on an alternative, and the names that a table or a pin can know it by. Compared by identity."""

    __slots__ = ("_has_lists", "names", "values")

    def __init__(self, values: Mapping[str, TagValue], names: Iterable[str] = ()) -> None:
        self.values = values
        self.names = frozenset(names)
        self._has_lists = list in map(type, values.values())

    def copy(self) -> dict[str, TagValue]:
        """The values, for a caller who may change them."""
        if self._has_lists:
            return {name: [*value] if isinstance(value, list) else value for name, value in self.values.items()}
        return {**self.values}

    def over(self, inner: "Tags") -> "Tags":
        """The tags of an alternative that stands for an inner one, whose own tags win."""
        return Tags({**self.values, **inner.values}, self.names | inner.names)


NO_TAGS = Tags({})


class Phrase(str):
    """Text that remembers its tags and, if it is more than one terminal, its terminals."""

    __slots__ = ("origin", "symbols", "tags")
    origin: Any
    """How it was put together. It is set only where a translation may have to word it again."""
    symbols: list[str] | None
    tags: Tags


def phrase(text: str, tags: Tags = NO_TAGS, symbols: list[str] | None = None) -> Phrase:
    made = Phrase(text)
    made.tags = tags
    made.symbols = symbols
    return made


def tags_of(value: object) -> Tags:
    return value.tags if isinstance(value, Phrase) else NO_TAGS


def symbols_of(text: str) -> list[str]:
    if isinstance(text, Phrase) and text.symbols is not None:
        return text.symbols
    return [str(text)] if text else []


def parse_number(text: str) -> int | float | None:
    """The number that some text spells. `007` is none, so that a code keeps its zeros."""
    found = text[-1:].isdigit() and _NUMBER.fullmatch(text)
    if not found:
        return None
    if found["fraction"] == "":
        return int(text)
    return number if isfinite(number := float(text)) else None


def plain_number(number: float) -> int | float:
    """A whole number as an `int`, so that it is written without a point."""
    return int(number) if abs(number) <= LARGEST_WHOLE and number == int(number) else number


def show(value: Value | TagValue) -> str:
    """A value as it is printed. Twelve digits hide the noise of binary fractions: 0.1 + 0.2 is 0.3."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple | list):
        return ", ".join(map(show, value))
    number = plain_number(value)
    return str(number) if isinstance(number, int) else f"{number:.12g}"


def comparable(value: Scalar) -> Scalar:
    """The form in which two values are equal when a designer would say so: `4`, `4.0` and the terminal 4."""
    if not isinstance(value, str):
        return value
    number = parse_number(value)
    return str(value) if number is None else number


def members(value: Value | TagValue) -> frozenset[Scalar]:
    """The values in a list, or the one value that is not a list."""
    return frozenset(map(comparable, value if isinstance(value, tuple | list) else [value]))
