"""A `connect` board as it stands: its lines, whose turn it is, and whether play could have led to it."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

BLOCKED, FREE, X, O = range(4)  # noqa: E741

Cells = NDArray[np.intp]
"""Cells are counted along the rows, from the top left."""


class Board:
    def __init__(self, roles: NDArray[np.uint8], k: int, gravity: bool) -> None:
        self.roles, self.k, self.gravity = roles, k, gravity
        self.height, self.width = roles.shape
        self.open = np.logical_and.accumulate(roles == FREE) if gravity else roles == FREE
        """The cells that can still be played. A piece that is dropped cannot pass a blocked cell."""
        self.pieces = {side: int(np.count_nonzero(roles == side)) for side in (X, O)}
        self.mover, self.waiter = (X, O) if self.pieces[X] == self.pieces[O] else (O, X)
        self._windows = windows_of(self.width, self.height, k)

    @cached_property
    def lines(self) -> dict[int, Cells]:
        """For each side, a row of cells for each line that it can still make."""
        return {side: self._lines_within(self.open | (self.roles == side)) for side in (X, O)}

    @cached_property
    def live_lines(self) -> Cells:
        """Those that either side can still make."""
        its_own = (self.roles.ravel()[self.lines[O]] == O).any(axis=1)
        return np.concatenate([self.lines[X], self.lines[O][its_own]])

    def made_lines(self, side: int) -> Cells:
        return self._lines_within(self.roles == side) if self.pieces[side] >= self.k else self._windows[:0]

    @cached_property
    def fault(self) -> tuple[str, int | None] | None:
        """Why this position cannot arise in play, and the cell at which that shows."""
        if self.pieces[X] - self.pieces[O] not in (0, 1):
            counts = f"It has {self.pieces[X]} `x` and {self.pieces[O]} `o`."
            return f"{counts} `x` moves first, so it must have as many pieces as `o`, or one more.", None
        if self.gravity and len(floating := np.flatnonzero((self.roles[:-1] >= X) & (self.roles[1:] == FREE))):
            return "The piece has nothing under it, and `gravity` is on.", floating[0]
        if len(lines := self.made_lines(self.mover)):
            return "A line starts here, and the other side has moved since it was made.", lines[0, 0]
        if len(lines := self.made_lines(self.waiter)) and not self._is_one_move(lines):
            return "A line starts here, and play went on after it was made.", lines[0, 0]
        return None

    def _is_one_move(self, lines: Cells) -> bool:
        """Whether the last piece to be played could have made all these lines."""
        is_shared = np.bincount(lines.ravel(), minlength=self.roles.size).reshape(self.roles.shape) == len(lines)
        if self.gravity:
            is_shared[1:] &= self.roles[:-1] < X
        return bool(is_shared.any())

    def _lines_within(self, cells: NDArray[np.bool_]) -> Cells:
        lines: Cells = self._windows[cells.ravel()[self._windows].all(axis=1)]
        return lines


@lru_cache(maxsize=16)
def windows_of(width: int, height: int, k: int) -> Cells:
    """(lines, k): every run of `k` cells along a row, a column or a diagonal."""
    rows, columns = np.indices((height, width)).reshape(2, -1)
    runs = []
    for across, down in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        last_column, last_row = columns + across * (k - 1), rows + down * (k - 1)
        firsts = np.flatnonzero((last_column >= 0) & (last_column < width) & (last_row < height))
        runs.append(firsts[:, None] + np.arange(k) * (down * width + across))
    return np.concatenate(runs)
