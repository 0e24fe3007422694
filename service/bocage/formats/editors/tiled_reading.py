"""Reads a Tiled map, in its XML form (TMX) or its JSON form (TMJ).

pytmx and pytiled-parser both open the files that a map names, so neither can be given a stranger's map.
"""

import base64
import zlib
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Annotated, Any
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from bocage.core.diagnostics import excerpt
from bocage.formats.editors.maps import (
    UNFLIPPED,
    EditorMap,
    Layers,
    MapError,
    MapObject,
    Tileset,
    checked,
    parsed_json,
    require_size,
)

_DEEPEST = 32
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_CHUNK_SLACK = 16
"""Chunks overhang what is drawn in them, so they may cover this many times the cells of a level."""
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}

_Size = Annotated[int, Field(ge=0, le=1 << 24)]
_Offset = Annotated[int, Field(ge=-(1 << 24), le=1 << 24)]
_Pixels = Annotated[float, Field(ge=-1e12, le=1e12)]


class _Chunk(BaseModel):
    x: _Offset = 0
    y: _Offset = 0
    width: _Size = 0
    height: _Size = 0
    data: Any = None


class _Object(BaseModel):
    name: str = ""
    type: str = ""
    kind: str = Field(default="", alias="class")
    gid: int = 0
    x: _Pixels = 0
    y: _Pixels = 0
    width: _Pixels = 0
    height: _Pixels = 0


class _Layer(_Chunk):
    type: str
    name: str = ""
    opacity: float = Field(default=1, ge=0, le=1)
    visible: bool = True
    encoding: str = "csv"
    compression: str = ""
    chunks: list[_Chunk] = Field(default=[], fail_fast=True)
    objects: list[_Object] = Field(default=[], fail_fast=True)
    layers: list["_Layer"] = Field(default=[], fail_fast=True)


class _Property(BaseModel):
    name: str
    value: Any = None


class _Tile(BaseModel):
    id: _Size
    type: str = ""
    kind: str = Field(default="", alias="class")
    properties: list[_Property] = Field(default=[], fail_fast=True)


class _Tileset(BaseModel):
    firstgid: int = Field(ge=1, le=UNFLIPPED)
    source: str = ""
    name: str = ""
    tilewidth: _Size = 0
    tileheight: _Size = 0
    margin: _Size = 0
    spacing: _Size = 0
    image: str = ""
    transparentcolor: str = ""
    tiles: list[_Tile] = Field(default=[], fail_fast=True)


class _Map(BaseModel):
    width: _Size
    height: _Size
    tilewidth: int = Field(ge=1, le=1 << 16)
    tileheight: int = Field(ge=1, le=1 << 16)
    orientation: str = "orthogonal"
    infinite: bool = False
    tilesets: list[_Tileset] = Field(default=[], fail_fast=True)
    layers: list[_Layer] = Field(fail_fast=True)


def read_tiled(text: str, most_cells: int) -> EditorMap:
    """Groups are flattened, and an infinite map is cut down to what is drawn. Raises `MapError`."""
    is_xml = text.lstrip().startswith("<")
    tiled = checked(_Map, _as_json(parsed_tmx(text)) if is_xml else parsed_json(text), "Tiled")
    every_layer = [*_flattened(tiled.layers)]
    layers = [layer for layer in every_layer if layer.type == "tilelayer"]
    if not layers:
        raise MapError("The map has no layer of tiles.")
    cells, left, top = (_infinite if tiled.infinite else _finite)(tiled, layers, most_cells)
    labels = dict(_labels(tiled.tilesets))
    return EditorMap(
        cells,
        [layer.name for layer in layers],
        [labels] * len(layers),
        [_tileset(tileset, tiled) for tileset in tiled.tilesets],
        [_placed(thing, tiled, left, top) for layer in every_layer for thing in layer.objects],
        orientation=tiled.orientation,
        cell_size=(tiled.tilewidth, tiled.tileheight),
        opacities=[layer.opacity * layer.visible for layer in layers],
    )


def parsed_tmx(text: str) -> Element:
    if "<!ENTITY" in text:
        raise MapError("A map has no use for an XML entity. Remove it.")
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        line, column = error.position
        line += text[: text.index("<")].count("\n")
        raise MapError(
            f"Line {line:,}, column {column + 1:,}: It is not valid XML: {ErrorString(error.code)}."
        ) from None
    if root.tag != "map":
        found = "a tileset" if root.tag == "tileset" else f"XML that starts with `<{excerpt(root.tag)}>`"
        raise MapError(f"It is {found}, and not a Tiled map.")
    generation = [root]
    for _ in range(_DEEPEST):
        generation = [child for parent in generation for child in parent]
    if generation:
        raise MapError(f"Its elements are nested more than {_DEEPEST} deep.")
    return root


def _as_json(element: Element) -> dict[str, Any]:
    """The parts that we read, as the JSON form has them."""
    fields: dict[str, Any] = {**element.attrib}
    for name, tag in (("tilesets", "tileset"), ("tiles", "tile"), ("objects", "object")):
        fields[name] = [*map(_as_json, element.findall(tag))]
    fields["properties"] = [each.attrib for each in element.findall("properties/property")]
    fields["layers"] = [
        _as_json(each) | {"type": _LAYER_TYPES[each.tag]} for each in element if each.tag in _LAYER_TYPES
    ]
    if (image := element.find("image")) is not None:
        fields |= {"image": image.get("source", ""), "transparentcolor": image.get("trans", "")}
    if (data := element.find("data")) is not None:
        chunks = [chunk.attrib | {"data": _content(chunk)} for chunk in data.findall("chunk")]
        fields |= data.attrib | {"data": _content(data), "chunks": chunks}
    return fields


def _content(data: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in data.findall("tile")] or data.text or ""


def _flattened(layers: Sequence[_Layer]) -> Iterator[_Layer]:
    for layer in layers:
        yield layer
        yield from _flattened(layer.layers)


def _finite(tiled: _Map, layers: Sequence[_Layer], most_cells: int) -> tuple[Layers, int, int]:
    require_size(tiled.width, tiled.height, len(layers), most_cells)
    if not tiled.width * tiled.height:
        raise MapError("The map has no cells.")
    return np.stack([_gids(layer, layer.data, tiled.width, tiled.height) for layer in layers]), 0, 0


def _infinite(tiled: _Map, layers: Sequence[_Layer], most_cells: int) -> tuple[Layers, int, int]:
    """Also gives the column and the row at which the drawing starts."""
    require_size(0, 0, len(layers), most_cells)
    drawn = []
    for number, layer in enumerate(layers):
        if sum(chunk.width * chunk.height for chunk in layer.chunks) > _CHUNK_SLACK * most_cells:
            raise MapError(f"Layer `{excerpt(layer.name)}` has far more than {most_cells:,} cells (`max_cells`).")
        count = 0
        for chunk in layer.chunks:
            gids = _gids(layer, chunk.data, chunk.width, chunk.height)
            rows, columns = gids.nonzero()
            if (count := count + len(rows)) > most_cells:
                raise MapError(f"Layer `{excerpt(layer.name)}` has more than {most_cells:,} cells (`max_cells`).")
            drawn.append(np.stack([np.full(len(rows), number), rows + chunk.y, columns + chunk.x, gids[rows, columns]]))
    if not sum(each.size for each in drawn):
        raise MapError("The map is infinite, and nothing is drawn in it.")
    numbers, rows, columns, gids = np.concatenate(drawn, axis=1)
    left, top = int(columns.min()), int(rows.min())
    width, height = int(columns.max()) - left + 1, int(rows.max()) - top + 1
    require_size(width, height, len(layers), most_cells)
    cells = np.zeros((len(layers), height, width), np.uint32)
    cells[numbers, rows - top, columns - left] = gids
    return cells, left, top


def _gids(layer: _Layer, data: Any, width: int, height: int) -> NDArray[np.uint32]:
    where = f"Layer `{excerpt(layer.name)}`"
    if layer.encoding not in ("csv", "base64") or layer.compression not in ("", "zlib", "gzip", "zstd"):
        storage = excerpt(f"{layer.encoding} {layer.compression}".strip())
        raise MapError(f"{where} is stored as `{storage}`, which Tiled never writes.")
    try:
        if layer.encoding == "base64":
            gids = np.frombuffer(_inflated(base64.b64decode(data), layer.compression, 4 * width * height), "<u4")
        else:
            gids = np.array([*map(int, data.replace(",", " ").split() if isinstance(data, str) else data)], np.uint32)
    except (ValueError, TypeError, OverflowError, zlib.error, imagecodecs.ZstdError):
        raise MapError(f"{where} is damaged: its {layer.compression or layer.encoding} data cannot be read.") from None
    if len(gids) != width * height:
        found = "more" if len(gids) > width * height else f"{len(gids):,}"
        raise MapError(f"{where} needs {width:,} x {height:,} tiles, and has {found}.")
    return gids.reshape(height, width)


def _inflated(data: bytes, compression: str, size: int) -> bytes:
    """At most one tile more than `size` bytes."""
    if compression == "zstd":
        return bytes(imagecodecs.zstd_decode(data, out=size + 4))
    return zlib.decompressobj(_GZIP_OR_ZLIB).decompress(data, size + 4) if compression else data


def _labels(tilesets: Sequence[_Tileset]) -> Iterator[tuple[int, list[str]]]:
    for tileset in tilesets:
        for tile in tileset.tiles:
            letters = [str(each.value) for each in tile.properties if each.name == "letter"]
            yield tileset.firstgid + tile.id, [*filter(None, [*letters, tile.type, tile.kind])]


def _tileset(tileset: _Tileset, tiled: _Map) -> Tileset:
    """One in another file goes by that file's name, wherever it lies and whichever form it has."""
    tile = tileset.tilewidth or tiled.tilewidth, tileset.tileheight or tiled.tileheight
    if tileset.source:
        return Tileset(PureWindowsPath(tileset.source).stem, tileset.firstgid, tile)
    gaps, picture = (tileset.margin, tileset.spacing), PureWindowsPath(tileset.image).stem
    return Tileset(tileset.name, tileset.firstgid, tile, gaps, picture, tileset.transparentcolor.lstrip("#"))


def _placed(thing: _Object, tiled: _Map, left: int, top: int) -> MapObject:
    """An object that shows a tile hangs from its bottom corner, and any other from its top one."""
    x, y = thing.x + thing.width / 2, thing.y + thing.height / (-2 if thing.gid else 2)
    across = tiled.tileheight if tiled.orientation == "isometric" else tiled.tilewidth
    return MapObject(thing.name, thing.type or thing.kind, int(x // across) - left, int(y // tiled.tileheight) - top)
