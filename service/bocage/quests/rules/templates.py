"""What an alternative prints, with its pieces by name, so that a translation can word it again."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bocage.core.diagnostics import Place
from bocage.language import syntax
from bocage.language.values import NO_TAGS, Phrase


class Placeholder(NamedTuple):
    name: str
    register: int | None
    """None for a kept pick of which only the tags are read."""
    modifiers: tuple[syntax.Modifier, ...] = ()


@dataclass(slots=True, eq=False)
class Template:
    """Of a whole alternative, or of a quoted argument in one."""

    rule: int
    at: Place
    symbols: list[list[str | Placeholder]]
    arguments: dict[str, int]
    """The registers of the rule's arguments and the actions', by name."""
    separator: str | None = None
    inner: list["Template"] = field(default_factory=list)
    """Those of its quoted arguments."""
    values: list[syntax.Expression] = field(default_factory=list)
    """Its other arguments and printed expressions, which may come to text of their own."""


@dataclass(slots=True, eq=False)
class Origin:
    """How a text was put together."""

    written: Any
    """Its `Template`, or the alternative whose constant it is."""
    registers: Any
    scope: Any = None
    translation: str | None = None
    is_fixed: bool = False
    """Whether the translation is the same in every derivation."""


def traced(text: str, origin: Origin) -> Phrase:
    made = Phrase(text)
    made.origin = origin
    made.tags, made.symbols = (text.tags, text.symbols) if type(text) is Phrase else (NO_TAGS, None)
    return made
