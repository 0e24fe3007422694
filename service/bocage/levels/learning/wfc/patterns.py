"""The patterns of some examples: which fit together, how common each is, and where in a level it belongs."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bocage.levels.files.palette import Tiles
from bocage.levels.learning.wfc.wave import Bits, Overlaps
from bocage.levels.learning.windows import all_hashes, scrolling_of

Side = Literal["left", "right", "top", "bottom"]
SIDES: tuple[Side, ...] = get_args(Side)
"""In the order of `Overlaps`."""
EDGES: dict[Side, Any] = {"left": np.s_[:, 0], "right": np.s_[:, -1], "top": np.s_[0, :], "bottom": np.s_[-1, :]}

_ELSEWHERE = 0.02
"""The weight that a pattern keeps in a row where no example has it."""


class Patterns:
    """A set of patterns is a row of bits."""

    def __init__(self, examples: Sequence[Tiles], size: int, wrap: bool) -> None:
        self.size, self.scrolling = size, scrolling_of(examples)
        read = [np.pad(example, (0, size - 1), "wrap") for example in examples] if wrap else examples
        windows = [sliding_window_view(example, (size, size)) for example in read]
        _, first, index = np.unique(all_hashes(read, size, size), return_index=True, return_inverse=True)
        self.tiles: Tiles = np.concatenate([each.reshape(-1, size, size) for each in windows])[first]
        """(patterns, size, size)"""
        self.counts = np.bincount(index)
        grids = np.split(index, np.cumsum([each[..., 0, 0].size for each in windows])[:-1])
        self._places = [
            grid.reshape(each.shape[:2])[: len(example) - size + 1, : example.shape[1] - size + 1]
            for grid, each, example in zip(grids, windows, examples, strict=True)
        ]
        """The pattern at each place of each example."""
        self.overlaps = _overlaps(self.tiles)
        self.every = bits_of(np.ones(len(self.tiles), np.bool_))
        self._having: dict[tuple[int, int, int], Bits] = {}

    def at_edge(self, side: Side) -> Bits:
        found = np.concatenate([places[EDGES[side]] for places in self._places])
        return bits_of(np.bincount(found, minlength=len(self.tiles)) > 0)

    def leading_on(self, side: int) -> Bits:
        """Those that some pattern fits beside."""
        return bits_of(np.diff(self.overlaps.first[side ^ 1])[self.overlaps.kind[side]] > 0)

    def having(self, y: int, x: int, tile: int) -> Bits:
        if (y, x, tile) not in self._having:
            self._having[y, x, tile] = bits_of(self.tiles[:, y, x] == tile)
        return self._having[y, x, tile]

    def profile(self, bands: int, axis: int) -> NDArray[np.float64]:
        """(bands, patterns): the weights in each row, or each column. So clouds stay high, and pipes low.

        In a level that scrolls across, a row keeps its height above the ground. Any other example is stretched to fit.
        """
        weights = np.tile(_ELSEWHERE * self.counts / self.counts.sum(), (bands, 1))
        total = sum(places.shape[1 - axis] for places in self._places)
        for places in self._places:
            lines = places.T if axis else places
            stretched = np.rint(np.linspace(0, len(lines) - 1, bands)).astype(np.intp)
            grounded = (np.arange(bands) + len(lines) - bands).clip(0)
            sources = grounded if self.scrolling == "across" else stretched
            np.add.at(weights, (np.arange(bands)[:, None], lines[sources]), 1 / total)
        return np.asarray(weights / (1 + _ELSEWHERE))


def bits_of(is_in: NDArray[np.bool_]) -> Bits:
    return np.packbits(np.pad(is_in, (0, -len(is_in) % 64)), bitorder="little").view("<u8")


def _overlaps(tiles: Tiles) -> Overlaps:
    kinds = []
    for pair in ((tiles[:, :, :-1], tiles[:, :, 1:]), (tiles[:, :-1], tiles[:, 1:])):
        sides = np.concatenate(pair).reshape(2 * len(tiles), -1)
        kinds += np.split(np.unique(sides.view(f"V{sides[0].nbytes}").ravel(), return_inverse=True)[1], 2)
    kind = np.array(kinds, np.int32)
    first = [np.bincount(side + 1, minlength=kind.max() + 2).cumsum() for side in kind]
    return Overlaps(kind, np.array(first, np.int32), kind.argsort(axis=1, kind="stable").astype(np.int32))
