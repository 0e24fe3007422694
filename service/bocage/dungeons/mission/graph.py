"""Reads steps in order, with a turtle that stands in one room, and builds the graph of rooms and doors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bocage.core.diagnostics import TOP, Place, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidGrammar, NothingFits
from bocage.core.limits import Limits
from bocage.dungeons.mission.steps import STYLES, Argument, Step, no_such_mark
from bocage.language.syntax import TagValue

SMALL = "small"
"""The name of the keys that a door uses up."""
SIZES = ("tiny", "small", "medium", "large", "huge")
SHAPES = (
    *("oblong", "L", "T", "cross", "round", "octagon", "diamond", "apse", "gallery"),
    *("niches", "bastion", "hall", "nave", "cloister", "cave", "cavern"),
)
FOES = ("enemy", "boss")

_MOST_THINGS = 200
_OTHER_NAMES = {"rectangle": "oblong", "square": "oblong", "circle": "round", "pillared": "hall", "big": "large"}


class Thing(NamedTuple):
    type: str
    name: str
    room: int
    tags: dict[str, TagValue]
    at: Place


class Door(NamedTuple):
    source: int
    target: int
    lock: str | None
    one_way: bool
    secret: bool
    at: Place
    """Of the `room` or `link` that made it."""
    lock_at: Place
    one_way_at: Place

    def beyond(self, room: int) -> int:
        return self.source + self.target - room


@dataclass(slots=True)
class Room:
    kind: str
    name: str
    size: str | None
    shape: str | None
    style: str
    args: dict[str, TagValue]
    at: Place
    doors: list[int] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)

    def has(self, type: str) -> bool:
        return any(thing.type == type for thing in self.things)


@dataclass(eq=False)
class Mission:
    """The start is in room 0. Each later room comes with a door to an earlier one, so the graph is connected."""

    steps: Sequence[Step]
    rooms: list[Room] = field(default_factory=list)
    doors: list[Door] = field(default_factory=list)

    @cached_property
    def things(self) -> list[Thing]:
        return [thing for room in self.rooms for thing in room.things]

    @cached_property
    def keys(self) -> list[Thing]:
        return [thing for thing in self.things if thing.type == "key"]

    @cached_property
    def exits(self) -> set[int]:
        return {thing.room for thing in self.things if thing.type == "exit"}

    @cached_property
    def depths(self) -> list[int]:
        """The fewest doors from the start to each room, for a player with every key."""
        depths, reached = {0: 0}, [0]
        for room in reached:
            for door in (self.doors[number] for number in self.rooms[room].doors):
                if (beyond := door.beyond(room)) not in depths and not (door.one_way and door.target == room):
                    depths[beyond] = depths[room] + 1
                    reached.append(beyond)
        return [depths[room] for room in range(len(self.rooms))]

    def label(self, room: int) -> str:
        return f"room {room} (`{excerpt(self.rooms[room].name)}`)"


def mission_of(steps: Sequence[Step], limits: Limits) -> Mission:
    """Raises `InvalidGrammar` for a step that means nothing, and `NothingFits` for one that leads nowhere."""
    turtle = _Turtle(Mission(steps), limits)
    for step in steps:
        turtle.take(step)
    if not turtle.mission.rooms:
        hint = "A dungeon needs actions, at the least `room(kind = hall) exit()`."
        raise InvalidGrammar.at(steps[0].at if steps else TOP, "no-rooms", "The mission has no rooms.", hint)
    for step in turtle.next_door.values():
        message = f"`{step.action}` is for the next door, and no door follows it."
        raise NothingFits.at(step.at, "no-door", message, "Put it before a `room` or a `link`.")
    return turtle.mission


class _Turtle:
    def __init__(self, mission: Mission, limits: Limits) -> None:
        self.mission = mission
        self.next_door: dict[str, Step] = {}
        self._limits = limits
        self._here = 0
        self._marks: dict[str, int] = {}
        self._style = STYLES[0]

    def take(self, step: Step) -> None:
        match step.action:
            case "style":
                self._style = _one_of(step, "name", STYLES) or self._style
            case "room":
                self._add_room(step)
            case "lock" if "lock" in self.next_door:
                message = f"The next door has a lock already, from line {self.next_door['lock'].at.line}."
                raise NothingFits.at(step.at, "two-locks", message, "For two keys, put a small room between two doors.")
            case "lock" | "one_way" | "secret":
                self.next_door[step.action] = step
            case _ if not self.mission.rooms:
                message = f"`{step.action}` comes before the first room."
                raise InvalidGrammar.at(step.at, "no-room-yet", message, "Begin with `room(kind = entrance)`.")
            case "mark":
                self._marks[step.arguments["name"].text] = self._here
            case "back":
                self._here = self._marked(step)
            case "link":
                self._add_door(self._marked(step), step)
            case _:
                self._add_things(step)

    def _add_room(self, step: Step) -> None:
        rooms, kind = self.mission.rooms, step.arguments["kind"]
        if len(rooms) == self._limits.max_rooms:
            raise self._limits.refusal("max_rooms", "The mission has too many rooms.", step.at)
        size, shape = _one_of(step, "size", SIZES), _one_of(step, "shape", SHAPES)
        args = _data(step, kind, ("kind", "name", "size", "shape"))
        rooms.append(Room(kind.text, step.arguments.get("name", kind).text, size, shape, self._style, args, step.at))
        if len(rooms) == 1:
            rooms[0].things.append(Thing("start", "start", 0, {}, step.at))
        else:
            self._add_door(len(rooms) - 1, step)
        self._here = len(rooms) - 1

    def _add_door(self, target: int, step: Step) -> None:
        if target == self._here:
            message = f"This `link` leads from {self.mission.label(target)} to itself."
            raise NothingFits.at(step.at, "self-link", message, "Make a room between the `mark` and the `link`.")
        lock, one_way = self.next_door.get("lock"), self.next_door.get("one_way")
        key, places = lock.arguments["key"].text if lock else None, (step.at, (lock or step).at, (one_way or step).at)
        for room in (self._here, target):
            self.mission.rooms[room].doors.append(len(self.mission.doors))
        self.mission.doors.append(Door(self._here, target, key, bool(one_way), "secret" in self.next_door, *places))
        self.next_door = {}

    def _add_things(self, step: Step) -> None:
        type, named, count = step.action, step.arguments.get("name", Argument(step.action)), 1
        if step.action == "put":
            type, count = step.arguments["type"].text, _count(step)
            named = step.arguments.get("what", step.arguments["type"])
            if type in ("start", "exit", "key"):
                hint = "The first room has the start. Write `exit()` for an exit, and `key(name)` for a key."
                raise InvalidGrammar.at(step.at, "wrong-arguments", f"`put` cannot put a `{type}`.", hint)
            if "what" in step.arguments and "count" not in step.arguments and named.text.isdecimal():
                hint = f"Write `count = {named.text}`. For one thing with that name, add `count = 1`."
                raise InvalidGrammar.at(step.at, "wrong-arguments", f"`{named.text}` stands where a name does.", hint)
        tags = _data(step, named, ("type", "what", "count") if step.action == "put" else ("name",))
        things = self.mission.rooms[self._here].things
        if len(things) + count > _MOST_THINGS:
            made = f"This makes {len(things) + count:,} things in one room, with any start and exit"
            message = f"{made}, and {_MOST_THINGS} is the most."
            raise InvalidGrammar.at(step.at, "too-many-things", message, "Spread them over more rooms.")
        things += [Thing(type, named.text, self._here, tags, step.at)] * count

    def _marked(self, step: Step) -> int:
        if (room := self._marks.get(step.arguments["name"].text)) is None:
            raise no_such_mark(step, self._marks)
        return room


def _data(step: Step, named: Argument, read: Collection[str]) -> dict[str, TagValue]:
    """What is handed on to the game: the tags of what is named, and the arguments that are not read here."""
    return {**named.tags, **{name: given.value for name, given in step.arguments.items() if name not in read}}


def _count(step: Step) -> int:
    given = step.arguments.get("count", Argument("1"))
    if type(count := given.value) is not int or count < 0:
        message = f"`count` is `{excerpt(given.text)}`, and must be a whole number, 0 or more."
        raise InvalidGrammar.at(step.at, "wrong-arguments", message, "Write `count = 2`; in a grammar, also `1..3`.")
    return count


def _one_of(step: Step, name: str, known: Sequence[str]) -> str | None:
    if name not in step.arguments:
        return None
    text = step.arguments[name].text
    if text in known:
        return text
    word = _OTHER_NAMES.get(text.lower(), text).lower()
    if found := next((each for each in known if each.lower() == word), None):
        return found
    noun = step.action if name == "name" else name
    hint = did_you_mean(text, known, f"The {noun}s are {listing(known, most=20)}.")
    raise InvalidGrammar.at(step.at, "wrong-arguments", f"There is no {noun} `{excerpt(text)}`.", str(hint))
