"""The tiles of layered maps. A tile is all that one cell holds, and it gets a letter, so that a level can be rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count
from string import ascii_letters
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.formats.editors.maps import UNFLIPPED, EditorMap

Tiles: TypeAlias = NDArray[np.int16]
"""(rows, columns), or several of them: each cell's index in a palette."""

_RANGE = re.compile(r"(.*:|)([0-9]{1,9})(?:-|\.\.)([0-9]{1,9})")
_FIRST_IDEOGRAPH = 0x4E00


class PaletteTile(NamedTuple):
    letter: str
    values: Sequence[int] = ()
    """What it has in each layer, from the lowest up. Text has no layers."""
    names: Sequence[Sequence[str]] = ()
    """For each layer, what a request may call that: `30`, `Ground:30`, a class, or a colour."""

    def answers_to(self, key: str) -> bool:
        return key == self.letter or any(is_named(names, key) for names in self.names)


def is_named(names: Sequence[str], key: str) -> bool:
    """`key` may be a range of numbers, as `9-16` and `Ground:9-16` are."""
    if key in names or not (span := _RANGE.fullmatch(key)):
        return key in names
    numbers = (name.removeprefix(span[1]) for name in names if name.startswith(span[1]))
    return any(each.isdecimal() and len(each) < 11 and int(span[2]) <= int(each) <= int(span[3]) for each in numbers)


def indexed(maps: Sequence[EditorMap]) -> tuple[list[Sequence[int]], list[NDArray[np.intp]]]:
    """The different cells of maps that have the same layers, the commonest first; and each map as indices of those."""
    cells = np.concatenate([each.cells.reshape(len(each.cells), -1) for each in maps], axis=1)
    index = np.zeros(cells.shape[1], np.int64)
    for layer in cells:
        _, first, index = np.unique(index << 32 | layer, return_index=True, return_inverse=True)
    order = np.argsort(-np.bincount(index), kind="stable")
    grids = np.split(np.argsort(order)[index], np.cumsum([each.cells[0].size for each in maps[:-1]], dtype=np.int64))
    shapes = (each.cells.shape[1:] for each in maps)
    return cells[:, first[order]].T.tolist(), [grid.reshape(shape) for grid, shape in zip(grids, shapes, strict=True)]


def names_of(values: Sequence[int], source: EditorMap) -> list[list[str]]:
    """A bare number is an IntGrid value where there are any, and not one of LDtk's tiles."""
    names = []
    for layer, value in enumerate(values):
        counts_from_zero = layer in source.from_zero
        number = (value & UNFLIPPED) - counts_from_zero
        bare = [] if counts_from_zero and len(source.from_zero) < len(values) else [str(number)]
        in_layer = [f"{source.layers[layer].rstrip('+')}:{number}"] if source.layers[layer] else []
        names.append([*bare, *in_layer, *source.labels[layer].get(number, ())] if value else [])
    return names if any(values) else [["0"], *names[1:]]


def lettered(stacks: Sequence[Sequence[int]], names: Sequence[Sequence[Sequence[str]]]) -> list[PaletteTile]:
    """A tile keeps a `letter` that its map gives it, as the maps that Bocage writes do."""
    own: dict[str, int] = {}
    for tile, layers in enumerate(names):
        letters = (name for layer in reversed(layers) for name in layer if len(name) == 1 and not name.isdecimal())
        if letter := next(filter(str.isprintable, letters), None):
            own.setdefault(letter, tile)
    kept, spare = {tile: letter for letter, tile in own.items()}, (each for each in _letters() if each not in own)
    return [PaletteTile(kept.get(at) or next(spare), stack, names[at]) for at, stack in enumerate(stacks)]


def _letters() -> Iterator[str]:
    """No digit, which would be taken for a tile's number."""
    others = chain(range(0xC0, 0x180), range(0x410, 0x450), count(_FIRST_IDEOGRAPH))
    return chain(".", ascii_letters, filter(str.isalpha, map(chr, others)))
