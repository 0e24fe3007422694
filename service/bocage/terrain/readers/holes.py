"""Fills the holes in a survey from the ground around them."""

import numpy as np

from bocage.geometry.vectors import Floats

_MOST_ROUNDS = 40
_MOST_WORK = 4_000_000


def fill_holes(heights: Floats) -> None:
    """In place, with a membrane over each patch of NaN: Laplace's equation, from a coarse grid to the fine one.

    Some height must be known.
    """
    is_hole = np.isnan(heights)
    if not is_hole.any():
        return
    rows, columns = heights.shape
    coarse = _halved(heights)
    fill_holes(coarse)
    np.copyto(heights, coarse.repeat(2, axis=0).repeat(2, axis=1)[:rows, :columns], where=is_hole)
    if rounds := min(_MOST_WORK // int(is_hole.sum()), _MOST_ROUNDS):
        row, column = np.nonzero(is_hole)
        north, south = np.maximum(row - 1, 0), np.minimum(row + 1, rows - 1)
        west, east = np.maximum(column - 1, 0), np.minimum(column + 1, columns - 1)
        for _ in range(rounds):
            around = heights[north, column] + heights[south, column] + heights[row, west] + heights[row, east]
            heights[row, column] = 0.1 * heights[row, column] + 0.9 * around / 4


def _halved(heights: Floats) -> Floats:
    """The mean of what is known in each square of four."""
    padded = np.pad(heights, [(0, size % 2) for size in heights.shape], constant_values=np.nan)
    corners = [padded[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    with np.errstate(invalid="ignore"):
        return np.asarray(sum(np.nan_to_num(each) for each in corners) / sum(~np.isnan(each) for each in corners))
