"""A designer's own rooms, from rows of letters or from a Tiled map."""

import re

import numpy as np
from scipy import ndimage

from bocage.core.diagnostics import excerpt
from bocage.dungeons.rooms.footprint import Footprint, Mask
from bocage.formats.editors.maps import UNFLIPPED, EditorMap, MapError
from bocage.formats.editors.tiled_reading import read_tiled
from bocage.language.source import normalise

_LETTERS = {".": ".", "#": "#", "+": "+", "D": "+", " ": " ", "\xa0": " ", "\u202f": " ", "\u2009": " "}
_ROLES = {"floor": ".", "ground": ".", "wall": "#", "door": "+", "doorway": "+", "rock": " "}
_LONGEST_SIDE = 64
_KEY = "`.` is floor, `#` wall, `+` a possible doorway, and a space the rock outside."


def read_template(text: str) -> Footprint:
    """Raises a `MapError` that has the line and the column."""
    text = normalise(text)
    if text.lstrip().startswith(("<", "{")):
        return _footprint(_rows_of(read_tiled(text, _LONGEST_SIDE**2)), "Row")
    return _footprint([row.rstrip() for row in re.split("[\n/]", text.rstrip())], "Line")


def _rows_of(tiled: EditorMap) -> list[str]:
    """A tile is known by its class or its `letter`, or else by its layer's name. Any other is only decoration."""
    letters = np.full(tiled.cells.shape[1:], " ")
    for cells, layer, labels in zip(tiled.cells & UNFLIPPED, tiled.layers, tiled.labels, strict=True):
        for tile in np.unique(cells[cells > 0]).tolist():
            if letter := next(filter(None, map(_letter_for, [*labels.get(tile, ()), layer])), None):
                letters[cells == tile] = letter
    for name, kind, column, row in tiled.objects:
        if "+" in (_letter_for(kind), _letter_for(name)) and 0 <= row < len(letters) and 0 <= column < len(letters[0]):
            letters[row, column] = "+"
    if "." not in letters:
        raise MapError("No tile is floor. Give tiles the classes `floor`, `wall` and `door`, or name their layers so.")
    return ["".join(row) for row in letters]


def _letter_for(label: str) -> str | None:
    return _LETTERS.get(label) or _ROLES.get(label.strip().lower().removesuffix("s"))


def _footprint(rows: list[str], noun: str) -> Footprint:
    def mistake(where: Mask, message: str) -> MapError:
        y, x = np.argwhere(where)[0]
        return MapError(f"{noun} {y + 1}, column {x + 1}: {message}")

    width = max(map(len, rows))
    if max(width, len(rows)) > _LONGEST_SIDE:
        raise MapError(f"It is {width:,} by {len(rows):,} tiles, and a room may be {_LONGEST_SIDE} each way.")
    letters = np.array([[_LETTERS.get(letter, "?") for letter in row.ljust(width)] for row in rows])
    if (unknown := letters == "?").any():
        y, x = np.argwhere(unknown)[0]
        raise mistake(unknown, f"{excerpt(rows[y][x])!r} is not a tile. {_KEY}")
    floor, doorways = letters == ".", letters == "+"
    if not floor.any():
        raise MapError(f"{noun} 1: It has no floor. {_KEY}")
    parts = ndimage.label(floor)[0]
    if (parts > 1).any():
        raise mistake(parts > 1, "This floor is cut off from the rest. Moves are in four directions.")
    if not doorways.any():
        raise mistake(letters != " ", "It has no doorway. Put `+` in the outer wall, wherever a door may be.")

    (top, left), (bottom, right) = np.argwhere(floor).min(axis=0), np.argwhere(floor).max(axis=0) + 1
    walls = np.argwhere((letters == "#") & ndimage.binary_fill_holes(floor))[:, ::-1] - (left, top)
    marked = {(int(x - left), int(y - top)) for y, x in np.argwhere(doorways)}
    footprint = Footprint(floor[top:bottom, left:right], marked=marked, walls=walls.astype(np.int32))
    for doorway in footprint.doorways:
        doorways[doorway.y + top, doorway.x + left] = False
    if doorways.any():
        raise mistake(doorways, "A doorway needs floor on one side, wall at both hands, and a straight way out.")
    return footprint
