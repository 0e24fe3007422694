"""Tiled maps in each form that the editor saves, and an LDtk project, written without any of Bocage's code."""

import base64
import gzip
import json
import zlib

import imagecodecs
import numpy as np

STORAGES = ["csv", "base64", "zlib", "gzip", "zstd"]
_COMPRESSORS = {"base64": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": imagecodecs.zstd_encode}


def _packed(grid, storage):
    return base64.b64encode(_COMPRESSORS[storage](np.asarray(grid, "<u4").tobytes())).decode()


def _chunks(grid):
    """The drawing starts 5 cells left of the origin, and 3 above it."""
    padded = np.pad(grid, ((13, 16), (11, 16)))
    for y in range(0, padded.shape[0] - 15, 16):
        for x in range(0, padded.shape[1] - 15, 16):
            yield {"x": x - 16, "y": y - 16, "width": 16, "height": 16}, padded[y : y + 16, x : x + 16]


def _storage(storage):
    if storage in ("csv", "xml"):
        return {"encoding": "csv"} if storage == "csv" else {}
    return {"encoding": "base64"} | ({} if storage == "base64" else {"compression": storage})


def _attributes(fields):
    return " ".join(f'{name}="{value}"' for name, value in fields.items())


def tmx(layers, storage="csv", infinite=False, tilesets=((1, "art.tsx"),), more=""):
    def content(grid):
        if storage == "xml":
            return "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in grid.flat)
        return ",\n".join(",".join(map(str, row)) for row in grid) if storage == "csv" else _packed(grid, storage)

    layers = np.asarray(layers)
    size = f'width="{layers.shape[2]}" height="{layers.shape[1]}"'
    text = f'<?xml version="1.0"?>\n<map orientation="orthogonal" {size} tilewidth="8" tileheight="8" '
    text += f'infinite="{infinite:d}">' + "".join(f'<tileset firstgid="{at}" source="{to}"/>' for at, to in tilesets)
    for number, grid in enumerate(layers):
        chunks = (f"<chunk {_attributes(box)}>{content(part)}</chunk>" for box, part in _chunks(grid))
        data = f"<data {_attributes(_storage(storage))}>\n{''.join(chunks) if infinite else content(grid)}\n</data>"
        layer = f'<layer name="L{number}" {size}>{data}</layer>'
        text += f'<group name="G">{layer}</group>' if number == 1 else layer
    return f"{text}{more}</map>"


def tmj(layers, storage="csv", infinite=False, tilesets=((1, "art.tsx"),)):
    def content(grid):
        return {"data": grid.ravel().tolist() if storage == "csv" else _packed(grid, storage)}

    layers, listed = np.asarray(layers), []
    size = {"width": layers.shape[2], "height": layers.shape[1]}
    for number, grid in enumerate(layers):
        data = {"chunks": [box | content(part) for box, part in _chunks(grid)]} if infinite else content(grid)
        layer = {"type": "tilelayer", "name": f"L{number}", **size, **_storage(storage), **data}
        listed.append({"type": "group", "name": "G", "layers": [layer]} if number == 1 else layer)
    header = {"type": "map", "orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "infinite": infinite}
    sets = [{"firstgid": first, "source": source} for first, source in tilesets]
    return json.dumps(header | size | {"tilesets": sets, "layers": listed})


def ldtk(values):
    """The least of a project: an IntGrid layer with a rule that stamps two tiles, under a layer of stacked tiles."""
    rule = {"uid": 5, "size": 1, "pattern": [2], "tileRectsIds": [[0, 4]], "pivotY": 1, "xModulo": 2}
    walls = {
        "uid": 1,
        "intGridValues": [{"value": 1, "identifier": "wall"}],
        "autoRuleGroups": [{"uid": 4, "rules": [rule]}],
    }
    shared = {"__cWid": len(values[0]), "__cHei": len(values), "__gridSize": 8, "__tilesetDefUid": 3}
    stack = [{"px": [8, 8], "t": 0, "f": 1}, {"px": [8, 8], "t": 6, "f": 0}]
    layers = [
        shared | {"__identifier": "Art", "__type": "Tiles", "layerDefUid": 2, "gridTiles": stack},
        shared
        | {"__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 1, "intGridCsv": np.ravel(values).tolist()},
    ]
    defs = {
        "layers": [{"uid": 2}, walls],
        "tilesets": [{"uid": 3, "identifier": "Art", "pxWid": 32, "tileGridSize": 8}],
    }
    return {"jsonVersion": "1.5.3", "defs": defs, "levels": [{"identifier": "One", "layerInstances": layers}]}
