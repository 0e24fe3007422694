"""A dungeon as plain data, and as text."""

from string import ascii_lowercase
from typing import Any

import numpy as np

from bocage.dungeons.dungeon import Dungeon
from bocage.dungeons.furnish.tiles import LETTERS
from bocage.dungeons.metrics import danger_of
from bocage.dungeons.mission.dna import write_dna
from bocage.dungeons.mission.graph import SMALL

Record = dict[str, Any]

_MOVES = np.array([[b"?", b"u", b"?"], [b"l", b"?", b"r"], [b"?", b"d", b"?"]])
_ARROWS = {"u": "^", "d": "v", "l": "<", "r": ">"}
_SIGNS = {"start": "@", "exit": "X", "enemy": "e", "boss": "&", "treasure": "$"}
_FOR_KEYS = [letter for letter in ascii_lowercase if letter not in "dekvx"]


def describe(dungeon: Dungeon) -> Record:
    rooms = dungeon.mission.rooms
    return {
        "mission": write_dna(dungeon.mission.steps),
        "tiles": rows_of(dungeon),
        "rooms": rooms_of(dungeon),
        "doors": doors_of(dungeon),
        "objects": objects_of(dungeon),
        "solution": {"moves": as_moves(np.diff(dungeon.walk, axis=0)), "rooms": dungeon.route},
        "metrics": dungeon.metrics() | {"danger": _dangers([danger_of(room) for room in rooms], dungeon.route)},
    }


def rows_of(dungeon: Dungeon) -> list[str]:
    return [row.tobytes().decode() for row in np.frombuffer(LETTERS.encode(), np.uint8)[dungeon.tiles]]


def rooms_of(dungeon: Dungeon) -> list[Record]:
    mission, plan = dungeon.mission, dungeon.plan
    placed = zip(mission.rooms, plan.shapes, plan.corners.tolist(), mission.depths, strict=True)
    return [
        {"id": number, "kind": room.kind, "name": room.name, "x": x, "y": y}
        | {"width": shape.width, "height": shape.height, "depth": depth, "args": _copied(room.args)}
        for number, (room, shape, (x, y), depth) in enumerate(placed)
    ]


def doors_of(dungeon: Dungeon) -> list[Record]:
    placed = zip(dungeon.mission.doors, dungeon.door_places.tolist(), as_moves(dungeon.door_steps), strict=True)
    return [
        {"from": door.source, "to": door.target, "x": x, "y": y}
        | {"lock": door.lock, "one_way": move if door.one_way else None, "secret": door.secret}
        for door, (x, y), move in placed
    ]


def objects_of(dungeon: Dungeon) -> list[Record]:
    return [
        {"type": thing.type, "name": thing.name, "x": x, "y": y, "room": thing.room, "tags": _copied(thing.tags)}
        for thing, (x, y) in zip(dungeon.mission.things, dungeon.thing_places.tolist(), strict=True)
    ]


def as_text(dungeon: Dungeon, *, solution: bool = False) -> str:
    """A named key is a small letter, its own initial if that is free, and its locks are the capital."""
    rows = [list(row) for row in rows_of(dungeon)]
    keys, locks = {SMALL: "K"}, {SMALL: "D"}
    for name in dict.fromkeys(key.name for key in dungeon.mission.keys if key.name != SMALL):
        free = [letter for letter in _FOR_KEYS if letter not in keys.values()] or _FOR_KEYS
        keys[name] = next(letter for letter in [*name.lower(), *free] if letter in free)
        locks[name] = keys[name].upper()
    for x, y in dungeon.walk.tolist() if solution else ():
        rows[y][x] = "·"
    for door in doors_of(dungeon):
        rows[door["y"]][door["x"]] = locks.get(door["lock"]) or _ARROWS.get(door["one_way"], "+?"[door["secret"]])
    for thing in objects_of(dungeon):
        rows[thing["y"]][thing["x"]] = keys[thing["name"]] if thing["type"] == "key" else _SIGNS.get(thing["type"], "*")
    return "".join(f"{''.join(row)}\n" for row in rows)


def as_moves(steps: np.ndarray[Any, Any]) -> str:
    return bytes(_MOVES[steps[:, 1] + 1, steps[:, 0] + 1]).decode()


def _dangers(of_rooms: list[float], route: list[int]) -> list[float]:
    """A room is cleared the first time that it is entered."""
    left = dict(enumerate(of_rooms))
    return [left.pop(room, 0) for room in route]


def _copied(tags: Record) -> Record:
    return {name: [*value] if isinstance(value, list) else value for name, value in tags.items()}
