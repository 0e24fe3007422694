"""Levels in which every window stands in an example. A level's genes are its tiles."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import Limits
from bocage.levels.files.palette import Tiles
from bocage.levels.genomes import Genomes
from bocage.levels.learning.sampler import FREE, Nudge, Sampler
from bocage.levels.learning.wfc.patterns import EDGES, SIDES, Patterns, Side
from bocage.levels.learning.wfc.scan import Scan, collapse
from bocage.levels.learning.wfc.wave import NOWHERE, Bits, settle, wave_of

_STEPS_FOR_A_CELL = (2, 2, 2, 2, 4, 4, 8, 16)
"""For each try at a level. Some examples are far easier in one direction of the scan, so the first tries are short."""
_STEPS_FOR_A_PATCHED_CELL = 3
_SMALLEST_PATCH, _LARGEST_PATCH = 4, 16
_MOST_BANDS = 256
_OBLONG = 1.5
_BACKGROUND = 0.15
"""The least share of the examples that a background fills."""
_BUT_THE_EDGE = np.s_[:, 1:], np.s_[:, :-1], np.s_[1:], np.s_[:-1]


class Contradiction(Exception):
    """No pattern is left for the window whose first cell this is. `is_proved` unless a search merely gave up."""

    def __init__(self, row: int, column: int, is_proved: bool) -> None:
        self.row, self.column, self.is_proved = row, column, is_proved


class PatternSampler(Sampler):
    def __init__(
        self, patterns: Patterns, fixed: Tiles, anchors: Collection[Side], margin: int, limits: Limits
    ) -> None:
        """Past each side that is no anchor, `margin` more cells are filled, so that a next chunk can go on from it."""
        self.patterns, self.fixed, reach = patterns, fixed, patterns.size - 1
        left, right, top, bottom = (margin * (side not in anchors) for side in SIDES)
        self._margins = (top, bottom), (left, right)
        self._inside = np.s_[top : top + len(fixed), left : left + fixed.shape[1]]
        known = np.pad(fixed, self._margins, constant_values=FREE)
        rows, columns = len(known) - reach, known.shape[1] - reach
        what = f"The number of cells times the {len(patterns.tiles):,} patterns"
        limits.require("max_wave", fixed.size * len(patterns.tiles), what)
        self.cost = 20_000 + 60 * len(patterns.tiles)

        domains = np.tile(patterns.every, (rows, columns, 1))
        for number, side in enumerate(SIDES):
            domains[_BUT_THE_EDGE[number]] &= patterns.leading_on(number)
            if side in anchors:  # What is drawn on an edge says what the edge is like there.
                is_drawn = np.convolve(known[EDGES[side]] != FREE, np.ones(patterns.size), "valid") > 0
                domains[EDGES[side]][~is_drawn] &= patterns.at_edge(side)
        self._domains = self._settled(domains, known, patterns.every)
        self._has_ground = "bottom" in anchors and not {"left", "right"} <= {*anchors}
        is_banded = self._has_ground or bool(anchors and patterns.scrolling)
        has_background = not is_banded and patterns.counts.max() >= _BACKGROUND * patterns.counts.sum()
        self._background = int(patterns.counts.argmax()) if has_background else NOWHERE
        self._weights, self._bands = _weights(patterns, is_banded, rows, columns)

    def spawn(self, rng: ArrayRng) -> Genomes:
        for steps in _STEPS_FOR_A_CELL[:-1]:
            with suppress(Contradiction):
                return self._whole(rng, steps)
        return self._whole(rng, _STEPS_FOR_A_CELL[-1])

    def mutate(self, rng: ArrayRng, genes: Genomes, nudge: Nudge) -> Genomes:
        """Makes one patch again. In a level that scrolls, half of the patches reach right across it."""
        nudge = self._any_nudge(rng, genes) if nudge.cell is None and nudge.odds is None else nudge
        centre, sides = np.array(self.site(rng, nudge)), rng.integers(_SMALLEST_PATCH, _LARGEST_PATCH + 1, 2)
        if self.patterns.scrolling and rng.random() < 0.5:
            sides[int(self.patterns.scrolling == "up")] = 2 * max(self.fixed.shape)
        (top, left), (bottom, right) = (centre - sides // 2).clip(0), centre + (sides + 1) // 2
        return self._patched(rng, genes, np.s_[top:bottom, left:right], genes, nudge.odds)

    def cross(self, rng: ArrayRng, mother: Genomes, father: Genomes) -> Genomes:
        """The mother's up to a cut across the longer side, and then the father's. The seam is made again."""
        axis = int(self.fixed.shape[1] >= len(self.fixed))
        cut, reach = int(rng.integers(self.fixed.shape[axis])), _LARGEST_PATCH // 4
        child = np.where(np.indices(self.fixed.shape)[axis].ravel() < cut, mother, father)
        seam = slice(max(cut - reach, 0), cut + reach)
        return self._patched(rng, child, (slice(None), seam) if axis else (seam, slice(None)), mother)

    def levels(self, genomes: Genomes) -> Tiles:
        return genomes.reshape(-1, *self.fixed.shape)

    def _any_nudge(self, rng: ArrayRng, genes: Genomes) -> Nudge:
        """A patch at random would seldom add or remove a rare tile, such as a key. So half of them aim to."""
        tiles = int(self.patterns.tiles.max()) + 1
        aim, tile = rng.integers(np.array([4, tiles]))
        is_tile = np.arange(tiles) == tile
        return self.toward(rng, genes.reshape(self.fixed.shape), is_tile, more=bool(aim)) if aim < 2 else Nudge()

    def _whole(self, rng: ArrayRng, steps: int) -> Genomes:
        return self._collapsed(rng, self._domains, self._bands, self._weights, steps)[self._inside].ravel()

    def _patched(
        self,
        rng: ArrayRng,
        genes: Genomes,
        patch: tuple[slice, slice],
        otherwise: Genomes,
        odds: NDArray[np.float64] | None = None,
    ) -> Genomes:
        """The level with the patch made again, or `otherwise` if it cannot be."""
        level, size = genes.reshape(self.fixed.shape).copy(), self.patterns.size
        level[patch] = FREE
        known = np.pad(level, self._margins, constant_values=FREE)
        windows = []
        for span, side, (before, after) in zip(patch, self.fixed.shape, self._margins, strict=True):
            first, last, _ = span.indices(side)
            windows.append(slice(max(first + before - size + 1, 0), last + before + after * (last == side)))
        rows, columns = windows
        part = known[rows.start : rows.stop + size - 1, columns.start : columns.stop + size - 1]
        start = self._domains[rows, columns]
        weights = self._weights if odds is None else self._weights * _odds_of(self.patterns.tiles, odds)
        try:
            domains = self._settled(start.copy(), part, start)
            part[:] = self._collapsed(rng, domains, self._bands[rows, columns], weights, _STEPS_FOR_A_PATCHED_CELL)
        except Contradiction:
            return otherwise
        return known[self._inside].ravel()

    def _settled(self, domains: Bits, known: Tiles, consistent: Bits) -> Bits:
        """Cuts the domains down to what suits the known tiles. `consistent` is what they were when last settled."""
        rows, columns, _ = domains.shape
        tiles, index = np.unique(known, return_inverse=True)
        for y, x in np.ndindex(self.patterns.tiles.shape[1:]) if tiles[-1] != FREE else ():
            sets = [
                self.patterns.every if tile == FREE else self.patterns.having(y, x, tile) for tile in tiles.tolist()
            ]
            domains &= np.array(sets)[index[y : y + rows, x : x + columns]]
        wave, is_empty = wave_of(domains, self.patterns.overlaps), ~domains.any(axis=2)
        wave.removed[:] = (consistent & ~domains).reshape(wave.removed.shape)
        if (cell := int(is_empty.argmax()) if is_empty.any() else settle(wave, self.patterns.overlaps)) != NOWHERE:
            raise self._contradiction(cell, columns, is_proved=True)
        return domains

    def _collapsed(
        self, rng: ArrayRng, start: Bits, bands: NDArray[np.int32], weights: NDArray[np.float64], steps: int
    ) -> Tiles:
        (rows, columns), count = bands.shape, len(self.patterns.tiles)
        order = _order(rng, rows, columns, self._has_ground)
        scan = Scan(
            order=order,
            rank=order.argsort().astype(np.int32),
            band=bands.flatten(),
            weights=weights,
            shares=(weights * np.bincount(bands.ravel(), minlength=len(weights))[:, None]).sum(axis=0) / bands.size,
            uses=np.zeros(count, np.int32),
            background=self._background,
            in_objects=np.zeros(bands.size // 64 + 1, np.uint64),
            chosen=np.full(bands.size, NOWHERE, np.int32),
            candidates=np.empty(count, np.int32),
            odds=np.empty(count),
        )
        wave, overlaps = wave_of(start.copy(), self.patterns.overlaps), self.patterns.overlaps
        stuck = collapse(wave, overlaps, scan, start.reshape(wave.domains.shape), rng.for_kernel(), steps)
        if stuck != NOWHERE:
            raise self._contradiction(stuck, columns, is_proved=False)
        level = np.empty((rows + self.patterns.size - 1, columns + self.patterns.size - 1), np.int16)
        for y, x in np.ndindex(self.patterns.tiles.shape[1:]):
            level[y : y + rows, x : x + columns] = self.patterns.tiles[:, y, x][scan.chosen].reshape(rows, columns)
        return level

    def _contradiction(self, cell: int, columns: int, is_proved: bool) -> Contradiction:
        (top, _), (left, _) = self._margins
        return Contradiction(max(cell // columns - top, 0), max(cell % columns - left, 0), is_proved)


def _order(rng: ArrayRng, rows: int, columns: int, has_ground: bool) -> NDArray[np.int32]:
    """Short lines leave the fewest loose ends. What is built leans the way of the scan, so that is drawn by lot."""
    across, up, turned = rng.random(3) < 0.5
    cells = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    cells = cells[:: -1 if up or has_ground else 1, :: -1 if across else 1]
    is_by_columns = columns > _OBLONG * rows or (turned and rows <= _OBLONG * columns and not has_ground)
    return (cells.T if is_by_columns else cells).flatten()


def _weights(
    patterns: Patterns, is_banded: bool, rows: int, columns: int
) -> tuple[NDArray[np.float64], NDArray[np.int32]]:
    """The weights of each band, and each cell's band. Bands run along the ground, or up a tall level."""
    axis = int(patterns.scrolling == "up")
    if not is_banded:
        return patterns.counts[None] / patterns.counts.sum(), np.zeros((rows, columns), np.int32)
    lines = (rows, columns)[axis]
    bands = min(lines, _MOST_BANDS)
    return patterns.profile(bands, axis), (np.indices((rows, columns))[axis] * bands // lines).astype(np.int32)


def _odds_of(patterns: Tiles, odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """A pattern's factor is that of its most favoured tile, times that of its least."""
    each = odds[patterns]
    return np.asarray(each.max(axis=(1, 2), initial=1) * each.min(axis=(1, 2), initial=1))
