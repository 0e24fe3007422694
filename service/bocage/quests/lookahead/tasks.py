"""What an outline is made of: the tasks that are left, the state, and what a task can come to next."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from bocage.language.values import Phrase
from bocage.quests.binding.plans import DrawPlan
from bocage.quests.binding.pools import Option
from bocage.quests.lookahead.survey import BodyDependencies
from bocage.quests.rules.program import CallOp

State: TypeAlias = tuple[Any, ...]
"""The slots, with a `Known` for each pick and a length for each list on Tracery's stack."""


class Known(Phrase):
    """As much of a text as matters. Equal ones are one object, so that its tags count when it is compared."""

    __slots__ = ("finished",)
    finished: bool

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


class Task(NamedTuple):
    """An alternative that has been carried out up to some operation."""

    option: Option
    shape: BodyDependencies
    position: int
    registers: tuple[tuple[int, Any], ...]
    """Those that will still be read."""
    outer_slots: State
    """For an option that opens a scope, the slots to put back."""


class Rest:
    """All that is left to do: a task, and the rest that waits for it. Equal ones are one object."""

    __slots__ = ("floor", "reach", "task", "then", "touches")

    def __init__(self, task: Task | None, then: "Rest | None", floor: int, reach: int, touches: int) -> None:
        self.task = task
        self.then = then or self
        self.floor = floor
        self.reach = reach
        """The slots that its operations can touch."""
        self.touches = touches
        """Those, and the pins that must be met by the end."""


class Finished(NamedTuple):
    value: Any
    state: State


class Branches(NamedTuple):
    """A range, or a read from Tracery's stack. `ways` of its values lead to each task."""

    tasks: Iterable[Task]
    size: int
    """How many tasks there are."""
    ways: int
    steps: int
    state: State


class Descent(NamedTuple):
    """A call that has to be expanded, and the task that waits for it."""

    call: CallOp
    plan: DrawPlan
    arguments: tuple[Any, ...]
    waiting: Task
    state: State


class SelfMention(NamedTuple):
    """A kept rule is mentioned inside its own text, which is a dead end."""

    call: CallOp
