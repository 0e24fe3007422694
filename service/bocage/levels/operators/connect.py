"""Lays out the blocked cells of `connect` boards, in patterns that look meant."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.levels.games.boards import BLOCKED, FREE, windows_of
from bocage.levels.grid.grids import Mask, Roles

_MOST_BLOCKED = 0.45
_LOPSIDED = 0.15
"""The share of changes that are made on one side only, as some targets cannot be met with symmetry."""


def lay_boards(rng: ArrayRng, levels: Roles, free: Mask, gravity: bool) -> None:
    """Each board has a symmetry of its own. With gravity, its blocks stand on the ground."""
    count, height, width = levels.shape
    mirrors = mirrors_of(width, height, gravity)
    images = mirrors[rng.integers(len(mirrors), size=count)]
    noise = np.take_along_axis(rng.random(images.shape), np.minimum(images, np.arange(free.size)), axis=1)
    share = rng.random((count, 1, 1)) * _MOST_BLOCKED
    noise = noise.reshape(levels.shape)
    altitudes = (np.arange(height)[::-1, None] + 0.5) / height
    blocked = altitudes < 2 * noise[:, :1] * share if gravity else noise < share
    levels[:, free] = np.where(blocked, BLOCKED, FREE)[:, free]


def alter_boards(rng: ArrayRng, levels: Roles, free: Mask, gravity: bool) -> None:
    """Blocks or frees a cell, and its image under the symmetry that the board is nearest to having."""
    count, height, width = levels.shape
    cells, boards = levels.reshape(count, -1), np.arange(count)
    mirrors = mirrors_of(width, height, gravity)
    places = np.flatnonzero(free)
    chosen = places[rng.integers(len(places), size=count)]
    nearest = (_likenesses(cells, mirrors) + rng.random((count, len(mirrors))) * 1e-6).argmax(axis=1)
    images = np.where(rng.random(count) < _LOPSIDED, chosen, mirrors[nearest, chosen])
    is_blocking = (cells[boards, chosen] != BLOCKED)[:, None, None]
    rows, columns = np.indices((height, width))
    for cell in (chosen, images):
        row, column = np.divmod(cell[:, None, None], width)
        reach = np.where(is_blocking, rows >= row, rows <= row) if gravity else rows == row
        np.copyto(levels, np.where(is_blocking, BLOCKED, FREE), "unsafe", reach & (columns == column) & free)


def block_idle_cells(levels: Roles, free: Mask, k: int) -> None:
    """Blocks the cells that are on no line, which would only be clutter."""
    _, height, width = levels.shape
    windows = windows_of(width, height, k)
    for cells in levels.reshape(len(levels), -1):
        is_idle = free.flatten()
        is_idle[windows[(cells[windows] != BLOCKED).all(axis=1)]] = False
        cells[is_idle] = BLOCKED


def symmetry_of(levels: Roles, gravity: bool) -> NDArray[np.float64]:
    count, height, width = levels.shape
    return np.asarray(_likenesses(levels.reshape(count, -1), mirrors_of(width, height, gravity)).max(axis=1))


@lru_cache(maxsize=16)
def mirrors_of(width: int, height: int, gravity: bool) -> NDArray[np.intp]:
    """(symmetries, cells): the image of each cell."""
    cells = np.arange(width * height).reshape(height, width)
    images = [cells[:, ::-1]]
    if not gravity:
        images += [cells[::-1], cells[::-1, ::-1], *([cells.T, cells[::-1, ::-1].T] if width == height else [])]
    return np.array([image.ravel() for image in images])


def _likenesses(cells: Roles, mirrors: NDArray[np.intp]) -> NDArray[np.float64]:
    blocked = cells == BLOCKED
    return np.asarray((blocked[:, mirrors] == blocked[:, None]).mean(axis=2))
