"""Writes a grid of tiles as a map for the Tiled editor, in its JSON form (TMJ) or its XML form (TMX)."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import orjson
from numpy.typing import NDArray

from bocage.formats.xml_text import fit_for_xml
from bocage.geometry.colour import Colour, to_hex

Property = str | int | float | bool
_Fields = dict[str, Any]

_TYPES = {str: "string", int: "int", float: "float", bool: "bool"}


class TiledObject(NamedTuple):
    name: str
    type: str
    box: tuple[int, int, int, int]
    """Its first column and row, and its width and height in tiles."""
    properties: Mapping[str, Property]
    colour: Colour


class TiledMap(NamedTuple):
    cells: NDArray[np.uint8]
    """(rows, columns): each cell's index in `tiles`."""
    tiles: Sequence[tuple[str, str]]
    """Each tile's letter, which becomes a property, and its type."""
    tile_size: int
    name: str
    image: str
    """The file that has the tiles in one row."""
    trail: Sequence[tuple[int, int]] = ()
    """The columns and rows of a polyline, for an object layer."""
    objects: Mapping[str, Sequence[TiledObject]] = {}
    """Further object layers, by name."""
    properties: Mapping[str, Property] = {}


def encode_tmj(tiled: TiledMap) -> bytes:
    width, height = _image_size(tiled)
    tiles = [
        {"id": index, "type": kind, "properties": [{"name": "letter", "type": "string", "value": letter}]}
        for index, (letter, kind) in enumerate(tiled.tiles)
    ]
    tileset = _tileset(tiled) | {"image": tiled.image, "imagewidth": width, "imageheight": height, "tiles": tiles}
    shown = {"x": 0, "y": 0, "opacity": 1, "visible": True}
    layers = [_tile_layer(tiled) | shown | {"type": "tilelayer", "data": _gids(tiled).ravel().tolist()}]
    for layer, objects in _object_layers(tiled):
        listed = [own | {"rotation": 0, "visible": True, "properties": properties} for own, properties in objects]
        layers.append(layer | shown | {"type": "objectgroup", "draworder": "topdown", "objects": listed})
    if tiled.trail:
        line = _TRAIL | {"width": 0, "height": 0, "rotation": 0, "visible": True, "type": ""}
        line["polyline"] = [{"x": x, "y": y} for x, y in _trail_points(tiled)]
        layers.append(_TRAIL_LAYER | shown | {"type": "objectgroup", "draworder": "topdown", "objects": [line]})
    document = _header(tiled) | {"type": "map", "infinite": False, "tilesets": [tileset], "layers": layers}
    return orjson.dumps(document | ({"properties": _properties(tiled.properties)} if tiled.properties else {}))


def encode_tmx(tiled: TiledMap) -> bytes:
    root = Element("map", _as_text(_header(tiled) | {"infinite": 0}))
    _add_properties(root, _properties(tiled.properties))
    tileset = SubElement(root, "tileset", _as_text(_tileset(tiled)))
    width, height = _image_size(tiled)
    SubElement(tileset, "image", source=tiled.image, width=str(width), height=str(height))
    for index, (letter, kind) in enumerate(tiled.tiles):
        properties = SubElement(SubElement(tileset, "tile", id=str(index), type=kind), "properties")
        SubElement(properties, "property", name="letter", value=letter)
    data = SubElement(SubElement(root, "layer", _as_text(_tile_layer(tiled))), "data", encoding="csv")
    data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in _gids(tiled).tolist()) + "\n"
    for layer, objects in _object_layers(tiled):
        group = SubElement(root, "objectgroup", _as_text(layer))
        for own, listed in objects:
            _add_properties(SubElement(group, "object", _as_text(own)), listed)
    if tiled.trail:
        line = SubElement(SubElement(root, "objectgroup", _as_text(_TRAIL_LAYER)), "object", _as_text(_TRAIL))
        SubElement(line, "polyline", points=" ".join(f"{x},{y}" for x, y in _trail_points(tiled)))
    indent(root, " ")
    return bytes(tostring(root, encoding="UTF-8", xml_declaration=True)) + b"\n"


_TRAIL_LAYER: dict[str, Any] = {"id": 2, "name": "solution"}
_TRAIL: dict[str, Any] = {"id": 1, "name": "solution", "x": 0, "y": 0}


def _header(tiled: TiledMap) -> dict[str, Any]:
    return {
        "version": "1.10",
        "tiledversion": "1.10.2",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "width": tiled.cells.shape[1],
        "height": tiled.cells.shape[0],
        "tilewidth": tiled.tile_size,
        "tileheight": tiled.tile_size,
        "nextlayerid": 3 + len(tiled.objects),
        "nextobjectid": 2 + sum(map(len, tiled.objects.values())),
    }


def _tileset(tiled: TiledMap) -> dict[str, Any]:
    tiles, size = len(tiled.tiles), tiled.tile_size
    sizes = {"tilewidth": size, "tileheight": size, "tilecount": tiles, "columns": tiles, "margin": 0, "spacing": 0}
    return {"firstgid": 1, "name": tiled.name, **sizes}


def _tile_layer(tiled: TiledMap) -> dict[str, Any]:
    return {"id": 1, "name": "level", "width": tiled.cells.shape[1], "height": tiled.cells.shape[0]}


def _object_layers(tiled: TiledMap) -> Iterator[tuple[_Fields, list[tuple[_Fields, list[_Fields]]]]]:
    """Each layer's attributes, with those of its objects, and their properties. The ids follow the trail's."""
    ids = count(2)
    for number, (name, objects) in enumerate(tiled.objects.items(), 3):
        listed = []
        for each in objects:
            box = dict(zip(("x", "y", "width", "height"), (side * tiled.tile_size for side in each.box), strict=True))
            listed.append(({"id": next(ids), "name": each.name, "type": each.type} | box, _properties(each.properties)))
        yield {"id": number, "name": name} | ({"color": to_hex(objects[0].colour)} if objects else {}), listed


def _properties(properties: Mapping[str, Property]) -> list[_Fields]:
    """Tiled's whole numbers have 32 bits."""
    values = {
        name: float(value) if type(value) is int and abs(value) >> 31 else value for name, value in properties.items()
    }
    return [{"name": name, "type": _TYPES.get(type(value), "string"), "value": value} for name, value in values.items()]


def _add_properties(owner: Element, properties: list[_Fields]) -> None:
    if properties:
        SubElement(owner, "properties").extend([Element("property", _as_text(each)) for each in properties])


def _gids(tiled: TiledMap) -> NDArray[np.int32]:
    """Tiled keeps 0 for a cell with no tile."""
    return tiled.cells.astype(np.int32) + 1


def _image_size(tiled: TiledMap) -> tuple[int, int]:
    return len(tiled.tiles) * tiled.tile_size, tiled.tile_size


def _trail_points(tiled: TiledMap) -> list[tuple[float, float]]:
    return [((x + 0.5) * tiled.tile_size, (y + 0.5) * tiled.tile_size) for x, y in tiled.trail]


def _as_text(attributes: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: fit_for_xml(str(value).lower() if isinstance(value, bool) else str(value))
        for name, value in attributes.items()
    }
