"""What the engine asks of a world: the place that a grammar builds in, such as the space around a tree.

A world has three parts:

- A `Vocabulary` (see `vocabulary.py`) tells the front end its calls, sensors and settings.
- Its **arrays**, one named tuple, are all that compiled code sees of it. The world's module gives the four functions
  below for that type, as in `implement(world.perform, StreetMap, _lay_road)`, and then has the kernels compiled for it
  with `drivers = compile_drivers(__name__)`.
- A `World` owns the arrays on the Python side, and replaces them with larger ones on demand, since kernels never
  allocate. A function that finds an array full raises `NoRoom`; the engine then calls `make_room`, undoes what was
  placed since the last mark, and tries again with the same random numbers.

The turtle is a `TURTLE` record. It starts on the XY plane with `+` turning left, which suits a map as it is.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

from bocage.growth.tables import Record


class Outcome(IntEnum):
    PLACED = 0
    BLOCKED = 1
    """A functional rewrite fails. A plain grammar drops the line, with the rest of its bracket."""
    ENDED = 2
    """It is placed, but ends on something else, and the rest of its bracket is dropped."""


def perform(arrays: Any, call: int, first: float, second: float, turtle: Record, state: Record) -> Outcome:
    """Carries out one of the vocabulary's calls, and moves the turtle as that call does.

    A missing `first` argument is the grammar's step, and a missing `second` the turtle's width. The world keeps what it
    likes in `turtle.anchor` and `turtle.adrift`. For a turtle that is `severed`, it must move it and place nothing.
    It counts its own steps with `spend(state, steps)`.
    """
    raise NotImplementedError


def sense(arrays: Any, sensor: int, first: float, second: float, turtle: Record) -> float:
    """Reads one of the vocabulary's sensors."""
    raise NotImplementedError


def mark(arrays: Any) -> None:
    """Makes all that is placed final: the undo log may be emptied."""
    raise NotImplementedError


def undo(arrays: Any) -> None:
    """Takes back all that was placed since the last mark, or since the start. Twice is the same as once."""
    raise NotImplementedError


class Drivers(NamedTuple):
    """The engine's kernels, compiled for one type of arrays."""

    choose: Callable[..., None]
    emit: Callable[..., None]
    draw: Callable[..., None]
    grow_tips: Callable[..., None]


class World(Protocol):
    @property
    def drivers(self) -> Drivers: ...

    @property
    def arrays(self) -> Any: ...

    @property
    def size(self) -> int:
        """How many segments are placed."""

    def stand(self, turtle: Record) -> None:
        """Moves the first turtle from the origin, where it heads along +Y, to where growth starts."""

    def reserve(self, segments: int) -> None:
        """Advice that about so many segments will have been placed soon."""

    def make_room(self) -> bool:
        """Enlarges whatever was full, or raises `LimitExceeded`. False ends growth with what is placed so far."""
