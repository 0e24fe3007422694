"""Tiled and LDtk maps as a problem's own letters, through a legend."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.editors.ldtk_reading import read_ldtk
from bocage.formats.editors.maps import EditorMap, MapError, parsed_json
from bocage.formats.editors.tiled_reading import read_tiled
from bocage.levels.files.palette import Tiles, indexed, is_named, names_of
from bocage.levels.grid.scrollers import START_MARKS
from bocage.levels.problem import Problem, Tile

ANY_OTHER = "*"
"""In a legend, every tile that it does not name."""
MOST_TILES = 4096

_XML = re.compile(r"[\s\ufeff]*+(?:<[?!][^<]*+)*+<(?:map|tileset)\b")
_JSON = re.compile(r'[\s\ufeff]*+\{\s*+"\w++"\s*+:')
_LDTK = re.compile(r'"(?:jsonVersion|layerInstances)"\s*:')
_MOST_KEYS = 1000
_FIRST_SPARE_LETTER = ord("α")

Names = Sequence[Sequence[str]]


def format_of(text: str) -> str | None:
    """`tmx`, `tmj` or `ldtk`, or None for any other text."""
    return "tmx" if _XML.match(text) else ("ldtk" if _LDTK.search(text) else "tmj") if _JSON.match(text) else None


@contextmanager
def blamed_on(field: str) -> Iterator[None]:
    try:
        yield
    except MapError as error:
        raise InvalidField.named(field, str(error)) from None


def maps_in(text: str, limits: Limits, field: str) -> list[EditorMap]:
    text, maps, cells = text.lstrip("\ufeff"), [], 0
    with blamed_on(field):
        is_ldtk = format_of(text) == "ldtk"
        for each in read_ldtk(parsed_json(text), limits.max_cells) if is_ldtk else [read_tiled(text, limits.max_cells)]:
            maps.append(each)
            limits.require("max_genes", cells := cells + each.cells.size, f"The number of cells in `{field}`")
            if each.orientation in ("staggered", "hexagonal"):
                raise MapError("The map is staggered or hexagonal, and only square and isometric grids can be read.")
    return maps


def distinct_cells(maps: Sequence[EditorMap], field: str) -> tuple[list[Sequence[int]], list[Tiles]]:
    stacks, grids = indexed(maps)
    if len(stacks) > MOST_TILES:
        raise InvalidField.named(field, f"It has {len(stacks):,} different tiles, of {MOST_TILES:,} at most.")
    return stacks, [grid.astype(np.int16) for grid in grids]


def tiles_of(kind: type[Problem]) -> Sequence[Tile]:
    """What a map's tiles may stand for. Nothing, unless the problem's DNA is a grid."""
    start = [Tile(START_MARKS[0], "start")] * (kind.name == "platformer")
    return [*kind.tiles, *start] if "height" in kind.options_model.model_fields else ()


def rows_in(source: EditorMap, tiles: Sequence[Tile], legend: Mapping[str, str], field: str) -> list[str]:
    """An object whose class or name has a role stands in its cell."""
    stacks, [grid] = distinct_cells([source], field)
    names, roles = [names_of(stack, source) for stack in stacks], MapLegend(tiles, legend)
    letters = roles.letters(names)
    if None in letters:
        row, column = np.argwhere(grid == letters.index(None))[0] + 1
        raise roles.unknown(names[letters.index(None)], field, f"Row {row}, column {column}: ")
    cells = np.array(letters)[grid]
    for thing in source.objects:
        letter = roles.letter_of([thing.kind, thing.name])
        if letter and 0 <= thing.row < cells.shape[0] and 0 <= thing.column < cells.shape[1]:
            cells[thing.row, thing.column] = letter
    return [*map("".join, cells.tolist())]


def legend_of_letters(legend: Mapping[str, str]) -> dict[str, str]:
    """What a problem needs of a map's legend, once the map is in letters: a letter for each role such as `key:red`."""
    coloured = sorted({role for role in legend.values() if ":" in role})
    return {chr(_FIRST_SPARE_LETTER + at): role for at, role in enumerate(coloured)}


class MapLegend:
    """Its keys are tiles' numbers, ranges of those, or names. A tile that is named after a role needs no key."""

    def __init__(self, tiles: Sequence[Tile], given: Mapping[str, str]) -> None:
        if len(given) > _MOST_KEYS:
            raise InvalidField.named("legend", f"It has {len(given):,} keys, and may have {_MOST_KEYS:,}. Use ranges.")
        self._by_role = {tile.role: tile.letter for tile in tiles}
        self._own = self._by_role | {tile.letter: tile.letter for tile in tiles}
        self._own |= {role: letter for letter, role in legend_of_letters(given).items()}
        for key, role in given.items():
            if role not in self._own:
                hint = did_you_mean(role, self._by_role, f"The roles are {listing(self._by_role, most=30)}.")
                raise InvalidField.named(f"legend.{excerpt(key)}", f"There is no role `{excerpt(role)}`. {hint}")
        self._given = {key: self._own[role] for key, role in given.items()}
        self._ranges = [key for key in given if re.search(r"[-.][0-9]+$", key)]
        self._floor = self._by_role.get("floor") or self._by_role.get("empty")

    def letters(self, tiles: Sequence[Names]) -> list[str | None]:
        """The highest layer that has a role decides. A layer in which nothing has one is decoration."""
        found = [[*map(self.letter_of, layers)] for layers in tiles]
        matters = [any(column) for column in zip(*found, strict=True)]
        letters = []
        for layers, own in zip(tiles, found, strict=True):
            held = [names for names, counts in zip(layers, matters, strict=True) if counts or not any(matters)]
            otherwise = self._given.get("0", self._floor) if all(names in ([], ["0"]) for names in held) else None
            letters.append(next(filter(None, reversed(own)), otherwise or self._given.get(ANY_OTHER)))
        return letters

    def letter_of(self, names: Sequence[str]) -> str | None:
        keys = [
            *(name for name in reversed(names) if name in self._given),
            *(key for key in self._ranges if is_named(names, key)),
        ]
        if keys:
            return self._given[keys[0]]
        words = (word for name in reversed(names) for word in (name.lower(), name.lower().removesuffix("s")))
        return next(filter(None, [*map(self._by_role.get, words), *map(self._own.get, names)]), None)

    def unknown(self, tile: Names, field: str, place: str = "") -> InvalidField:
        name = excerpt(next(names[0] for names in reversed(tile) if names))
        hint = f'Give it one in `legend`, as in `{{"{name}": "{next(iter(self._by_role))}"}}`; `*` is every other tile.'
        roles = listing(self._by_role, most=30)
        return InvalidField.named(field, f"{place}The tile `{name}` has no role. {hint} The roles are {roles}.")
