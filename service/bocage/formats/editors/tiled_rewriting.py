"""Puts a new level into a Tiled map. Its tilesets, layers and properties stay, and its objects go."""

from typing import Any
from xml.etree.ElementTree import SubElement, indent, tostring

from bocage.formats.editors.maps import Layers, parsed_json, written_json
from bocage.formats.editors.tiled_reading import parsed_tmx


def rewrite_tmx(text: str, cells: Layers) -> str:
    """`text` is a map that `read_tiled` has read, with as many layers as `cells`."""
    root = parsed_tmx(text)
    size = {"width": str(cells.shape[2]), "height": str(cells.shape[1])}
    root.attrib |= size | {"infinite": "0"}
    # Its export target would have Tiled save the new level over the example's export.
    for settings in root.findall("editorsettings"):
        root.remove(settings)
    grids, unseen = iter(cells), [*reversed(root)]
    while unseen:
        layer = unseen.pop()
        if layer.tag == "group":
            unseen += reversed(layer)
        elif layer.tag == "objectgroup":
            layer[:] = layer.findall("properties")
        elif layer.tag == "layer":
            layer[:] = layer.findall("properties")
            layer.attrib |= size
            rows = ",\n".join(",".join(map(str, row)) for row in next(grids).tolist())
            SubElement(layer, "data", encoding="csv").text = f"\n{rows}\n"
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def rewrite_tmj(text: str, cells: Layers) -> str:
    tiled: dict[str, Any] = parsed_json(text)
    size = {"width": cells.shape[2], "height": cells.shape[1]}
    tiled |= size | {"infinite": False}
    tiled.pop("editorsettings", None)
    grids, unseen = iter(cells), tiled["layers"][::-1]
    while unseen:
        layer = unseen.pop()
        unseen += layer.get("layers", [])[::-1]
        if layer["type"] == "objectgroup":
            layer["objects"] = []
        elif layer["type"] == "tilelayer":
            for name in ("chunks", "startx", "starty", "encoding", "compression"):
                layer.pop(name, None)
            layer |= size | {"data": next(grids).ravel().tolist()}
    return written_json(tiled)
