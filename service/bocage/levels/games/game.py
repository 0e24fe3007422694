"""What a game is: two players who take turns, see everything, and leave nothing to chance.

Compiled code sees a game as its `Rules`, through the functions here, which each game implements.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from bocage.core.kernel_random import Word

Rules: TypeAlias = Any
"""A named tuple, of a type that is the game's own."""
Position: TypeAlias = tuple[Word, Word]
"""All that decides how a game can go on, so that it is an exact key."""
Move: TypeAlias = int | Sequence[int]
"""An action as a person writes it."""

NO_ACTION = -1
LOSS, DRAW, WIN = -1, 0, 1
"""The utilities, which are always for the side to move."""


class Hint(NamedTuple):
    """What a position tells a search at once, for move ordering and pruning."""

    action: int
    """The one to try first. `NO_ACTION` where there is none."""
    is_forced: bool
    """Whether it is certain that no other is better."""
    cannot_lose: bool
    cannot_win: bool
    """These are true only where it is certain, with best play."""


def next_action(rules: Rules, position: Position, after: int) -> int:
    """The actions in turn, from `NO_ACTION` and back to it. A game that has none, and is not lost, is drawn."""
    raise NotImplementedError


def result(rules: Rules, position: Position, action: int) -> Position:
    raise NotImplementedError


def is_lost(rules: Rules, position: Position) -> bool:
    """Whether the move that led here won the game."""
    raise NotImplementedError


def hint(rules: Rules, position: Position) -> Hint:
    raise NotImplementedError


def place_of(rules: Rules, position: Position, action: int) -> int:
    """Where an action is made, counted along the rows of the game's `shape`."""
    raise NotImplementedError


class IllegalMove(Exception):
    """Its message says why."""


class Game(ABC):
    """One level, from the position that its DNA shows. The first player is whoever moves there."""

    rules: Rules
    start: Position
    sides: tuple[str, str]
    """The names of the first player and the second."""
    outcome: int | None
    """The utility, if the game is over before it starts."""
    longest: int
    """The most moves that it can last."""
    breadth: int
    """The most actions that a position has."""
    most_positions: int
    shape: tuple[int, int]
    """The rows and columns of places at which moves are made."""

    @abstractmethod
    def moves_of(self, actions: Sequence[int]) -> list[list[int]]: ...

    @abstractmethod
    def actions_of(self, moves: Sequence[Move]) -> Iterator[int]:
        """For moves from the start. Raises `IllegalMove`, but does not look for the end of the game."""

    @abstractmethod
    def genes_at(self, position: Position) -> NDArray[Any]: ...
