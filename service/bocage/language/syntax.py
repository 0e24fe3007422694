"""The parsed form of a grammar: what was written, and where, before any name is looked up.

Nothing changes a node once it is made. They are not `frozen` only because that makes them four times as slow to make.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from bocage.core.diagnostics import Place

Kind = Literal["quest", "tree", "roads", "world", "dungeon"]

Scalar: TypeAlias = str | int | float | bool
TagValue: TypeAlias = Scalar | list[Scalar]


@dataclass(slots=True, unsafe_hash=True)
class Number:
    value: float
    at: Place


@dataclass(slots=True, unsafe_hash=True)
class Name:
    name: str
    at: Place


@dataclass(slots=True, unsafe_hash=True)
class TagOf:
    """`giver.purse`"""

    owner: Name
    tag: str
    at: Place


@dataclass(slots=True, unsafe_hash=True)
class Operation:
    """An operator has one spelling: `and`, `==`, `neg`, `list` for `[a, b]`, and `within` for `x in a..b`."""

    operator: str
    operands: tuple[Expression, ...]
    at: Place
    depth: int = 1


@dataclass(slots=True, unsafe_hash=True)
class Argument:
    name: str | None
    value: Expression


@dataclass(slots=True, unsafe_hash=True)
class Call:
    name: str
    arguments: tuple[Argument, ...]
    at: Place
    depth: int = 1


@dataclass(slots=True, unsafe_hash=True)
class NumberRange:
    low: Expression
    high: Expression
    at: Place
    depth: int = 1


@dataclass(slots=True, unsafe_hash=True)
class QuotedText:
    """Quoted text, or an alternative in Tracery."""

    parts: tuple[TextPart, ...]
    at: Place
    depth: int = 1

    @property
    def literal(self) -> str | None:
        """The text itself, if there is nothing in it to expand."""
        if len(self.parts) == 1:
            return self.parts[0] if isinstance(self.parts[0], str) else None
        fixed = [part for part in self.parts if isinstance(part, str)]
        return "".join(fixed) if len(fixed) == len(self.parts) else None


Expression: TypeAlias = Number | Name | TagOf | Operation | Call | NumberRange | QuotedText


@dataclass(slots=True, unsafe_hash=True)
class Modifier:
    name: str
    arguments: tuple[str, ...] = ()


@dataclass(slots=True, unsafe_hash=True)
class Hole:
    """`{name.modifier}`, or Tracery's `#name.modifier#`."""

    target: Name | Call
    modifiers: tuple[Modifier, ...]
    at: Place


@dataclass(slots=True, unsafe_hash=True)
class Printed:
    """`{= expression}`"""

    expression: Expression


@dataclass(slots=True, unsafe_hash=True)
class Push:
    """Tracery's `[name:a,b]`."""

    name: str
    values: tuple[QuotedText, ...]


@dataclass(slots=True, unsafe_hash=True)
class Pop:
    """Tracery's `[name:POP]`."""

    name: str


@dataclass(slots=True, unsafe_hash=True)
class Unprinted:
    """Tracery's `[#setter#]`."""

    text: QuotedText


TextPart: TypeAlias = str | Hole | Printed | Push | Pop | Unprinted


@dataclass(slots=True, unsafe_hash=True)
class Word:
    """A run of characters, which the file's notation reads as one symbol or as several."""

    text: str
    at: Place


Piece: TypeAlias = Word | QuotedText | Call | NumberRange


@dataclass(slots=True, unsafe_hash=True)
class Alternative:
    pieces: tuple[Piece, ...]
    at: Place
    written: str
    """As it stands in the file, without its weight and tags."""
    weight: Expression | None = None
    tags: dict[str, TagValue] = field(default_factory=dict)
    spaced: bool = False
    """Whether a space separates any two of its pieces."""


@dataclass(slots=True, unsafe_hash=True)
class Head:
    """A rule's left side. Guards written among the parameters are part of `guard`."""

    name: str
    at: Place
    parameters: tuple[str, ...] = ()
    guard: Expression | None = None
    otherwise: bool = False


@dataclass(slots=True, unsafe_hash=True)
class Rule:
    head: Head
    alternatives: tuple[Alternative, ...]


@dataclass(slots=True, unsafe_hash=True)
class Let:
    name: str
    default: Expression
    allowed: Expression | None
    at: Place
    description: str = ""
    whole: bool = False


@dataclass(slots=True, unsafe_hash=True)
class Label:
    """An alternative or a rule, as a pairing's table names it."""

    text: str
    at: Place


@dataclass(slots=True, unsafe_hash=True)
class Pair:
    """A pairing, with one of `by`, `where` and `table`."""

    leader: Name
    follower: Name
    at: Place
    by: tuple[Name, ...] = ()
    where: Expression | None = None
    table: tuple[tuple[tuple[Label, ...], tuple[Label, ...]], ...] = ()
