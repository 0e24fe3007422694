"""What a designer has drawn already: rows with a letter for the free cells, or a map that leaves them empty."""

import numpy as np

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.levels.files.editor_maps import distinct_cells, format_of, maps_in
from bocage.levels.files.palette import Tiles
from bocage.levels.genomes import not_a_tile
from bocage.levels.learning.inputs.examples import Examples
from bocage.levels.learning.inputs.layered import conformed
from bocage.levels.learning.inputs.text import letters_in, lines_of
from bocage.levels.learning.sampler import FREE


def drawn_in(text: str, free: str, examples: Examples, limits: Limits, field: str) -> Tiles:
    """With no `free` letter, every cell must be a tile."""
    if format_of(text):
        return _drawn_in_map(text, bool(free), examples, limits, field)
    letters, *others = letters_in(lines_of(text, limits, field), field, examples.letters + free)
    if others:
        raise InvalidField.named(field, f"It holds {len(others) + 1:,} levels, and may hold one.")
    is_free, tiles = letters == ord(free or "\0"), examples.tiles_of(letters)
    for row, column in np.argwhere((tiles < 0) & ~is_free)[:1]:
        raise at_cell(field, row, column, not_a_tile(chr(letters[row, column]), examples.letters))
    return np.where(is_free, FREE, tiles).astype(np.int16)


def _drawn_in_map(text: str, may_be_free: bool, examples: Examples, limits: Limits, field: str) -> Tiles:
    if examples.source != ("ldtk" if format_of(text) == "ldtk" else "tiled"):
        raise InvalidField.named(field, "It is a map of another kind than the examples. Send rows of their letters.")
    given, *others = maps_in(text, limits, field)
    if others:
        raise InvalidField.named(field, f"It holds {len(others) + 1:,} levels, and may hold one.")
    cells = conformed(given, examples.layers, examples.blank_map(limits).tilesets, field, "the examples")
    stacks, [grid] = distinct_cells([given._replace(cells=cells)], field)
    known = {tuple(tile.values): at for at, tile in enumerate(examples.palette)}
    tiles = [FREE if may_be_free and not any(stack) else known.get(tuple(stack)) for stack in stacks]
    if None in tiles:
        row, column = np.argwhere(grid == tiles.index(None))[0]
        raise at_cell(field, row, column, "No example has a cell with just these tiles in its layers.")
    return np.array(tiles, np.int16)[grid]


def at_cell(field: str, row: int, column: int, message: str) -> InvalidField:
    """Rows and columns count from 0."""
    refusal = InvalidField.named(field, f"Row {row + 1}, column {column + 1}: {message}")
    refusal.extra |= {"row": int(row) + 1, "column": int(column) + 1}
    return refusal
