"""A dungeon for other programs: a map with typed objects for Tiled and LDtk, and the mission as a graph."""

import numpy as np
import orjson

from bocage.dungeons.dungeon import Dungeon
from bocage.dungeons.furnish.tiles import LETTERS
from bocage.dungeons.mission.dna import write_dna
from bocage.dungeons.output.records import Record, doors_of, objects_of, rooms_of
from bocage.dungeons.output.symbols import FLAGSTONE, INK, colour_of, key_colours
from bocage.formats.drawing import Drawing, Lines, Paths, Shapes
from bocage.formats.graphml import encode_graphml
from bocage.formats.tiled import Property, TiledMap, TiledObject
from bocage.geometry.colour import Colour, mixed

TILE_COLOURS: list[Colour] = [INK, (124, 112, 98), mixed(FLAGSTONE, INK, 0.06)]

_ROOM, _DOOR = (120, 160, 200), (176, 128, 72)
_JOINTS = [[(0, y), (1, y)] for y in (0.03, 0.53)] + [[(0.25, 0.03), (0.25, 0.5)], [(0.75, 0.53), (0.75, 1)]]


def map_of(dungeon: Dungeon, tile: int, image: str, *, solution: bool = False) -> TiledMap:
    colours = key_colours(dungeon.mission)
    rooms = [
        TiledObject(room["name"], "room", _box(room), _own(room, "args", "id", "kind", "depth"), _ROOM)
        for room in rooms_of(dungeon)
    ]
    doors = [
        TiledObject("", "door", _box(door), _own(door, "", "from", "to", "lock", "one_way", "secret"), colour)
        for door in doors_of(dungeon)
        for colour in [colours.get(door["lock"], _DOOR)]
    ]
    things = [
        TiledObject(thing.name, thing.type, _box(record), _own(record, "tags", "room"), colour_of(thing, colours))
        for thing, record in zip(dungeon.mission.things, objects_of(dungeon), strict=True)
    ]
    tiles, trail = list(zip(LETTERS, ("rock", "wall", "floor"), strict=True)), dungeon.walk.tolist() * solution
    layers, properties = (
        {"rooms": rooms, "doors": doors, "objects": things},
        {"mission": write_dna(dungeon.mission.steps)},
    )
    return TiledMap(dungeon.tiles, tiles, tile, "dungeon", image, trail, layers, properties)


def tileset_of(tile: int) -> Drawing:
    """Rock, wall and floor, in a row."""
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    marks = [Shapes(Paths.of([(np.add(square, (at, 0))) * tile]), colour) for at, colour in enumerate(TILE_COLOURS)]
    joints = Paths.of((np.array(_JOINTS) * (0.94, 1) + (1.03, 0)) * tile)
    edges = Paths.of([np.array([(2.03, 0.97), (2.97, 0.97), (2.97, 0.03)]) * tile])
    lines = [
        Lines(paths, mixed(TILE_COLOURS[at], INK, share), tile / 16)
        for paths, at, share in [(joints, 1, 0.4), (edges, 2, 0.1)]
    ]
    return Drawing(len(TILE_COLOURS) * tile, tile, [*marks, *lines])


def as_graphml(dungeon: Dungeon) -> bytes:
    """An edge runs the way that its door was made."""
    nodes = [_own(room, "args", "kind", "name", "x", "y", "width", "height", "depth") for room in rooms_of(dungeon)]
    for node, room in zip(nodes, dungeon.mission.rooms, strict=True):
        node["things"] = ", ".join(f"{thing.type}:{thing.name}" for thing in room.things)
    for name in {name for node in nodes for name in node}:  # GraphML has one type for each name.
        if len({type(node[name]) for node in nodes if name in node}) > 1:
            for node in (node for node in nodes if name in node):
                node[name] = str(node[name])
    edges = [
        (door["from"], door["to"], _own(door | {"one_way": bool(door["one_way"])}, "", "lock", "one_way", "secret"))
        for door in doors_of(dungeon)
    ]
    return encode_graphml({"mission": write_dna(dungeon.mission.steps)}, nodes, edges, typed=True)


def _box(record: Record) -> tuple[int, int, int, int]:
    return record["x"], record["y"], record.get("width", 1), record.get("height", 1)


def _own(record: Record, extras: str, *names: str) -> dict[str, Property]:
    """These fields, unless they are null, and then the designer's data. One that clashes is marked with its origin."""
    own = {name: record[name] for name in names if record[name] is not None}
    for name, value in record.get(extras, {}).items():
        is_taken = name in names or name == "things"
        own[f"{extras}.{name}" if is_taken else name] = (
            orjson.dumps(value).decode() if isinstance(value, list) else value
        )
    return own
