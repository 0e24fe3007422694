"""The parsed form of a growth grammar."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bocage.core.diagnostics import Place
from bocage.language.dialects.lsystems import Dialect
from bocage.language.document import Document
from bocage.language.parsing.fragments import Fragment
from bocage.language.syntax import Argument, Expression


@dataclass(frozen=True, slots=True)
class Module:
    """A symbol with its arguments. As parsed, `name` may be a run of symbols, of which the last has the arguments."""

    name: str
    at: Place
    arguments: tuple[Argument, ...] = ()
    called: bool = False
    """Whether it has parentheses, even empty ones."""


@dataclass(frozen=True, slots=True)
class Pattern:
    """A symbol on a left side, with the names that it gives to its arguments."""

    name: str
    at: Place
    parameters: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class LeftSide:
    """`left < subject > right : guard`. Guards written among the parameters are part of `guard`."""

    subject: Pattern
    left: tuple[Pattern, ...] = ()
    right: tuple[Pattern, ...] = ()
    guard: Expression | None = None
    otherwise: bool = False
    fallback: bool = False
    """Whether it is marked `= false`."""


@dataclass(frozen=True, slots=True)
class RightSide:
    modules: tuple[Module, ...]
    at: Place
    weight: Expression | None = None
    written: str = ""
    """Its symbols, as they stand in the file."""


@dataclass(frozen=True, slots=True)
class Production:
    head: LeftSide
    alternatives: tuple[RightSide, ...]
    interprets: bool = False
    """Whether its arrow is `~>`."""

    @property
    def modules(self) -> Iterator[Module]:
        return (module for alternative in self.alternatives for module in alternative.modules)


@dataclass
class GrowthDocument(Document):
    dialect: Dialect = "ours"
    productions: list[Production] = field(default_factory=list)
    declarations: list[tuple[str, Fragment]] = field(default_factory=list)
    """Statements that start with a keyword of one kind of grammar: the keyword, and what follows it."""
