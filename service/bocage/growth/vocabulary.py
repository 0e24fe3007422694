"""What one kind of growth grammar adds to the language: its calls, its sensors and its settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from bocage.growth.tables import Action
from bocage.language.document import Setting
from bocage.language.parsing.parser import Fragment
from bocage.language.report import Report
from bocage.language.syntax import Kind

Default: TypeAlias = float | Literal["step", "width"]
"""A number, the grammar's step, or the turtle's width."""

STEERING: dict[str, tuple[Action, float]] = {
    "[": (Action.SAVE, 0),
    "]": (Action.RESTORE, 0),
    "+": (Action.TURN, 1),
    "-": (Action.TURN, -1),
    "&": (Action.PITCH, 1),
    "^": (Action.PITCH, -1),
    "\\": (Action.ROLL, 1),
    "/": (Action.ROLL, -1),
    "|": (Action.REVERSE, 0),
    "$": (Action.LEVEL, 0),
    "@v": (Action.LEVEL, 0),
    "!": (Action.WIDTH, 0),
    "'": (Action.COLOUR, 0),
    "%": (Action.CUT, 0),
}
"""The symbols that need no world: what each does, and which way."""


@dataclass(frozen=True)
class WorldCall:
    """A symbol that the world carries out.

    One whose name is a word always has all of its arguments, as the compiler fills in the defaults. One of a single
    character keeps those that it is given, because `F` and `F(1)` match different rules.
    """

    name: str
    parameters: Mapping[str, Default] = field(default_factory=dict)
    """Two at most."""
    draws: bool = False
    """It draws a line forward: tropism bends it, and if it is blocked, what would grow from it is dropped."""
    places: bool = False
    """It makes a grammar functional."""
    data: Any = None
    """Whatever the world needs to know of it, such as a road's class."""
    yields: bool = False
    """A grammar's own rule or declaration of this name wins."""


class Sensor(NamedTuple):
    """A reading of the world, written as a name if it takes no arguments. It takes two at most."""

    name: str
    arity: int = 0


@dataclass(frozen=True)
class Vocabulary:
    kind: Kind
    calls: Sequence[WorldCall]
    """The world knows each by its position here. `F` is among them, and is what `draw:` gives other names to."""
    read_settings: Callable[[Sequence[Setting], Report], Any]
    """Reads those of `settings` that a grammar has. What it returns is the program's `own_settings`."""
    settings: Sequence[str] = ()
    sensors: Sequence[Sensor] = ()
    """The world knows each by its position here."""
    declarations: Mapping[str, Callable[[Fragment], WorldCall]] = field(default_factory=dict)
    """By keyword, reads the rest of a statement that declares a call. That joins `calls`, in place of any namesake."""
    angle: float = 90
    step: float = 1
    width: float = 0.1
    flat: bool = False
    """The world is a map: the turtle cannot pitch or roll, and its width is not used."""
