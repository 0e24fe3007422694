"""Draws a map in its own art, from the pictures of its tilesets."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

import numpy as np
from PIL import Image

from bocage.formats.editors.ldtk_reading import FLIPS
from bocage.formats.editors.ldtk_schema import Project
from bocage.formats.editors.maps import (
    FLIPPED_ACROSS,
    FLIPPED_DIAGONALLY,
    FLIPPED_DOWN,
    UNFLIPPED,
    EditorMap,
    MapError,
    Tileset,
)

_FLIPS = {
    FLIPPED_DIAGONALLY: Image.Transpose.TRANSPOSE,
    FLIPPED_ACROSS: Image.Transpose.FLIP_LEFT_RIGHT,
    FLIPPED_DOWN: Image.Transpose.FLIP_TOP_BOTTOM,
}
"""In the order in which Tiled applies them."""


class Atlas:
    """A tileset with its picture."""

    def __init__(self, tileset: Tileset, picture: Image.Image) -> None:
        self._tileset, self._tiles = tileset, dict[tuple[int, float], Image.Image]()
        pixels = np.array(picture.convert("RGBA"))
        with suppress(ValueError):
            pixels[(pixels[..., :3] == [*bytes.fromhex(tileset.transparent)]).all(axis=2)] = 0
        self._picture = Image.fromarray(pixels)
        self._margin, self._spacing = tileset.gaps or _gaps_that_fit(picture.size, tileset.tile)

    def tile(self, value: int, opacity: float) -> Image.Image:
        """`value` counts from 0, and has its flips."""
        if (value, opacity) not in self._tiles:
            (width, height), margin, spacing = self._tileset.tile, self._margin, self._spacing
            columns = max((self._picture.width - margin + spacing) // (width + spacing), 1)
            row, column = divmod(value & UNFLIPPED, columns)
            left, top = margin + column * (width + spacing), margin + row * (height + spacing)
            if left + width > self._picture.width or top + height > self._picture.height:
                raise MapError(f"The picture for the tileset `{self._tileset.name}` is too small to hold its tiles.")
            tile = self._picture.crop((left, top, left + width, top + height))
            for flag, flip in _FLIPS.items():
                tile = tile.transpose(flip) if value & flag else tile
            tile.putalpha(tile.getchannel("A").point(lambda alpha: round(alpha * opacity)))
            self._tiles[value, opacity] = tile
        return self._tiles[value, opacity]


def _gaps_that_fit(picture: tuple[int, int], tile: tuple[int, int]) -> tuple[int, int]:
    """A tileset in another file keeps its margin and spacing there, so the least that fill the picture are taken."""
    for spacing, margin in product(range(5), repeat=2):
        fits = ((side - 2 * margin + spacing) % (size + spacing) == 0 for side, size in zip(picture, tile, strict=True))
        if margin <= spacing and all(fits):
            return margin, spacing
    return 0, 0


def size_of(tiled: EditorMap, rows: int, columns: int) -> tuple[int, int]:
    width, height = tiled.cell_size
    if tiled.orientation == "isometric":
        return (rows + columns) * width // 2, (rows + columns) * height // 2
    return columns * width, rows * height


def draw_tiled(tiled: EditorMap, atlases: Sequence[Atlas]) -> Image.Image:
    """A tile stands on the bottom left corner of its cell."""
    (_, rows, columns), (width, height) = tiled.cells.shape, tiled.cell_size
    canvas, firsts = Image.new("RGBA", size_of(tiled, rows, columns)), [tileset.first for tileset in tiled.tilesets]
    for layer, opacity in zip(tiled.cells, tiled.opacities, strict=True):
        for y, x in np.argwhere(layer).tolist() if opacity else ():
            if (at := bisect_right(firsts, layer.item(y, x) & UNFLIPPED) - 1) >= 0:
                tile = atlases[at].tile(layer.item(y, x) - firsts[at], opacity)
                left, bottom = x * width, (y + 1) * height
                if tiled.orientation == "isometric":
                    left, bottom = (x - y + rows - 1) * width // 2, (x + y + 2) * height // 2
                canvas.alpha_composite(tile, (left, bottom - tile.height))
    return canvas


def draw_ldtk(project: Project, size: tuple[int, int], atlases: dict[str, Atlas]) -> Image.Image:
    """The project's first level. `atlases` go by their tilesets' names."""
    canvas, names = Image.new("RGBA", size), {tileset.uid: tileset.identifier for tileset in project.defs.tilesets}
    for layer in reversed(project.every_level[0].layer_instances or ()):
        if layer.visible and (atlas := atlases.get(names.get(layer.tileset_uid or -1, ""))):
            for placed in (*layer.auto_layer_tiles, *layer.grid_tiles):
                corner = placed.px[0] + layer.offset_x, placed.px[1] + layer.offset_y
                canvas.alpha_composite(atlas.tile(placed.t | FLIPS[placed.f], layer.opacity), corner)
    return canvas
