"""Writes a grid of tiles as a map for the Tiled editor, in its JSON form (TMJ) or its XML form (TMX)."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import orjson
from numpy.typing import NDArray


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


def encode_tmj(tiled: TiledMap) -> bytes:
    width, height = _image_size(tiled)
    tiles = [
        {"id": index, "type": kind, "properties": [{"name": "letter", "type": "string", "value": letter}]}
        for index, (letter, kind) in enumerate(tiled.tiles)
    ]
    tileset = _tileset(tiled) | {"image": tiled.image, "imagewidth": width, "imageheight": height, "tiles": tiles}
    shown = {"x": 0, "y": 0, "opacity": 1, "visible": True}
    layers = [_tile_layer(tiled) | shown | {"type": "tilelayer", "data": _gids(tiled).ravel().tolist()}]
    if tiled.trail:
        line = _TRAIL | {"width": 0, "height": 0, "rotation": 0, "visible": True, "type": ""}
        line["polyline"] = [{"x": x, "y": y} for x, y in _trail_points(tiled)]
        layers.append(_TRAIL_LAYER | shown | {"type": "objectgroup", "draworder": "topdown", "objects": [line]})
    return orjson.dumps(_header(tiled) | {"type": "map", "infinite": False, "tilesets": [tileset], "layers": layers})


def encode_tmx(tiled: TiledMap) -> bytes:
    root = Element("map", _as_text(_header(tiled) | {"infinite": 0}))
    tileset = SubElement(root, "tileset", _as_text(_tileset(tiled)))
    width, height = _image_size(tiled)
    SubElement(tileset, "image", source=tiled.image, width=str(width), height=str(height))
    for index, (letter, kind) in enumerate(tiled.tiles):
        properties = SubElement(SubElement(tileset, "tile", id=str(index), type=kind), "properties")
        SubElement(properties, "property", name="letter", value=letter)
    data = SubElement(SubElement(root, "layer", _as_text(_tile_layer(tiled))), "data", encoding="csv")
    data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in _gids(tiled).tolist()) + "\n"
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
        "nextlayerid": 3,
        "nextobjectid": 2,
    }


def _tileset(tiled: TiledMap) -> dict[str, Any]:
    count, size = len(tiled.tiles), tiled.tile_size
    sizes = {"tilewidth": size, "tileheight": size, "tilecount": count, "columns": count, "margin": 0, "spacing": 0}
    return {"firstgid": 1, "name": tiled.name, **sizes}


def _tile_layer(tiled: TiledMap) -> dict[str, Any]:
    return {"id": 1, "name": "level", "width": tiled.cells.shape[1], "height": tiled.cells.shape[0]}


def _gids(tiled: TiledMap) -> NDArray[np.int32]:
    """Tiled keeps 0 for a cell with no tile."""
    return tiled.cells.astype(np.int32) + 1


def _image_size(tiled: TiledMap) -> tuple[int, int]:
    return len(tiled.tiles) * tiled.tile_size, tiled.tile_size


def _trail_points(tiled: TiledMap) -> list[tuple[float, float]]:
    return [((x + 0.5) * tiled.tile_size, (y + 0.5) * tiled.tile_size) for x, y in tiled.trail]


def _as_text(attributes: Mapping[str, Any]) -> dict[str, str]:
    return {name: str(value) for name, value in attributes.items()}
