"""Writes a 3D Tiles 1.1 `tileset.json` for a grid of chunks, each at several levels of detail."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from bocage.geometry.vectors import Floats


class TileContent(NamedTuple):
    uri: str
    error: float
    """Metres by which it may be out, against the finest."""


class TiledChunk(NamedTuple):
    corners: Floats
    """(2, 3): its least and its greatest x, y and z, with z up."""
    levels: Sequence[TileContent]
    """The finest first."""


def encode_tileset(chunks: Mapping[tuple[int, int], TiledChunk]) -> bytes:
    """A quadtree, so that a viewer need look only at what is in sight."""
    left, bottom = np.min([*chunks], axis=0).tolist()
    tiles = {(i - left, j - bottom): (chunk.corners, _levels(chunk)) for (i, j), chunk in sorted(chunks.items())}
    while len(tiles) > 1:
        groups = defaultdict(list)
        for (i, j), tile in tiles.items():
            groups[i // 2, j // 2].append(tile)
        tiles = {index: _parent(children) for index, children in groups.items()}
    ((corners, root),) = tiles.values()
    whole = {
        "asset": {"version": "1.1"},
        "geometricError": 2 * _diagonal(corners),
        "root": root | {"refine": "REPLACE"},
    }
    return orjson.dumps(whole)


def _levels(chunk: TiledChunk) -> dict[str, Any]:
    tile: dict[str, Any] = {}
    for uri, error in chunk.levels:
        finer = {"children": [tile]} if tile else {}
        tile = {"boundingVolume": _volume(chunk.corners), "geometricError": error, "content": {"uri": uri}, **finer}
    return tile


def _parent(children: list[tuple[Floats, dict[str, Any]]]) -> tuple[Floats, dict[str, Any]]:
    points = np.concatenate([corners for corners, _ in children])
    corners = np.array([points.min(axis=0), points.max(axis=0)])
    own = {"boundingVolume": _volume(corners), "geometricError": _diagonal(corners)}
    return corners, own | {"children": [tile for _, tile in children]}


def _diagonal(corners: Floats) -> float:
    return round(float(np.linalg.norm(corners[1] - corners[0])), 1)


def _volume(corners: Floats) -> dict[str, list[float]]:
    return {"box": np.append(corners.mean(axis=0), np.diag(corners[1] - corners[0]) / 2).tolist()}
