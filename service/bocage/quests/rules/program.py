"""The compiled form of a text grammar.

An alternative is a short list of operations. Its registers start as the rule's arguments, each operation adds one
more, and the last is the alternative's text.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, NamedTuple, TypeAlias

from bocage.core.diagnostics import Diagnostic, Place
from bocage.language.expressions import Formula, Parameters
from bocage.language.parameters import ParameterSet
from bocage.language.values import Tags
from bocage.quests.rules.facts import FactPattern
from bocage.quests.rules.templates import Template

DEFAULT_MAX_STEPS = 1000
NO_RULE = -1
"""The rule of the alternative that a derivation starts from."""

Extent = Literal["scope", "global"]
Notation = Literal["letters", "words", "tracery"]


class Need(IntEnum):
    """How much of a value is read."""

    NOTHING = 0
    TAGS = 1
    TEXT = 2


@dataclass(slots=True)
class Reads:
    """What a formula reads."""

    registers: dict[int, Need] = field(default_factory=dict)
    tags: set[str] = field(default_factory=set)
    facts: list[FactPattern] = field(default_factory=list)
    texts: set[int] = field(default_factory=set)
    """The registers whose text is read, other than as the subject of a fact."""

    @property
    def varies(self) -> bool:
        """Whether it reads more than the parameters."""
        return bool(self.registers or self.facts)

    def add(self, register: int, need: Need) -> None:
        self.registers[register] = max(need, self.registers.get(register, Need.NOTHING))


@dataclass(slots=True, eq=False)
class CallOp:
    """Expands a rule."""

    rule: int
    at: Place
    arguments: tuple[int, ...] = ()
    tags_only: bool = False
    """The tags of a kept rule can be read as soon as it is picked, even from inside its own text."""


class Join(NamedTuple):
    """Fixed texts, and the registers that hold others, put together."""

    parts: Sequence[str | int]
    separator: str | None = None
    """With none, they are spaced as words are."""
    is_quoted: bool = False
    """They make one terminal, with nothing between them."""


@dataclass(slots=True, eq=False)
class ComputeOp:
    """Its formula depends on nothing but the parameters and what it `reads`."""

    formula: Formula
    reads: Reads
    makes_text: bool = True
    """Its value is new text, and so has no tags."""
    source: Join | Callable[[Any], str] | None = None
    """What the formula was made from, if that is a join, or a function of the one register that it reads."""


@dataclass(slots=True, eq=False)
class RollOp:
    """Draws a whole number. The formula gives the lowest, and how many there are."""

    span: Formula
    reads: Reads


@dataclass(slots=True, eq=False)
class ActOp:
    """Adds a step to the quest."""

    action: str
    arguments: tuple[tuple[str, int], ...]
    at: Place
    named: tuple[bool, ...]
    """Whether each argument was written with a name."""


@dataclass(slots=True, eq=False)
class PushOp:
    rule: int
    values: tuple[int, ...]


@dataclass(slots=True, eq=False)
class PopOp:
    rule: int


Operation: TypeAlias = CallOp | ComputeOp | RollOp | ActOp | PushOp | PopOp


@dataclass(slots=True, eq=False)
class CompiledAlternative:
    rule: int
    at: Place
    written: str
    tags: Tags
    operations: tuple[Operation, ...] = ()
    constant: str | None = None
    """Its text, if it has no operations."""
    weight: float | Formula = 1.0
    alias: int | None = None
    """The rule whose name is all that it is."""
    template: Template | None = None
    """What it prints, unless that is constant."""

    @property
    def label(self) -> str:
        """What a designer would call it."""
        return self.written if self.constant is None else str(self.constant)

    def calls(self) -> Iterator[CallOp]:
        return (operation for operation in self.operations if isinstance(operation, CallOp))


@dataclass(slots=True, eq=False)
class Clause:
    """The alternatives written after one left side."""

    alternatives: list[CompiledAlternative]
    guard: Formula | None = None
    otherwise: bool = False
    facts_needed: list[list[FactPattern]] = field(default_factory=list)
    """Its guard cannot hold unless one fact of each list is true."""


@dataclass(slots=True, eq=False)
class CompiledRule:
    index: int
    name: str
    at: Place
    arity: int = 0
    positions: dict[str, int] = field(default_factory=dict)
    """Where each parameter stands, by every name that a left side gives it."""
    clauses: list[Clause] = field(default_factory=list)

    consults: list[int] = field(default_factory=list)
    """The kept rules that its guards and weights read. In those formulas' registers, they follow the arguments."""
    controls: Reads = field(default_factory=Reads)
    """What its guards and weights read."""

    keep: Extent | None = None
    distinct: Extent | None = None
    scope: bool = False
    leads: bool = False
    follows: list[Pairing] = field(default_factory=list)
    pushed: int = 0
    """In Tracery, the longest list that is pushed on its stack; 1 if it is only ever popped."""
    implied: bool = False
    """In Tracery, a name with no rule, which prints itself in double parentheses."""

    def alternatives(self) -> Iterator[CompiledAlternative]:
        return (alternative for clause in self.clauses for alternative in clause.alternatives)

    def calls(self) -> Iterator[CallOp]:
        operations = (step for clause in self.clauses for one in clause.alternatives for step in one.operations)
        return (operation for operation in operations if isinstance(operation, CallOp))

    def depends_on(self) -> list[int]:
        """The kept rules that its own guards, weights and pairings read."""
        return [*self.consults, *(pairing.leader for pairing in self.follows)]


class Threshold(NamedTuple):
    """A `where` such as `reward.value <= giver.purse`. Each side can be worked out once, and not once for each pair."""

    ordered: Callable[[float, float], bool]
    of_follower: Formula
    of_leader: Formula


@dataclass(slots=True, eq=False)
class Pairing:
    leader: int
    follower: int
    at: Place
    written: str
    fits: Callable[[Tags, Tags, Parameters], bool]
    tags: frozenset[str] = frozenset()
    """Every tag that it reads."""
    names: frozenset[str] = frozenset()
    """Every name in its table."""
    required: tuple[tuple[int, str], ...] = ()
    """The rules and tags that its `where` reads."""
    threshold: Threshold | None = None


@dataclass(eq=False)
class Program:
    rules: list[CompiledRule]
    by_name: dict[str, CompiledRule]
    parameters: ParameterSet
    notation: Notation
    start: int = 0
    style: str | None = None
    """Of a dungeon's rooms."""
    pairings: list[Pairing] = field(default_factory=list)
    fields: list[int] = field(default_factory=list)
    identity: list[int] = field(default_factory=list)
    reads_facts: bool = False
    warnings: list[Diagnostic] = field(default_factory=list)
